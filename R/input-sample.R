# A fixed sample of each numeric column, which gives its quantiles in bounded memory.
#
# Each row has a key between 0 and 1, which its place in the data decides. A column with `known`
# values keeps those whose key is below `size / known`. That bound only falls as rows are added, so
# the sample is the same however the rows were cut into chunks.
#
#   ids, known, zeros   for each column: what identifies it, and how many values are known and are 0
#   column, key, value  the sampled values. Zeros are only counted, so sparse data stays small
#   size                about how many values each column keeps

# With 4,000 values, a median is typically within 1% of the middle. Wide data gets fewer for each
# column, so that the sample costs little beside the fit.
sample_sizes <- c(most = 4000, fewest = 100, all_columns = 5e5)

# `x` is features, which follow `rows_before` other rows in a table of `width` columns.
new_sample <- function(x, ids, width, rows_before) {
  share <- sample_sizes[["all_columns"]] / width
  size <- min(sample_sizes[["most"]], max(sample_sizes[["fewest"]], share))
  # Multiples of the golden ratio spread evenly, and fall in step with no cycle in the rows.
  turns <- (rows_before + seq_len(nrow(x))) * (sqrt(5) - 1) / 2
  sampled <- with_core_errors(core_sample(x, turns - floor(turns), size, new_runtime()))
  c(sampled, list(ids = ids, size = size))
}

merge_samples <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  merged <- list(ids = union(a$ids, b$ids), size = min(a$size, b$size))
  places <- match(b$ids, merged$ids)
  for (count in c("known", "zeros")) {
    merged[[count]] <- c(a[[count]], numeric(length(merged$ids) - length(a$ids)))
    merged[[count]][places] <- merged[[count]][places] + b[[count]]
  }
  cells <- list(
    column = c(a$column, places[b$column]), key = c(a$key, b$key), value = c(a$value, b$value)
  )
  c(merged, take_rows(cells, which(cells$key * merged$known[cells$column] < merged$size)))
}

# For the columns with these `ids`. NA where no value is known.
sample_quantile <- function(sample, ids, probability) {
  if (is.null(sample)) {
    return(rep(NA_real_, length(ids)))
  }
  core_sample_quantile(sample, probability)[match(ids, sample$ids)]
}

# The ids of the columns of inputs that have these `labels` and `widths`.
sample_ids <- function(labels, widths) {
  paste(sequence(widths), rep(labels, widths))
}
