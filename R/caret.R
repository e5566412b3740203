#' A perceptron for caret
#'
#' Gives the model list that `caret::train()` takes as its `method`. Other arguments of
#' [perceptron()], such as `rule`, go in the call to `train()`.
#'
#' In a grid, -1 leaves a parameter at `perceptron()`'s default. The first row of the standard
#' grid is all -1, so `tuneLength = 1` gives the default model, and a larger grid must beat it.
#'
#' `epochs`, `l1` and `l2` keep the default method. With a kernel or the vote, which take no
#' penalty, use `tune = "epochs"`.
#'
#' `margin` is that of the `rule` that you give, or else of [rule_online()], which then replaces the
#' default method. A rule that has no margin to set, or has its own, is used as it is. With a rule,
#' probabilities are calibrated when `classProbs = TRUE` or `probability = TRUE`.
#'
#' @param tune A character vector of the parameters to tune, from `"epochs"`, `"margin"`, `"l1"` and
#'   `"l2"`.
#' @return A list, in caret's format for custom models. `caret::varImp()` of the trained model
#'   reports [var_imp.perceptron()].
#' @examplesIf rlang::is_installed("caret")
#' \donttest{
#' control <- caret::trainControl("cv", number = 3)
#' caret::train(Species ~ ., iris, method = perceptron_caret(), trControl = control)
#' }
#' @export
perceptron_caret <- function(tune = c("epochs", "l1")) {
  labels <- c(epochs = "Epochs", margin = "Margin", l1 = "L1 penalty", l2 = "L2 penalty")
  tune <- unique(rlang::arg_match(tune, names(labels), multiple = TRUE))
  list(
    label = "Perceptron",
    library = "myPerceptron",
    type = "Classification",
    parameters = data.frame(parameter = tune, class = "numeric", label = unname(labels[tune])),
    grid = function(x, y, len = 3, search = "grid") caret_grid(tune, ncol(x), len, search),
    fit = caret_fit,
    predict = function(modelFit, newdata, ...) stats::predict(modelFit, newdata),
    prob = function(modelFit, newdata, ...) {
      as.data.frame(stats::predict(modelFit, newdata, type = "prob"))
    },
    varImp = function(object, ...) {
      importance <- var_imp(object)
      data.frame(Overall = importance$importance, row.names = importance$term)
    },
    levels = function(x) x$classes,
    sort = caret_sort
  )
}

# Not NA, which caret would report as a failed fit.
caret_default <- -1

# The defaults, then values spread evenly or at random over each range, on a log scale.
caret_grid <- function(tune, n_columns, len, search) {
  # A standardised row's squared length is about the number of columns, and sets the margin's scale.
  ranges <- list(
    epochs = c(2, most_default_epochs), margin = (n_columns + 1) * c(1, 16),
    l1 = c(1e-4, 0.1), l2 = c(1e-7, 1e-4)
  )
  values <- lapply(ranges[tune], function(range) {
    shares <- if (search == "grid") seq(0, 1, length.out = len) else stats::runif(len)
    signif(range[1L] * (range[2L] / range[1L])^shares, 2L)
  })
  grid <- if (search == "grid") expand.grid(values) else as.data.frame(values)
  grid[tune == "epochs"] <- round(grid[tune == "epochs"])
  defaults <- as.data.frame(lapply(values, function(value) caret_default))
  rbind(defaults, if (len > 1L) unique(grid))
}

# Simplest first: the defaults, then fewer epochs, then more regularisation.
caret_sort <- function(x) {
  signs <- c(epochs = 1, margin = -1, l1 = -1, l2 = -1)
  tuned <- intersect(names(signs), names(x))
  keys <- c(list(rowSums(x[tuned] != caret_default) > 0), unname(Map(`*`, x[tuned], signs[tuned])))
  x[do.call(order, keys), , drop = FALSE]
}

caret_fit <- function(x, y, wts, param, lev, last, classProbs, ..., rule = NULL,
                      probability = FALSE) {
  tuned <- Filter(function(value) !isTRUE(value == caret_default), as.list(param))
  if (!is.null(tuned$margin)) {
    rule <- with_margin(rule %||% rule_online(), tuned$margin)
  }
  check_flag(probability)
  rlang::inject(perceptron(
    x, y, !!!tuned[names(tuned) != "margin"],
    rule = !!rule, weights = wts, classes = as.vector(lev),
    probability = !!(probability || classProbs), ...
  ))
}

with_margin <- function(rule, margin, call = caller_env()) {
  check_made_by(rule, "rule", "rule_online", call)
  check_number(margin, min = 0, call = call)
  if (identical(rule$ties, "update") && rule$margin == 0) {
    rule$margin <- margin
  }
  rule
}
