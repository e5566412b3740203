#' Score and classify points with a weight vector
#'
#' `myPerceptron.f()` gives each point its score, which is `identical()` to `sum(w * x) + bias`.
#' `myPerceptron.predict()` gives class 1 where the score is above 0, and otherwise class 2.
#' `myPerceptron.grid()` classifies every point of a grid over two features, without listing them.
#'
#' @param x A numeric, integer or logical matrix, a data frame or a sparse matrix, with one row per
#'   point. A vector is one point, or one point per element when there is one feature. It may
#'   have a first column of ones for the bias.
#' @param w.with.bias,w A numeric vector: `c(bias, w1, ..., wd)`. Or a model of two classes, from
#'   [perceptron()] or [textbook_perceptron()], which for a grid must be linear. Class 1 is then the
#'   model's class `1` if its labels are 1 and 2, and otherwise its positive class.
#' @param tx,ty Numeric vectors: the coordinates along each axis. The grid may have up to 500
#'   million cells.
#' @return A double vector with one score or class per point, `NA` for a point with a missing value.
#'   For a grid, the `length(tx)` by `length(ty)` matrix of classes that `image(tx, ty, z)` takes.
#' @family plain weight functions
#' @export
#' @examples
#' w <- c(0.1, -0.2, 0.3)
#' myPerceptron.f(rbind(c(1, 5), c(8, 3)), w)
#' myPerceptron.predict(c(1, 5), w)
#' outer(1:5, 1:3, function(x, y) myPerceptron.predict(cbind(x, y), w))
#' myPerceptron.grid(w, 1:5, 1:3)
myPerceptron.f <- function(x, w.with.bias) {
  # People call this on one point inside their own loops, where even a wrapper's cost shows.
  score <- .Call(`_myPerceptron_core_score_point`, x, w.with.bias)
  if (!is.null(score)) {
    return(score)
  }
  if (inherits(w.with.bias, "perceptron")) {
    return(predict_points(x, w.with.bias, "score", "w.with.bias"))
  }
  points <- points_and_weights(x, w.with.bias, "w.with.bias")
  score_points(points, list(exact = TRUE))
}

#' @rdname myPerceptron.f
#' @export
myPerceptron.predict <- function(x, w) {
  score <- .Call(`_myPerceptron_core_score_point`, x, w)
  if (!is.null(score)) {
    return(2 - (score > 0))
  }
  if (inherits(w, "perceptron")) {
    return(2 - (predict_points(x, w, "class", "w") == class_one(w)))
  }
  points <- points_and_weights(x, w, "w")
  as.double(score_points(points, list(positive = 1L)))
}

#' @rdname myPerceptron.f
#' @export
myPerceptron.grid <- function(w, tx, ty) {
  most_cells <- 5e8
  shape <- c(length(tx), length(ty))
  if (prod(shape) > most_cells) {
    cli_abort(c(
      "A grid may have {show_count(most_cells)} cells, but this one has {show_count(prod(shape))}.",
      i = "Use shorter {.arg tx} and {.arg ty}."
    ))
  }
  w <- plane_weights(w, current_env())
  tx <- finite_vector(tx, "tx")
  ty <- finite_vector(ty, "ty")
  with_core_errors(core_grid(w, tx, ty, shape, new_runtime()))
}

score_points <- function(points, request, call = caller_env()) {
  x <- points$x
  request$keeps_infinite <- TRUE
  with_core_errors(core_score_linear(x, points$w, request, new_runtime()), x, "x", call)
}
