#' Train with the classic perceptron rule
#'
#' A perceptron separates two classes with a straight line. It gives a point `x` the score
#' `sum(w * x) + bias`, and predicts class 1 if that is above 0, and otherwise class 2. This
#' function finds the weights `w` and the `bias` from points whose classes are known.
#'
#' It visits the rows in order. When a row's predicted class is wrong, `rho * c(1, x)` is added to
#' the weights if the row is in class 1, and subtracted if it is in class 2. Training stops after a
#' pass with no mistake, or after `its` passes.
#'
#' The weights are `identical()` to those of the same rule written as R loops, with the same
#' rounding. For an answer that matches pencil and paper, use [textbook_perceptron()].
#' For labels of your own, more classes or better accuracy, use [perceptron()].
#'
#' @param data A numeric, integer or logical matrix, a data frame or a sparse matrix, with one row
#'   per point. A vector is one column. A first column of ones is the bias's constant if `w.first`
#'   has no weight to spare for it, and otherwise a feature like any other.
#' @param t A vector of classes, 1 or 2, one per row. Text and factors are read by their labels.
#' @param w.first A numeric vector of starting weights, `c(bias, w1, ..., wd)`, or `NULL` for zeros.
#' @param rho A positive number: the learning rate.
#' @param its A number, 0 or more: the most passes over the rows.
#' @return The weights, `c(bias, w1, ..., wd)`, with the names of `w.first` or else of the columns.
#'   If the passes ran out first, there is a warning of class `myPerceptron_not_converged`.
#' @family plain weight functions
#' @export
#' @examples
#' points <- read.csv(system.file("extdata", "testData0.csv", package = "myPerceptron"))
#' w <- myPerceptron.train(points[1:2], points$class, c(0.2, 0.3, 0.4), rho = 0.01)
#' w
#' myPerceptron.predict(points[1:2], w)
myPerceptron.train <- function(data, t, w.first = NULL, rho = 1, its = 1000) {
  x <- as_features(data, "data")
  if (nrow(x) == 0L || ncol(x) == 0L) {
    cli_abort("{.arg data} must have rows and columns, but it is {nrow(x)} by {ncol(x)}.")
  }
  codes <- coded_classes(t, 1:2, nrow(x))
  start <- if (is.null(w.first)) numeric(ncol(x) + 1L) else finite_vector(w.first)
  if (length(start) == ncol(x) && ncol(x) > 1L && isTRUE(all(x[, 1L] == 1))) {
    x <- x[, -1L, drop = FALSE]
  }
  if (length(start) != ncol(x) + 1L) {
    cli_abort(c(
      "{.arg w.first} must have length {ncol(x) + 1L}, not {length(start)}.",
      i = "It holds the bias, then a weight for each of the {ncol(x)} column{?s} of {.arg data}."
    ))
  }
  check_number(rho, above = 0)
  check_number(its, min = 0, infinite = TRUE)

  settings <- list(
    rule = list(name = "online", rate = rho, margin = 0, ties = "predict"),
    combine = "last", shuffle = FALSE, intercept = TRUE, l1 = 0, l2 = 0
  )
  job <- list(
    settings = settings, state = new_state(ncol(x), 2L, start), epochs = floor(its), seed = 0
  )
  examples <- list(x = x, codes = codes, positive = 1L)
  run <- train_in_memory(examples, list(new_run(job, history = FALSE)), new_runtime(), "data")[[1L]]
  if (run$stopped != "converged" && its >= 1) {
    # A cli warning takes longer to format than most of these runs take to train.
    warning(warningCondition(
      sprintf(
        "Training ran out of passes (`its` = %.0f) before one with no mistake.\n%s", floor(its),
        "`separability()` tells whether more passes would help."
      ),
      class = "myPerceptron_not_converged", call = quote(myPerceptron.train())
    ))
  }
  columns <- column_names(x)
  stats::setNames(run$state$weights, names(w.first) %||% if (!is.null(columns)) c("", columns))
}

# For each of the classes `t`, which of the two numbers in `coding` it is.
coded_classes <- function(t, coding, n_rows, call = caller_env()) {
  if (is.data.frame(t) && length(t) == 1L) {
    t <- t[[1L]]
  }
  if (!is.atomic(t)) {
    cli_abort("{.arg t} must be a vector of classes, not {describe(t)}.", call = call)
  }
  if (length(t) != n_rows) {
    cli_abort(
      "{.arg t} must have one class per point: it has {length(t)} for {n_rows} point{?s}.",
      call = call
    )
  }
  codes <- if (is.numeric(t)) match(plain_numbers(t), coding) else match(t, as.character(coding))
  if (anyNA(codes)) {
    row <- which(is.na(codes))[1L]
    label <- show_value(as.vector(t[row]))
    cli_abort(c(
      "{.arg t} must code the classes as {coding}, but row {row} is {label}.",
      i = "{.fn perceptron} takes labels of any kind."
    ), call = call)
  }
  codes
}
