# The one way from training rows to a model: prepare_fit(), and then train_model().
#
# Both take the rows as `data`, from rows_in_memory() or rows_in_cache(). It describes them:
#
#   blueprint, intercept   how they were encoded, and whether the formula allows an intercept
#   labels                 the `classes`, and the position of the `positive` one
#   counts, weights        for each class, its rows and the sum of their weights
#   cells, dropped         how many values are stored, and how many rows were left out
#   has_groups, kept       whether they have `groups`, and their numbers in the data (or NULL)
#   arg                    the argument that they came from, for messages
#
# and it reaches them, wherever they are. Rows in memory are called `examples`: a list of the
# features `x`, the labels' `codes`, the rows' positions as `rows`, and their own `weights` and the
# keys of their `groups`, either of which may be NULL.
#
#   reduce(task, job, combine)   calls task(examples, job, call) on each part of the rows, in order,
#                                and joins the results with combine(a, b)
#   take(rows)                   the examples at some positions, in rising order
#   with_curves(curves)          the same rows, with ramps: see R/input-curves.R
#   train(job)                   the job's result: see train_in_memory()
#   train_without(job, folds)    its result without the rows of each fold
#   assess(fit, job)             the model, with how it does on its training rows

fit_encoded <- function(encoded, options, call) {
  response <- encoded$blueprint$response
  with_rows_of_data(kept = encoded$kept, call = call, {
    labels <- encode_labels(
      encoded$y, nrow(encoded$x), options$classes, options$positive, response %||% "y", call
    )
    data <- rows_in_memory(encoded, labels, if (is.null(response)) "x" else "data", call)
    train_model(data, prepare_fit(data, options, call), call)
  })
}

# A job is one model to train. Whoever prepares it fills in the parts that begin as NULL.
new_job <- function(data, settings, seed, call, epochs = settings$epochs,
                    validation = settings$validation) {
  if (!is.null(settings$class_weights)) {
    check_some_weight(sum(data$weights * settings$class_weights), call)
  }
  n_columns <- feature_count(data$blueprint)
  texts <- if (has_text(data$blueprint)) text_columns(data$blueprint)
  list(
    settings = settings, epochs = epochs, seed = seed, positive = data$labels$positive,
    split = if (validation > 0) new_split(data$counts, validation, seed, call),
    runtime = new_runtime(settings$threads), arg = data$arg,
    is_traced = !isFALSE(settings$trace) && data$cells <= most_traced_cells,
    stopping = list(patience = settings$patience, least_gain = 0),
    n_columns = n_columns, text = unlist(texts), n_texts = length(texts),
    ramps = if (has_curves(data$blueprint)) feature_ramps(data$blueprint),
    state = new_state(n_columns, length(data$counts)), # On the columns as training reads them.
    earlier = NULL, # The expansion of a vote that goes on.
    curves = NULL, # Those that it chose, which `data` does not have yet.
    summary = NULL, scaling = NULL, # See R/fit-scaling.R.
    rotation = NULL, # See decorrelated().
    cases = NULL, # What it trains on, if that is not the data's own rows: see as_cases().
    folds = NULL, # The rows that each of its runs leaves out. Their log loss ends the training.
    result = NULL, # Of its training, if cross-validation has done that already.
    left_out = NULL, # See new_left_out().
    memory = NULL # See R/fit-calibration.R.
  )
}

# Decides everything that depends on the data, from perceptron()'s options. Returns a job.
prepare_fit <- function(data, options, call, seed = draw_seed(options)) {
  settings <- fit_settings(options, data, call)
  jobs <- scaled_jobs(new_job(data, settings, seed, call), data, call)
  if (!is.null(options$start)) {
    jobs <- lapply(jobs, with_start, options$start, data, call)
  }
  if (!is.null(settings$kernel) && is.null(settings$kernel$gamma)) {
    jobs <- lapply(jobs, with_kernel_width, data)
  }
  has_choice <- is_default(settings) || length(jobs) > 1L || settings$curves
  if (!has_choice && !settings$probability && !(data$has_groups && settings$validation > 0)) {
    return(jobs[[1L]])
  }
  job <- best_candidate(jobs, as_cases(data, jobs[[1L]], call), options, call)
  if (settings$curves) {
    job <- try_curves(job, data, options, call)
  }
  plan_left_out(job, data, call)
}

draw_seed <- function(settings) {
  if (settings$shuffle) sample.int(.Machine$integer.max, 1L) else 0L
}

train_model <- function(data, job, call) {
  if (!is.null(job$curves)) {
    data <- data$with_curves(job$curves)
  }
  rows <- data
  if (!is.null(job$cases)) {
    rows <- cases_as_rows(job$cases, data, call)
    job["split"] <- list(if (!is.null(job$split)) {
      new_split(rows$counts, job$split$held_out / sum(data$counts), job$seed, call)
    })
  }
  result <- job$result %||% rows$train(job)
  fit <- new_perceptron(result, data, job, call)
  fit$summary <- if (fit$settings$standardize) job$summary else describe_rows(fit, data, job, call)
  fit$overlap <- term_overlap(fit, as_stored(sample_examples(data, sampled_rows)$x))
  if (job$is_traced) {
    fit$trace <- new_trace(result, job, data, call)
  }
  left_out <- job$left_out %||% own_left_out(fit, result, rows, job, call)
  if (job$settings$probability || is_default(job$settings)) {
    memory <- calibrate_model(fit, left_out$scored, data, rows$counts, job, call)
    fit <- with_calibration(fit, memory)
  }
  if (!is.null(left_out)) {
    fit <- with_report(fit, left_out, job, data$kept)
  }
  # A row's cases can be on both sides of their split, so the training error then counts all rows.
  if (!is.null(job$cases)) job["split"] <- list(NULL)
  data$assess(fit, job)
}
