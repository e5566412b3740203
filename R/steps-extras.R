# The columns that a table of steps has on request, and the training errors along a path.

# Each class's score for the rows `x`, under the weights in those `lines` of the `path`.
score_columns <- function(fit, x, path, lines) {
  x <- cbind(rep(1, nrow(x)), x)
  class <- rep(seq_along(fit$classes), each = ncol(x))
  scores <- lapply(seq_along(fit$classes), function(k) {
    to_fraction(unname(rowSums(x * path[lines, class == k, drop = FALSE])), exact_denominator(fit))
  })
  stats::setNames(scores, paste0("score_", fit$classes))
}

# The groups of columns that sum up the run so far. The `steps` must begin at its start.
history_columns <- function(fit, steps, lines, show, call) {
  groups <- list()
  if ("average" %in% show) {
    sums <- apply(rbind(0, steps$weights[-1L, , drop = FALSE]), 2L, cumsum)
    means <- to_fraction(sums[lines + 1L, , drop = FALSE], exact_denominator(fit)) / lines
    groups$average <- prefixed("average_", columns_of(means, step_weight_names(fit)))
  }
  if ("pocket" %in% show) {
    check_pocket_work(fit, call)
    is_new <- c(TRUE, steps$update | has_penalty(fit))
    errors <- path_errors(fit, steps$weights[is_new, , drop = FALSE])[cumsum(is_new)]
    # The pocket holds the first weights that made so few errors.
    best <- match(cummin(errors), errors)[lines + 1L]
    groups$errors <- list(errors = errors[lines + 1L])
    groups$pocket <- prefixed("pocket_", path_after(fit, steps, best - 1L))
  }
  groups
}

# Every row is scored after every update. This many multiplications take a few seconds.
max_pocket_work <- 1e9

pocket_work <- function(fit) {
  fit$updates * (count_cells(training_data(fit)$x) + 10 * fit$nobs) * fit$state$units
}

check_pocket_work <- function(fit, call) {
  if (pocket_work(fit) > max_pocket_work) {
    cli_abort(c(
      "The {show_count(fit$updates)} updates of this run are too many to score on every row.",
      i = "Fit it with fewer {.arg epochs} or rows."
    ), class = "perceptron_limit", call = call)
  }
}

# The summed weight of the training rows that each row of `weights` gets wrong.
path_errors <- function(fit, weights) {
  rows <- traced_rows(fit)
  n_rows <- length(rows$class)
  n_units <- fit$state$units
  path <- seq_len(nrow(weights))
  errors <- lapply(split(path, (path * as.double(n_rows) * n_units) %/% 1e6), function(block) {
    units <- matrix(t(weights[block, , drop = FALSE]), ncol = length(block) * n_units)
    scores <- core_score_linear(rows$x, units, list(), new_runtime())
    scores <- to_fraction(scores, exact_denominator(fit))
    # One line for each row under each set of weights, and one column for each unit.
    scores <- aperm(array(scores, c(n_rows, n_units, length(block))), c(1, 3, 2))
    predicted <- decide(matrix(scores, ncol = n_units), fit, threshold = NULL)
    colSums(matrix((predicted != rows$class) * rows$weights, n_rows))
  })
  unlist(errors, use.names = FALSE)
}
