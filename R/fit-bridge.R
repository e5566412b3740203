# From encoded data (see encode_predictors()) and perceptron()'s options to a model.
fit_encoded <- function(encoded, options, call) {
  blueprint <- encoded$blueprint
  x <- encoded$x
  arg <- if (is.null(blueprint$response)) "x" else "data"
  labels <- encode_labels(
    encoded$y, nrow(x), options$classes, options$positive, blueprint$response %||% "y", call
  )
  if (!encoded$intercept) {
    options$intercept <- FALSE
  }
  counts <- stats::setNames(tabulate(labels$codes, length(labels$classes)), labels$classes)
  settings <- fit_settings(options, blueprint, counts, call)
  is_traced <- wants_trace(settings, x, call)

  needs_gamma <- !is.null(settings$kernel) && is.null(settings$kernel$gamma)
  summary <- if (settings$standardize || needs_gamma) {
    summarise_columns(x, settings$threads, arg, call)
  }
  scaling <- if (settings$standardize) new_scaling(summary, settings$intercept)
  if (needs_gamma) {
    settings$kernel$gamma <- default_gamma(sum((summary$spreads * (scaling$multipliers %||% 1))^2))
  }
  start <- start_weights(options$start, blueprint$columns, labels$classes, settings, call)
  state <- new_state(ncol(x), length(counts), settings, scale_weights(start, scaling))
  examples <- new_examples(x, labels, scaling, options$weights, settings, call)
  check_some_weight(sum(examples$weights %||% 1), call)
  examples <- c(examples, hold_out(labels$codes, settings$validation, call))
  settings$rule <- options$rule %||% default_rule(settings, summary, scaling, examples$weights)

  fit <- train_model(
    state, examples, settings, blueprint, labels, is_traced,
    calibration = if (settings$probability) list(weights = options$weights), arg = arg, call = call
  )
  fit <- with_training(fit, examples, encoded$predictors, settings$threads, call)
  fit$dropped <- encoded$dropped %||% 0L
  fit
}

new_examples <- function(x, labels, scaling, weights, settings, call) {
  list(
    x = x, codes = labels$codes, positive = labels$positive, scaling = scaling,
    weights = row_weights(weights, settings$class_weights, labels$codes, call)
  )
}

# Advances `state` and makes a model of the result. `earlier` is the vote that it continues.
# `calibration` asks for probabilities, and holds the rows' own `weights`.
train_model <- function(state, examples, settings, blueprint, labels, is_traced,
                        epochs = settings$epochs, earlier = NULL, calibration = NULL, arg, call) {
  seed <- draw_seed(settings)
  folds <- if (!is.null(calibration)) calibration_folds(examples$codes, call)
  run <- advance(
    state, examples, settings, epochs,
    seed = seed, folds = folds, sparse_support = earlier$support$sparse %||% isS4(examples$x),
    progress = progress_reporter("Training", current_env()), arg = arg, call = call
  )
  model_of <- function(run) {
    new_perceptron(
      run, blueprint, labels, examples$scaling, settings, nrow(examples$x),
      expansion = if (!is.null(run$moves)) new_expansion(run, state, settings, earlier), call = call
    )
  }
  fit <- model_of(run)
  if (!is.null(calibration)) {
    threads <- settings$threads
    scores <- Map(function(fold, rows) {
      fold$scores %||%
        predict_scores(model_of(fold), feature_rows(examples$x, rows, threads), threads, call)
    }, run$folds, folds)
    fit$calibration <- cross_calibrate(
      scores, folds, fit, examples$codes, calibration$weights, threads, call
    )
  }
  if (is_traced) {
    fit$trace <- list(
      state = state, seed = seed, epochs = run$epochs, weights = examples$weights,
      training = examples$training
    )
  }
  fit
}

most_traced_cells <- 1e6

# A trace keeps the rows, so that training_steps() can run the same steps again.
wants_trace <- function(settings, x, call) {
  fits <- count_cells(x) <= most_traced_cells
  if (isTRUE(settings$trace) && !fits) {
    cli_abort(c(
      "A trace keeps the training data, and is limited to {show_count(most_traced_cells)} values.",
      x = "This data has {show_count(count_cells(x))}.",
      i = "Use {.code trace = FALSE}, or fewer rows."
    ), class = "perceptron_limit", call = call)
  }
  settings$trace %||% fits
}
