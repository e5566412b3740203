# Scores of rows that a model did not train on. They calibrate it, and say how good it is.
#
# Such `scored` rows are a list of `scores`, with a column for each class, their labels' `codes`,
# their positions as `rows`, their `own_weights`, and the `weights` with which they were learnt,
# which are less for outliers.
new_scored <- function(scores, examples, weights) {
  ones <- rep(1, length(examples$codes))
  list(
    scores = scores, codes = examples$codes, rows = examples$rows, weights = weights %||% ones,
    own_weights = examples$weights %||% ones
  )
}

score_examples <- function(fit, examples, job, call) {
  scores <- predict_scores(fit, examples$x, job$settings$threads, call)
  weights <- learning_weights(examples, job, call)
  new_scored(class_columns(scores, job$positive), examples, weights)
}

# A column per class. With two, the negative class scores 0.
class_columns <- function(scores, positive) {
  if (is.na(positive)) {
    return(unname(scores))
  }
  columns <- matrix(0, length(scores), 2L)
  columns[, positive] <- scores
  columns
}

# What is `left_out`: the `scored` rows to calibrate with, those to be `shown` in the report, and
# the `source` of both, in a word or two. The shown rows' `parameters` are NULL if they have the
# model's own calibration.
new_left_out <- function(scored, source, shown = scored, parameters = NULL) {
  list(scored = scored, shown = shown, source = source, parameters = parameters)
}

# The report has a line for each of the data's own rows, and not for each case.
for_data_rows <- function(scored, cases, source, scored_cases = seq_along(cases$codes)) {
  if (!cases$differ) {
    return(new_left_out(scored, source))
  }
  # The cases of a row that counts several are in different folds, so each has a line of its own.
  if (!cases$are_copies) {
    return(new_left_out(scored, source, replace(scored, "rows", list(cases$rows[scored_cases]))))
  }
  places <- match(cases$source$case, scored_cases)
  rows <- which(!is.na(places))
  shown <- list(
    scores = scored$scores[places[rows], , drop = FALSE], codes = cases$source$codes[rows],
    rows = rows, own_weights = cases$source$weights[rows]
  )
  new_left_out(scored, source, shown)
}

# The rows that the job's own run left out. A run that they stopped has their scores already.
own_left_out <- function(fit, result, data, job, call) {
  if (job$stops_early) {
    return(new_left_out(result$scored, "one fold"))
  }
  scored <- score_examples(fit, data$take(validation_rows(data, job)), job, call)
  if (is.null(job$cases)) {
    return(new_left_out(scored, "validation"))
  }
  for_data_rows(scored, job$cases, "validation", scored$rows)
}

# For a job whose rule and epochs are settled: the same run without each fold of small data, or
# without one fold of large data.
fold_left_out <- function(data, job, cases, call) {
  folds <- cases$folds
  if (cases$is_whole) {
    data <- cases_as_rows(cases, data, call)
  } else {
    folds <- list(one_fold(data, job, cases, call))
  }
  jobs <- lapply(folds, function(fold) {
    job$split <- list(held_out = 0, left_out = fold)
    job$is_extra <- TRUE
    job
  })
  parts <- Map(data$train(jobs), folds, f = function(result, fold) {
    score_examples(new_perceptron(result, data, job, call), data$take(fold), job, call)
  })
  if (!cases$is_whole) {
    return(new_left_out(parts[[1L]], "one fold"))
  }
  scores <- do.call(rbind, lapply(parts, `[[`, "scores"))[order(unlist(folds)), , drop = FALSE]
  scored <- new_scored(scores, cases, learning_weights(cases, job, call))
  for_data_rows(scored, cases, "cross-validation")
}
