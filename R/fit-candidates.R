# The one cross-validation, and the candidates that it compares. A candidate is a job that has
# `cases`. Each comes from the best one so far, and must beat it by a little to take its place.

# `jobs` has a job for each scaling on offer. That is all that is chosen for a rule of the user's.
best_candidate <- function(jobs, cases, options, call) {
  is_default_fit <- is_default(jobs[[1L]]$settings)
  jobs <- lapply(jobs, replace, "cases", list(cases))
  if (is_default_fit) {
    jobs <- lapply(jobs, with_default_rule)
  }
  best <- jobs[[1L]]
  if (is_tiny(cases)) {
    return(best)
  }
  best <- best_of(best, jobs[-1L], call)
  if (is_default_fit) best_of(best, variants_of(best, options, call), call) else best
}

best_of <- function(best, rivals, call) {
  for (rival in rivals) {
    best <- cross_validate(best, call)
    rival <- cross_validate(rival, call)
    to_beat <- best$result$log_loss - least_lead / length(best$cases$codes)
    if (rival$result$log_loss < to_beat) best <- rival
  }
  best
}

variants_of <- function(job, options, call) {
  job["result"] <- list(NULL)
  cases <- job$cases
  if (!is.null(options$kernel)) {
    # A sample favours a smoother boundary than all the rows need.
    multiples <- gamma_step^c(if (cases$is_whole) -1, 1, 2)
    return(if (is.null(options$kernel$gamma)) lapply(multiples, with_gamma, job))
  }
  if (job$n_texts > 0 || is.null(job$scaling)) {
    return(list())
  }
  column_size <- typical_squared_length(job) / job$n_columns
  # Chance gives a useless column a weight that goes with 1 / sqrt(rows). The more columns there
  # are, the larger the largest of those weights, and this pull removes most.
  pull <- two_digits(sqrt(log(job$n_columns + 1) * column_size / length(cases$codes)))
  if (job$settings$l1 >= pull) {
    return(list())
  }
  # A sample cannot tell how much L1 all the rows need.
  may_need_l1 <- cases$is_whole && !isTRUE(options$l1 == 0) && !is_tall(tabulate(cases$codes), job)
  with_l1 <- job
  with_l1$settings$l1 <- pull
  with_l1$settings$chosen$names <- "l1"
  c(if (may_need_l1) list(with_l1), decorrelated(job, call))
}

# Whether a linear model has too many rows for each weight to overfit them. Only those outside the
# largest class count, as a rare class is learnt from its own rows alone.
is_tall <- function(counts, job) {
  sum(counts) - max(counts) >= tall_rows * job$n_columns * job$state$units
}

with_gamma <- function(multiple, job) {
  job$settings$kernel$gamma <- multiple * job$settings$kernel$gamma
  job
}

# A list of the candidate that trains on decorrelated columns, or an empty one if that cannot help.
# Those columns are the scaled ones times a `rotation`.
decorrelated <- function(job, call) {
  cases <- job$cases
  n_columns <- job$n_columns
  most <- min(most_decorrelated_columns, length(cases$codes) / 2)
  # They are dense, which large sparse data cannot afford.
  if (n_columns > most || !cases$is_whole && work_per_row(job) < n_columns) {
    return(list())
  }
  weights <- learning_weights(cases, job, call)
  by_case <- t(as.matrix(feature_rows(cases$x, seq_along(weights))))
  scaled <- (by_case - job$scaling$centres) * job$scaling$multipliers
  # In this form, the plainest BLAS passes over the zeros of a factor's columns.
  moments <- tcrossprod(scaled * rep(sqrt(weights / sum(weights)), each = n_columns))
  axes <- eigen(moments, symmetric = TRUE)
  # Where columns add up exactly, as a factor's do, only rounding varies. That is left as it is.
  variances <- replace(axes$values, axes$values < 1e-12 * axes$values[1L], 1)
  if (!isTRUE(min(variances) < slow_variance && min(variances) > 0)) {
    return(list())
  }
  job$rotation <- axes$vectors %*% (t(axes$vectors) / sqrt(variances))
  job$state["weights"] <- list(unrotate(job$state$weights, solve(job$rotation)))
  job$settings$chosen$names <- "decorrelated"
  list(with_cost(job, sum(axes$values / variances)))
}

# Each rotated column is the score of a linear model.
rotated <- function(x, job, call) {
  coefficients <- core_convert_weights(c(rbind(0, job$rotation)), ncol(x), job$scaling, TRUE)
  columns <- with_core_errors(core_score_linear(x, coefficients, list(), job$runtime), call = call)
  dim(columns) <- dim(x)
  columns
}

# Takes any number of weight vectors for rotated columns to the same model on the scaled columns.
unrotate <- function(weights, rotation) {
  if (is.null(weights) || is.null(rotation)) {
    return(weights)
  }
  weights <- matrix(weights, nrow(rotation) + 1L)
  c(rbind(weights[1L, ], rotation %*% weights[-1L, , drop = FALSE]))
}

# The candidate with the `result` of training without each fold, until the left-out rows stop
# improving. The default rule stands in for any other.
cross_validate <- function(job, call) {
  if (!is.null(job$result)) {
    return(job)
  }
  trial <- if (is_default(job$settings)) job else with_default_rule(job)
  trial[c("folds", "stopping")] <- list(job$cases$folds, stopping$small)
  result <- train_examples(job$cases, trial, list(NULL), job$runtime, call)[[1L]]
  # The run is the model's own, as far as its best epoch.
  result$epochs <- result$kept_epoch
  history <- c("mistakes", "loss", "validation_error")
  result[history] <- lapply(result[history], `[`, seq_len(result$epochs))
  result$log_loss <- if (is.null(job$scaling$limits)) {
    result$validation_error[result$epochs]
  } else {
    loss_with_outliers(result$scored, result$parameters, trial)
  }
  job$result <- result
  job
}

# Scaling a column by its bulk gives its outliers extreme scores, and they hardly count in the
# calibration. Here they count in full, but each at most as a little more than a guess would.
loss_with_outliers <- function(scored, parameters, job) {
  probabilities <- core_probabilities(scored$scores, parameters, job$runtime)
  losses <- -log(probabilities[cbind(seq_along(scored$codes), scored$codes)])
  own <- scored$own_weights / sum(scored$own_weights)
  shares <- class_totals(own, scored$codes, tabulate(scored$codes, ncol(scored$scores)))
  # A row's outlier alone sets what is left of its weight, so a code leaves the same in many rows.
  left <- signif(scored$weights * job$settings$chosen$weight / scored$own_weights, 10L)
  far <- which(left < 1)
  is_code <- tabulate(first_equal(left[far]))[first_equal(left[far])] > 1L
  classes <- scored$codes[far]
  # The more that the outliers themselves say about the class, the worse it is to get them wrong.
  told <- abs(log(tabulate(classes)[classes] / length(far) / shares[classes]))
  # New data will have a heavy tail too, so there a row may count as a chance of one in all rows.
  most <- ifelse(is_code, code_surprise, log(length(own))) + told - log(shares[classes])
  losses[far] <- pmin(losses[far], most, na.rm = TRUE)
  sum(own * losses)
}
