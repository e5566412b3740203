# A trace is what it takes to run a fit again, step by step: the `state` and `seed` that it began
# with, its `epochs`, its `rotation`, the rows that it trained on, and each row's weight.

most_traced_cells <- 1e6

new_trace <- function(result, job, data, call) {
  examples <- job$cases %||% data$take(seq_len(sum(data$counts)))
  weights <- for_core(examples, job, call)$weights
  # Of several runs, the trace is that of the first.
  training <- if (length(job$folds[[1L]]) > 0L) {
    examples$rows[-job$folds[[1L]]]
  } else {
    split_rows(examples, job$split)$training
  }
  if (!is.null(job$cases)) {
    training <- examples$origins[training %||% TRUE]
    weights <- replace(numeric(sum(data$counts)), examples$origins, weights)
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
    scaling = fit$scaling, rotation = trace$rotation, positive = positive_of(fit),
    runtime = new_runtime()
  )
  x <- if (is.null(trace$training)) rows$x else feature_rows(rows$x, training)
  examples <- for_core(list(x = x, codes = as.integer(rows$y)[training]), job, NULL)
  examples$weights <- trace$weights[training]
  run <- new_run(
    job,
    history = FALSE, sparse_support = isS4(x), record_from = first, updates_only = updates_only
  )
  steps <- train_in_memory(examples, list(run), job$runtime)[[1L]]$steps
  steps$row <- training[steps$row + 1L] - 1L
  for (part in c("start", "weights")) {
    scaled <- unrotate(steps[[part]], trace$rotation)
    steps[[part]] <- core_convert_weights(scaled, fit$state$columns, fit$scaling, TRUE)
  }
  steps
}
