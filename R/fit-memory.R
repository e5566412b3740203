# Training rows in memory: see R/fit-train.R. `encoded` comes from the encoder.
rows_in_memory <- function(encoded, labels, arg, call) {
  x <- encoded$x
  codes <- labels$codes
  examples <- list(
    x = x, codes = codes, rows = seq_along(codes), weights = encoded$weights,
    groups = if (!is.null(encoded$groups)) group_keys(encoded$groups, call)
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
  train <- function(job, splits) {
    runtime <- new_runtime(job$settings$threads, progress_reporter("Training", current_env()))
    train_examples(examples, job, splits, runtime, call)
  }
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
      rows_in_memory(encoded, labels, arg, call)
    },
    train = function(job) train(job, list(job$split))[[1L]],
    train_without = function(job, folds) train(job, lapply(folds, split_by_fold)),
    assess = function(fit, job) with_training(fit, examples, encoded, job, call)
  ))
}

# The sum of the `weights` (NULL if all are 1) of each class, which has `counts` rows.
class_totals <- function(weights, codes, counts) {
  if (!is.null(weights)) counts[unique(codes)] <- rowsum(weights, codes, reorder = FALSE)
  counts
}

# Runs a job once for each of some `splits`. The runs share one working copy of the rows and the
# threads. A job with folds also gives their rows as `scored`.
train_examples <- function(examples, job, splits, runtime, call) {
  weighted <- for_core(examples, job, call)
  is_sparse <- job$earlier$support$sparse %||% isS4(examples$x)
  runs <- lapply(splits, function(split) {
    run <- new_run(job, split_rows(examples, split), sparse_support = is_sparse)
    c(run, list(folds = lapply(job$folds, as.integer)))
  })
  results <- train_in_memory(weighted, runs, runtime, job$arg, call)
  if (!is.null(job$folds)) {
    by_fold <- unlist(job$folds)
    rows <- which(tabulate(by_fold) > 0L)
    scores <- matrix(results[[1L]]$scores, length(rows))[match(rows, by_fold), , drop = FALSE]
    labelled <- lapply(examples[c("codes", "rows", "weights", "groups")], `[`, rows)
    results[[1L]]$scored <- new_scored(scores, labelled, weighted$weights[rows])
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
  exact <- if (isTRUE(runs[[1L]]$settings$exact)) train_exactly(examples, runs, train)
  exact %||% train(examples, runs)
}

# The examples as the core takes them, with the `scaling` that it is to give their features.
for_core <- function(examples, job, call) {
  weights <- learning_weights(examples, job, call)
  if (!is.null(job$settings$class_weights) && !is_default(job$settings)) {
    weights <- (weights %||% 1) * unname(job$settings$class_weights)[examples$codes]
  }
  x <- examples$x
  scaling <- job$scaling
  if (!is.null(job$rotation)) {
    x <- rotated(x, job, call)
    scaling <- list(centres = numeric(ncol(x)), multipliers = rep(1, ncol(x)))
  }
  list(x = x, scaling = scaling, codes = examples$codes, weights = weights, positive = job$positive)
}

# A job as the core takes it. `rows` come from split_rows(). Without `history`, the run keeps no
# totals for its epochs and does not look for cycles. Visits are recorded from epoch `record_from`.
new_run <- function(job, rows = NULL, history = TRUE, ends_epoch = TRUE, sparse_support = FALSE,
                    record_from = Inf, updates_only = FALSE) {
  settings <- job$settings
  settings$intercept <- adds_constant(settings)
  c(rows, job$stopping %||% list(patience = 1, least_gain = 0), list(
    settings = settings, state = job$state, epochs = job$epochs, seed = job$seed,
    has_held_out = !is.null(job$folds) || !is.null(job$split$held_out),
    history = history, ends_epoch = ends_epoch, sparse_support = sparse_support,
    record_from = record_from, updates_only = updates_only
  ))
}

# A polynomial kernel's offset is an intercept already.
adds_constant <- function(settings) {
  settings$intercept && !isTRUE(settings$kernel$offset > 0)
}
