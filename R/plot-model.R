#' Draw a perceptron
#'
#' `plot()` draws a model with base graphics. `autoplot()` returns the same picture as a
#' \pkg{ggplot2} object. Text and symbols are sized to suit the figure. `type` chooses what to show:
#'
#' * `"regions"`: the class predicted at each place, the boundary, and the data. A misclassified
#'   point has a ring. Rows at the same place share a larger symbol.
#' * `"points"`: the numbered points alone, for setting a question.
#' * `"history"`: the mistakes and the loss of each epoch, and how any held-out rows did. A rule
#'   with a margin also learns from rows that were right, so it shows the rows short of the margin.
#' * `"importance"`: the inputs that matter most, from [var_imp()].
#' * `"curves"`: what each of those inputs adds to the log-odds, or to the score of a model without
#'   probabilities. See `curves` in [perceptron()]. All panels have one scale, and a factor has a
#'   point for each level. Marks show the values of some rows or, if there are none, the bends.
#' * `"calibration"`: whether the probabilities come true. The [held_out()] rows are put in up to
#'   ten groups by their probability of the positive class or, with more than two classes, of the
#'   most probable one. Each group's share has a 95% interval.
#' * `"threshold"`: the recall, the precision and the share of those rows that each `threshold` of
#'   [predict()][predict.perceptron] would give the positive class. It needs two classes.
#'
#' These types need a linear model with a trace, such as one from [textbook_perceptron()]:
#'
#' * `"weights"`: the path of the weights, with its steps numbered. With just two weights, each row
#'   is drawn as the line where its score is 0. A small arrow points to the side where the row is
#'   right, and the weights that get every row right are shaded.
#' * `"pocket"`: the training error after each update, beside the lowest error so far.
#' * `"convergence"`: the two bounds in the proof that the online rule converges. The updates must
#'   end before the bounds cross. If that is far away, a wider `xlim` shows it.
#'
#' # More than two features
#'
#' A linear model with two or three classes is drawn as a *projection*, with its scores on the axes.
#' Every point lies in the region of its prediction. With two classes, the vertical axis is the
#' first principal component of what the score does not explain.
#'
#' Other models, and any model if you give `features` or `at`, are drawn as a *slice*. Two variables
#' are on the axes, and the others are held at fixed values. Points are still judged on all their
#' variables, so a point can lie in another class's region and have no ring.
#'
#' # Words, colours and sizes
#'
#' A picture refuses any of these that it cannot use.
#'
#' * `main`, `sub`, `xlab`, `ylab`: strings or expressions. `""` leaves one out.
#' * `labels`: a named character vector that replaces any other text, such as
#'   `c(Boundary = "w'x = 0")`. `""` removes an entry from the legend.
#' * `col`: a colour for each class, or for the curves or bars in order.
#' * `pch`: a number from 0 to 25 for each class: its symbol, as in [points()].
#' * `cex`, `lwd`: positive numbers that scale the text and points, and the lines.
#' * `asp`: a number. `1` gives equal axes, and `NA` fills the figure.
#' * `family`: a string that names the font.
#' * `cex.axis`, `cex.lab`, `las` and the like style the axes of `plot()`, as in [par()].
#'
#' Pictures are in Japanese when R's messages are, as after `Sys.setLanguage("ja")`. They choose a
#' font that can draw it. [pdf()] does not put that font in the file, but [cairo_pdf()] does.
#'
#' @param x,object A model from [perceptron()] or [textbook_perceptron()].
#' @param type A string: one of the types above.
#' @param data A matrix, data frame or sparse matrix of rows to draw. By default the training rows,
#'   if the model has them. At most 5,000 are drawn, spread evenly over the rows.
#' @param y A vector with the label of each row of `data`. A formula fit finds them in `data`.
#' @param features A character vector: the one or two variables on the axes. By default the two most
#'   important ones. For `"weights"`, two weights, named as in `coef()`.
#' @param at A named list of values at which to hold variables that are not on an axis. By default
#'   each is at its mean or its commonest level.
#' @param xlim,ylim Numeric vectors of length two: the window. By default it holds the data, and a
#'   straight boundary unless that is far away.
#' @param resolution A whole number up to 2,000: the cells along each axis where regions are curved.
#'   By default 250, and fewer for very large models.
#' @param ... Words, colours and sizes: see below. For `"regions"`, `arrows = TRUE` draws the
#'   weights of a two-class linear model as an arrow. For `"importance"`, `top` is the number of
#'   inputs, by default 20; for `"curves"` it is 6.
#' @param add `TRUE` to add the boundary to the picture on the device. `main` then names the line in
#'   the legend, `col` is its colour, and `lty` its line type.
#' @return `plot()` returns, invisibly, a list of what it drew. `autoplot()` returns a ggplot.
#' @seealso [replay()] for one picture per update.
#' @examples
#' fit <- perceptron(Species ~ ., iris)
#' plot(fit)
#' plot(fit, features = c("Petal.Length", "Petal.Width"), at = list(Sepal.Width = 3))
#'
#' gate <- expand.grid(a = 0:1, b = 0:1)
#' online <- textbook_perceptron(a & b ~ a + b, gate)
#' batch <- textbook_perceptron(a & b ~ a + b, gate, rule = rule_batch())
#' plot(online, "points")
#' plot(online, arrows = TRUE, main = "AND", labels = c(Boundary = "online"))
#' plot(batch, add = TRUE)
#'
#' if (rlang::is_installed("ggplot2")) {
#'   ggplot2::autoplot(online, "history") + ggplot2::labs(title = "AND")
#' }
#' @export
plot.perceptron <- function(x, type = "regions", data = NULL, y = NULL, features = NULL, at = NULL,
                            xlim = NULL, ylim = NULL, resolution = NULL, ..., add = FALSE) {
  call <- current_env()
  given <- c(mget(c("data", "y", "features", "at", "xlim", "ylim", "resolution")), list(...))
  check_flag(add)
  if (add) {
    name <- if (is.name(substitute(x))) as.character(substitute(x)) else gettext("Another model")
    return(add_model(open_model(x), type, given, name, call))
  }
  draw_pictures(model_pictures(open_model(x), type, given, axis_parameters, call))
}

#' @rdname plot.perceptron
#' @exportS3Method ggplot2::autoplot
autoplot.perceptron <- function(object, type = "regions", data = NULL, y = NULL, features = NULL,
                                at = NULL, xlim = NULL, ylim = NULL, resolution = NULL, ...) {
  given <- c(mget(c("data", "y", "features", "at", "xlim", "ylim", "resolution")), list(...))
  ggplot_pictures(model_pictures(open_model(object), type, given, NULL, current_env()))
}
