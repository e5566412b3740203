# How the columns are standardised. It depends on their values alone, never on how they are stored.
#
# Training reads a value as (value - centre) * multiplier. A row in which that is beyond the
# column's limit holds an outlier, and takes shorter steps.

# More columns than this are hashed features. They share a scale already, and their summary would
# take several times the memory of the model.
most_summarised_columns <- 2^21

# Adds the columns' `summary` and `scaling` to a job. `past` is the summary of a model that goes on.
with_scaling <- function(job, data, call, past = NULL, forget = 0) {
  n_columns <- feature_count(data$blueprint)
  job$text <- text_columns(data$blueprint)
  job$n_texts <- length(text_codings(data$blueprint))
  if (length(job$text) == n_columns) {
    job$scaling <- list(centres = numeric(n_columns), multipliers = rep(text_multiplier, n_columns))
  }
  if (length(job$text) == n_columns || n_columns > most_summarised_columns) {
    return(job)
  }
  with_summary(job, continue_summary(past, resistant_summary(job, data, past, call), forget))
}

# The summary of `data`, without the outliers that are better left out.
resistant_summary <- function(job, data, past, call) {
  plain <- data$reduce(summary_task, job, merge_summaries)
  # A trial on one small batch of many would be wrong now and then, and an outlier that once enters
  # the summary stays there. So what is far from a longer past is left out without a trial.
  if (plain$rows < min(past$rows %||% 0, most_rows_in_small_batch)) {
    far <- which(farthest_from(past, plain) > far_spreads * past$spreads)
    return(without_outliers(plain, data, job, intersect(full_columns(plain), far)))
  }
  summary <- without_outliers(plain, data, job)
  if (suits_plain_scaling(summary, plain, data, job, call)) plain else summary
}

most_rows_in_small_batch <- 500

with_summary <- function(job, summary) {
  job$summary <- summary
  # Columns that seem empty take no part in the shared scale.
  summary$nonzeros[job$text] <- 0
  sparse <- if (is.null(job$settings$kernel)) shared_scale(summary) else own_scales(summary)
  job$scaling <- new_scaling(summary, sparse, job$settings$intercept)
  job$scaling$multipliers[job$text] <- text_multiplier
  job
}

# bag_of_words() has weighted its words already, and gives each text the length 1. At this length a
# text holds its own beside the intercept and a few standardised columns.
text_multiplier <- 4

# The scaling for a model that goes on to `data`, where its own columns are at `positions`.
follow_scaling <- function(job, fit, data, positions, forget, call) {
  n_columns <- feature_count(data$blueprint)
  past <- if (!is.null(fit$summary)) grow_summary(fit$summary, positions, n_columns)
  if (is.null(fit$scaling)) {
    job$summary <- past
    return(job)
  }
  # A model that has no summary of its earlier rows keeps this scaling.
  job$scaling <- list(
    centres = replace(numeric(n_columns), positions, fit$scaling$centres),
    multipliers = replace(rep(1, n_columns), positions, fit$scaling$multipliers)
  )
  can_follow <- !is.null(past) || has_text(data$blueprint)
  if (can_follow) with_scaling(job, data, call, past, forget) else job
}

# In a mostly zero column, a value is an outlier if it is this many times the typical one.
sparse_limit <- 24

# `sparse` says how the mostly zero columns are scaled: see shared_scale().
new_scaling <- function(summary, sparse, intercept) {
  largest <- pmax.int(summary$highest, -summary$lowest)
  multipliers <- sparse$multipliers
  centres <- numeric(length(multipliers))
  has_outliers <- largest * multipliers > sparse_limit & summary$nonzeros > 0
  limits <- replace(centres + Inf, has_outliers, sparse_limit)

  full <- sparse$others
  means <- summary$means[full]
  spreads <- summary$spreads[full]
  centres[full] <- means * intercept
  multipliers[full] <- 1 / if (intercept) {
    spreads * sqrt(summary$rows / (summary$rows - 1))
  } else {
    hypotenuse(means, spreads) / sqrt(summary$nonzeros[full] / summary$rows)
  }
  # Without an intercept, a constant column takes its place, and so must stay.
  multipliers[rounding_noise(summary, largest, if (intercept) full)] <- 0
  multipliers[!is.finite(multipliers)] <- 1

  own_limits <- (summary$limits[full] * spreads + abs(means - centres[full])) * multipliers[full]
  limits[full] <- replace(own_limits, is.na(own_limits), Inf)
  list(centres = centres, multipliers = multipliers, limits = if (any(limits < Inf)) limits)
}

# The columns that vary only by rounding. Scaling would blow that up, so they are left out. They are
# of two kinds. One of the `centred` columns may be constant but for its last few bits. Or a
# difference that should be 0, such as 0.1 + 0.2 - 0.3, is tiny and has hardly any digits, unlike a
# real measurement. `largest` is each column's largest magnitude.
rounding_noise <- function(summary, largest, centred) {
  is_constant <- summary$spreads[centred] <= 64 * .Machine$double.eps * abs(summary$means[centred])
  tiny <- which(largest < 2^-40 & largest > 0)
  has_few_digits <- (largest[tiny] * 2^64) %% 1 == 0
  c(centred[is_constant], tiny[has_few_digits])
}

# Mostly zero columns are not centred, so they stay sparse. They share one scale, which keeps the
# relative sizes of word counts or tf-idf, except that a column over eight times off it has its own.
# Returns these `multipliers`, and the positions of the `others`, which are standardised one by one.
shared_scale <- function(summary) {
  full <- full_columns(summary)
  sizes <- summary$log_sizes
  is_used <- summary$nonzeros > 0
  sparse_sizes <- sizes[replace(is_used, full, FALSE)]
  middle <- (length(sparse_sizes) + 1L) %/% 2L
  shared <- if (middle > 0L) sort.int(sparse_sizes, partial = middle)[middle] else 0
  # The sizes are logarithms, and are right to within 0.1.
  is_off <- is_used & abs(sizes - shared) > log2(8) + 0.1
  multipliers <- replace(rep(2^-shared, length(sizes)), is_off, 2^-sizes[is_off])
  # Among so many sparse columns, a fuller one of the same kind is just a common word.
  looks_like_text <- length(sparse_sizes) >= max(20 * length(full), 200)
  is_common_word <- looks_like_text & !is_off[full] & summary$nonzeros[full] < summary$rows &
    summary$limits[full] == Inf
  list(multipliers = multipliers, others = full[!is_common_word])
}

# A kernel cannot learn to ignore a column, so it must not be given large values. Each mostly zero
# column is divided by the root mean square of its non-zeros, unless an outlier has inflated that.
own_scales <- function(summary) {
  sizes <- hypotenuse(summary$means, summary$spreads) / sqrt(summary$nonzeros / summary$rows)
  largest_plausible <- 16 * 2^summary$log_sizes
  multipliers <- 1 / pmin(sizes, largest_plausible)
  list(multipliers = replace(multipliers, summary$nonzeros == 0, 1), others = full_columns(summary))
}

# A typical scaled row's squared length: what one update adds to its own score, without the
# intercept. It is not the number of columns, as a factor with a thousand levels adds only 1. It is
# measured from the scaling's centres, or with `from_means` from the columns' means.
typical_squared_length <- function(job, from_means = FALSE) {
  summary <- job$summary
  if (is.null(summary)) {
    return(text_multiplier^2 * job$n_texts)
  }
  multipliers <- job$scaling$multipliers %||% 1
  offsets <- if (from_means) 0 else summary$means - job$scaling$centres
  squares <- (summary$spreads * multipliers)^2 + (offsets * multipliers)^2
  # The summary of a mostly zero column includes its outliers, which are not typical.
  capped <- which(job$scaling$limits < Inf)
  largest_plausible <- 4
  squares[capped] <-
    pmin.int(squares[capped], largest_plausible^2 * summary$nonzeros[capped] / summary$rows)
  sum(squares)
}

# The examples' own weights, made smaller for the rows that hold outliers. NULL if all are 1.
resistant_weights <- function(examples, job, call) {
  if (is.null(job$scaling$limits)) {
    return(examples$weights)
  }
  runtime <- new_runtime(job$settings$threads)
  shares <- with_core_errors(core_outlier_weights(examples$x, job$scaling, runtime), call = call)
  shares * (examples$weights %||% 1)
}
