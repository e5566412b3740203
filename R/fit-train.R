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
#   train(jobs)                  the result of each job: see train_in_memory()
#   assess(fit, job)             the model, with how it does on its training rows

fit_encoded <- function(encoded, options, call) {
  response <- encoded$blueprint$response
  labels <- encode_labels(
    encoded$y, nrow(encoded$x), options$classes, options$positive, response %||% "y", call
  )
  arg <- if (is.null(response)) "x" else "data"
  encoded$groups <- group_keys(encoded$groups, nrow(encoded$x), call)
  data <- rows_in_memory(encoded, labels, options$weights, arg, call)
  train_model(data, prepare_fit(data, options, call), call)
}

# A job is one model to train. Whoever prepares it fills in the parts that begin as NULL.
new_job <- function(data, settings, seed, call, epochs = settings$epochs,
                    validation = settings$validation) {
  check_some_weight(sum(data$weights * (settings$class_weights %||% 1)), call)
  list(
    settings = settings, epochs = epochs, seed = seed, positive = data$labels$positive,
    split = new_split(data$counts, validation, seed, call), arg = data$arg,
    is_traced = wants_trace(settings, data$cells, call),
    n_columns = feature_count(data$blueprint), text = text_columns(data$blueprint),
    n_texts = length(text_codings(data$blueprint)),
    ramps = if (has_curves(data$blueprint)) feature_ramps(data$blueprint),
    curves = NULL, # Those that it chose, which `data` does not have yet.
    stops_early = FALSE, # Whether its left-out rows end the run.
    has_twin = FALSE, # Whether they are left out of a twin run, and not of the model's own.
    is_extra = FALSE, # Whether it is run only to score the rows that it leaves out.
    summary = NULL, scaling = NULL, # See R/fit-scaling.R.
    rotation = NULL, # See decorrelated().
    start = NULL, state = NULL, # The first weights in the data's units, and as training has them.
    earlier = NULL, # The expansion of a vote that goes on.
    cases = NULL, # What it trains on, if that is not the data's own rows: see as_cases().
    result = NULL, # Of its training, if cross-validation has done that already.
    left_out = NULL, # See new_left_out().
    memory = NULL # See R/fit-calibration.R.
  )
}

# Decides everything that depends on the data, from perceptron()'s options. Returns a job.
prepare_fit <- function(data, options, call, seed = draw_seed(options)) {
  if (!data$intercept) {
    options$intercept <- FALSE
  }
  weights <- stats::setNames(data$weights, data$labels$classes)
  settings <- fit_settings(options, feature_count(data$blueprint), data$counts, weights, call)
  job <- new_job(data, settings, seed, call)
  job$start <- start_weights(options$start, data$blueprint, data$labels$classes, settings, call)
  jobs <- lapply(scaled_jobs(job, data, call), with_kernel_width, data)
  job <- jobs[[1L]]
  validates_groups <- data$has_groups && settings$validation > 0
  if (length(jobs) > 1L || wants_calibration(settings) || validates_groups || settings$curves) {
    job <- plan_with_cases(jobs, data, options, call)
  }
  with_state(job, length(data$counts))
}

# `jobs` has a job for each scaling on offer.
plan_with_cases <- function(jobs, data, options, call) {
  settings <- jobs[[1L]]$settings
  cases <- as_cases(data, jobs[[1L]], call)
  best <- best_candidate(jobs, cases, options, call)
  if (settings$curves) {
    # If curves win, they bring their own `data`, `jobs`, `cases` and `best`.
    list2env(winning_curves(data, cases, best, jobs[[1L]], options, call), environment())
  }
  if (is_default(settings)) {
    job <- plan_default(best, data, cases, call)
  } else {
    job <- Find(function(job) identical(job$scaling, best$job$scaling), jobs)
    job <- with_state(job, length(data$counts))
    if (settings$probability && settings$validation == 0 && !is_tiny(cases)) {
      job$left_out <- fold_left_out(data, job, cases, call)
      job$left_out$parameters <- calibrate(job$left_out$scored, data, job, NULL, call)$parameters
    }
  }
  if (settings$validation > 0 && data$has_groups) {
    job["cases"] <- list(NULL)
    job$split$left_out <- leave_out(data, job, settings$validation, cases, call)
  }
  job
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
    job$split <- new_split(rows$counts, job$split$held_out / sum(data$counts), job$seed, call)
  }
  result <- job$result %||% rows$train(list(job))[[1L]]
  fit <- new_perceptron(result, data, job, call)
  fit$summary <- model_summary(fit, data, job, call)
  fit$overlap <- term_overlap(fit, as_stored(sample_examples(data, sampled_rows)$x))
  if (job$is_traced) {
    fit$trace <- new_trace(result, job, data, call)
  }
  left_out <- job$left_out %||% if (is_split(job$split)) own_left_out(fit, result, rows, job, call)
  data$assess(judge_model(fit, left_out, data, rows$counts, job, call), job)
}

# Calibrates a model if it is to have probabilities, and adds its report. `counts` are its cases.
judge_model <- function(fit, left_out, data, counts, job, call) {
  if (wants_calibration(job$settings)) {
    scored <- left_out$scored
    # The last or best weights of another run can be far from the model's own. So where a rule of
    # the user's cannot overfit, the model's scores of its own rows calibrate it better.
    is_own_linear <- !is_default(job$settings) && !is.null(fit$coefficients)
    if (is.null(scored) || is_own_linear && is_tall(counts, job$n_columns)) {
      scored <- score_examples(fit, sample_examples(data, most_scored_rows(data$counts)), job, call)
    }
    # A default fit with no rows to spare keeps the boundary that training gave it.
    has_offsets <- job$settings$intercept && !(is.null(left_out) && is_default(job$settings))
    fit <- with_calibration(fit, calibrate(scored, data, job, job$memory, call, has_offsets))
  }
  if (is.null(left_out)) fit else with_report(fit, left_out, data, job)
}
