#' Can a line separate two classes?
#'
#' Two classes are *linearly separable* if a straight line has all of one class on one side and all
#' of the other class on the other side. With more than two features, read "plane" for "line". A
#' perceptron converges only on such data, but one that has not converged may only need more epochs.
#' `separability()` settles the question without training, and gives evidence that you can check
#' and [plot()][plot.perceptron_separability].
#'
#' If the classes are separable, the evidence is a line that separates them. If they are not, it is
#' a point that lies in the *convex hull* of both: it is a weighted mean of rows of one class, and
#' also of rows of the other. No line can have that point on both of its sides.
#'
#' # Two margins
#'
#' A line's *margin* is its distance from the nearest row. Two lines are reported, because there are
#' two ways to measure that distance.
#'
#' * A hard-margin support vector machine (SVM) measures it among the features, as you would with a
#'   ruler on the picture. Its line, `max_margin`, runs down the middle of the widest empty band.
#' * Novikoff's theorem measures it as the learning rule sees the rows: with the constant 1 as one
#'   more coordinate. The intercept then counts in the length of the weights. So this margin is
#'   never wider than the SVM's, it changes if you move the origin, and its line may be another.
#'
#' The *radius* is the length of the longest row, with its constant 1. The theorem says that the
#' online rule, started from zero, makes at most `(radius / margin)^2` updates, at any rate and in
#' any order of the rows. That holds for Novikoff's margin, not for the SVM's.
#'
#' # Method and limits
#'
#' The evidence is checked against rounding errors. If it fails that check, the answer is `NA`.
#'
#' The solver is Lawson and Hanson's least-distance method, from the \pkg{nnls} package. Its time
#' grows with the cube of the data's smaller dimension, so the rows or the columns must number 2,000
#' or fewer. With over 500 of both it needs \pkg{callr}, so that it can be interrupted.
#'
#' @param x A matrix, data frame, sparse matrix or vector of predictors, one row per example.
#' @param y A factor, or a character, logical or whole-number vector, with two classes. A single
#'   class, as in a constant Boolean function, is separable.
#' @param formula A formula such as `class ~ x1 * x2`.
#' @param data A data frame with the variables of `formula`. Incomplete rows are dropped.
#' @param positive A single label: the class with positive scores. By default the second level.
#' @param intercept `TRUE` or `FALSE`. With `FALSE`, or `- 1` in the formula, the plane must pass
#'   through the origin, and the witness is a weighted sum of each class's rows instead of a mean.
#' @param ... Must be empty.
#' @return A list of class `perceptron_separability`. `separable` is `TRUE`, `FALSE` or `NA`.
#'
#' When it is `TRUE`:
#' * `weights`: Novikoff's line, intercept first, scaled so that the nearest rows score 1 or -1.
#' * `margin` and `radius`: as in Novikoff's theorem.
#' * `bound`: `(radius / margin)^2`.
#' * `max_margin`: a list of the SVM's `weights`, scaled in the same way, and its `margin`. It is
#'   `NULL` if there is only one class.
#' * `widest`: `FALSE` if the columns' scales differ so much that rounding may hide a wider margin.
#'   The weights still separate the classes, and the bound still holds.
#'
#' When it is `FALSE`, `witness` is a list of:
#' * `point`: the point in both hulls.
#' * `rows`: a data frame of the `row` numbers that make it, with their `class` and `share`.
#' @seealso [textbook_perceptron()] to count the updates that the rule really makes.
#' @examplesIf rlang::is_installed("nnls")
#' gate <- expand.grid(a = 0:1, b = 0:1)
#' separability(gate, gate$a & gate$b)
#' separability(gate, xor(gate$a, gate$b))
#' separability(xor(a, b) ~ a * b, gate)
#'
#' separability(Species ~ ., iris[51:150, ])
#' @export
separability <- function(x, ...) {
  UseMethod("separability", dispatch_object(x, ...))
}

#' @rdname separability
#' @export
separability.default <- function(x, y, positive = NULL, intercept = TRUE, ...) {
  rlang::check_dots_empty()
  if (inherits(x, "perceptron")) {
    cli_abort("Give the data, not a model: {.code separability(y ~ a + b, data)}.")
  }
  rlang::check_required(y)
  encoded <- encode_predictors(x, call = current_env())
  judge_separability(encoded, y, positive, intercept, call = current_env())
}

#' @rdname separability
#' @export
separability.formula <- function(formula, data, positive = NULL, intercept = TRUE, ...) {
  rlang::check_dots_empty()
  encoded <- encode_formula(formula, data, call = current_env())
  judge_separability(encoded, encoded$y, positive, intercept, call = current_env())
}

max_separability_rank <- 2000L

judge_separability <- function(encoded, y, positive, intercept, call) {
  rlang::check_installed("nnls", "to test separability.", call = call)
  check_flag(intercept, call = call)
  intercept <- intercept && encoded$intercept
  x <- encoded$x
  if (min(dim(x)) > max_separability_rank) {
    cli_abort(c(
      "The data must have at most {max_separability_rank} rows or at most that many columns.",
      x = "It has {nrow(x)} rows and {ncol(x)} columns.",
      i = "A {.fn perceptron} fit that converges also proves that the classes are separable."
    ), call = call)
  }
  labels <- two_sides(y, nrow(x), positive, call)
  check_finite(x, if (is.null(encoded$y)) "x" else "data", call)
  z <- signed_rows(x, labels$sign, intercept)
  features <- feature_names(encoded$blueprint)
  arguments <- list(z, labels, c(if (intercept) "(Intercept)", features), intercept)

  # The solver cannot be interrupted, so a long search runs in a process that can be stopped.
  result <- if (min(dim(z)) > 500L) {
    rlang::check_installed("callr", "for data with over 500 rows and columns.", call = call)
    callr::r(function(find_verdict, arguments) {
      loadNamespace("Matrix")
      do.call(find_verdict, arguments)
    }, list(find_verdict, arguments))
  } else {
    do.call(find_verdict, arguments)
  }
  flat <- flatten_evidence(z, labels, result, features, intercept)
  flat$response <- response_name(encoded$blueprint)
  if (isFALSE(result$separable)) {
    result$witness$rows$row <- (encoded$kept %||% seq_len(nrow(x)))[result$witness$rows$row]
  }
  about <- list(classes = labels$classes, nobs = nrow(x), intercept = intercept, flat = flat)
  structure(c(result, about), class = "perceptron_separability")
}

find_verdict <- function(z, labels, columns, intercept) {
  evidence <- find_evidence(z, intercept)
  if (is.null(evidence)) {
    return(list(separable = NA))
  }
  if (is.null(evidence$weights)) {
    return(list(separable = FALSE, witness = new_witness(z, evidence, labels, columns, intercept)))
  }
  weights <- stats::setNames(evidence$weights, columns)
  # Rounding down keeps the bound an upper bound where the rule attains it.
  margin <- min(certain_scores(z, weights)) / longest_row(rbind(weights))
  radius <- longest_row(z)
  # Without an intercept the two margins are the same thing.
  max_margin <- if (length(labels$classes) == 2) {
    if (intercept) widest_band(z, weights) else list(weights = weights, margin = margin)
  }
  list(
    separable = TRUE, weights = weights, margin = margin, radius = radius,
    bound = (radius / margin)^2, widest = evidence$widest, max_margin = max_margin
  )
}

new_witness <- function(z, evidence, labels, columns, intercept) {
  sign <- labels$sign[evidence$rows]
  shares <- evidence$shares
  shares <- shares / (if (intercept) stats::ave(shares, sign, FUN = sum) else sum(shares))
  point <- as.vector((shares * (sign > 0)) %*% z[evidence$rows, , drop = FALSE])
  names(point) <- columns
  rows <- data.frame(row = evidence$rows, class = labels$names[1 + (sign > 0)], share = shares)
  rows <- rows[order(sign, evidence$rows), ]
  rownames(rows) <- NULL
  list(point = if (intercept) point[-1] else point, rows = rows)
}

# The classes, negative first, and each row's side as -1 or 1.
two_sides <- function(y, n_rows, positive, call) {
  labels <- encode_labels(y, n_rows, declared_classes(y, positive), positive, call = call)
  classes <- labels$classes
  if (length(classes) > 2) {
    cli_abort(c(
      "{.arg y} must have two classes, not {length(classes)}: {.val {classes}}.",
      i = "Keep the rows of two classes, or test one class against the rest."
    ), call = call)
  }
  sign <- 2 * (labels$codes == labels$positive) - 1
  sides <- c(classes[-labels$positive], classes[labels$positive])
  list(sign = sign, names = sides, classes = sides[c(-1, 1) %in% sign])
}

# Labels need two classes, so a lone class gets the partner that its coding implies.
declared_classes <- function(y, positive) {
  seen <- unique(y)
  if (!is.atomic(y) || length(seen) != 1 || anyNA(seen)) {
    return(NULL)
  }
  seen <- as.character(seen)
  codings <- list(levels(y), c("FALSE", "TRUE"), c("0", "1"), c("-1", "1"))
  coding <- Find(function(pair) length(pair) == 2 && all(c(seen, positive) %in% pair), codings)
  coding %||% utils::tail(unique(c(paste("not", seen), seen, positive)), 2)
}

# Weights `w` separate the classes exactly when `z %*% w > 0`.
signed_rows <- function(x, sign, intercept) {
  if (isS4(x)) {
    x <- as_dgc(x)
  }
  parts <- if (is.data.frame(x)) unname(table_columns(x)) else list(x)
  z <- sign * do.call(cbind, c(if (intercept) 1, parts))
  dimnames(z) <- list(NULL, NULL)
  z
}
