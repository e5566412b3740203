#' Make a perceptron small
#'
#' `butcher::butcher(fit)` removes all that [predict()][predict.perceptron] does not need, and the
#' predictions stay the same. [augment()][augment.perceptron], [contributions()] and
#' [SQL][perceptron_sql] still work on new data, and [var_imp()][var_imp.perceptron] does if you
#' give it `data`. `print()` keeps its held-out figures. The model can no longer be updated or
#' continued, and has no rows for [held_out()].
#'
#' * `axe_call()` removes the call.
#' * `axe_fitted()` removes the training rows, their predictions and the confusion table.
#' * `axe_data()` removes the training rows and the state of training.
#'
#' If the model's inputs are all plain numeric columns with names, as in a matrix of word counts,
#' `axe_data()` also forgets each column whose weights are all 0. So a model fitted with `l1`
#' becomes very small. New data need not have those columns, and a missing value in them no longer
#' gives `NA`. A model of [bag_of_words()] must keep its whole vocabulary, because every word counts
#' in the length of a text. To make it smaller, lower `max_terms`.
#'
#' @examplesIf rlang::is_installed("butcher")
#' fit <- perceptron(am ~ ., mtcars)
#' small <- butcher::butcher(fit)
#' identical(predict(small, mtcars), predict(fit, mtcars))
#' @name perceptron_butcher
NULL

#' @exportS3Method butcher::axe_call
axe_call.perceptron <- function(x, verbose = FALSE, ...) {
  axe_parts(open_model(x), c("call", "full_call"), "update()", verbose)
}

#' @exportS3Method butcher::axe_fitted
axe_fitted.perceptron <- function(x, verbose = FALSE, ...) {
  disabled <- c("fitted()", "held_out()", "training_steps()")
  axe_parts(open_model(x), c("training", "trace", "confusion", "held_out"), disabled, verbose)
}

#' @exportS3Method butcher::axe_data
axe_data.perceptron <- function(x, verbose = FALSE, ...) {
  fit <- open_model(x)
  if (!is.null(fit$coefficients)) {
    # Explanations compare a row with this one. Only the columns that have a weight need a value.
    is_used <- unname(rowSums(fit$coefficients != 0) > 0)[-1L]
    fit$scaling <- list(centres = reference_row(fit) * is_used)
    used <- if (any(is_used)) which(is_used) else 1L
    narrowed <- narrowed_blueprint(fit$blueprint, used)
    if (!is.null(narrowed)) {
      fit$blueprint <- narrowed
      fit$coefficients <- fit$coefficients[c(1L, used + 1L), , drop = FALSE]
      fit$scaling$centres <- fit$scaling$centres[used]
    }
  }
  fit$state <- list(columns = feature_count(fit$blueprint), units = fit$state$units)
  fit["calibration"] <- list(fit$calibration["parameters"])
  parts <- c("training", "trace", "summary", "history", "progress", "held_out")
  axe_parts(fit, parts, c("fitted()", "held_out()", "training_steps()", "partial_fit()"), verbose)
}

# The class and the attribute are butcher's convention.
axe_parts <- function(fit, parts, disabled, verbose) {
  fit[intersect(parts, names(fit))] <- list(NULL)
  attr(fit, "butcher_disabled") <- union(attr(fit, "butcher_disabled"), disabled)
  class(fit) <- union("butchered_perceptron", class(fit))
  if (verbose) {
    cli::cli_alert_info("Disabled: {.code {disabled}}")
  }
  fit
}

check_can_continue <- function(fit, call = caller_env()) {
  if (is.null(fit$state$weights)) {
    cli_abort(c(
      "This model cannot be trained further: {.pkg butcher} removed the state of its training.",
      i = "Continue the model that it was made from."
    ), call = call)
  }
}
