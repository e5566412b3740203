#' A perceptron for caret
#'
#' Gives the model list that `caret::train()` takes as its `method`. It tunes `epochs` and the
#' `margin` of [rule_online()]. Other arguments of [perceptron()] go in the call to `train()`.
#' Probabilities are calibrated when `classProbs = TRUE`.
#'
#' @return A list, in caret's format for custom models.
#' @examplesIf rlang::is_installed("caret")
#' \donttest{
#' control <- caret::trainControl("cv", number = 3)
#' caret::train(Species ~ ., iris, method = perceptron_caret(), trControl = control)
#' }
#' @export
perceptron_caret <- function() {
  list(
    label = "Perceptron",
    library = "myPerceptron",
    type = "Classification",
    parameters = data.frame(
      parameter = c("epochs", "margin"), class = "numeric", label = c("Epochs", "Margin")
    ),
    grid = caret_grid,
    fit = caret_fit,
    predict = function(modelFit, newdata, ...) stats::predict(modelFit, newdata),
    prob = function(modelFit, newdata, ...) {
      as.data.frame(stats::predict(modelFit, newdata, type = "prob"))
    },
    levels = function(x) x$classes,
    sort = function(x) x[order(x$epochs, -x$margin), ]
  )
}

# A standardised row's squared length is about the number of columns, which sets the margin's scale.
caret_grid <- function(x, y, len = 3, search = "grid") {
  scale <- ncol(x) + 1
  if (search == "grid") {
    steps <- seq_len(len)
    return(expand.grid(epochs = 10 * steps^2, margin = scale * (steps - 1)^2))
  }
  data.frame(epochs = sample(5:100, len, TRUE), margin = scale * 10^stats::runif(len, -1, 1))
}

caret_fit <- function(x, y, wts, param, lev, last, classProbs, ...) {
  perceptron(
    x, y,
    rule = rule_online(margin = param$margin), epochs = param$epochs, weights = wts,
    classes = as.vector(lev), probability = classProbs, ...
  )
}
