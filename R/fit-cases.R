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
#   origins      the position in the data of each case's row
#   lines        NULL unless rows were merged or repeated. It has the `case`, position (`rows`) and
#                `weights` of each line of a report
#   are_copies   whether equal rows are copies, apart from those with the `common_keys`
#   unit_share   outside the largest class, how many groups or cases there are for each row
#   folds        the positions of the cases in each fold
as_cases <- function(data, job, call) {
  n_rows <- sum(data$counts)
  most_rows <- if (is.null(job$settings$kernel)) most_folded_rows else sampled_rows
  # An epoch reads the rows, and the model's own weights several times.
  work <- (n_rows * work_per_row(job, data$cells / n_rows) + 4 * job$n_columns) * job$state$units
  size <- max(n_rows / most_rows, work / most_folded_work)
  is_small <- size <= 1 || n_rows < fewest_rows_to_judge
  cases <- cases_among(data, if (is_small) n_rows else sample_size(job), most_rows, job, call)
  # Large data of a few groups, or of many copies, has too few cases to be judged by one small fold.
  if (!cases$is_whole && cases$unit_share < 1 / 2 && size <= most_size_of_few_units) {
    cases <- cases_among(data, n_rows, most_rows, job, call)
  }
  cases
}

cases_among <- function(data, n_sampled, most_rows, job, call) {
  source <- sample_examples(data, n_sampled)
  codes <- source$codes
  weights <- source$weights %||% rep(1, length(codes))
  halves <- half_keys(source$x, job, call)
  keys <- rowSums(halves)
  patterns <- first_equal(keys)
  cells <- first_equal(patterns + as.double(length(patterns)) * codes)
  are_copies <- repeats_are_copies(halves, cells)
  if (!is.null(source$groups)) {
    check_group_sizes(source$groups, call)
    cells <- first_equal(cells + as.double(length(cells)) * first_equal(source$groups))
  }
  kinds <- if (are_copies) merge_copies(cells, weights, codes) else count_rows(cells, weights)
  # Each is repeated as often as it counts, or in proportion if that would make too many.
  room <- max(most_rows, length(kinds$counts))
  repeats <- ceiling(kinds$counts / max(sum(kinds$counts) / room, 1))
  rows <- rep(kinds$rows, repeats)
  is_repeated <- rep(repeats > 1, repeats)
  is_copy <- are_copies & !is_repeated
  is_rarer <- codes != which.max(data$counts)
  units <- source$groups[rows] %||% replace(-seq_along(rows), is_copy, patterns[rows[is_copy]])
  cases <- list(
    x = source$x, codes = codes[rows], rows = seq_along(rows),
    weights = rep(kinds$weights / repeats, repeats), groups = source$groups[rows],
    is_whole = n_sampled == sum(data$counts), origins = source$rows[rows], lines = NULL,
    are_copies = are_copies, common_keys = unique(keys[rows[is_repeated]]),
    unit_share = length(unique(units[is_rarer[rows]])) / max(sum(is_rarer), 1),
    folds = deal_folds(units, codes[rows], job$seed)
  )
  if (!identical(rows, seq_along(codes))) {
    cases$x <- feature_rows(source$x, rows, job$settings$threads)
    # The cases of a row that counts several are in different folds, so each has a line of its own.
    cases$lines <- if (are_copies) {
      list(case = match(cells, rows), rows = source$rows, weights = weights)
    } else {
      list(case = cases$rows, rows = cases$origins, weights = cases$weights)
    }
  }
  cases
}

# Beside a group with more than this share of the rows, too few are left to train or to judge with.
largest_group_share <- 0.9

check_group_sizes <- function(groups, call) {
  share <- max(tabulate(first_equal(groups))) / length(groups)
  if (share > largest_group_share) {
    cli_abort(c(
      "One value of {.arg groups} has {round(100 * share)}% of the rows, so no fair part of them can
       be left out.",
      i = "If it stands for \"unknown\", give each of those rows a group of its own."
    ), call = call)
  }
}

# A default fit of small data learns from its cases. NULL if a fit takes the data's own rows.
cases_to_learn <- function(cases, settings) {
  if (is_default(settings) && cases$is_whole && !is.null(cases$lines)) cases
}

# Curves need many rows to show their worth. Wide data has little to choose.
sample_size <- function(job) {
  if (!is.null(job$settings$kernel)) {
    return(sampled_rows)
  }
  if (isTRUE(job$settings$curves)) {
    return(most_folded_rows / 2)
  }
  if (job$n_columns > most_decorrelated_columns) sampled_rows / 4 else sampled_rows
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

# A hash of each half of each row. Their sum is the row's key.
half_keys <- function(x, job, call) {
  matrix(with_core_errors(core_row_keys(x, job$runtime), call = call), ncol = 2L)
}

first_equal <- function(values) match(values, values)

# If half of the columns are enough to tell nearly all the different rows and their labels apart,
# two rows would hardly agree in all of them by chance.
repeats_are_copies <- function(halves, cells) {
  n_different <- sum(cells == seq_along(cells))
  tells_apart <- function(keys) length(unique(keys)) >= 0.9 * n_different
  n_different >= fewest_rows_to_judge && (tells_apart(halves[, 1L]) || tells_apart(halves[, 2L]))
}

# These two give the `rows` that stand for the cases, with their `weights` and `counts`.
#
# Oversampling copies all the rows of a class alike. A row that is far more common than the rest of
# its class, such as the text "Thanks", came about many times, and will come again.
merge_copies <- function(cells, weights, codes) {
  is_first <- cells == seq_along(cells)
  merged <- if (all(is_first)) weights else c(rowsum(weights, cells))
  counts <- rep(1, length(merged))
  if (max(merged) > common_multiple * min(merged) && all(weights == round(weights))) {
    multiples <- merged / stats::ave(merged, codes[is_first], FUN = stats::median)
    counts <- ifelse(multiples > common_multiple, multiples, 1)
  }
  list(rows = which(is_first), weights = merged, counts = counts)
}

# Whole weights are counts. So are others, such as shares, where each cell of the table has one row.
count_rows <- function(cells, weights) {
  counts <- if (all(weights == round(weights))) {
    weights
  } else if (!anyDuplicated(cells)) {
    round(pmin(weights / min(weights), most_folded_rows))
  } else {
    rep(1, length(weights))
  }
  list(rows = seq_along(cells), weights = weights, counts = counts)
}

# Deals the cases out like cards, a class at a time, so that each fold has the classes' shares.
# Cases with the same one of `units` stay together.
deal_folds <- function(units, codes, seed) {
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
  encoded <- list(x = cases$x, weights = cases$weights, blueprint = data$blueprint)
  rows_in_memory(encoded, labels, data$arg, call)
}
