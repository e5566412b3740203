# A fixed sample of each numeric column, which gives its quantiles in bounded memory.
#
# Each row has a key between 0 and 1, which its place in the data decides. A column with `known`
# values keeps those whose key is below `size / known`. That bound only falls as rows are added, so
# the sample is the same however the rows were cut into chunks.
#
#   ids                    what identifies each column, as shards may order them differently
#   known, missing, zeros  how many values of each column are so
#   column, key, value     the sampled values. Zeros are only counted, so sparse data stays small
#   size                   about how many values each column keeps

# With 4,000 values, a median is typically within 1% of the middle. Wide data gets fewer for each
# column, so that the sample costs little beside the fit.
sample_sizes <- c(most = 4000, fewest = 100, all_columns = 5e5)

# `x` is features, which follow `rows_before` other rows.
new_sample <- function(x, rows_before = 0) {
  share <- sample_sizes[["all_columns"]] / ncol(x)
  size <- min(sample_sizes[["most"]], max(sample_sizes[["fewest"]], share))
  # Multiples of the golden ratio spread evenly, and fall in step with no cycle in the rows.
  turns <- (rows_before + seq_len(nrow(x))) * (sqrt(5) - 1) / 2
  sampled <- with_core_errors(core_sample(x, turns - floor(turns), size, new_runtime()))
  ids <- if (is.data.frame(x)) make.unique(names(x)) else seq_len(ncol(x))
  c(sampled, list(ids = ids, missing = nrow(x) - sampled$known, size = size))
}

merge_samples <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  merged <- list(ids = union(a$ids, b$ids), size = min(a$size, b$size))
  places <- match(b$ids, merged$ids)
  for (count in c("known", "missing", "zeros")) {
    merged[[count]] <- c(a[[count]], numeric(length(merged$ids) - length(a$ids)))
    merged[[count]][places] <- merged[[count]][places] + b[[count]]
  }
  cells <- list(
    column = c(a$column, places[b$column]), key = c(a$key, b$key), value = c(a$value, b$value)
  )
  c(merged, take_rows(cells, which(cells$key * merged$known[cells$column] < merged$size)))
}
