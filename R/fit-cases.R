# Rows as cases: observations that are independent of each other. Only those can be left out
# fairly, and only their number says how long training should take.
#
# Equal rows are either copies of one case, as after oversampling, or different cases that happen to
# agree, as in a table of a few factors. Copies are merged into one case with their summed weight.
# In the other kind of table, a row is repeated as often as its weight counts.

# The cases of all the rows if the data is small, and otherwise of a sample. They are examples (see
# R/fit-train.R), which also have:
#
#   is_whole     whether they come from all the rows
#   differ       whether any row was merged or repeated
#   are_copies   whether equal rows are copies
#   folds        the positions of the cases in each fold
#   source       the examples that they came from, and for each the position of its `case`
as_cases <- function(data, job, call) {
  n_rows <- sum(data$counts)
  most_rows <- if (is.null(job$settings$kernel)) most_folded_rows else sampled_rows
  # An epoch reads the rows, and the model's own weights several times.
  work <- (n_rows * work_per_row(job, data$cells / n_rows) + 4 * job$n_columns) *
    count_units(length(data$counts))
  is_whole <- n_rows <= most_rows && work <= most_folded_work || n_rows < fewest_rows_to_judge
  source <- sample_examples(data, if (is_whole) n_rows else sampled_rows)
  weights <- source$weights %||% rep(1, length(source$codes))
  halves <- half_keys(source$x, job, call)
  patterns <- first_equal(halves[, 1L] + halves[, 2L])
  cells <- first_equal(patterns + as.double(length(patterns)) * source$codes)
  are_copies <- repeats_are_copies(halves, cells)
  if (!is.null(source$groups)) {
    cells <- first_equal(cells + as.double(length(cells)) * first_equal(source$groups))
  }
  cases <- if (are_copies) merge_copies(cells, weights) else repeat_rows(cells, weights, most_rows)
  rows <- cases$rows
  differ <- length(rows) != length(cells)
  units <- source$groups[rows] %||% if (are_copies) patterns[rows] else seq_along(rows)
  list(
    x = if (differ) feature_rows(source$x, rows, job$settings$threads) else source$x,
    codes = source$codes[rows], weights = cases$weights, rows = source$rows[rows],
    groups = source$groups[rows], n_classes = length(data$counts), is_whole = is_whole,
    differ = differ, are_copies = are_copies,
    folds = deal_folds(units, source$codes[rows], job$seed, call),
    source = list(codes = source$codes, weights = weights, case = cases$case)
  )
}

is_tiny <- function(cases) {
  length(cases$codes) < fewest_rows_to_judge || length(cases$folds) < 2L
}

# The values to read for a row, however it is stored. A sparse row's each cost about four times as
# much as a dense row's.
work_per_row <- function(job, n_stored = NULL) {
  n_values <- if (is.null(job$summary)) n_stored else sum(job$summary$nonzeros) / job$summary$rows
  min(job$n_columns, 4 * n_values)
}

half_keys <- function(x, job, call) {
  keys <- with_core_errors(core_row_keys(x, new_runtime(job$settings$threads)), x, job$arg, call)
  dim(keys) <- c(nrow(x), 2L)
  keys
}

first_equal <- function(values) match(values, values)

# If half of the columns are enough to tell nearly all the different rows and their labels apart,
# two rows would hardly agree in all of them by chance.
repeats_are_copies <- function(halves, cells) {
  n_different <- sum(cells == seq_along(cells))
  tells_apart <- function(keys) length(unique(keys)) >= 0.9 * n_different
  n_different >= fewest_rows_to_judge && (tells_apart(halves[, 1L]) || tells_apart(halves[, 2L]))
}

# These two give each case's row and weight, and each row's first case.
merge_copies <- function(cells, weights) {
  is_first <- cells == seq_along(cells)
  merged <- if (all(is_first)) weights else c(rowsum(weights, cells))
  list(rows = which(is_first), weights = merged, case = cumsum(is_first)[cells])
}

# Whole weights are counts. So are others, such as shares, where each cell of the table has one row.
repeat_rows <- function(cells, weights, most_rows) {
  counts <- if (all(weights == round(weights))) {
    weights
  } else if (!anyDuplicated(cells)) {
    round(pmin(weights / min(weights), most_rows))
  } else {
    rep(1, length(weights))
  }
  repeats <- ceiling(counts / max(sum(counts) / most_rows, 1))
  rows <- rep(seq_along(weights), repeats)
  list(rows = rows, weights = (weights / repeats)[rows], case = cumsum(repeats) - repeats + 1)
}

# Deals the cases out like cards, a class at a time, so that each fold has the classes' shares.
# Cases with the same one of `units` stay together.
deal_folds <- function(units, codes, seed, call) {
  units <- first_equal(units)
  firsts <- which(units == seq_along(units))
  dealt <- firsts[order(codes[firsts], core_lots(as.double(seq_along(firsts)), seed))]
  folds <- integer(length(units))
  folds[dealt] <- rep_len(seq_len(n_folds), length(dealt))
  folds <- folds[units]
  lapply(seq_len(min(n_folds, length(dealt))), function(fold) which(folds == fold))
}

# The cases as training rows of their own: see R/fit-train.R.
cases_as_rows <- function(cases, data, call) {
  labels <- c(data$labels, list(codes = cases$codes))
  encoded <- list(x = cases$x, blueprint = data$blueprint)
  rows_in_memory(encoded, labels, cases$weights, data$arg, call)
}
