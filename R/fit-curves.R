# Curves as a candidate of the one cross-validation: see R/input-curves.R and R/fit-candidates.R.

# With 8 pieces, each holds enough rows of a small table. More gained nothing on large ones.
most_pieces <- 8L

# The share of a column's values at each end where its curve is flat already. Outliers are there.
flat_tail <- 0.01

# How far each ramp rises in training. All rise alike, so that a curve pays for each unit that it
# climbs, wherever that is. Standardising each would let the few rows at an end bend it most.
ramp_height <- 1

# The best candidate with curves, if it does better on the same folds than the best `line`.
try_curves <- function(line, data, options, call) {
  cases <- line$cases
  curves <- if (!is_tiny(cases)) learn_curves(data$blueprint, sample_examples(data, sampled_rows)$x)
  if (is.null(curves)) {
    return(line)
  }
  data <- data$with_curves(curves)
  settings <- fit_settings(options, data, call)
  job <- replace(new_job(data, settings, line$seed, call), "curves", list(curves))
  cases$x <- with_ramps(cases$x, data$blueprint)
  best_of(line, list(best_candidate(scaled_jobs(job, data, call), cases, options, call)), call)
}

# The ramps of a mostly zero column are not centred, so that they stay sparse.
with_ramps_scaled <- function(job) {
  ramps <- job$ramps
  bent <- ramps$bent
  is_centred <- ramps$source[bent] %in% ramps$source[full_columns(job$summary)]
  job$scaling$centres[bent] <- job$summary$means[bent] * (is_centred & job$settings$intercept)
  job$scaling$multipliers[bent] <- ramp_height / (ramps$upper - ramps$lower)[bent]
  limits <- replace(job$scaling$limits, bent, Inf)
  job$scaling["limits"] <- list(if (any(limits < Inf, na.rm = TRUE)) limits)
  job
}
