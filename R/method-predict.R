#' Predict with a perceptron
#'
#' Columns are matched by name, and factors reuse the training levels. A row with a missing or
#' infinite value gives `NA`; so does one with a level that training never saw, with a warning.
#' A model with `impute = TRUE` fills in what is missing or unseen: see [perceptron_input].
#'
#' # Scores and classes
#'
#' A linear model's score is \eqn{s = b + w_1 x_1 + \dots + w_p x_p}{s = b + w1 x1 + ... + wp xp},
#' where \eqn{b} and \eqn{w} are `coef(fit)` and \eqn{x} is the row in the data's own units, with
#' a 0 or 1 for each level of a factor. With two classes, a score above 0 gives the positive class.
#' So does 0 itself if the rule has `ties = "positive"`. With more classes, each has a score, and
#' the highest wins. A tie goes to the first tied class.
#'
#' # Probabilities
#'
#' A default fit always has probabilities, and its scores are log-odds: the positive class has the
#' probability `plogis(s)`. With `class_weights`, the scores also hold the logarithms of those
#' costs, and `type = "link"` gives the log-odds without them.
#'
#' A fit with another rule needs `probability = TRUE`. In any model, `fit$calibration$parameters`
#' holds a slope `a`, and then an offset `c` for each class. The probabilities are
#' `exp(a * s + c) / sum(exp(a * s + c))`, where the negative of two classes has the score 0. Unless
#' you gave `class_weights`, the class with the highest score is the most probable one.
#'
#' A rare class is seldom the most probable one. To catch more of it, give a low `threshold`.
#' `plot(fit, "threshold")` helps to choose one: see `vignette("real-data", "myPerceptron")`.
#'
#' @param object A model from [perceptron()].
#' @param newdata A data frame, matrix or sparse matrix; a vector for one point; or a source of
#'   chunks such as [csv_chunks()]. If `NULL`, the training rows, whose scores and probabilities
#'   are available only for small data.
#' @param type A string: `"class"`, `"score"`, `"prob"`, `"response"`, `"link"` or `"terms"`.
#' @param threads A whole number of threads, or `NULL` for the default: see [myPerceptron-package].
#' @param threshold A number from 0 to 1, a vector with one for each row in memory, or `NULL`. A row
#'   gets the positive class if that class's probability is at least this, whatever the
#'   `class_weights`. It needs a model of two classes that has probabilities.
#' @param new_data The same as `newdata`, as tidymodels spells it.
#' @param ... Not used.
#' @return One result per row.
#' * `"class"`: a factor, with the levels of the response if that was one.
#' * `"score"`: a numeric vector that is above 0 for the positive class or, with more than two
#'   classes, a matrix with a column per class. A voted model's score is its share of the votes:
#'   with two classes, the positive class's share less the other's.
#' * `"prob"`: a matrix of probabilities, with a column per class.
#' * `"response"` and `"link"`: as for [glm()], the positive class's probability and its log-odds.
#'   With more than two classes, they are matrices, and the first is the softmax of the second.
#' * `"terms"`: as for [lm()], a matrix with a column per input and the attribute `"constant"`. A
#'   row's sum plus the constant is its score: see [contributions()]. A sparse matrix gives a sparse
#'   result. With more than two classes, it is a list with one such matrix for each class.
#' @seealso [contributions()] to explain a prediction, and [perceptron_sql] for databases.
#' @export
#' @examples
#' fit <- perceptron(Species ~ ., iris)
#' flowers <- iris[c(1, 51, 101), ]
#' predict(fit, flowers)
#' predict(fit, flowers, type = "score")
#' round(predict(fit, flowers, type = "prob"), 2)
#'
#' fit <- perceptron(am ~ wt + hp, mtcars)
#' table(predict(fit, mtcars, threshold = 0.2))
#' predict(fit, mtcars[1:3, ], type = "terms")
predict.perceptron <- function(object, newdata = NULL, type = "class", threads = NULL,
                               threshold = NULL, ..., new_data = NULL) {
  check_no_extras(...)
  call <- current_env()
  fit <- open_model(object)
  newdata <- either_newdata(newdata, new_data)
  type <- rlang::arg_match0(type, c("class", "score", "prob", "response", "link", "terms"))
  check_number(threads %||% 1, min = 1, whole = TRUE, arg = "threads")
  if (type %in% c("prob", "response", "link")) {
    check_calibrated(fit, "Or use {.code type = \"score\"}.", call)
  }
  if (type == "terms" && is_chunk_source(newdata)) {
    cli_abort(c(
      "{.code type = \"terms\"} needs rows in memory, as its result is as large as they are.",
      i = "Call {.fn predict} on one chunk at a time."
    ))
  }
  if (type != "class" && !is.null(threshold)) {
    cli_abort("{.arg threshold} chooses classes, not {.code type = \"{type}\"}.")
  }
  check_threshold(threshold, fit, newdata)
  predict_rows <- function(x) predict_features(fit, x, type, threads, call, threshold)
  if (is_chunk_source(newdata)) {
    predict_source(fit, newdata, predict_rows, threads)
  } else if (is.null(newdata)) {
    predict_training(fit, type, threads, threshold)
  } else {
    predict_rows(encode_new(fit$blueprint, newdata))
  }
}

either_newdata <- function(newdata, new_data, call = caller_env()) {
  if (!is.null(newdata) && !is.null(new_data)) {
    cli_abort("Give {.arg newdata} or {.arg new_data}, not both.", call = call)
  }
  newdata %||% new_data
}

check_calibrated <- function(fit, advice, call) {
  if (is.null(fit$calibration)) {
    cli_abort(c(
      "This model has scores but no probabilities.",
      i = "Fit it with {.code probability = TRUE}.", i = advice
    ), call = call)
  }
}

check_threshold <- function(threshold, fit, rows, call = caller_env()) {
  if (is.null(threshold)) {
    return(invisible())
  }
  if (length(threshold) != 1L && (is_chunk_source(rows) || inherits(rows, "tbl_lazy"))) {
    cli_abort("For a source or a database, {.arg threshold} must be one number.", call = call)
  }
  is_many <- is.numeric(threshold) && length(threshold) > 1L
  for (value in if (is_many) range(threshold) else list(threshold)) {
    check_number(value, min = 0, max = 1, arg = "threshold", call = call)
  }
  if (length(fit$classes) > 2L) {
    cli_abort(c(
      "{.arg threshold} needs a model of two classes, and this one has {length(fit$classes)}.",
      i = "Apply your own rule to the probabilities from {.code type = \"prob\"}."
    ), call = call)
  }
  check_calibrated(fit, "{.arg threshold} is a probability.", call)
}

predict_training <- function(fit, type, threads, threshold = NULL, call = caller_env()) {
  record <- training_record(fit)
  result <- if (type == "class" && is.null(threshold) && !is.null(record$fitted)) {
    response_classes(record$fitted, fit)
  } else {
    rows <- remembered_rows(fit, "give them to {.fn predict} as {.arg newdata}", call)
    predict_features(fit, rows$x, type, threads, call, threshold)
  }
  with_excluded_rows <- function(values) {
    padded <- stats::napredict(record$excluded, values)
    attr(padded, "constant") <- attr(values, "constant")
    padded
  }
  if (is.list(result)) lapply(result, with_excluded_rows) else with_excluded_rows(result)
}

remembered_rows <- function(fit, advice, call = caller_env()) {
  training_data(fit, all = TRUE) %||% cli_abort(c(
    paste0("This model keeps no copy of its training rows, so ", advice, "."),
    i = "Only a fit to small data in memory keeps them, and a saved model leaves them out."
  ), call = call)
}

predict_features <- function(fit, x, type, threads = NULL, call = caller_env(), threshold = NULL) {
  switch(type,
    class = response_classes(predict_codes(fit, x, threads, call, threshold), fit),
    score = predict_scores(fit, x, threads, call),
    prob = calibrated_probabilities(predict_scores(fit, x, threads, call), fit, threads, call),
    response = positive_column(predict_features(fit, x, "prob", threads, call), fit),
    link = log_odds(predict_scores(fit, x, threads, call), fit),
    terms = predict_terms(fit, x, new_runtime(threads), call)
  )
}

positive_column <- function(values, fit) {
  if (is.null(fit$positive)) values else unname(values[, positive_of(fit)])
}

log_odds <- function(scores, fit) {
  offsets <- fit$calibration$parameters[-1L]
  positive <- positive_of(fit)
  shifts <- if (is.na(positive)) offsets else offsets[positive] - offsets[-positive]
  fit$calibration$parameters[1L] * scores + rep(shifts, each = NROW(scores))
}

# Score, then decide. Where nothing comes between the two, the core does both, and keeps no scores.
predict_codes <- function(fit, x, threads = NULL, call = caller_env(), threshold = NULL) {
  is_plain <- is.null(expansion_shift(fit)) && !has_exact_scores(fit) && !zero_is_positive(fit)
  if (is.null(threshold) && is_plain && length(rows_without_terms(fit, x)) == 0L) {
    positive <- max(positive_of(fit), 1L, na.rm = TRUE)
    return(core_scores(fit, x, threads, call, list(positive = positive)))
  }
  decide(predict_scores(fit, x, threads, call), fit, threshold, threads, call)
}

# The number of each row's class. Of more than two classes, a tie goes to the first.
decide <- function(scores, fit, threshold, threads, call) {
  positive <- positive_of(fit)
  if (is.na(positive)) {
    return(max.col(scores, "first"))
  }
  if (length(threshold) > 1L && length(threshold) != length(scores)) {
    cli_abort("{.arg threshold} has {length(threshold)} values for {length(scores)} row{?s}.",
              call = call)
  }
  is_positive <- if (is.null(threshold)) {
    if (zero_is_positive(fit)) scores >= 0 else scores > 0
  } else {
    calibrated_probabilities(scores, fit, threads, call)[, positive] >= threshold
  }
  c(3L - positive, positive)[is_positive + 1L]
}

predict_scores <- function(fit, x, threads = NULL, call = caller_env()) {
  scores <- core_scores(fit, x, threads, call)
  if (has_exact_scores(fit)) {
    scores <- exact_scores(scores, fit, x, threads, call)
  }
  if (!is.null(expansion_shift(fit))) {
    scores <- scores + rep(expansion_shift(fit), each = nrow(x))
  }
  if (length(fit$classes) > 2L) {
    attributes(scores) <- list(
      dim = c(nrow(x), length(fit$classes)), dimnames = list(NULL, fit$classes)
    )
  }
  blank <- rows_without_terms(fit, x)
  if (length(blank) > 0L) with_class_shares(scores, blank, fit) else scores
}

# A kernel or a vote has no coefficients, so the shift from its calibration is added afterwards.
expansion_shift <- function(fit) {
  if (!is.null(fit$expansion)) fit$shift
}

# The scores, or the classes' numbers if the `request` says which is `positive`.
core_scores <- function(fit, x, threads, call, request = list()) {
  if (ncol(x) != feature_count(fit$blueprint)) {
    abort_damaged_model(call)
  }
  runtime <- new_runtime(threads)
  with_core_errors(
    if (is.null(fit$expansion)) {
      core_score_linear(x, fit$coefficients, request, runtime)
    } else {
      core_score_expansion(x, fit$expansion, fit$scaling, request, runtime)
    },
    x, "newdata", call
  )
}
