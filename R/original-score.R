#' Score points with a weight vector
#'
#' The score of a point is `sum(w * x) + bias`, with the same bits that R gives for that sum.
#'
#' @param x A numeric, integer or logical matrix, a data frame or a sparse matrix, with one row per
#'   point. A vector is one point, or one point per element when there is one feature.
#' @param w.with.bias A numeric vector: `c(bias, w1, ..., wd)`.
#' @return A numeric vector with one score per point, `NA` for a point with a missing value.
#' @family plain weight functions
#' @export
#' @examples
#' myPerceptron.f(c(1, 5), c(0.1, -0.2, 0.3))
#' myPerceptron.f(rbind(c(1, 5), c(8, 3)), c(0.1, -0.2, 0.3))
myPerceptron.f <- function(x, w.with.bias) {
  # People call this on one point inside their own loops, where even a wrapper's cost shows.
  score <- .Call(`_myPerceptron_core_score_point`, x, w.with.bias)
  if (is.null(score)) score_points(x, w.with.bias, list(exact = TRUE), "w.with.bias") else score
}

#' Classify points with a weight vector
#'
#' Gives one class per point, so it works inside [outer()] when the coordinates are bound into
#' rows with [cbind()].
#'
#' @inheritParams myPerceptron.f
#' @param w A numeric vector: `c(bias, w1, ..., wd)`.
#' @return A double vector with one class per point: 1 where the score is above 0, otherwise 2,
#'   and `NA` for a point with a missing value.
#' @family plain weight functions
#' @export
#' @examples
#' w <- c(0.1, -0.2, 0.3)
#' myPerceptron.predict(c(1, 5), w)
#' outer(1:5, 1:3, function(x, y) myPerceptron.predict(cbind(x, y), w))
myPerceptron.predict <- function(x, w) {
  score <- .Call(`_myPerceptron_core_score_point`, x, w)
  if (is.null(score)) as.double(score_points(x, w, list(positive = 1L), "w")) else 2 - (score > 0)
}

#' Classify every point of a grid
#'
#' Computes the regions of a two-feature weight vector without building the list of points.
#'
#' @param w A numeric vector: `c(bias, w1, w2)`.
#' @param tx,ty Numeric vectors: the coordinates along each axis. The grid may have up to 500
#'   million cells.
#' @return The `length(tx)` by `length(ty)` matrix of classes, 1 or 2, that `image(tx, ty, z)`
#'   takes.
#' @family plain weight functions
#' @export
#' @examples
#' tx <- ty <- seq(0, 9, length.out = 200)
#' image(tx, ty, myPerceptron.grid(c(0.1, -0.2, 0.3), tx, ty))
myPerceptron.grid <- function(w, tx, ty) {
  most_cells <- 5e8
  shape <- c(length(tx), length(ty))
  if (prod(shape) > most_cells) {
    cli_abort(c(
      "A grid may have {show_count(most_cells)} cells, but this one has {show_count(prod(shape))}.",
      i = "Use shorter {.arg tx} and {.arg ty}."
    ))
  }
  w <- finite_vector(w, "w")
  if (length(w) != 3L) {
    cli_abort("{.arg w} must have length 3 (the bias and two weights), not {length(w)}.")
  }
  tx <- finite_vector(tx, "tx")
  ty <- finite_vector(ty, "ty")
  with_core_errors(core_grid(w, tx, ty, shape, new_runtime()))
}

score_points <- function(x, w, request, arg, call = caller_env()) {
  w <- weight_vector(w, arg, call)
  x <- as_points(x, length(w) - 1L, arg, call)
  with_core_errors(core_score_linear(x, w, request, new_runtime()), x, "x", call)
}

weight_vector <- function(w, arg = "w", call = caller_env()) {
  w <- finite_vector(w, arg, call)
  if (length(w) < 2L) {
    cli_abort(
      "{.arg {arg}} must hold a bias and at least one weight, but has length {length(w)}.",
      call = call
    )
  }
  w
}

# Features with one row per point, and one of `widths` columns.
as_points <- function(x, widths, weights_arg, call) {
  width <- widths[1L]
  is_point <- is_number_like(x) && length(dim(x)) < 2L && max(widths) > 1L
  if (is_point && length(x) %in% widths) {
    return(matrix(plain_numbers(x), 1L))
  }
  if (is_point && width > 1L) {
    cli_abort(c(
      "As a vector, {.arg x} is one point and must have length {width}, not {length(x)}.",
      i = "For several points, as in {.fn outer}, pass {.code cbind(x, y)}, not {.code c(x, y)}.",
      i = "{.fn myPerceptron.grid} classifies a whole grid."
    ), call = call)
  }
  x <- as_features(x, "x", call)
  if (!ncol(x) %in% widths) {
    cli_abort(c(
      "{.arg x} must have {width} column{?s}, not {ncol(x)}.",
      i = "{.arg {weights_arg}} has length {width + 1L}: the bias, then a weight per column."
    ), call = call)
  }
  x
}
