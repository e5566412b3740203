# The one cross-validation, and the candidates that it compares. A candidate is a job with the
# default rule. Each comes from the best one so far, and must beat it by a little to take its place.

# `jobs` has a job for each scaling on offer. Returns the best candidate's `job` and, if it was
# cross-validated, its `loss`, the `result` of its runs and its `scored` cases.
best_candidate <- function(jobs, cases, options, call) {
  is_own_rule <- !is_default(jobs[[1L]]$settings)
  candidates <- lapply(jobs, with_default_rule, cases)
  best <- list(job = candidates[[1L]])
  if (is_tiny(cases)) {
    return(best)
  }
  needs_scores <- cases$is_whole && !is_own_rule
  compare <- function(rivals) {
    for (rival in rivals) {
      if (is.null(best$loss)) best <<- cross_validate(best$job, cases, call)
      tried <- cross_validate(rival, cases, call)
      if (tried$loss < best$loss - least_lead / length(cases$codes)) best <<- tried
    }
  }
  compare(candidates[-1L])
  if (!is_own_rule) {
    compare(variants_of(best$job, cases, options, call))
  }
  if (needs_scores && is.null(best$loss)) cross_validate(best$job, cases, call) else best
}

variants_of <- function(job, cases, options, call) {
  if (!is.null(options$kernel)) {
    # A sample favours a smoother boundary than all the rows need.
    multiples <- other_gammas[cases$is_whole | other_gammas > 1]
    return(if (is.null(options$kernel$gamma)) lapply(multiples, with_gamma, job))
  }
  if (job$n_texts > 0 || is.null(job$scaling)) {
    return(list())
  }
  column_size <- typical_squared_length(job) / job$n_columns
  pull <- two_digits(l1_pull * sqrt(log(job$n_columns + 1) * column_size / length(cases$codes)))
  if (job$settings$l1 >= pull) {
    return(list())
  }
  # A sample cannot tell how much L1 all the rows need.
  counts <- tabulate(cases$codes, cases$n_classes)
  with_l1 <- if (cases$is_whole && !isTRUE(options$l1 == 0) && !is_tall(counts, job$n_columns)) {
    list(named_candidate(utils::modifyList(job, list(settings = list(l1 = pull))), "l1"))
  }
  c(with_l1, decorrelated(job, cases, call))
}

# Whether a linear model has too many rows for each weight to overfit them. Only those outside the
# largest class count, as a rare class is learnt from its own rows alone.
is_tall <- function(counts, n_columns) {
  sum(counts) - max(counts) >= tall_rows * n_columns * count_units(length(counts))
}

named_candidate <- function(job, name) {
  job$settings$chosen$names <- c(job$settings$chosen$names, name)
  job
}

with_gamma <- function(multiple, job) {
  job$settings$kernel$gamma <- multiple * job$settings$kernel$gamma
  job
}

# A list of the candidate that trains on decorrelated columns, or an empty one if that cannot help.
# Those columns are the scaled ones times a `rotation`.
decorrelated <- function(job, cases, call) {
  n_columns <- ncol(cases$x)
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
  list(with_cost(named_candidate(job, "decorrelated"), sum(axes$values / variances)))
}

# Each rotated column is the score of a linear model.
rotated <- function(x, job, call) {
  n_columns <- ncol(x)
  coefficients <- core_convert_weights(c(rbind(0, job$rotation)), n_columns, job$scaling, TRUE)
  runtime <- new_runtime(job$settings$threads)
  columns <- with_core_errors(core_score_linear(x, coefficients, list(), runtime), call = call)
  dim(columns) <- c(nrow(x), n_columns)
  columns
}

# Takes any number of weight vectors for rotated columns to the same model on the scaled columns.
unrotate <- function(weights, rotation) {
  if (is.null(rotation) || is.null(weights)) {
    return(weights)
  }
  weights <- matrix(weights, nrow(rotation) + 1L)
  c(rbind(weights[1L, ], rotation %*% weights[-1L, , drop = FALSE]))
}

# Trains a candidate once without each fold, until its left-out rows stop improving.
cross_validate <- function(job, cases, call) {
  examples <- for_core(cases, job, call)
  run <- new_run(with_state(job, cases$n_classes))
  run[c("folds", "has_held_out", "patience", "least_gain")] <-
    list(cases$folds, TRUE, stopping$patience[["folds"]], stopping$gain[["folds"]])
  result <- train_in_memory(examples, list(run), new_runtime(job$settings$threads), job$arg, call)
  result <- result[[1L]]
  scores <- matrix(0, length(cases$codes), cases$n_classes)
  scores[unlist(cases$folds), ] <- result$scores
  scored <- new_scored(scores, cases, examples$weights)
  loss <- if (is.null(job$scaling$limits)) {
    result$validation_error[result$kept_epoch]
  } else {
    loss_with_outliers(scored, result$parameters, job)
  }
  # The run is the model's own, as far as its best epoch.
  result$epochs <- result$kept_epoch
  result[c("mistakes", "loss", "validation_error")] <-
    lapply(result[c("mistakes", "loss", "validation_error")], utils::head, result$epochs)
  result$first_fold <- cases$folds[[1L]]
  list(job = job, loss = loss, result = result, scored = scored)
}

# Scaling a column by its bulk gives its outliers extreme scores, and they hardly count in the
# calibration. Here they count in full, but each at most as a little more than a guess would.
loss_with_outliers <- function(scored, parameters, job) {
  probabilities <- core_probabilities(scored$scores, parameters, new_runtime(job$settings$threads))
  losses <- -log(probabilities[cbind(seq_along(scored$codes), scored$codes)])
  own <- scored$own_weights / sum(scored$own_weights)
  shares <- class_totals(own, scored$codes, tabulate(scored$codes, ncol(scored$scores)))
  # A row's outlier alone sets what is left of its weight, so a code leaves the same in many rows.
  left <- signif(scored$weights * unit_weight(job$settings) / scored$own_weights, 10L)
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
