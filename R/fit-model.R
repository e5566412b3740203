# A model from the `result` of a `job` on `data`: see R/fit-train.R.
new_perceptron <- function(result, data, job, call = caller_env()) {
  settings <- job$settings
  classes <- data$labels$classes
  positive <- if (!is.na(data$labels$positive)) classes[data$labels$positive]
  expansion <- coefficients <- NULL
  if (is.null(result$moves)) {
    terms <- if (!is.null(data$blueprint$columns)) c("(Intercept)", feature_names(data$blueprint))
    names <- list(terms, positive %||% classes)
    coefficients <- state_coefficients(result$state, settings, job$scaling, call, names)
  } else {
    expansion <- new_expansion(result, job$state, settings, job$earlier)
  }
  history <- c(list(epoch = seq_along(result$mistakes)), result[c("mistakes", "loss")])
  history$validation_error <- if (length(result$validation_error) > 0L) result$validation_error
  # How a model was computed is no part of it.
  settings$threads <- NULL
  settings$decimals <- result$decimals
  settings$divisor <- result$divisor
  structure(
    list(
      format = model_format, call = NULL, classes = classes, positive = positive,
      blueprint = data$blueprint, scaling = job$scaling, settings = settings, state = result$state,
      coefficients = coefficients, expansion = expansion, stopped = result$stopped,
      epochs = result$epochs, kept_epoch = result$kept_epoch, updates = result$state$updates,
      history = new_table(history, length(result$mistakes)), nobs = sum(data$counts),
      dropped = data$dropped, confusion = NULL, calibration = NULL, training = NULL,
      trace = NULL
    ),
    class = "perceptron"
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
  names <- list(truth = classes, predicted = classes)
  # A full table grows with the square of the classes, and would soon be most of the model.
  if (n > 300L) {
    return(Matrix::sparseMatrix(truth, predicted, x = 1, dims = c(n, n), dimnames = names))
  }
  structure(
    tabulate(truth + n * (predicted - 1L), n * n),
    dim = c(n, n), dimnames = names, class = "table"
  )
}

# The `confusion` table of some training rows, and how many of those that count are `wrong`.
count_confusion <- function(truth, predicted, weights, classes, call) {
  if (anyNA(predicted)) {
    abort_overflow(call)
  }
  wrong <- sum(predicted != truth & (weights %||% 1) > 0)
  list(confusion = confusion_table(truth, predicted, classes), wrong = wrong)
}

with_confusion <- function(fit, counted) {
  fit$confusion <- counted$confusion
  # Prediction rounds in the data's units, which can undo a near tie in standardised units.
  if (fit$stopped == "converged" && counted$wrong > 0) {
    fit$stopped <- "epochs"
  }
  fit
}
