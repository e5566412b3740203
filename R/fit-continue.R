# How a model goes on to more rows, which are `data`: see R/fit-train.R.
continue_fit <- function(fit, data, settings, epochs, forget, call) {
  job <- new_job(data, settings, draw_seed(settings), call, epochs, validation = 0)
  # A trace is kept again only if these rows are few enough, so they are never too many for it.
  check_model_size(replace(settings, "trace", FALSE), data, call)
  positions <- data$old_positions %||% seq_len(job$n_columns)
  job <- follow_scaling(job, fit, data, positions, forget, call)
  past_share <- fit$nobs / (fit$nobs + sum(data$counts))
  if (is_default(settings)) {
    job <- continue_default(job, past_share)
    # As in the first fit, the average forgets the weights that had seen the least.
    forget <- 1 - (1 - forget) * past_share
  }
  job <- carry_over(job, fit, positions, forget, call)
  if (!is.null(fit$calibration)) {
    job <- follow_calibration(job, fit, data, positions, forget, past_share, call)
  }
  with_past(train_model(data, job, call), fit)
}

# The new rows are scored before they are learnt. That is the report, and it also calibrates a model
# that they will hardly change. If they are a large part of all so far, they are cross-validated.
follow_calibration <- function(job, fit, data, positions, forget, past_share, call) {
  memory <- fit$calibration$memory
  examples <- sample_examples(data, most_scored_rows(data$counts))
  before <- score_examples(carried_model(fit, job, data$blueprint, positions), examples, job, call)
  job$left_out <- new_left_out(before, "before learning", parameters = memory$parameters)
  cases <- as_cases(data, job, call)
  job["cases"] <- list(cases_to_learn(cases, job$settings))
  remembered <- 1 - forget
  if (past_share < 3 / 4 && !is_tiny(cases)) {
    job$left_out$scored <- fold_left_out(data, job, cases, call)$scored
    remembered <- min(remembered, past_share)
  }
  job$memory <- fade_memory(memory, sum(data$counts), remembered)
  job
}

# The model that `job` starts from, on the features of `blueprint` and not calibrated. It differs
# from `fit` where a column has begun to vary far more: see carry_over().
carried_model <- function(fit, job, blueprint, positions) {
  fit$shift <- NULL
  fit$blueprint <- blueprint
  if (is.null(fit$expansion)) {
    fit$coefficients <- state_coefficients(job$state, job$settings, job$scaling)
  } else {
    fit$expansion <- grow_expansion(fit$expansion, positions, job$n_columns)
  }
  fit
}

# The share of the past that the scaling and the probabilities keep. A few new rows cannot give
# either, so enough of the past stays to make up their number, whatever `forget` is.
share_kept <- function(n_past, n_new, forget) {
  max(1 - forget, min((fewest_rows_to_judge - n_new) / max(n_past, 1), 1))
}

# Adds an earlier fit's counts and history to those of its continuation.
with_past <- function(fit, past) {
  fit$call <- past$call
  for (count in c("nobs", "dropped", "epochs")) {
    fit[[count]] <- as.double(fit[[count]]) + past[[count]]
  }
  fit$kept_epoch <- fit$epochs
  history <- lapply(names(past$history), function(name) {
    c(past$history[[name]], fit$history[[name]] %||% rep(NA_real_, nrow(fit$history)))
  })
  names(history) <- names(past$history)
  history$epoch <- seq_along(history$epoch)
  fit$history <- new_table(history, length(history$epoch))
  fit
}
