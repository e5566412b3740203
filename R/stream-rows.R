# Training rows in a cache on disk: see R/fit-train.R. This reads the sources into the cache.
#
# Each source is a shard, and a stream is the case of one shard. The work is done by tasks, which
# `on_shards(task, job, combine)` runs once for each shard, in this process or on workers. It joins
# their results in order, by default into a list. A run that can be resumed keeps its `progress`:
# see R/stream-pass.R.
rows_in_cache <- function(on_shards, sources, reading, options, call, progress = NULL) {
  survey <- on_shards(survey_task, list(), function(a, b) join_surveys(a, b, reading, call))
  data <- settle_survey(survey, reading, counts_from_zero(sources, call), options, call)
  # The tallies of text are large, and the functions below keep this frame.
  rm(survey)
  encoding <- list(blueprint = data$blueprint, classes = data$labels$classes, rows = data$rows)
  caches <- on_shards(encode_task, list(encoding = encoding))
  width <- feature_count(straightened(data$blueprint))
  layout <- new_layout(caches, width, length(data$counts), options$threads)
  data$weights <- Reduce(`+`, lapply(caches, `[[`, "class_weights"))
  cached_rows(data, layout, encoding, on_shards, progress, call)
}

# The cache holds straight columns. Any ramps are made as each load is read.
cached_rows <- function(data, layout, encoding, on_shards, progress, call) {
  on_loads <- function(task, job, combine) {
    on_shards(task, c(job, list(layout = layout, encoding = encoding)), combine)
  }
  reduce <- function(task, job, combine) {
    on_loads(reduce_task, c(job, list(task = task, combine = combine)), combine)
  }
  take <- function(rows) on_loads(take_task, list(rows = rows), bind_examples)
  # An extra run only scores the rows that it leaves out, and is not kept for a resumed fit.
  run <- function(job, log_loss = NULL, is_extra = FALSE) {
    log <- (if (!is_extra) progress) %||% new.env()
    train_on_cache(c(job_to_send(job), is_extra = is_extra), on_loads, reduce, log, log_loss)
  }
  train <- function(job, splits, is_extra = FALSE) {
    # Rows that make a single load are trained on as rows in memory are, which is quicker.
    if (is.null(progress) && layout$load_rows >= sum(data$counts)) {
      return(reduce(train_task, list(job = job, splits = splits), c))
    }
    if (!is.null(job$folds)) {
      return(list(train_until_no_gain(job, run, take, data, call)))
    }
    lapply(splits, function(split) run(replace(job, "split", list(split)), is_extra = is_extra))
  }
  c(data, list(
    cells = layout$cells, has_groups = layout$has_groups, arg = "source", reduce = reduce,
    take = take,
    with_curves = function(curves) {
      data$blueprint$curves <- encoding$blueprint$curves <- curves
      cached_rows(data, layout, encoding, on_shards, progress, call)
    },
    train = function(job) train(job, list(job$split))[[1L]],
    train_without = function(job, folds) train(job, lapply(folds, split_by_fold), is_extra = TRUE),
    assess = function(fit, job) {
      job <- job_to_send(job)
      job$state <- NULL
      job$fit <- fit[c("classes", "positive", "coefficients", "blueprint")]
      with_confusion(fit, reduce(confusion_task, job, add_totals))
    }
  ))
}

train_task <- function(examples, job, call) {
  runtime <- new_runtime(job$layout$threads, progress_reporter("Training", current_env()))
  train_examples(examples, job$job, job$splits, runtime, call)
}

# Jobs travel to other processes, so they leave behind what training does not read.
job_to_send <- function(job) {
  replace(job, c("summary", "text", "cases", "result", "left_out", "memory"), list(NULL))
}

# What a Team does for rows in memory: see src/core/train/team.h. Here a twin runs first.
train_until_no_gain <- function(job, run, take, data, call) {
  has_twin <- length(job$folds) > 1L
  job$split <- split_by_fold(unlist(job$folds))
  left_out <- take(job$split$left_out)
  score <- function(state, epochs) {
    fit <- new_perceptron(list(state = state, epochs = epochs), data, job, call)
    score_examples(fit, left_out, job, call)
  }
  result <- run(job, is_extra = has_twin, function(state, epochs) {
    scored <- score(state, epochs)
    with_core_errors(core_calibrate(scored, list(), 0, job$settings$intercept))$log_loss
  })
  result$scored <- score(result$state, result$epochs)
  if (has_twin) {
    job[c("split", "folds", "epochs")] <- list(NULL, NULL, result$epochs)
    parts <- c("state", "mistakes", "loss")
    result[parts] <- run(job)[parts]
  }
  result
}

counts_from_zero <- function(sources, call) {
  zero_based <- unique(unlist(lapply(sources, `[[`, "zero_based")))
  if (length(zero_based) > 1) {
    cli_abort("The shards must agree on {.arg zero_based}.", call = call)
  }
  zero_based
}

# Applies `job$task` to each load of the shard's own rows.
reduce_task <- function(shard, job, call) {
  total <- NULL
  each_load(shard, job, plan_loads(job$layout, shard$index), call, function(examples, index) {
    value <- job$task(examples, job, call)
    total <<- if (is.null(total)) value else job$combine(total, value)
  })
  total
}

# The examples at those of `job$rows` that the shard holds, or NULL.
take_task <- function(shard, job, call) {
  rows <- job$rows[findInterval(job$rows - 1, job$layout$starts) == shard$index]
  starts_run <- diff(c(-1, rows)) > 1
  runs <- list(first = rows[starts_run] - 1, count = tabulate(cumsum(starts_run)))
  taken <- NULL
  if (length(rows) > 0) {
    plan <- list(loads = 1, runs = function(index) runs)
    each_load(shard, job, plan, call, function(examples, index) {
      examples$x <- feature_rows(examples$x, seq_along(rows), job$layout$threads)
      taken <<- Filter(Negate(is.null), examples)
    })
  }
  taken
}

bind_examples <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  parts <- setdiff(names(a), "x")
  c(list(x = as_features(rbind(a$x, b$x))), Map(c, a[parts], b[parts]))
}

# How `job$fit` does on the training rows.
confusion_task <- function(examples, job, call) {
  predicted <- predict_codes(job$fit, examples$x, job$layout$threads, call)
  examples$training <- training_rows(examples, job)
  count_confusion(examples, predicted[examples$training %||% TRUE], job, job$fit$classes, call)
}

add_totals <- function(a, b) {
  Map(`+`, a, b)
}
