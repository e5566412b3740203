# Probabilities, by Platt scaling: softmax(slope * scores + offsets).
#
# A model's `calibration` holds those `parameters`, and what partial_fit() needs to go on, its
# `memory`. The offsets are then moved into the model's intercepts, as its `shift`, so that the
# class with the top score is the most probable one.

# A model is too sure of the rows that it trained on, so calibration needs scores from models that
# left rows out. This gives the jobs for them: up to five, each without a `share` of the rows.
calibration_jobs <- function(data, job) {
  has_scores <- !is.null(job$scored) || !is.null(job$scorer)
  if (!job$settings$probability || has_scores || trusts_training_scores(data, job)) {
    return(list())
  }
  n_rows <- sum(data$counts)
  wanted <- calibration_share(data$counts)
  share <- min(max(20000 / n_rows, wanted), 0.2)
  count <- min(max(round(min(wanted, 5000 / n_rows) / share), 1), 5)
  lapply(seq_len(count), without_fold, job, floor(1 / share))
}

# The share of the rows that holds enough of those outside the largest class.
calibration_share <- function(counts) {
  max(500, 20 * length(counts)) / max(sum(counts) - max(counts), 1)
}

# A linear model cannot overfit tall data. The last or best weights of another run say little about
# this one's, so they need fewer rows. Tiny tables and tables of counts have no row to spare.
trusts_training_scores <- function(data, job) {
  settings <- job$settings
  is_linear <- is.null(settings$kernel) && settings$combine != "vote"
  sum(data$counts) < 10 || job$weighting$are_counts ||
    is_linear && is_tall(data, job, if (settings$combine == "average") 30 else 5)
}

# Calibrates a model that `job` has trained. `results` are those of its calibration_jobs().
# A job that brings the `scored` rows of a trial takes the shift even without probabilities.
with_calibration <- function(fit, data, job, results, call) {
  if (!job$settings$probability && is.null(job$scored)) {
    return(if (is.null(job$shift)) fit else with_shift(fit, job$shift))
  }
  scored <- Reduce(bind_scored, lapply(results, `[[`, "scored")) %||%
    score_sample(job$scorer %||% fit, data, job, call)
  if (!is.null(job$scored)) {
    # A short trial has the model's slopes, roughly, but not its intercepts.
    mean_scores <- function(rows) drop(rows$weights %*% rows$scores) / sum(rows$weights)
    gaps <- mean_scores(scored) - mean_scores(job$scored)
    scored <- job$scored
    scored$scores <- scored$scores + rep(gaps, each = length(scored$codes))
  }
  calibrate(fit, scored, data, job, call)
}

# Adds to the job that carries `fit` on to `data` what it needs to redo the calibration and the
# shift. The model's own columns are at `positions`, and the share `forget` of its past is let go.
follow_calibration <- function(job, fit, data, positions, forget) {
  past_share <- job$state$rows / (job$state$rows + job$epochs * sum(data$counts))
  if (is.null(fit$calibration)) {
    job$shift <- if (!is.null(fit$shift)) past_share * fit$shift
    return(job)
  }
  job$weighting <- list(are_counts = FALSE)
  remembered <- 1 - forget
  if (past_share < 0.75) {
    # These rows will change the model much, so what was learnt about the old one counts for less.
    remembered <- remembered * past_share
  } else {
    # The model will hardly change, and as it has not trained on these rows it can score them.
    job$scorer <- carried_model(fit, job, data$blueprint, positions)
  }
  job$memory <- fit$calibration$memory
  remembered <- share_kept(sum(job$memory$counts), sum(data$counts), 1 - remembered)
  job$memory$counts <- remembered * job$memory$counts
  job$memory$curvature <- remembered * job$memory$curvature
  job
}

# The model that `job` starts from, on the features of `blueprint` and without a shift. It differs
# from `fit` where a column has begun to vary far more: see carry_over().
carried_model <- function(fit, job, blueprint, positions) {
  fit$shift <- NULL
  fit$blueprint <- blueprint
  if (is.null(fit$expansion)) {
    fit$coefficients <- state_coefficients(job$state, job$settings, job$scaling)
  } else {
    fit$expansion <- grow_expansion(fit$expansion, positions, feature_count(blueprint))
  }
  fit
}

score_sample <- function(fit, data, job, call) {
  fit$scaling <- job$scaling
  examples <- sample_examples(data, max(20000, calibration_share(data$counts) * sum(data$counts)))
  examples$weights <- resistant_weights(examples, job, call)
  scores <- predict_scores(fit, examples$x, job$settings$threads, call)
  new_scored(scores, examples, seq_along(examples$codes), fit$state$units)
}

# The `scored` rows stand for all of `data`, and the job's `memory` for any earlier rows.
calibrate <- function(fit, scored, data, job, call) {
  if (!all(is.finite(scored$scores))) {
    abort_overflow(call)
  }
  scores <- class_columns(scored$scores, positive_of(fit))
  # Outliers have tiny weights, which only other rows can outweigh. Alone, they teach nothing.
  are_all_outliers <- max(scored$weights, 0) < 0.01 * sum(data$weights) / sum(data$counts)
  memory <- if (are_all_outliers && !is.null(job$memory)) {
    job$memory
  } else {
    fit_softmax(
      scores, scored$codes, scored$weights, sum(data$weights), unname(cases_of(data, job)),
      job$memory, fit$settings$intercept, new_runtime(job$settings$threads)
    )
  }
  parameters <- memory$parameters
  # Class weights ask for another boundary than that of the most probable class.
  if (fit$settings$intercept && is.null(fit$settings$class_weights)) {
    shifts <- parameters[-1L] / parameters[1L]
    positive <- positive_of(fit)
    shift <- if (is.na(positive)) shifts - mean(shifts) else shifts[positive] - shifts[-positive]
    fit <- with_shift(fit, shift)
    parameters[-1L] <- 0
  }
  if (fit$settings$probability) {
    fit$calibration <- list(parameters = parameters, memory = memory)
  }
  fit
}

with_shift <- function(fit, shift) {
  fit$shift <- shift
  if (!is.null(fit$coefficients)) {
    fit$coefficients[1L, ] <- fit$coefficients[1L, ] + fit$shift
  }
  fit
}

# A column per class. With two, the negative class scores 0.
class_columns <- function(scores, positive) {
  if (is.na(positive)) {
    return(unname(scores))
  }
  columns <- matrix(0, length(scores), 2L)
  columns[, positive] <- scores
  columns
}

calibrated_probabilities <- function(scores, fit, threads, call) {
  columns <- class_columns(scores, positive_of(fit))
  # Infinite scores would give Inf - Inf.
  limit <- 1e300 / max(fit$calibration$parameters[1L], 1)
  columns <- pmin(pmax(columns, -limit), limit)
  probabilities <- with_core_errors(
    core_probabilities(columns, fit$calibration$parameters, new_runtime(threads)),
    call = call
  )
  probabilities[is.na(probabilities)] <- NA_real_
  colnames(probabilities) <- fit$classes
  probabilities
}
