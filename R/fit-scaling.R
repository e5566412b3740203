# How the columns are standardised. It depends on their values alone, never on how they are stored.
#
# Training reads a value as (value - centre) * multiplier. A row in which that is beyond the
# column's limit holds an outlier, and takes shorter steps.

# More columns than this are hashed features. They share a scale already, and their summary would
# take several times the memory of the model.
most_summarised_columns <- 2^21

# The job with its columns' `summary` and `scaling`. If some have outliers that make a difference,
# there are two: one that resists them and one that does not. Resisting gives the outliers extreme
# scores, which is worth it only if the bulk of the column has enough to say about the class.
scaled_jobs <- function(job, data, call) {
  if (!job$settings$standardize || !needs_summary(job)) {
    return(list(if (job$settings$standardize) with_fixed_scaling(job) else job))
  }
  plain <- data$reduce(summarise_columns, job, merge_summaries)
  resistant <- without_outliers(plain, data, job)
  has_rival <- any(resistant$spreads < plain$spreads / 2)
  lapply(if (has_rival) list(plain, resistant) else list(plain), with_summary, job = job)
}

needs_summary <- function(job) {
  length(job$text) < job$n_columns && job$n_columns <= most_summarised_columns
}

with_fixed_scaling <- function(job) {
  if (length(job$text) == job$n_columns) {
    multipliers <- rep(text_multiplier, job$n_columns)
    job$scaling <- list(centres = numeric(job$n_columns), multipliers = multipliers)
  }
  job
}

with_summary <- function(job, summary) {
  job$summary <- summary
  # Columns that seem empty take no part in the shared scale.
  summary$nonzeros[job$text] <- 0
  sparse <- if (is.null(job$settings$kernel)) shared_scale(summary) else own_scales(summary)
  job$scaling <- new_scaling(summary, sparse, job$settings$intercept)
  job$scaling$multipliers[job$text] <- text_multiplier
  if (is.null(job$ramps)) job else with_ramps_scaled(job)
}

# bag_of_words() has weighted its words already, and gives each text the length 1. At this length a
# text holds its own beside the intercept and a few standardised columns.
text_multiplier <- 4

# The scaling for a model that goes on to `data`, where its own columns are at `positions`.
follow_scaling <- function(job, fit, data, positions, forget, call) {
  n_columns <- job$n_columns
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
  if (is.null(past) || !needs_summary(job)) {
    return(with_fixed_scaling(job))
  }
  new <- resist_by_past(data$reduce(summarise_columns, job, merge_summaries), past, data, job)
  with_summary(job, continue_summary(past, new, forget))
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

# The columns that vary only by rounding, among the `centred` ones or around 0. Scaling would blow
# that up, so they are left out. Such a column is constant but for its last few bits. Or it is a
# difference of larger numbers, such as (pay + 1.7) - pay, whose range is tiny and has hardly any
# digits, unlike that of a real measurement.
rounding_noise <- function(summary, largest, centred) {
  is_constant <- summary$spreads[centred] <= 64 * .Machine$double.eps * abs(summary$means[centred])
  ranges <- replace(largest, centred, summary$highest[centred] - summary$lowest[centred])
  tiny <- which(ranges < 2^-24 & ranges >= 2^-64)
  has_few_digits <- (ranges[tiny] * 2^(16 - ceiling(log2(ranges[tiny])))) %% 1 == 0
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
