# Saved models. A model's `format` is the version of its layout, and every earlier one still opens.
model_format <- 3L

# Checks a model that a user passed in, and returns it in the present format.
open_model <- function(fit, arg = rlang::caller_arg(fit), call = caller_env()) {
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
  if (fit$format == 1L) {
    fit <- migrate_format_1(fit)
  }
  if (fit$format == 2L) {
    fit <- migrate_format_2(fit)
  }
  if (!has_whole_parts(fit)) {
    abort_damaged_model(call)
  }
  fit
}

migrate_format_2 <- function(fit) {
  # Its texts keep the tokens and terms that they were trained with.
  for (j in which(fit$blueprint$design$kinds == "text")) {
    fit$blueprint$design$learnt[[j]]$settings[c("characters", "refine", "is_cut")] <-
      list(integer(), FALSE, FALSE)
  }
  fit$blueprint <- migrate_blueprint(fit$blueprint, fit$nobs)
  fit <- migrate_default_2(fit)
  fit$format <- 3L
  fit
}

# A default fit of format 2 goes on by the rule that it chose, as if the user had given it.
migrate_default_2 <- function(fit) {
  state <- fit$state
  if (!is.null(state$weights) && is.null(fit$expansion)) {
    # It passed over its rows many times, and in the average they count no more than later ones.
    if (isTRUE(fit$settings$repeats_rows)) {
      visits <- fit$nobs * if (has_text(fit$blueprint)) fit$settings$epochs else 1
      state <- with_core_errors(core_forget(state, fit$settings, min(visits / state$rows, 1)))
    }
    # Without probabilities, nothing would work out its shift again.
    if (is.null(fit$calibration) && !is.null(fit$shift)) {
      biases <- seq(1L, length(state$weights), by = state$columns + 1L)
      state$weights[biases] <- state$weights[biases] + fit$shift
    }
  }
  fit$state <- state
  fit$settings[c("chosen", "repeats_rows")] <- NULL
  fit
}

migrate_format_1 <- function(fit) {
  renamed <- function(state) {
    names(state)[match(c("lag", "mass"), names(state), 0L)] <- c("correction", "scale_sum")
    state
  }
  fit$state <- renamed(fit$state)
  if (!is.null(fit$trace)) {
    fit$trace$state <- renamed(fit$trace$state)
  }
  fit$blueprint$continued <- !is.null(fit$fitted) && length(fit$fitted) < fit$nobs
  fit$training$fitted <- if (!is.null(fit$fitted)) as.integer(fit$fitted)
  fit$training$excluded <- fit$blueprint$excluded
  fit$fitted <- NULL
  fit$blueprint <- migrate_blueprint_1(fit$blueprint)
  # Format 1 kept some rows' scores, to calibrate again with.
  kept <- fit$calibration
  if (!is.null(kept$scores)) {
    rows_each <- fit$nobs / length(kept$codes)
    fit$calibration <- list(parameters = kept$parameters, memory = list(
      parameters = kept$parameters, counts = tabulate(kept$codes, length(fit$classes)) * rows_each,
      curvature = rows_each *
        with_core_errors(core_calibrate(kept, kept["parameters"], 0, TRUE))$curvature
    ))
  }
  fit$format <- 2L
  fit
}

# The bindings check the rest, as they read it.
has_whole_parts <- function(fit) {
  n_units <- count_units(length(fit$classes))
  shape <- c(as.integer(feature_count(fit$blueprint)) + 1L, n_units)
  all(
    is.character(fit$classes), length(fit$classes) >= 2L, is.list(fit$settings),
    is.list(fit$state) && isTRUE(fit$state$columns == shape[1L] - 1L & fit$state$units == n_units),
    n_units > 1L || isTRUE(fit$positive %in% fit$classes),
    identical(dim(fit$coefficients), shape) || length(fit$expansion$biases) == n_units
  )
}
