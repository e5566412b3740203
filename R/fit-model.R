# A model from the `result` of a `job` on `data`: see R/fit-train.R.
new_perceptron <- function(result, data, job, call = caller_env()) {
  settings <- job$settings
  if (!is.null(settings$path)) {
    settings <- end_path(settings, result$epochs)
  }
  for (part in c("weights", "correction")) {
    result$state[part] <- list(unrotate(result$state[[part]], job$rotation))
  }
  classes <- data$labels$classes
  positive <- if (!is.na(data$labels$positive)) classes[data$labels$positive]
  expansion <- coefficients <- NULL
  if (is.null(result$moves)) {
    terms <- stored_names(data$blueprint)
    names <- list(if (!is.null(terms)) c("(Intercept)", terms), positive %||% classes)
    coefficients <- state_coefficients(result$state, settings, job$scaling, call, names)
  } else {
    expansion <- new_expansion(result, job$state, settings, job$earlier)
  }
  history <- c(list(epoch = seq_along(result$mistakes)), result[c("mistakes", "loss")])
  if (length(result$validation_error) > 0L) {
    name <- if (is.null(job$split$held_out)) "held_out_log_loss" else "validation_error"
    history[[name]] <- result$validation_error
  }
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
      dropped = data$dropped, confusion = NULL, calibration = NULL, report = NULL,
      held_out = NULL, training = NULL, trace = NULL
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
  x <- if (inherits(x, "perceptron_ramps")) x$x else x
  if (isS4(x)) as.double(x@p[length(x@p)]) + nrow(x) else as.double(nrow(x)) * ncol(x)
}

# Rows count by their `weights`, which are NULL if all are 1.
confusion_table <- function(truth, predicted, weights, classes) {
  n <- length(classes)
  names <- list(truth = classes, predicted = classes)
  # A full table grows with the square of the classes, and would soon be most of the model.
  if (n > 300L) {
    weights <- weights %||% 1
    return(Matrix::sparseMatrix(truth, predicted, x = weights, dims = c(n, n), dimnames = names))
  }
  cells <- truth + n * (predicted - 1L)
  totals <- class_totals(weights, cells, tabulate(cells, n * n))
  structure(totals, dim = c(n, n), dimnames = names, class = "table")
}

# The `confusion` table of the examples' `training` rows, or of all, which were `predicted` so, and
# how many of those that count in training are `wrong`.
count_confusion <- function(examples, predicted, job, classes, call) {
  if (anyNA(predicted)) {
    abort_overflow(call)
  }
  take <- function(values) if (is.null(examples$training)) values else values[examples$training]
  truth <- take(examples$codes)
  confusion <- confusion_table(truth, predicted, take(examples$weights), classes)
  counts <- (job$settings$class_weights %||% rep(1, length(classes))) > 0
  list(confusion = confusion, wrong = sum(counts[truth[predicted != truth]]))
}

with_confusion <- function(fit, counted) {
  fit$confusion <- counted$confusion
  # Prediction rounds in the data's units, which can undo a near tie in standardised units.
  if (fit$stopped == "converged" && counted$wrong > 0) {
    fit$stopped <- "epochs"
  }
  fit
}
