# The points and weights that the myPerceptron.* functions take.

# A constant first column stays where it is, with a weight of zero: the scores keep their bits.
# With one feature, a vector is a column of points, unless it `is_point`.
points_and_weights <- function(x, w, arg, call = caller_env(), is_point = FALSE) {
  w <- finite_vector(w, arg, call)
  if (length(w) < 2L) {
    cli_abort("{.arg {arg}} must hold a bias and a weight, not {length(w)} value{?s}.", call = call)
  }
  x <- as_points(x, length(w) - 1L, "x", call, is_point)
  list(x = x, w = if (ncol(x) == length(w)) append(w, 0, after = 1L) else w)
}

# Features with one row per point: `width` columns, or one more with the constant 1 in front.
as_points <- function(x, width, arg, call, is_point = FALSE) {
  if ((is_point || width > 1L) && is_number_like(x) && length(dim(x)) < 2L) {
    if (!length(x) %in% c(width, width + 1L)) {
      cli_abort(c(
        "As a vector, {.arg {arg}} is one point and must have length {width}, not {length(x)}.",
        i = "For several points, as in {.fn outer}, pass {.code cbind(x, y)}, not {.code c(x, y)}.",
        i = "{.fn myPerceptron.grid} classifies a whole grid."
      ), call = call)
    }
    x <- matrix(plain_numbers(x), 1L)
  }
  x <- as_features(x, arg, call)
  first <- if (ncol(x) == width + 1L) select_columns(x, 1L)[[1L]]
  row <- which(first != 1)[1L]
  if (!is.na(row) || !ncol(x) %in% c(width, width + 1L)) {
    cli_abort(c(
      "{.arg {arg}} must have {width} column{?s}, not {ncol(x)}.",
      i = "Each weight after the bias has a column. One more, of all ones, may come first.",
      x = if (!is.na(row)) "But row {row} of the first is {format(first[[row]])}."
    ), call = call)
  }
  x
}

plane_weights <- function(w, call) {
  if (inherits(w, "perceptron")) {
    fit <- two_class_model(w, "w", call)
    w <- as.vector(weight_matrix(fit, call)) * if (class_one(fit) == fit$positive) 1 else -1
  }
  w <- finite_vector(w, "w", call)
  if (length(w) != 3L) {
    cli_abort("{.arg w} must have length 3 (a bias and two weights), not {length(w)}.", call = call)
  }
  w
}

two_class_model <- function(fit, arg, call) {
  fit <- open_model(fit, arg, call)
  if (length(fit$classes) != 2L) {
    cli_abort(c(
      "{.arg {arg}} must be a model of two classes, not {length(fit$classes)}.",
      i = "Use {.fn predict} or {.fn plot} on the model."
    ), call = call)
  }
  fit
}

# A model of the labels 1 and 2 scores 2 above zero by default, but its class 1 must stay class 1.
class_one <- function(fit) if (setequal(fit$classes, c("1", "2"))) "1" else fit$positive

# Columns are matched by name if `x` has the model's variables, and otherwise by position.
predict_points <- function(x, fit, type, arg, call = caller_env()) {
  fit <- two_class_model(fit, arg, call)
  if (all(variable_names(fit$blueprint) %in% (colnames(x) %||% names(x)))) {
    return(stats::predict(fit, x, type = type))
  }
  n_features <- feature_count(fit$blueprint)
  x <- as_points(x, n_features, "x", call)
  predict_features(fit, if (ncol(x) > n_features) x[, -1L, drop = FALSE] else x, type, call = call)
}
