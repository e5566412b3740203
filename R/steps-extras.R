# The columns that a table of steps has on request, and the training errors along a path.

# Groups of columns, as in step_columns(), for the visits with these `numbers`.
extra_columns <- function(fit, show, numbers, last_epoch, call) {
  check_traced(fit, call)
  if (any(c("average", "pocket") %in% show) && fit$trace$epochs < fit$epochs) {
    cli_abort("A model that was continued has no trace of its average or pocket.", call = call)
  }
  names <- step_weight_names(fit)
  span <- c(fit$epochs - fit$trace$epochs + 1, last_epoch)
  steps <- replayed_steps(fit, span, FALSE, 3 * length(names), call)
  lines <- match(numbers, steps$visit)
  path <- rbind(steps$start, steps$weights)
  columns <- list()
  if ("scores" %in% show && length(fit$classes) > 2L) {
    x <- cbind(1, as.matrix(training_data(fit)$x))[steps$row[lines], , drop = FALSE]
    scores <- vapply(seq_along(fit$classes), function(k) {
      rowSums(x * path[lines, (k - 1L) * ncol(x) + seq_len(ncol(x)), drop = FALSE])
    }, numeric(length(lines)))
    scores <- matrix(to_fraction(scores, exact_denominator(fit)), length(lines))
    columns$scores <- columns_of(scores, "score_", fit$classes)
  }
  if ("average" %in% show) {
    sums <- to_fraction(apply(rbind(0, steps$weights), 2L, cumsum), exact_denominator(fit))
    columns$average <- columns_of(sums[lines + 1L, , drop = FALSE] / lines, "average_", names)
  }
  if ("pocket" %in% show) {
    check_pocket_work(fit, call)
    is_new <- c(TRUE, steps$update | has_penalty(fit))
    errors <- path_errors(fit, path[is_new, , drop = FALSE])[cumsum(is_new)]
    # The pocket holds the first weights that made so few errors.
    best <- match(cummin(errors), errors)[lines + 1L]
    columns$errors <- list(errors = errors[lines + 1L])
    columns$pocket <- columns_of(path[best, , drop = FALSE], "pocket_", names)
  }
  columns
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
  score <- function(x, weights) core_score_linear(x, weights, list(), new_runtime())
  errors <- lapply(split(path, (path * as.double(n_rows) * n_units) %/% 1e6), function(block) {
    units <- matrix(t(weights[block, , drop = FALSE]), ncol = length(block) * n_units)
    scores <- score(rows$x, units)
    if (has_exact_scores(fit)) {
      sizes <- score(abs(rows$x), abs(units))
      scores <- round_scores(scores, sizes, ncol(rows$x), exact_denominator(fit))
    }
    # One line for each row under each set of weights, and one column for each unit.
    scores <- aperm(array(scores, c(n_rows, n_units, length(block))), c(1, 3, 2))
    predicted <- decide(matrix(scores, ncol = n_units), fit, threshold = NULL)
    colSums(matrix((predicted != rows$class) * rows$weights, n_rows))
  })
  unlist(errors, use.names = FALSE)
}
