# Raise this, and migrate older objects in check_model(), when a saved model changes its form.
model_format <- 1L

# `run` is what advance() returns. What describes the training rows is added by with_training().
new_perceptron <- function(run, blueprint, labels, scaling, settings, nobs, dropped = 0,
                           expansion = NULL, call = caller_env()) {
  coefficients <- NULL
  if (is.null(expansion)) {
    coefficients <- state_coefficients(run$state, settings, scaling, call)
    dimnames(coefficients) <- list(
      c("(Intercept)", blueprint$columns),
      if (is.na(labels$positive)) labels$classes else labels$classes[labels$positive]
    )
  }
  history <- list(epoch = seq_along(run$mistakes), mistakes = run$mistakes, loss = run$loss)
  history$validation_error <- if (length(run$validation_error) > 0L) run$validation_error
  # How a model was computed is no part of it.
  settings$threads <- NULL
  structure(
    list(
      format = model_format, call = NULL, classes = labels$classes,
      positive = if (!is.na(labels$positive)) labels$classes[labels$positive],
      blueprint = blueprint, scaling = scaling, settings = settings, state = run$state,
      coefficients = coefficients, expansion = expansion,
      stopped = run$stopped, epochs = run$epochs, kept_epoch = run$kept_epoch %||% run$epochs,
      updates = run$state$updates, history = new_table(history, length(run$mistakes)),
      nobs = nobs, dropped = dropped, fitted = NULL, confusion = NULL, calibration = NULL,
      training = NULL, trace = NULL
    ),
    class = "perceptron"
  )
}

check_model <- function(fit, arg = rlang::caller_arg(fit), call = caller_env()) {
  if (!inherits(fit, "perceptron")) {
    cli_abort("{.arg {arg}} must come from {.fn perceptron}, not {describe(fit)}.", call = call)
  }
  if (!is.list(fit) || !rlang::is_scalar_integerish(fit[["format"]], finite = TRUE)) {
    abort_damaged_model(call)
  }
  if (fit$format > model_format) {
    cli_abort(c(
      "{.arg {arg}} was saved in format {fit$format}, by a newer version of myPerceptron.",
      i = "This version reads format {model_format}. Update the package."
    ), call = call)
  }
  if (!has_whole_parts(fit)) {
    abort_damaged_model(call)
  }
}

# The bindings check the rest, as they read it.
has_whole_parts <- function(fit) {
  n_units <- count_units(length(fit$classes))
  shape <- c(length(fit$blueprint$columns) + 1L, n_units)
  all(
    is.character(fit$classes), length(fit$classes) >= 2L, is.list(fit$settings),
    is.list(fit$state) && isTRUE(fit$state$columns == shape[1L] - 1L & fit$state$units == n_units),
    n_units > 1L || isTRUE(fit$positive %in% fit$classes),
    identical(dim(fit$coefficients), shape) || length(fit$expansion$biases) == n_units
  )
}

positive_of <- function(fit) {
  if (is.null(fit$positive)) NA_integer_ else match(fit$positive, fit$classes)
}

as_classes <- function(codes, classes) {
  attributes(codes) <- list(levels = classes, class = "factor")
  codes
}

count_cells <- function(x) {
  if (isS4(x)) as.double(x@p[length(x@p)]) + nrow(x) else as.double(nrow(x)) * ncol(x)
}

confusion_table <- function(truth, predicted, classes) {
  n <- length(classes)
  structure(
    tabulate(truth + n * (predicted - 1L), n * n),
    dim = c(n, n), dimnames = list(truth = classes, predicted = classes), class = "table"
  )
}

# Adds the training rows' predictions, and the rows themselves if they are few or traced.
with_training <- function(fit, examples, predictors, threads, call) {
  x <- examples$x
  rows <- rows_to_assess(fit, nrow(x), examples$training)
  is_whole <- is.null(rows) || identical(rows, examples$training)
  assessed <- if (is_whole) x else feature_rows(x, rows, threads)
  predicted <- predict_codes(fit, assessed, threads, call)
  if (is_whole) {
    fit$fitted <- as_classes(predicted, fit$classes)
  }
  take <- function(values) if (is.null(rows)) values else values[rows]
  truth <- take(examples$codes)
  predicted <- if (is_whole) take(predicted) else predicted
  if (anyNA(predicted)) {
    abort_overflow(call)
  }
  fit$confusion <- confusion_table(truth, predicted, fit$classes)
  # Prediction has the last word: its rounding can undo an exact tie in standardised units.
  if (fit$stopped == "converged" && any(predicted != truth & (take(examples$weights) %||% 1) > 0)) {
    fit$stopped <- "epochs"
  }
  if (count_cells(x) <= 8e4 || !is.null(fit$trace)) {
    fit$training <- list(
      predictors = predictors, x = x, y = as_classes(examples$codes, fit$classes)
    )
  }
  fit
}

# A large vote takes far longer to score than to train, so its training error uses a sample.
rows_to_assess <- function(fit, n_rows, training) {
  if (fit$settings$combine != "vote" || !is.null(fit$settings$kernel)) {
    return(training)
  }
  expansion <- fit$expansion
  values_per_move <- length(expansion$support$values) / max(expansion$size, 1) + 2 * fit$state$units
  affordable <- max(1e8 / (length(expansion$moves$row) * values_per_move), 64)
  if (affordable >= n_rows) {
    return(training)
  }
  # The core scores rows in groups, and a part of one costs as much as the whole.
  affordable <- 64 * floor(affordable / 64)
  rows <- training %||% seq_len(n_rows)
  rows[unique(round(seq(1, length(rows), length.out = affordable)))]
}
