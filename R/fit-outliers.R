# Outliers: values far from the bulk of their column, such as typing errors and codes like -9999.
# They are left out of its mean and spread, and their rows take shorter steps.

# The summary in which each of the full `columns` has the mean and spread of its bulk: see
# src/core/data/outliers.h. A column without outliers keeps its own.
without_outliers <- function(summary, data, job, columns = full_columns(summary)) {
  columns <- setdiff(columns, c(job$text, job$ramps$bent))
  if (length(columns) == 0L || summary$rows < fewest_rows_to_judge) {
    return(summary)
  }
  sampled <- sample_examples(data, sampled_rows / 4)
  bulks <- core_find_bulks(sampled$x, columns, summary, job$runtime)
  found <- which(bulks$limits < Inf)
  for (part in names(bulks)) {
    summary[[part]][columns[found]] <- bulks[[part]][found]
  }
  summary
}

# The summary of more rows for a model, in which only what is far from its `past` can be an outlier.
# Where the rows are too few to have a bulk, such a value counts as if it were two spreads away. So
# a code that keeps coming does no harm, and the spread of a column that has moved still catches up.
resist_by_past <- function(summary, past, data, job) {
  far_spreads <- 20
  reach <- pmax.int(summary$highest - past$means, past$means - summary$lowest)
  columns <- intersect(full_columns(past), which(reach > far_spreads * past$spreads))
  if (summary$rows >= fewest_rows_to_judge) {
    return(without_outliers(summary, data, job, columns))
  }
  rows <- seq_len(summary$rows)
  x <- if (length(columns) > 0L) feature_rows(data$take(rows)$x, rows)
  for (j in columns[past$spreads[columns] > 0]) {
    offsets <- (x[, j] - past$means[j]) / past$spreads[j]
    is_far <- abs(offsets) > far_spreads
    has_moved <- length(unique(offsets[is_far])) > max(length(rows) / 2, 1)
    if (has_moved) next
    offsets[is_far] <- 2 * sign(offsets[is_far])
    summary$means[j] <- past$means[j] + mean(offsets) * past$spreads[j]
    summary$spreads[j] <- sqrt(mean((offsets - mean(offsets))^2)) * past$spreads[j]
    summary$limits[j] <- far_spreads
  }
  summary
}

# The examples' weights in training, or NULL if all are 1. A default fit's are relative to a typical
# row's, and rows that hold outliers get less.
learning_weights <- function(examples, job, call) {
  unit <- job$settings$chosen$weight %||% 1
  weights <- if (!is.null(examples$weights) || unit != 1) {
    (examples$weights %||% rep(1, length(examples$codes))) / unit
  }
  if (is.null(job$scaling$limits)) {
    return(weights)
  }
  shares <- with_core_errors(
    core_outlier_weights(examples$x, job$scaling, job$runtime),
    call = call
  )
  shares * (weights %||% 1)
}
