# `impute = TRUE`. A gap of a kind that training had gets a weight of its own. Any other gap, and
# any unseen level, counts as the average row.

# A blueprint's `imputation` has, over the columns of input_numbers():
#
#   centres  what fills a gap, or NA while no value is known
#   flagged  the numbers that had a gap in training. Their indicators are the last features
#
# A flagged column is filled with its median, which never moves, because weights were learnt with
# it. Any other is filled with its mean, which follows the rows.
learn_imputation <- function(plan, sample) {
  inputs <- number_inputs(plan)
  padded <- function(values) as.double(values)[seq_along(inputs)]
  old <- plan$imputation
  centres <- padded(old$centres)
  sampled <- if (!is.null(sample)) core_sample_centres(sample)
  means <- padded(sampled$means)
  known <- padded(sample$known)
  moving <- setdiff(which(known > 0), old$flagged)
  centres[moving] <- (centres + (means - centres) * known / (known + sum(plan$rows)))[moving]

  others <- which(plan$inputs %in% names(Filter(is_coded, plan$records)))
  flagged <- union(old$flagged, which(padded(sample$missing) > 0 & !inputs %in% others))
  means[flagged] <- padded(sampled$medians)[flagged]
  centres <- ifelse(is.na(centres), means, centres)
  # A category is filled with the code of the level NA, or else with one beyond its levels.
  centres[match(others, inputs)] <- vapply(plan$records[plan$inputs[others]], function(record) {
    match(NA, record$levels, nomatch = length(record$levels) + 1L)
  }, 1L)
  list(centres = centres, flagged = flagged)
}

is_coded <- function(record) {
  is_category(record) || record$type == "text"
}

# NULL without imputation. Otherwise the `input` and the `fill` of each of those columns.
number_gaps <- function(blueprint) {
  if (blueprint$imputes) {
    centres <- blueprint$imputation$centres
    list(
      input = number_inputs(blueprint), fill = replace(centres, is.na(centres), 0),
      flagged = blueprint$imputation$flagged
    )
  }
}

# The average row stores a value for each level that has a share, so its size has a limit.
most_shares <- 256L

# The average row's indicator for each level. Past the limit, it is the average of that many rows,
# taken at even steps through the levels.
level_shares <- function(record) {
  counts <- record$counts
  if (sum(counts > 0) > most_shares) {
    steps <- (seq_len(most_shares) - 0.5) / most_shares * sum(counts)
    counts <- tabulate(findInterval(steps, cumsum(counts)) + 1L, length(counts))
  }
  counts / max(sum(counts), 1)
}

# `x` is features, with a column for each of `centres`.
fill_missing <- function(x, centres) {
  if (is.data.frame(x)) {
    columns <- table_columns(x)
    for (j in which(are_incomplete(columns))) {
      columns[[j]][is.na(columns[[j]])] <- centres[j]
    }
    return(new_table(columns, nrow(x)))
  }
  if (!anyNA(x)) {
    return(x)
  }
  if (isS4(x)) {
    cells <- which(is.na(x@x))
    is_by_row <- methods::.hasSlot(x, "j")
    x@x[cells] <- centres[if (is_by_row) x@j[cells] + 1L else findInterval(cells - 1L, x@p)]
  } else {
    cells <- which(is.na(x))
    x[cells] <- centres[(cells - 1) %/% nrow(x) + 1]
  }
  x
}

# Adds to the features `x` an indicator for each `flagged` column of `numbers`.
with_indicators <- function(x, numbers, flagged) {
  if (is.data.frame(x)) {
    return(new_table(c(table_columns(x), lapply(.subset(numbers, flagged), is.na)), nrow(x)))
  }
  if (isS4(numbers)) {
    numbers <- as_dgc(numbers)
  }
  indicators <- is.na(numbers[, flagged, drop = FALSE])
  if (isS4(x)) bind_sparse(list(x, as_dgc(indicators))) else cbind(x, indicators)
}

# Conforms the `inputs` of rows to predict, a named list, and tells of values that the model does
# not know. Those become missing, unless they count as the average row.
known_inputs <- function(blueprint, inputs, arg, call) {
  gaps <- if (blueprint$imputes) which(are_incomplete(inputs))
  doubtful <- union(recorded_columns(blueprint, inputs), gaps)
  if (length(doubtful) == 0L) {
    return(inputs)
  }
  records <- column_records(blueprint, names(inputs)[doubtful])
  flagged <- if (blueprint$imputes) number_inputs(blueprint)[blueprint$imputation$flagged]
  inputs[doubtful] <- Map(function(x, record, label, is_flagged) {
    x <- conform_column(x, record, label, arg, call)
    n_levels <- length(record$levels)
    if (record$type == "empty") {
      return(if (are_plain_numbers(list(x))) x else rep(NA, NROW(x)))
    }
    if (!blueprint$imputes) {
      return(if (n_levels > 0L) without_unseen(x, n_levels, label, arg) else x)
    }
    missing <- if (!is_flagged && !anyNA(record$levels)) which(is.na(x))
    unseen <- if (n_levels > 0L) which(unclass(x) > n_levels)
    inform_unknown(x[c(unseen, missing)], length(x), label, arg)
    x
  }, inputs[doubtful], records, names(records), doubtful %in% flagged)
  inputs
}

# `x` is a factor, of whose levels the model knows the first `n_known`.
without_unseen <- function(x, n_known, label, arg, warns = TRUE) {
  unseen <- levels(x)[seq_len(nlevels(x)) > n_known]
  if (warns && length(unseen) > 0L) {
    cli_warn(c(
      "Column {.var {label}} of {.arg {arg}} has {cli::qty(length(unseen))}{?a level/levels} not
       seen in training: {.val {first_few(unseen)}}{and_more(unseen)}.",
      i = "Those rows give NA."
    ), class = "perceptron_unseen_level", label = label)
  }
  replace(x, which(unclass(x) > n_known), NA)
}

# One or two rows that are unknown show nothing about their column.
fewest_unknown <- 3L

# Says so if the `unknown` values are most of a column, which is then likely to be misread.
inform_unknown <- function(unknown, n_rows, label, arg) {
  if (length(unknown) >= fewest_unknown && length(unknown) > n_rows / 2) {
    share <- round(100 * length(unknown) / n_rows)
    example <- quote_text(unknown[1L])
    cli::cli_inform(c(
      "In {share}% of {show_count(n_rows)} rows, column {.var {label}} of {.arg {arg}} has a value
       that the model does not know, such as {example}.",
      i = "There it counts as the average training row."
    ), class = "perceptron_unseen_level", label = label)
  }
}
