#' Fit a perceptron the way the textbooks do
#'
#' A perceptron gives each row a *score*: an intercept, plus a weight times each feature. A score
#' above 0 predicts the positive class. Training starts from zero weights and visits the rows in
#' order. Each row has a sign `y`, which is 1 in the positive class and -1 in the other. If
#' `y * score <= 0`, the row is a mistake, and `rate * y * c(1, x)` is added to the weights.
#' Training ends after an *epoch*, a pass over all the rows, that has no mistake. Books differ on
#' a score of exactly 0: see `ties` in [rule_online()], and `vignette("teaching", "myPerceptron")`.
#'
#' This is [perceptron()] with the settings of a worked example: the last weights, rows in order,
#' raw units, no margin, up to 1,000 epochs, and a trace for [training_steps()] and [replay()].
#' `fit$stopped` is `"converged"`, `"cycle"` if the run would repeat for ever, or `"epochs"` if it
#' may only need longer.
#'
#' # Exact arithmetic
#'
#' A computer cannot store 0.1 or 1/3 exactly, so a score that is 0 on paper can come out a little
#' above or below 0. `textbook_perceptron()` works in whole numbers instead, such as tenths or
#' thirds. Its steps are those of pencil and paper, and [predict()] gives a point on the line the
#' score 0. This holds in [partial_fit()] too, on rows in memory.
#'
#' In these cases it uses floating-point numbers, as [perceptron()] does, and its table says so:
#'
#' * the data need a common denominator above a million, or the rate, the margin and the start more
#'   than 12 decimal places. Fractions are recognised up to a denominator of 10,000;
#' * the whole numbers could pass about 10^14, or the data has over a million values;
#' * the fit has a penalty, standardised columns or the passive-aggressive rule;
#' * the fit has a kernel or a vote, and the data are not whole numbers. An RBF kernel's values and
#'   a vote's predictions are never exact.
#'
#' `fit$settings$decimals` is `NULL` for such a fit. Otherwise it is the number of decimal places in
#' the scores, once they are multiplied by any `fit$settings$divisor`.
#'
#' @inheritParams perceptron
#' @param ... Any other arguments of [perceptron()], by name. They override the settings above. Also
#'   `exact = FALSE`, for ordinary floating-point numbers, with their rounding.
#' @return A model of the same kind as [perceptron()] returns.
#' @export
#' @examples
#' gates <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))
#' and <- textbook_perceptron(gates, gates$a & gates$b)
#' coef(and)
#' head(training_steps(and))
#'
#' # From a zero start, the rate scales the weights and changes nothing else
#' coef(textbook_perceptron(gates, gates$a & gates$b, rule = rule_online(rate = 0.1)))
#'
#' textbook_perceptron(xor(a, b) ~ a + b, gates)$stopped
#' textbook_perceptron(xor(a, b) ~ a * b, gates)$stopped
textbook_perceptron <- function(x, ...) {
  UseMethod("textbook_perceptron", dispatch_object(x, ...))
}

#' @rdname textbook_perceptron
#' @export
textbook_perceptron.default <- function(x, y, ...) {
  options <- textbook_options(...)
  with_call(fit_predictors(x, y, options), match.call(), "textbook_perceptron")
}

#' @rdname textbook_perceptron
#' @export
textbook_perceptron.formula <- function(formula, data = NULL, ..., weights = NULL,
                                        subset = NULL, na.action = stats::na.omit) {
  options <- textbook_options(...)
  fit <- fit_formula(
    formula, data, rlang::enquo(weights), na.action, options,
    subset = rlang::enquo(subset)
  )
  with_call(fit, match.call(), "textbook_perceptron")
}

textbook_options <- function(..., rule = rule_online(), combine = "last", epochs = 1000,
                             shuffle = FALSE, standardize = FALSE, trace = NULL, exact = TRUE) {
  check_flag(exact, call = caller_env())
  options <- fit_options(
    ...,
    rule = rule, combine = combine, epochs = epochs, shuffle = shuffle, standardize = standardize,
    trace = trace, call = caller_env()
  )
  c(options, if (exact) list(exact = TRUE))
}
