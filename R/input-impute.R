# `impute = TRUE` for numbers. A blueprint's `imputation` has, over the columns of its numeric
# inputs in order:
#
#   centres  the median of each in the first fit
#   flagged  the positions of those that had a missing value. Their indicators are the last features

with_imputation <- function(draft, impute, call) {
  check_flag(impute, "impute", call)
  if (impute) {
    draft$imputation <- list(centres = numeric(), flagged = integer())
  }
  draft
}

sample_inputs <- function(inputs, kinds, rows_before) {
  if (!is.data.frame(inputs)) {
    return(new_sample(inputs, seq_len(ncol(inputs)), ncol(inputs), rows_before))
  }
  is_number <- kinds %in% number_kinds
  numbers <- lapply(table_columns(inputs)[is_number], list)
  is_other <- !are_plain_numbers(table_columns(inputs)[is_number])
  numbers[is_other] <- lapply(table_columns(inputs)[is_number][is_other], number_columns)
  if (any(is_number)) {
    x <- new_table(unlist(numbers, FALSE, FALSE), nrow(inputs))
    new_sample(x, sample_ids(names(numbers), lengths(numbers)), length(inputs), rows_before)
  }
}

# A model's centres never move, because its weights were learnt with them.
learn_imputation <- function(blueprint, tally) {
  if (is.null(blueprint$imputation)) {
    return(blueprint)
  }
  design <- blueprint$design
  ids <- if (is.null(tally$kinds)) {
    seq_len(blueprint$width)
  } else if (is.null(design)) {
    sample_ids(input_labels(blueprint), rep(1L, length(tally$kinds)))
  } else {
    is_number <- design$kinds %in% number_kinds
    sample_ids(input_labels(blueprint)[is_number], lengths(design$suffixes)[is_number])
  }
  centres <- sample_quantile(tally$sample, ids, 0.5)
  centres[is.na(centres)] <- 0
  known <- c(tally$sample$known, 0)[match(ids, tally$sample$ids, length(tally$sample$ids) + 1L)]
  old <- blueprint$imputation
  blueprint$imputation <- list(
    centres = replace(centres, seq_along(old$centres), old$centres),
    flagged = union(old$flagged, if (is.null(tally$width)) which(known < tally$rows))
  )
  blueprint
}

number_names <- function(blueprint) {
  design <- blueprint$design
  if (is.null(design)) {
    return(input_labels(blueprint))
  }
  is_number <- design$kinds %in% number_kinds
  unlist(Map(paste0, input_labels(blueprint)[is_number], design$suffixes[is_number]), FALSE, FALSE)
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
  if (length(flagged) == 0L) {
    return(x)
  }
  if (is.data.frame(x)) {
    return(new_table(c(table_columns(x), lapply(.subset(numbers, flagged), is.na)), nrow(x)))
  }
  if (isS4(numbers)) {
    numbers <- as_dgc(numbers)
  }
  indicators <- is.na(numbers[, flagged, drop = FALSE])
  if (isS4(x)) bind_sparse(list(x, as_dgc(indicators))) else cbind(x, indicators)
}
