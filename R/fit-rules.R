#' Learning rules
#'
#' A rule says which rows are mistakes and how far each moves the weights. A row's margin is
#' `y * score`, with `y` -1 or 1. With more than two classes it is the true class's score less its
#' best rival's, and an update moves the true class up and that rival down.
#'
#' * `rule_online()` adds `rate * y * c(1, x)` at each row whose margin is too small.
#' * `rule_batch()` sums those updates over `size` rows and then adds the sum. With one batch an
#'   epoch it is gradient descent on the perceptron loss, as in [myPerceptron.grad()].
#' * `rule_passive_aggressive()` takes the shortest step that gives the row a margin of 1 (Crammer
#'   et al., 2006). The intercept's constant 1 counts in the row's length. Type 1 caps the step at
#'   `cost`; type 2 adds `1 / (2 * cost)` to the squared length. A row's weight multiplies its cost.
#'
#' @param rate A positive number: the learning rate.
#' @param margin A number, 0 or more: the margin that a row must exceed.
#' @param ties A string that says what a score of exactly 0 means. With `"update"` the row is a
#'   mistake, whatever its class. With `"predict"` it predicts the negative or first class, as in
#'   [myPerceptron.train()]. With `"positive"` it predicts the positive one of two classes, in
#'   [predict()] too. The last two update only when the prediction is wrong.
#' @param size A whole number of rows per batch, or `Inf` for one batch an epoch. The last batch of
#'   an epoch may be shorter.
#' @param cost A positive number. Smaller values take smaller steps.
#' @param type The number 1 or 2.
#' @return A list of class `perceptron_rule`, for the `rule` argument of [perceptron()].
#' @references Crammer, Dekel, Keshet, Shalev-Shwartz and Singer (2006). Online passive-aggressive
#'   algorithms. *Journal of Machine Learning Research* 7, 551-585.
#' @name rules
#' @examples
#' perceptron(Species ~ ., iris, rule = rule_online(margin = 1))
#' perceptron(Species ~ ., iris, rule = rule_batch(rate = 0.1, size = 10))
#' perceptron(Species ~ ., iris, rule = rule_passive_aggressive(cost = 0.1))
NULL

#' @rdname rules
#' @export
rule_online <- function(rate = 1, margin = 0, ties = c("update", "predict", "positive")) {
  new_rule("online", mistake_driven(rate, margin, rlang::arg_match(ties)))
}

#' @rdname rules
#' @export
rule_batch <- function(rate = 1, size = Inf, margin = 0,
                       ties = c("update", "predict", "positive")) {
  check_number(size, min = 1, whole = TRUE, infinite = TRUE)
  new_rule("batch", c(mistake_driven(rate, margin, rlang::arg_match(ties)), size = size))
}

#' @rdname rules
#' @export
rule_passive_aggressive <- function(cost = 1, type = 1) {
  check_number(cost, above = 0, infinite = TRUE)
  check_number(type, min = 1, max = 2, whole = TRUE)
  new_rule("passive_aggressive", list(cost = cost, type = type))
}

new_rule <- function(name, parameters) {
  structure(c(list(name = name), lapply(parameters, unname)), class = "perceptron_rule")
}

mistake_driven <- function(rate, margin, ties, call = caller_env()) {
  check_number(rate, above = 0, call = call)
  check_number(margin, min = 0, call = call)
  if (margin > 0 && ties != "update") {
    cli_abort(
      "{.code ties = \"{ties}\"} updates on wrong predictions alone, so {.arg margin} must be 0.",
      call = call
    )
  }
  list(rate = rate, margin = margin, ties = ties)
}

#' Kernels
#'
#' A kernel stands in for the dot product of two rows, which lets the boundary curve. It sees the
#' standardised columns unless the fit has `standardize = FALSE`.
#'
#' * `kernel_rbf()` is `exp(-gamma * sum((x - z)^2))`. For the intercept, a fit adds 1 to it.
#' * `kernel_polynomial()` is `(gamma * sum(x * z) + offset)^degree`. An offset above 0 serves as
#'   the intercept, so `kernel_polynomial(1)` gives the linear model.
#'
#' A kernel model stores the rows that it got wrong, and compares every row with each of them. When
#' the classes overlap, a fixed share of the rows is stored. Training time then grows with the
#' square of the rows: ten times as many take a hundred times as long. For hundreds of thousands of
#' noisy rows, expect many minutes, and try a sample or a linear model first. To save time, a
#' default fit takes long steps from the start, and only for rows whose margin is below 0.3.
#'
#' @param gamma A positive number. For `kernel_rbf()`, larger values give tighter curves, and
#'   `NULL` chooses 2 divided by the columns' total variance, or a quarter of that with
#'   [bag_of_words()]. A default fit also tries other widths.
#' @param degree A whole number from 1 to 100.
#' @param offset A number, 0 or more.
#' @return A list of class `perceptron_kernel`, for the `kernel` argument of [perceptron()].
#' @name kernels
#' @examples
#' perceptron(Species ~ ., iris, kernel = kernel_rbf())
#'
#' xor <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1), y = c(0, 1, 1, 0))
#' textbook_perceptron(y ~ a + b, xor, kernel = kernel_polynomial(2))
NULL

#' @rdname kernels
#' @export
kernel_rbf <- function(gamma = NULL) {
  if (!is.null(gamma)) {
    check_number(gamma, above = 0)
  }
  structure(list(name = "rbf", gamma = gamma), class = "perceptron_kernel")
}

#' @rdname kernels
#' @export
kernel_polynomial <- function(degree = 2, gamma = 1, offset = 1) {
  check_number(degree, min = 1, max = 100, whole = TRUE)
  check_number(gamma, above = 0)
  check_number(offset, min = 0)
  structure(
    list(name = "polynomial", degree = degree, gamma = gamma, offset = offset),
    class = "perceptron_kernel"
  )
}

# Whether the rule sums its steps over `size` rows before it changes the weights.
is_batch_rule <- function(rule) !is.null(rule[["size"]])

zero_is_positive <- function(fit) identical(fit$settings$rule$ties, "positive")
