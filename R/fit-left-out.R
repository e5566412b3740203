# Scores of rows that a model did not train on. They calibrate it, and say how good it is.
#
# Such `scored` rows are examples (see R/fit-train.R) with `scores`, a column for each class, in
# place of features. Their `weights` in training are less than their `own_weights` for outliers.
new_scored <- function(scores, examples, weights) {
  ones <- rep(1, length(examples$codes))
  list(
    scores = scores, codes = examples$codes, rows = examples$rows, groups = examples$groups,
    weights = weights %||% ones, own_weights = examples$weights %||% ones
  )
}

score_examples <- function(fit, examples, job, call) {
  scores <- predict_scores(fit, examples$x, job$settings$threads, call)
  new_scored(class_columns(scores, job$positive), examples, learning_weights(examples, job, call))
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
# model's own calibration. Scored cases are shown as the data's own rows, by their `lines`.
new_left_out <- function(scored, source, lines = NULL, parameters = NULL) {
  shown <- scored
  if (!is.null(lines)) {
    places <- match(lines$case, scored$rows)
    lines <- lapply(c(lines, list(place = places)), `[`, !is.na(places))
    shown <- list(
      scores = scored$scores[lines$place, , drop = FALSE], codes = scored$codes[lines$place],
      rows = lines$rows, own_weights = lines$weights
    )
  }
  list(scored = scored, shown = shown, source = source, parameters = parameters)
}

# Completes the best candidate, by settling which rows its model is to be judged on.
plan_left_out <- function(job, data, call) {
  cases <- job$cases
  settings <- job$settings
  can_fold <- settings$validation == 0 && !is_tiny(cases)
  validates_groups <- settings$validation > 0 && data$has_groups
  if (can_fold && is_default(settings) && cases$is_whole) {
    return(plan_small(cross_validate(job, call)))
  }
  job["result"] <- list(NULL)
  job["cases"] <- list(if (!validates_groups) cases_to_learn(cases, settings))
  if (validates_groups) {
    job$split$left_out <- leave_out(data, job, settings$validation, cases, call)
  } else if (can_fold && is_default(settings)) {
    job <- plan_large(job, one_fold(data, job, cases, call), sum(data$counts))
  } else if (can_fold && settings$probability) {
    data <- if (is.null(job$curves)) data else data$with_curves(job$curves)
    job$left_out <- fold_left_out(data, job, cases, call)
    memory <- calibrate(job$left_out$scored, data, NULL, settings$intercept, call)
    job$left_out$parameters <- memory$parameters
  }
  job
}

# The rows that the job's own run left out, or NULL. A run that they stopped has their scores.
own_left_out <- function(fit, result, data, job, call) {
  if (!is.null(job$folds)) {
    new_left_out(result$scored, "one fold")
  } else if (!is.null(job$split)) {
    scored <- score_examples(fit, data$take(validation_rows(data, job)), job, call)
    new_left_out(scored, "validation", job$cases$lines)
  }
}

# For a job whose rule and epochs are settled: the same run without each fold of small data, or
# without one fold of large data.
fold_left_out <- function(data, job, cases, call) {
  folds <- if (cases$is_whole) cases$folds else list(one_fold(data, job, cases, call))
  rows <- if (cases$is_whole) cases_as_rows(cases, data, call) else data
  parts <- Map(rows$train_without(job, folds), folds, f = function(result, fold) {
    score_examples(new_perceptron(result, data, job, call), rows$take(fold), job, call)
  })
  if (!cases$is_whole) {
    return(new_left_out(parts[[1L]], "one fold"))
  }
  scores <- do.call(rbind, lapply(parts, `[[`, "scores"))[order(unlist(folds)), , drop = FALSE]
  scored <- new_scored(scores, cases, learning_weights(cases, job, call))
  new_left_out(scored, "cross-validation", cases$lines)
}
