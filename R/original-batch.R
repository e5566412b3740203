#' The perceptron's loss at each point
#'
#' `max(0, -t * score)`: zero on the right side of the boundary, and growing with the distance on
#' the wrong side.
#'
#' @param t A vector of classes, -1 or 1, one per point.
#' @param x A numeric, integer or logical matrix, a data frame or a sparse matrix, with one row per
#'   point, or a vector for one point. It may have a first column of ones for the bias.
#' @param w A numeric vector: `c(bias, w1, ..., wd)`.
#' @return A numeric vector with one loss per point, `NA` for a point with a missing value.
#' @family plain weight functions
#' @export
#' @examples
#' points <- read.csv(system.file("extdata", "sample_perceptron.csv", package = "myPerceptron"))
#' head(myPerceptron.hinge(points$t, points[c("x1", "x2")], c(0, -1, 1)))
myPerceptron.hinge <- function(t, x, w) {
  batch <- signed_points(t, x, w)
  pmax(-batch$signs * score_points(batch$x, batch$w, list(exact = TRUE), "w"), 0)
}

#' The gradient of the summed loss
#'
#' The sum of `-t * c(1, x)` over the points with `t * score <= 0`. Points on the boundary count,
#' so that weights which start at zero can learn.
#'
#' @inheritParams myPerceptron.hinge
#' @return A numeric vector as long as `w`, with its names.
#' @family plain weight functions
#' @export
#' @examples
#' points <- read.csv(system.file("extdata", "sample_perceptron.csv", package = "myPerceptron"))
#' myPerceptron.grad(points$t, points[c("x1", "x2")], c(0, -1, 1))
myPerceptron.grad <- function(t, x, w) {
  batch <- signed_points(t, x, w)
  gradient <- with_core_errors(core_gradient(batch$x, batch$signs, batch$w, new_runtime()), batch$x)
  stats::setNames(if (length(gradient) > length(w)) gradient[-2L] else gradient, names(w))
}

#' Take one step of gradient descent
#'
#' @inheritParams myPerceptron.hinge
#' @param grad A numeric vector as long as `w`, from [myPerceptron.grad()].
#' @param alpha A positive number: the learning rate.
#' @return The numeric vector `w - alpha * grad`, with the names of `w`.
#' @family plain weight functions
#' @export
#' @examples
#' points <- read.csv(system.file("extdata", "sample_perceptron.csv", package = "myPerceptron"))
#' w <- c(0, -1, 1)
#' for (step in 1:102) {
#'   w <- myPerceptron.update(w, myPerceptron.grad(points$t, points[c("x1", "x2")], w))
#' }
#' w
myPerceptron.update <- function(w, grad, alpha = 0.001) {
  if (length(grad) != length(w)) {
    cli_abort("{.arg grad} must have the length of {.arg w}, {length(w)}, not {length(grad)}.")
  }
  check_number(alpha, above = 0)
  updated <- finite_vector(w) - alpha * finite_vector(grad)
  if (!all(is.finite(updated))) {
    abort_overflow(current_env())
  }
  stats::setNames(updated, names(w))
}

signed_points <- function(t, x, w, call = caller_env()) {
  points <- points_and_weights(x, weight_vector(w, "w", call), "w", call, length(t) <= 1L)
  signs <- c(-1, 1)
  c(points, list(signs = signs[coded_classes(t, signs, nrow(points$x), call)]))
}
