# Training rows in memory: see R/fit-train.R. `encoded` comes from the encoder.
rows_in_memory <- function(encoded, labels, weights, arg, call) {
  x <- encoded$x
  codes <- labels$codes
  examples <- list(
    x = x, codes = codes, rows = seq_along(codes),
    weights = row_weights(weights, NULL, codes, call), groups = encoded$groups
  )
  counts <- stats::setNames(tabulate(codes, length(labels$classes)), labels$classes)
  data <- list(
    blueprint = encoded$blueprint, intercept = encoded$intercept %||% TRUE,
    labels = labels[c("classes", "positive")], counts = counts,
    weights = class_totals(examples$weights, codes, counts), cells = count_cells(x),
    dropped = encoded$dropped %||% 0L, has_groups = !is.null(encoded$groups), kept = encoded$kept,
    arg = arg
  )
  # Taking rows from a matrix that is stored by column reads all of it, so the latest are kept.
  taken <- NULL
  c(data, list(
    reduce = function(task, job, combine) task(examples, job, call),
    take = function(rows) {
      if (length(rows) == length(codes)) {
        return(examples)
      }
      if (!identical(rows, taken$rows)) {
        taken <<- c(list(x = feature_rows(x, rows)), lapply(examples[-1L], `[`, rows))
      }
      taken
    },
    with_curves = function(curves) {
      encoded$blueprint$curves <- curves
      encoded$x <- with_ramps(x, encoded$blueprint)
      rows_in_memory(encoded, labels, weights, arg, call)
    },
    train = function(jobs) train_jobs(examples, data, jobs, call),
    assess = function(fit, job) {
      examples$training <- if (is.null(job$cases)) training_rows(examples, job)
      with_training(fit, examples, encoded, job, call)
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
  left_out <- first$split$left_out
  rows <- lapply(jobs, function(job) {
    if (job$stops_early) list(held_out = left_out) else split_rows(examples, job$split)
  })
  is_sparse <- first$earlier$support$sparse %||% isS4(examples$x)
  weighted <- for_core(examples, first, call)
  results <- train_in_memory(
    weighted, Map(new_run, jobs, rows, sparse_support = is_sparse),
    new_runtime(threads, progress_reporter("Training", current_env())), data$arg, call
  )
  if (first$stops_early) {
    scores <- matrix(results[[1L]]$scores, length(left_out))
    labelled <- lapply(examples[c("codes", "rows", "weights")], `[`, left_out)
    results[[1L]]$scored <- new_scored(scores, labelled, weighted$weights[left_out])
  }
  results
}

# Returns a result for each run: why it `stopped`, its `epochs` and `kept_epoch`, and each epoch's
# `mistakes`, `loss` and `validation_error`. Then come its `state`, with the `support` and `moves`
# of a kernel or a vote, and any recorded `steps`. A run with folds also has their rows' `scores`.
train_in_memory <- function(examples, runs, runtime, arg = "x", call = caller_env()) {
  train <- function(examples, runs) {
    with_core_errors(core_train(examples, runs, runtime), examples$x, arg, call)
  }
  train_exactly(examples, runs, train) %||% train(examples, runs)
}

# The examples as the core takes them. Each row's weight now includes its class's and its outliers'.
for_core <- function(examples, job, call) {
  weights <- learning_weights(examples, job, call)
  if (!is_default(job$settings)) {
    weights <- row_weights(weights, job$settings$class_weights, examples$codes, call)
  }
  c(
    list(codes = examples$codes, weights = weights, positive = job$positive),
    core_features(examples$x, job, call)
  )
}

# The features `x`, and the `scaling` that the core is to give them.
core_features <- function(x, job, call) {
  if (is.null(job$rotation)) {
    return(list(x = x, scaling = job$scaling))
  }
  as_they_are <- list(centres = numeric(ncol(x)), multipliers = rep(1, ncol(x)))
  list(x = rotated(x, job, call), scaling = as_they_are)
}

# A job as the core takes it. `rows` come from split_rows(). Without `history`, the run keeps no
# totals for its epochs and does not look for cycles. Visits are recorded from epoch `record_from`.
new_run <- function(job, rows = NULL, history = TRUE, ends_epoch = TRUE, sparse_support = FALSE,
                    record_from = Inf, updates_only = FALSE) {
  settings <- job$settings
  settings$intercept <- adds_constant(settings)
  stops_early <- isTRUE(job$stops_early)
  c(rows, list(
    folds = if (stops_early) c(if (job$has_twin) list(integer()), list(rows$held_out)),
    least_gain = if (stops_early) stopping$gain[["large"]] else 0,
    settings = settings, state = job$state, epochs = job$epochs, seed = job$seed,
    has_held_out = stops_early || isTRUE(job$split$held_out > 0),
    patience = if (stops_early) stopping$patience[["large"]] else settings$patience %||% 1,
    history = history, ends_epoch = ends_epoch, sparse_support = sparse_support,
    record_from = record_from, updates_only = updates_only
  ))
}

# A polynomial kernel's offset is an intercept already.
adds_constant <- function(settings) {
  settings$intercept && !isTRUE(settings$kernel$offset > 0)
}
