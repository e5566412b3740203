#' The batch rule, one step at a time
#'
#' `myPerceptron.hinge()` gives each point's loss, `max(0, -t * score)`: zero on the right side of
#' the boundary, and growing with the distance on the wrong side.
#'
#' `myPerceptron.grad()` gives the gradient of the summed loss: the sum of `-t * c(1, x)` over the
#' points with `t * score <= 0`. Points on the boundary count, so that zero weights can learn.
#'
#' `myPerceptron.update()` takes one step of gradient descent, to `w - alpha * grad`.
#'
#' @param t A vector of classes, -1 or 1, one per point.
#' @inheritParams myPerceptron.f
#' @param w A numeric vector: `c(bias, w1, ..., wd)`.
#' @param grad A numeric vector as long as `w`: the gradient.
#' @param alpha A positive number: the learning rate.
#' @return A numeric vector. The loss is `NA` for a point with a missing value. The gradient and the
#'   new weights have the names of `w`.
#' @family plain weight functions
#' @export
#' @examples
#' points <- read.csv(system.file("extdata", "sample_perceptron.csv", package = "myPerceptron"))
#' x <- points[c("x1", "x2")]
#' w <- c(0, -1, 1)
#' sum(myPerceptron.hinge(points$t, x, w))
#' for (step in 1:102) {
#'   w <- myPerceptron.update(w, myPerceptron.grad(points$t, x, w))
#' }
#' w
myPerceptron.hinge <- function(t, x, w) {
  batch <- signed_points(t, x, w)
  pmax(-batch$signs * score_points(batch, list(exact = TRUE)), 0)
}

#' @rdname myPerceptron.hinge
#' @export
myPerceptron.grad <- function(t, x, w) {
  batch <- signed_points(t, x, w)
  gradient <- with_core_errors(core_gradient(batch$x, batch$signs, batch$w, new_runtime()), batch$x)
  stats::setNames(if (length(gradient) > length(w)) gradient[-2L] else gradient, names(w))
}

#' @rdname myPerceptron.hinge
#' @export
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
  points <- points_and_weights(x, w, "w", call, is_point = length(t) == 1L)
  signs <- c(-1, 1)
  c(points, list(signs = signs[coded_classes(t, signs, nrow(points$x), call)]))
}
