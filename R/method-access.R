#' Parts of a fitted perceptron
#'
#' @description
#' * `coef()` gives the weights in the data's own units, intercept first. Voted and kernel models
#'   have no single weight vector, so for them it is an error. Naming millions of unnamed columns
#'   takes seconds and gigabytes, which the matrix `object$coefficients` avoids.
#' * `fitted()` gives the class predicted for each training row. Rows dropped by
#'   [stats::na.exclude()] come back as `NA`. After [partial_fit()], it covers the latest rows.
#'   Streams, saved models and large votes have none: see [perceptron_input].
#' * `nobs()` gives the number of training rows, not counting those dropped or of weight 0.
#' * `formula()` gives the formula as it was written.
#'
#' @param object,x A model from [perceptron()].
#' @param type A string: `"primal"` for the weights, or `"dual"` for one number per training row,
#'   which says how much of that row is in the weights. The dual form needs a trace, and suits
#'   kernel models too: see [training_steps()].
#' @param ... Not used.
#' @return `coef()`: a named numeric vector for two classes, otherwise a matrix with a column per
#'   class. `fitted()`: a factor. `nobs()`: a number. `formula()`: a formula.
#' @examples
#' fit <- perceptron(Species ~ Petal.Length + Petal.Width, iris)
#' coef(fit)
#' table(fitted(fit))
#' nobs(fit)
#' formula(fit)
#' @name perceptron_parts
NULL

#' @rdname perceptron_parts
#' @importFrom stats coef
#' @export
coef.perceptron <- function(object, type = c("primal", "dual"), ...) {
  if (rlang::arg_match(type) == "dual") {
    return(dual_coefficients(open_model(object), current_env()))
  }
  weights <- weight_matrix(object)
  if (ncol(weights) == 1L) stats::setNames(weights[, 1L], rownames(weights)) else weights
}

weight_matrix <- function(fit, call = caller_env()) {
  fit <- open_model(fit, "object", call)
  check_linear(fit, "coefficients", call)
  weights <- fit$coefficients
  rownames(weights) <- rownames(weights) %||% c("(Intercept)", feature_names(fit$blueprint))
  weights
}

#' @rdname perceptron_parts
#' @importFrom stats fitted
#' @export
fitted.perceptron <- function(object, ...) {
  predict_training(open_model(object), "class", threads = NULL)
}

#' @rdname perceptron_parts
#' @importFrom stats nobs
#' @export
nobs.perceptron <- function(object, ...) {
  object$nobs
}

#' @rdname perceptron_parts
#' @importFrom stats formula
#' @export
formula.perceptron <- function(x, ...) {
  written <- formula_call(open_model(x)$blueprint) %||%
    cli_abort("This model was fitted on {.arg x} and {.arg y}, and has no formula.")
  eval(written, parent.frame())
}
