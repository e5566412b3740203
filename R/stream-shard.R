# What is done where the rows are: in this process for a stream, on a worker for a shard.
# Each task takes a shard (its `source`, `index`, `folder` and how it is read) and a job, and
# returns only weights, counts or summaries.

survey_task <- function(shard, job, call) {
  folder <- shard$folder
  unlink(folder, recursive = TRUE, expand = FALSE)
  create_cache_folder(dirname(folder), call, basename(folder))
  survey <- survey_source(shard$source, shard$reading, folder, shard$report_rows, call)
  save_object(survey, folder, "survey", call)
  survey
}

# A worker that cannot see the cache, which another machine made, reads the source again.
open_cache <- function(shard, layout, call) {
  has <- function(name) file.exists(file.path(shard$folder, name))
  if (has("cache")) {
    return(load_object(shard$folder, "cache"))
  }
  if (!has("survey")) {
    survey_task(shard, NULL, call)
  }
  survey <- load_object(shard$folder, "survey")
  if (survey$rows != layout$rows[shard$index]) {
    cli_abort(
      "The source gave {show_count(layout$rows[shard$index])} rows at first, and now
       {show_count(survey$rows)}.",
      call = call
    )
  }
  # From here on the tables are being used up, so a retry must start again.
  unlink(file.path(shard$folder, "survey"), expand = FALSE)
  cache <- encode_tables(survey$cache, layout$blueprint, shard$report_share, call)
  cache$codes <- match(survey$classes$values, layout$classes)
  save_object(cache, shard$folder, "cache", call)
  cache
}

fold_shard <- function(shard, job, value, visit, seed = NULL, call) {
  cache <- open_cache(shard, job$layout, call)
  cache$spare <- shard$spare %||% new.env()
  fold_loads(cache, job$layout, value, visit, seed, call)
}

# The columns' summary, and the sum and count of the weights above 0.
summary_task <- function(shard, job, call) {
  fold_shard(shard, job, NULL, call = call, function(total, examples, index, n_loads) {
    weights <- step_weights(examples, job, call) %||% rep(1, length(examples$codes))
    add_summaries(total, list(
      columns = summarise_columns(examples$x, job$layout$threads, "source", call),
      weight = c(sum(weights), sum(weights > 0))
    ))
  })
}

add_summaries <- function(a, b) {
  list(columns = merge_summaries(a$columns, b$columns), weight = (a$weight %||% 0) + b$weight)
}

step_weights <- function(examples, job, call) {
  row_weights(examples$weights, job$settings$class_weights, examples$codes, call)
}

# The rows of a load that training uses, or NULL for all.
training_rows <- function(examples, job) {
  if (!is.null(job$fold)) {
    which(!is_in_fold(examples$positions(), job$fold))
  } else if (job$settings$validation > 0) {
    which(!is_held_out(examples$positions(), job$settings$validation))
  }
}

epoch_task <- function(shard, job, call) {
  settings <- job$settings
  seed <- job$seed + 7919 * shard$index
  total <- list(state = job$state, mistakes = 0, loss = 0, weight = 0)
  learn <- function(total, examples, index, n_loads) {
    examples$scaling <- job$scaling
    examples$training <- training_rows(examples, job)
    examples$weights <- step_weights(examples, job, call)
    run <- advance(
      total$state, examples, settings,
      epochs = 1, ends_epoch = index == n_loads, seed = seed + index, arg = "source", call = call
    )
    shard$report_share((job$epoch - 1 + index / n_loads) / settings$epochs)
    list(
      state = run$state, mistakes = total$mistakes + run$mistakes, loss = total$loss + run$loss,
      weight = total$weight + sum(examples$weights %||% 1)
    )
  }
  fold_shard(shard, job, total, learn, if (settings$shuffle) seed, call)
}

# How `job$fit` does on the training rows and on those held out.
assess_task <- function(shard, job, call) {
  fit <- job$fit
  total <- list(confusion = 0, wrong_weight = 0, held_wrong = 0, held_weight = 0)
  fold_shard(shard, job, total, call = call, function(total, examples, index, n_loads) {
    truth <- examples$codes
    predicted <- predict_codes(fit, examples$x, job$layout$threads, call)
    if (anyNA(predicted)) {
      abort_overflow(call)
    }
    weights <- step_weights(examples, job, call) %||% 1
    wrong <- weights * (predicted != truth)
    trains <- rep(TRUE, length(truth))
    if (job$settings$validation > 0) {
      trains <- !is_held_out(examples$positions(), job$settings$validation)
    }
    add_totals(total, list(
      confusion = confusion_table(truth[trains], predicted[trains], fit$classes),
      wrong_weight = sum(wrong[trains]), held_wrong = sum(wrong[!trains]),
      held_weight = sum(weights * !trains)
    ))
  })
}

add_totals <- function(a, b) {
  Map(`+`, a, b)
}

# The scores of the rows of `job$fold`, which `job$fit` was not trained on.
fold_task <- function(shard, job, call) {
  fold_shard(shard, job, NULL, call = call, function(total, examples, index, n_loads) {
    rows <- which(is_in_fold(examples$positions(), job$fold))
    scores <- class_columns(predict_scores(job$fit, examples$x, job$layout$threads, call), job$fit)
    bind_scores(total, list(
      scores = scores[rows, , drop = FALSE], codes = examples$codes[rows],
      weights = examples$weights[rows] %||% rep(1, length(rows))
    ))
  })
}

bind_scores <- function(a, b) {
  list(
    scores = rbind(a$scores, b$scores), codes = c(a$codes, b$codes),
    weights = c(a$weights, b$weights)
  )
}
