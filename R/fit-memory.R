# Training rows in memory: see R/fit-train.R. `encoded` comes from the encoder.
rows_in_memory <- function(encoded, labels, weights, arg, call) {
  x <- encoded$x
  codes <- labels$codes
  examples <- list(x = x, codes = codes, weights = row_weights(weights, NULL, codes, call))
  counts <- stats::setNames(tabulate(codes, length(labels$classes)), labels$classes)
  data <- list(
    blueprint = encoded$blueprint, intercept = encoded$intercept %||% TRUE,
    labels = labels[c("classes", "positive")], counts = counts,
    weights = class_totals(examples$weights, codes, counts), cells = count_cells(x),
    dropped = encoded$dropped %||% 0L, arg = arg
  )
  c(data, list(
    reduce = function(task, job, combine) task(examples, job, call),
    take = function(rows) {
      if (length(rows) == length(codes)) {
        return(examples)
      }
      list(x = feature_rows(x, rows), codes = codes[rows], weights = examples$weights[rows])
    },
    train = function(jobs) train_jobs(examples, data, jobs, call),
    assess = function(fit, job, result) {
      trained <- c(result$examples, result$rows["training"])
      if (job$is_traced) {
        fit$trace <- list(
          state = job$state, seed = job$seed, epochs = result$epochs, weights = trained$weights,
          training = trained$training
        )
      }
      with_training(fit, trained, encoded, job$settings$threads, call)
    }
  ))
}

# The sum of the `weights` (NULL if all are 1) of each class, which has `counts` rows.
class_totals <- function(weights, codes, counts) {
  if (is.null(weights)) counts else replace(counts, counts > 0, rowsum(weights, codes))
}

# The jobs share one working copy of the rows and the threads, so they must have the same scaling,
# class weights and kernel.
train_jobs <- function(examples, data, jobs, call) {
  first <- jobs[[1L]]
  threads <- first$settings$threads
  rows <- lapply(jobs, function(job) split_rows(examples, job$split))
  is_sparse <- first$earlier$support$sparse %||% isS4(examples$x)
  weighted <- for_core(examples, first, call)
  results <- train_in_memory(
    weighted, Map(new_run, jobs, rows, sparse_support = is_sparse),
    new_runtime(threads, progress_reporter("Training", current_env())), data$arg, call
  )
  Map(function(result, job, rows) {
    result[c("examples", "rows")] <- list(weighted, rows)
    if (job$split$folds > 0) {
      # The core scores the rows itself unless the model is a kernel or a vote.
      scores <- if (length(rows$scored) == 0L) numeric() else result$scores %||% predict_scores(
        new_perceptron(result, data, job, call), feature_rows(examples$x, rows$scored, threads),
        threads, call
      )
      examples$weights <- resistant_weights(examples, job, call)
      result$scored <- new_scored(scores, examples, rows$scored, job$state$units)
    }
    result
  }, results, jobs, rows)
}

# Returns a result for each run: why it `stopped`, its `epochs` and `kept_epoch`, and each epoch's
# `mistakes`, `loss` and `validation_error`. Then come either the `scores` of its `scored` rows, or
# its `state`, with the `support` and `moves` of a kernel or a vote, and any recorded `steps`.
train_in_memory <- function(examples, runs, runtime, arg = "x", call = caller_env()) {
  train <- function(examples, runs) {
    with_core_errors(core_train(examples, runs, runtime), examples$x, arg, call)
  }
  train_exactly(examples, runs, train) %||% train(examples, runs)
}

# The examples as the core takes them. Each row's weight now includes its class's and its outliers'.
for_core <- function(examples, job, call) {
  examples$weights <- resistant_weights(examples, job, call)
  class_weights <- job$settings$class_weights
  if (!is.null(class_weights)) {
    examples$weights <- row_weights(examples$weights, class_weights, examples$codes, call)
  }
  c(examples, list(positive = job$positive, scaling = job$scaling))
}

# A job as the core takes it. `rows` come from split_rows(). Without `history`, the run keeps no
# totals for its epochs and does not look for cycles. Visits are recorded from epoch `record_from`.
new_run <- function(job, rows = NULL, history = TRUE, ends_epoch = TRUE, sparse_support = FALSE,
                    record_from = Inf, updates_only = FALSE) {
  settings <- job$settings
  settings$intercept <- adds_constant(settings)
  c(rows, list(
    settings = settings, state = job$state, epochs = job$epochs, seed = job$seed,
    has_held_out = isTRUE(job$split$held_out > 0), patience = settings$patience %||% 1,
    history = history, ends_epoch = ends_epoch, sparse_support = sparse_support,
    record_from = record_from, updates_only = updates_only
  ))
}

# A polynomial kernel's offset is an intercept already.
adds_constant <- function(settings) {
  settings$intercept && !isTRUE(settings$kernel$offset > 0)
}

# Runs a traced fit again, and returns its visits in the epochs from `first` to `last` of the trace:
# see Visit in src/core/train/learner.h. Rows and rivals count from 0. The weights at the `start`,
# and the `weights` after each visit, are in the data's units.
recorded_steps <- function(fit, first, last, updates_only = FALSE) {
  trace <- fit$trace
  rows <- training_data(fit)
  examples <- list(
    x = rows$x, codes = as.integer(rows$y), positive = positive_of(fit), scaling = fit$scaling,
    weights = trace$weights
  )
  run <- new_run(
    list(settings = fit$settings, state = trace$state, epochs = last, seed = trace$seed),
    list(training = trace$training),
    history = FALSE, sparse_support = isS4(rows$x), record_from = first, updates_only = updates_only
  )
  steps <- train_in_memory(examples, list(run), new_runtime())[[1L]]$steps
  parts <- c("start", "weights")
  steps[parts] <- lapply(steps[parts], core_convert_weights, fit$state$columns, fit$scaling, TRUE)
  steps
}
