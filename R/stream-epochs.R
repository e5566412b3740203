# Fits a model to shards that are reached only through `on_shards(task, job)`, which returns each
# shard's result. A stream is the case of one shard, in this process.
#
# `keep(make_fit)` is told after each epoch how to make the model so far.
fit_shards <- function(on_shards, sources, reading, options, call, resume = NULL,
                       keep = function(make_fit) NULL) {
  seed <- draw_seed(options)
  surveys <- on_shards(survey_task, NULL)
  data <- merge_surveys(surveys, reading, counts_from_zero(sources, call), options, call)
  job <- c(new_job(on_shards, data, options, call), list(seed = resume$progress$seed %||% seed))
  make_fit <- function(run) {
    new_perceptron(
      run, data$blueprint, data$labels, job$scaling, job$settings, sum(data$rows), data$dropped,
      call = call
    )
  }
  remember <- function(run) {
    keep(function() {
      fit <- make_fit(kept_run(run))
      fit$progress <- list(run = run, seed = job$seed, rows = data$rows)
      fit
    })
  }
  if (!is.null(resume)) {
    check_resumable(resume, data, job, call)
  }
  run <- run_epochs(on_shards, job, make_fit, call, resume$progress$run, remember)
  fit <- make_fit(kept_run(run))
  fit$confusion <- assess_shards(on_shards, job, fit)$confusion
  if (job$settings$probability) {
    job$settings$epochs <- fit$kept_epoch
    fit$calibration <- calibrate_shards(on_shards, job, make_fit, data$counts, call)
  }
  fit
}

counts_from_zero <- function(sources, call) {
  zero_based <- unique(unlist(lapply(sources, `[[`, "zero_based")))
  if (length(zero_based) > 1) {
    cli_abort("The shards must agree on {.arg zero_based}.", call = call)
  }
  zero_based
}

# What every task needs: the `layout` of the rows, `settings`, `scaling` and the first `state`.
new_job <- function(on_shards, data, options, call) {
  options$intercept <- options$intercept && data$intercept
  settings <- fit_settings(options, data$blueprint, data$counts, call)
  columns <- data$blueprint$columns
  classes <- data$labels$classes
  start <- start_weights(options$start, columns, classes, settings, call)
  layout <- list(
    blueprint = if (!data$blueprint$sparse) data$blueprint, width = length(columns),
    classes = classes, positive = data$labels$positive, rows = data$rows,
    load_bytes = load_bytes(length(columns) * count_units(length(classes))),
    threads = settings$threads
  )
  job <- list(layout = layout, settings = settings)
  if (settings$standardize) {
    summary <- Reduce(add_summaries, on_shards(summary_task, job))
    check_some_weight(summary$weight[1], call)
    job$scaling <- new_scaling(summary$columns, settings$intercept)
    mean_weight <- summary$weight[1] / summary$weight[2]
    job$settings$rule <- options$rule %||%
      default_rule(settings, summary$columns, job$scaling, mean_weight)
  }
  start <- scale_weights(start, job$scaling)
  job$state <- new_state(length(columns), length(classes), settings, start)
  job
}

# Returns a run, as advance() does.
run_epochs <- function(on_shards, job, make_fit, call, run = NULL, remember = function(run) NULL) {
  run <- run %||% list(
    state = job$state, stopped = "epochs", epochs = 0, mistakes = numeric(), loss = numeric(),
    visited = fingerprint(job$state)
  )
  base_seed <- job$seed
  while (run$epochs < job$settings$epochs && run$stopped == "epochs") {
    job$epoch <- run$epochs + 1
    job$seed <- base_seed + 1000003 * job$epoch
    job$state <- run$state
    run <- add_epoch(run, on_shards(epoch_task, job), job, call)
    run <- judge_epoch(run, job, function() assess_shards(on_shards, job, make_fit(run)), call)
    remember(run)
  }
  run
}

add_epoch <- function(run, results, job, call) {
  total <- function(part) sum(vapply(results, `[[`, 1, part))
  check_some_weight(total("weight"), call)
  states <- lapply(results, `[[`, "state")
  is_mixed <- length(states) > 1
  run$state <- if (is_mixed) mix_states(run$state, states, job$layout$rows) else states[[1]]
  run$epochs <- job$epoch
  run$mistakes <- c(run$mistakes, total("mistakes"))
  run$loss <- c(run$loss, total("loss"))
  run
}

# The rules for stopping are those of src/core/referee.h.
judge_epoch <- function(run, job, assess, call) {
  settings <- job$settings
  errors <- NULL
  if (settings$validation > 0) {
    errors <- assess()
    run$validation_error <- c(run$validation_error, held_out_error(errors, settings, call))
  }
  position <- fingerprint(run$state)
  epoch <- list(
    mistakes = run$mistakes[run$epochs], held_out_errors = as.double(run$validation_error),
    has_returned = position %in% run$visited
  )
  is_summary_right <- function() is.null(job$fold) && (errors %||% assess())$wrong_weight == 0
  verdict <- core_judge_epoch(settings, epoch, is_summary_right)
  if (settings$validation > 0 && verdict$is_kept) {
    run$best <- list(state = run$state, epoch = run$epochs)
  }
  run$stopped <- verdict$stopped
  run$visited <- c(run$visited, position)
  run
}

# Adding 0 makes -0 and 0 alike.
fingerprint <- function(state) {
  rlang::hash(state$weights + 0)
}

held_out_error <- function(errors, settings, call) {
  if (errors$held_weight == 0 || sum(errors$confusion) == 0) {
    cli_abort(
      "{.code validation = {settings$validation}} leaves no rows in one of its two parts.",
      call = call
    )
  }
  errors$held_wrong / errors$held_weight
}

# The run with the state of its best epoch, if held-out rows chose one.
kept_run <- function(run) {
  run$state <- run$best$state %||% run$state
  run$kept_epoch <- run$best$epoch
  run
}

# Only what scoring reads is sent.
scorer <- function(fit) {
  fit[c("classes", "positive", "coefficients", "blueprint")]
}

assess_shards <- function(on_shards, job, fit) {
  job <- list(layout = job$layout, settings = job$settings, fit = scorer(fit))
  Reduce(add_totals, on_shards(assess_task, job))
}

calibrate_shards <- function(on_shards, job, make_fit, class_counts, call) {
  plan <- plan_folds(class_counts, call)
  job$settings$validation <- 0
  held <- NULL
  for (index in seq_len(plan$count)) {
    job$fold <- list(index = index, share = plan$share)
    fit <- make_fit(run_epochs(on_shards, job, make_fit, call))
    scoring <- list(layout = job$layout, fold = job$fold, fit = scorer(fit))
    held <- Reduce(bind_scores, on_shards(fold_task, scoring), held)
  }
  mixed <- sample.int(length(held$codes))
  calibrate(held$scores, held$codes, held$weights, job$layout$threads, mixed)
}
