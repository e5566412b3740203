# A summary describes each column of some `rows`: its mean, its spread (the root mean square
# deviation), its number of non-zeros, the mean log2 of their sizes, its lowest and highest value,
# and its limit: how many spreads from the mean its outliers begin, or Inf if it has none.
summarise_columns <- function(examples, job, call) {
  summary <- with_core_errors(
    core_summarise_columns(examples$x, job$runtime), examples$x, job$arg, call
  )
  summary$limits <- rep(Inf, length(summary$means))
  summary
}

# The summary of the rows of both. `a` may be NULL.
merge_summaries <- function(a, b) {
  if (is.null(a) || a$rows == 0) b else with_core_errors(core_merge_summaries(a, b))
}

# Without squaring, which could overflow.
hypotenuse <- function(a, b) {
  Mod(complex(real = a, imaginary = b))
}

# The columns that are not mostly zero.
full_columns <- function(summary) {
  which(summary$nonzeros >= summary$rows / 4)
}

# About `n` of the examples, or all if there are no more. They are spread evenly but not regularly,
# so that rows which repeat a pattern cannot hide a part of it. No random number is drawn.
sample_examples <- function(data, n) {
  n_rows <- sum(data$counts)
  if (n_rows <= n) {
    return(data$take(seq_len(n_rows)))
  }
  steps <- seq_len(n) - 1
  data$take(unique(as.integer((steps + (steps * 0.618034) %% 1) * n_rows / n) + 1L))
}

# Adds the summary of `new` rows to a model's `past` one, of which the share `forget` is let go.
continue_summary <- function(past, new, forget = 0) {
  kept <- if (is.null(past)) 0 else share_kept(past$rows, new$rows, forget)
  if (kept == 0) {
    return(new)
  }
  # A column that has always been 0, such as one that was missing, has no scale of its own yet.
  is_new <- which(past$nonzeros == 0 & new$nonzeros == new$rows)
  for (part in c("means", "spreads", "log_sizes")) {
    past[[part]][is_new] <- new[[part]][is_new]
  }
  past$nonzeros[is_new] <- past$rows
  past[c("rows", "nonzeros")] <- lapply(past[c("rows", "nonzeros")], `*`, kept)
  merge_summaries(past, new)
}

# A linear model keeps a summary, for var_imp() and partial_fit(). A fit that did not standardise
# has made none, and describes a sample of its rows.
describe_rows <- function(fit, data, job, call) {
  if (!is.null(fit$coefficients) && job$n_columns <= most_summarised_columns) {
    sampled <- summarise_columns(sample_examples(data, 1000), job, call)
    continue_summary(job$summary, without_outliers(sampled, data, job))
  }
}

# The summary of `n_columns`, of which those at `old_positions` are its own and the rest all zero.
grow_summary <- function(summary, old_positions, n_columns) {
  for (part in setdiff(names(summary), "rows")) {
    blank <- rep(if (part == "limits") Inf else 0, n_columns)
    summary[[part]] <- replace(blank, old_positions, summary[[part]])
  }
  summary
}
