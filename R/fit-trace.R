# A trace is what it takes to run a fit again, step by step: the `state` and `seed` that it began
# with, its `epochs`, its `rotation`, the rows that it trained on, and each row's weight.

most_traced_cells <- 1e6

wants_trace <- function(settings, n_cells, call) {
  fits <- n_cells <= most_traced_cells
  if (isTRUE(settings$trace) && !fits) {
    cli_abort(c(
      "A trace keeps the training data, and is limited to {show_count(most_traced_cells)} values.",
      x = "This data has {show_count(n_cells)}.",
      i = "Use {.code trace = FALSE}, or fewer rows."
    ), class = "perceptron_limit", call = call)
  }
  settings$trace %||% fits
}

new_trace <- function(result, job, data, call) {
  examples <- job$cases %||% data$take(seq_len(sum(data$counts)))
  weights <- for_core(examples, job, call)$weights
  # After a cross-validation, the trace is that of the first run.
  training <- if (!is.null(job$result)) {
    seq_along(examples$codes)[-result$first_fold]
  } else if (!job$has_twin) {
    split_rows(list(codes = examples$codes, rows = seq_along(examples$codes)), job$split)$training
  }
  if (!is.null(job$cases)) {
    training <- examples$rows[training %||% TRUE]
    weights <- replace(numeric(sum(data$counts)), examples$rows, weights)
  }
  list(
    state = job$state, seed = job$seed, epochs = result$epochs, weights = weights,
    training = training, rotation = job$rotation
  )
}

# Runs a traced fit again, and returns its visits in the epochs from `first` to `last` of the trace:
# see Visit in src/core/train/learner.h. Rows and rivals count from 0. The weights at the `start`,
# and the `weights` after each visit, are in the data's units.
recorded_steps <- function(fit, first, last, updates_only = FALSE) {
  trace <- fit$trace
  rows <- training_data(fit)
  training <- trace$training %||% seq_along(rows$y)
  job <- list(
    settings = fit$settings, state = trace$state, epochs = last, seed = trace$seed,
    scaling = fit$scaling, rotation = trace$rotation
  )
  x <- if (is.null(trace$training)) rows$x else feature_rows(rows$x, training)
  examples <- c(core_features(x, job, NULL), list(
    codes = as.integer(rows$y)[training], weights = trace$weights[training],
    positive = positive_of(fit)
  ))
  run <- new_run(
    job,
    history = FALSE, sparse_support = isS4(x), record_from = first, updates_only = updates_only
  )
  steps <- train_in_memory(examples, list(run), new_runtime())[[1L]]$steps
  steps$row <- training[steps$row + 1L] - 1L
  for (part in c("start", "weights")) {
    scaled <- unrotate(steps[[part]], trace$rotation)
    steps[[part]] <- core_convert_weights(scaled, fit$state$columns, fit$scaling, TRUE)
  }
  steps
}
