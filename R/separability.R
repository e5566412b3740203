#' Can a plane separate two classes?
#'
#' A perceptron that runs out of epochs may only have needed more of them. `separability()` settles
#' the question without training one, and returns evidence that you can check.
#'
#' If the classes are separable, the evidence is the plane with the widest margin. Margin and radius
#' are taken with the intercept's constant 1 as a coordinate of every row, as the learning rule sees
#' them. Novikoff's theorem then says that the online rule, started from zero, makes at most
#' `(radius / margin)^2` updates, at any rate and in any order of the rows.
#'
#' If they are not, the evidence is a point that is a weighted mean of rows of one class and also of
#' rows of the other: it lies in both convex hulls, so no plane has it on the right side of both.
#'
#' The evidence is checked before it is returned. Every row's score must exceed its worst possible
#' rounding error, or the two means must agree in every column to within the rounding error of
#' computing them. When neither holds the answer is `NA`.
#'
#' The solver is Lawson and Hanson's least-distance method from the \pkg{nnls} package, applied to a
#' growing set of the hardest rows. Its time grows with the cube of the smaller dimension of the
#' data, so either the rows or the columns must number 2,000 or fewer. With over 500 of both, it
#' runs in a separate R process through the \pkg{callr} package, so that it can be interrupted.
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
#' * `weights`: intercept first, scaled so that the nearest rows score 1 or -1.
#' * `margin`: the distance from the plane to the nearest row.
#' * `radius`: the length of the longest row.
#' * `bound`: `(radius / margin)^2`.
#' * `widest`: `FALSE` if the columns' scales differ so much that rounding may hide a wider margin.
#'   The weights still separate the classes and the bound still holds.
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
  UseMethod("separability")
}

#' @rdname separability
#' @export
separability.default <- function(x, y, positive = NULL, intercept = TRUE, ...) {
  rlang::check_dots_empty()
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
  columns <- c(if (intercept) "(Intercept)", encoded$blueprint$columns)
  z <- signed_rows(x, labels$sign, intercept)

  evidence <- find_evidence_interruptibly(z, intercept, call)
  result <- if (!is.null(evidence$weights)) {
    margin_report(z, stats::setNames(evidence$weights, columns), evidence$widest)
  } else if (!is.null(evidence$shares)) {
    witness <- witness_report(z, evidence, labels, columns, intercept)
    witness$rows$row <- (encoded$kept %||% seq_len(nrow(x)))[witness$rows$row]
    list(separable = FALSE, witness = witness)
  } else {
    list(separable = NA)
  }
  about <- list(classes = labels$classes, nobs = nrow(x), intercept = intercept)
  structure(c(result, about), class = "perceptron_separability")
}

# The solver cannot be interrupted, so a long search runs in a process that can be stopped.
find_evidence_interruptibly <- function(z, intercept, call) {
  if (min(dim(z)) <= 500L) {
    return(find_evidence(z, intercept))
  }
  rlang::check_installed("callr", "for data with over 500 rows and columns.", call = call)
  search <- function(z, intercept) {
    loadNamespace("Matrix")
    find_evidence(z, intercept)
  }
  environment(search) <- topenv()
  callr::r(search, list(z, intercept), package = TRUE)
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

margin_report <- function(z, weights, widest) {
  # Rounding down keeps the bound an upper bound where the rule attains it.
  margin <- min(certain_scores(z, weights)) / longest_row(rbind(weights))
  radius <- longest_row(z)
  list(
    separable = TRUE, weights = weights, margin = margin, radius = radius,
    bound = (radius / margin)^2, widest = widest
  )
}

witness_report <- function(z, evidence, labels, columns, intercept) {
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
