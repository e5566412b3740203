#' Fit a perceptron the way the textbooks do
#'
#' [perceptron()] with the settings of a worked example: the last weights, rows in order, raw
#' units, no margin, 1,000 epochs, and a trace for [training_steps()] and [replay()].
#'
#' `fit$stopped` tells `"converged"`, `"cycle"` (the run would repeat for ever) and `"epochs"`
#' (it may only need longer) apart.
#'
#' @inheritParams perceptron
#' @param ... Any other arguments of [perceptron()], by name. They override the settings above.
#' @return A model of the same kind as [perceptron()] returns.
#' @export
#' @examples
#' gates <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))
#' and <- textbook_perceptron(gates, gates$a & gates$b)
#' coef(and)
#' head(training_steps(and))
#'
#' textbook_perceptron(xor(a, b) ~ a + b, gates)$stopped
#' textbook_perceptron(xor(a, b) ~ a * b, gates)$stopped
#'
#' # The rule of myPerceptron.train(), whose class 1 scores above 0
#' points <- read.csv(system.file("extdata", "testData0.csv", package = "myPerceptron"))
#' coef(textbook_perceptron(
#'   class ~ x + y, points,
#'   rule = rule_online(rate = 0.01, ties = "predict"), start = c(0.2, 0.3, 0.4), positive = 1
#' ))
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
                                        na.action = stats::na.omit) {
  options <- textbook_options(...)
  fit <- fit_formula(formula, data, rlang::enquo(weights), na.action, options)
  with_call(fit, match.call(), "textbook_perceptron")
}

textbook_options <- function(..., rule = rule_online(), combine = "last", epochs = 1000,
                             shuffle = FALSE, standardize = FALSE, trace = NULL) {
  fit_options(
    ...,
    rule = rule, combine = combine, epochs = epochs, shuffle = shuffle, standardize = standardize,
    trace = trace, call = caller_env()
  )
}
