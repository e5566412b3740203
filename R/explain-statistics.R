# How much each feature varies: its `means` and `spreads` (standard deviations), which resist
# outliers, and the positions of the features that are `full`, or not mostly zero.

# Those of the training rows, or NULL if the model has no record of them.
column_statistics <- function(fit, call = caller_env()) {
  blueprint <- fit$blueprint
  words <- unlist(text_columns(blueprint))
  statistics <- if (!is.null(fit$summary)) {
    summary_statistics(fit$summary)
  } else if (length(words) == feature_count(blueprint)) {
    list(means = numeric(length(words)), spreads = numeric(length(words)), full = integer())
  } else if (!is.null(training_data(fit))) {
    feature_statistics(training_data(fit)$x, call)
  }
  if (!is.null(statistics) && length(words) > 0L) {
    statistics$spreads[words] <- unlist(lapply(text_codings(blueprint), word_spreads), FALSE, FALSE)
  }
  if (!is.null(statistics)) c(statistics, list(overlap = fit$overlap))
}

# Training makes no summary of a text's words, but the vocabulary gives an estimate. In a text that
# has the word, its value is about its idf, divided by the typical length of a row of those.
word_spreads <- function(coding) {
  vocabulary <- coding$vocabulary
  shares <- vocabulary$documents / vocabulary$n_documents
  values <- vocabulary$idf / sqrt(sum(shares * vocabulary$idf^2))
  values * sqrt(shares * (1 - shares))
}

# Those of the complete rows of `data`.
data_statistics <- function(fit, data, call) {
  x <- encode_new(fit$blueprint, data, "data", call)
  complete <- which(!is.na(predict_codes(fit, x, call = call)))
  if (length(complete) < 2L) {
    cli_abort("{.arg data} needs two or more complete rows, not {length(complete)}.", call = call)
  }
  x <- feature_rows(x, complete)
  c(feature_statistics(x, call), list(overlap = term_overlap(fit, x)))
}

feature_statistics <- function(x, call) {
  rows <- list(counts = nrow(x), take = function(rows) list(x = feature_rows(x, rows)))
  job <- list(runtime = new_runtime(), arg = "data")
  summary_statistics(without_outliers(summarise_columns(list(x = x), job, call), rows, job))
}

# A summary leaves out the outliers of full columns only. Here the non-zero values of the others
# count for at most four times their geometric mean, which an outlier hardly moves.
summary_statistics <- function(summary) {
  full <- full_columns(summary)
  shares <- summary$nonzeros / summary$rows
  most <- replace(4 * 2^summary$log_sizes, full, Inf)
  list(
    means = pmin(pmax(summary$means, -most * shares), most * shares),
    spreads = pmin(summary$spreads, most * sqrt(shares)), full = full
  )
}
