# Curves as a candidate of the one cross-validation: see R/input-curves.R and R/fit-candidates.R.

# With 8 pieces, each holds enough rows of a small table. More gained nothing on large ones.
most_pieces <- 8L

# The share of a column's values at each end where its curve is flat already. Outliers are there.
flat_tail <- 0.01

# How far each ramp rises in training. All rise alike, so that a curve pays for each unit that it
# climbs, wherever that is. Standardising each would let the few rows at an end bend it most.
ramp_height <- 1

# The `data`, `jobs`, `cases` and `best` candidate with curves, if that does better on the same
# folds than the best `line`, and otherwise an empty list. `job` is as prepare_fit() made it.
winning_curves <- function(data, cases, line, job, options, call) {
  curves <- learn_curves(data$blueprint, sample_examples(data, sampled_rows)$x)
  if (is.null(curves) || is_tiny(cases)) {
    return(list())
  }
  loss_of <- function(best, cases) best$loss %||% cross_validate(best$job, cases, call)$loss
  to_beat <- loss_of(line, cases) - least_lead / length(cases$codes)
  data <- data$with_curves(curves)
  check_model_size(job$settings, 0, feature_count(data$blueprint), length(data$counts), call)
  job <- replace(new_job(data, job$settings, job$seed, call), "curves", list(curves))
  jobs <- scaled_jobs(job, data, call)
  cases$x <- with_ramps(cases$x, data$blueprint)
  best <- best_candidate(jobs, cases, options, call)
  is_better <- loss_of(best, cases) < to_beat
  if (is_better) list(data = data, jobs = jobs, cases = cases, best = best) else list()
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
