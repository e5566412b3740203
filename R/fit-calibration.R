# Probabilities, as softmax(slope * scores + offsets): see src/core/train/calibration.h.
#
# The slope and offsets for the scores of training's own weights are a calibration's `memory`, with
# what partial_fit() needs to go on. They are then moved into the model as far as they can be, and
# what is left of them is the calibration's `parameters`.

# The memory for a model that was trained on `counts` of cases. `scored` are its left-out rows.
calibrate_model <- function(fit, scored, data, counts, job, call) {
  # A default fit with no rows to spare keeps the boundary that training gave it.
  has_offsets <- job$settings$intercept && !(is.null(scored) && is_default(job$settings))
  # The last or best weights of another run can be far from the model's own. So where a rule of the
  # user's cannot overfit, the model's scores of its own rows calibrate it better.
  is_own_linear <- !is_default(job$settings) && !is.null(fit$coefficients)
  if (is.null(scored) || is_own_linear && is_tall(counts, job)) {
    scored <- score_examples(fit, sample_examples(data, most_scored_rows(data$counts)), job, call)
  }
  calibrate(scored, data, job$memory, has_offsets, call)
}

# The `scored` rows stand for all of `data`, and the `past` memory for any earlier rows.
calibrate <- function(scored, data, past, has_offsets, call) {
  if (!all(is.finite(scored$scores))) {
    abort_overflow(call)
  }
  counts <- tabulate(scored$codes, length(data$counts))
  totals <- class_totals(scored$own_weights, scored$codes, counts)
  rows_each <- unname(data$weights) / totals
  scored$weights <- scored$weights * rows_each[scored$codes]
  if (!is.null(past) && sum(scored$weights) == 0) {
    return(past)
  }
  past_cases <- sum(past$counts) - max(past$counts, 0)
  best <- with_core_errors(
    core_calibrate(scored, as.list(past), past_cases, has_offsets),
    call = call
  )
  if (has_offsets && is.null(past) && sum(counts) < sum(data$counts)) {
    best$parameters[-1L] <- steady_offsets(best, data$weights, mean(scored$weights))
  }
  c(best[c("parameters", "curvature")], list(
    counts = unname(data$counts) + (past$counts %||% 0),
    totals = unname(data$weights) + (past$totals %||% 0)
  ))
}

# A sample has few rows of each of many classes, so chance can be most of what tells their offsets
# apart. Each is moved towards what its class's total predicts, by as much as chance explains.
steady_offsets <- function(best, totals, row_weight) {
  offsets <- best$parameters[-1L]
  if (length(offsets) < 10L || any(totals == 0)) {
    return(offsets)
  }
  noise <- 2 * row_weight / pmax(utils::tail(best$curvature, length(offsets)), 1e-6 * row_weight)
  line <- stats::lm.wfit(cbind(1, log(totals)), offsets, 1 / noise)
  signal <- max(stats::weighted.mean(line$residuals^2 - noise, 1 / noise), 0)
  unname(offsets - line$residuals * noise / (signal + noise))
}

# The memory with which a model goes on to `n_rows` more rows, keeping a share of its past.
fade_memory <- function(memory, n_rows, share) {
  share <- share_kept(sum(memory$counts), n_rows, 1 - share)
  sums <- setdiff(names(memory), "parameters")
  memory[sums] <- lapply(memory[sums], `*`, share)
  memory
}

# How `parameters` go into a model: its scores are multiplied by a `gain`, each class's is moved by
# one of the `shifts`, and the `parameters` that are returned then give the same probabilities.
#
# A default fit's scores become log-odds, and its class weights are the costs of mistakes. With any
# other rule, the top score becomes the most probable class, unless class weights asked otherwise.
fold_in <- function(parameters, settings) {
  slope <- parameters[1L]
  offsets <- parameters[-1L]
  if (is_default(settings)) {
    class_weights <- settings$class_weights %||% rep(1, length(offsets))
    costs <- log(pmax.int(class_weights, .Machine$double.xmin))
    list(gain = slope, shifts = offsets + costs, parameters = c(1, mean(costs) - costs))
  } else if (settings$intercept && is.null(settings$class_weights)) {
    list(gain = 1, shifts = offsets / slope, parameters = c(slope, 0 * offsets))
  } else {
    list(gain = 1, shifts = NULL, parameters = parameters)
  }
}

with_calibration <- function(fit, memory) {
  folded <- fold_in(memory$parameters, fit$settings)
  fit$calibration <- list(parameters = folded$parameters, memory = memory)
  shifts <- folded$shifts
  if (is.null(shifts)) {
    return(fit)
  }
  positive <- positive_of(fit)
  fit$shift <- if (is.na(positive)) shifts - mean(shifts) else shifts[positive] - shifts[-positive]
  if (is.null(fit$expansion)) {
    fit$coefficients <- folded$gain * fit$coefficients
    fit$coefficients[1L, ] <- fit$coefficients[1L, ] + fit$shift
  } else {
    fit$expansion$moves$step <- folded$gain * fit$expansion$moves$step
    fit$expansion$biases <- folded$gain * fit$expansion$biases
  }
  fit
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
