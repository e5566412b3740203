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
  summary <- if (settings$standardize || needs_gamma) summarise_columns(x, settings$threads, arg, call)
  scaling <- if (settings$standardize) new_scaling(summary, settings$intercept)
  if (needs_gamma) {
    settings$kernel$gamma <- default_gamma(sum((summary$spreads * (scaling$multipliers %||% 1))^2))
  }
  start <- start_weights(options$start, blueprint$columns, labels$classes, settings, call)
  state <- new_state(ncol(x), length(counts), settings, if (!is.null(start)) scale_weights(start, scaling))
  examples <- c(
    list(
      x = x, codes = labels$codes, positive = labels$positive, scaling = scaling,
      weights = row_weights(options$weights, settings$class_weights, labels$codes, call)
    ),
    hold_out(labels$codes, settings$validation, call)
  )
  if (!is.null(examples$weights) && !any(examples$weights > 0)) {
    cli_abort("Every row has a weight of 0, so there is nothing to learn from.", call = call)
  }
  settings$rule <- options$rule %||% default_rule(settings, summary, scaling, examples$weights)

  train <- function(examples, settings, is_traced = FALSE) {
    train_model(state, examples, settings, blueprint, labels, is_traced, arg = arg, call = call)
  }
  fit <- with_training(train(examples, settings, is_traced), examples, encoded$predictors, settings$threads, call)
  fit$dropped <- encoded$dropped %||% 0L
  if (settings$probability) {
    settings$epochs <- fit$kept_epoch
    fit$calibration <- cross_calibrate(examples, options$weights, function(part) train(part, settings), settings$threads, call)
  }
  fit
}

# Advances `state` and makes a model of the result. `earlier` is the vote that it continues.
train_model <- function(state, examples, settings, blueprint, labels, is_traced,
                        epochs = settings$epochs, earlier = NULL, arg, call) {
  seed <- draw_seed(settings)
  run <- advance(
    state, examples, settings, epochs,
    seed = seed, sparse_support = earlier$support$sparse %||% isS4(examples$x),
    progress = progress_reporter("Training", current_env()), arg = arg, call = call
  )
  expansion <- if (!is.null(run$moves)) new_expansion(run, state, settings, earlier)
  fit <- new_perceptron(
    run, blueprint, labels, examples$scaling, settings, nrow(examples$x),
    expansion = expansion, call = call
  )
  if (is_traced) {
    fit$trace <- list(
      state = state, seed = seed, epochs = run$epochs, weights = examples$weights,
      training = examples$training
    )
  }
  fit
}

# A trace keeps the rows, so that training_steps() can run the same steps again.
wants_trace <- function(settings, x, call) {
  most_cells <- 1e6
  fits <- count_cells(x) <= most_cells
  if (isTRUE(settings$trace) && !fits) {
    cli_abort(c(
      "A trace keeps the training data, and is limited to {show_count(most_cells)} values.",
      x = "This data has {show_count(count_cells(x))}.",
      i = "Use {.code trace = FALSE}, or fewer rows."
    ), class = "perceptron_limit", call = call)
  }
  settings$trace %||% fits
}

# `start` has the form of coef(). Where it has the model's names, their order does not matter.
start_weights <- function(start, columns, classes, settings, call) {
  if (is.null(start)) {
    return(NULL)
  }
  shape <- c(length(columns) + 1L, count_units(length(classes)))
  if (!is.numeric(start) || !identical(c(NROW(start), NCOL(start)), shape)) {
    cli_abort(c(
      "{.arg start} must have the form of {.fn coef}: {shape[1]} by {shape[2]}, intercept first.",
      x = "It is {describe(start)}, {NROW(start)} by {NCOL(start)}."
    ), call = call)
  }
  start <- as.matrix(start)
  rows <- match_start(c("(Intercept)", columns), rownames(start), "(Intercept)" %in% rownames(start), call)
  units <- if (shape[2L] > 1L) match_start(classes, colnames(start), !is.null(colnames(start)), call) else 1L
  start <- matrix(finite_vector(as.vector(start[rows, units]), "start", call), shape[1L])
  if (!settings$intercept && any(start[1L, ] != 0)) {
    cli_abort("Without an intercept, the intercept in {.arg start} must be 0.", call = call)
  }
  start
}

match_start <- function(wanted, given, is_named, call) {
  positions <- if (is_named) match(wanted, given) else seq_along(wanted)
  if (anyNA(positions)) {
    cli_abort("{.arg start} has no entry for {.val {wanted[is.na(positions)][1L]}}.", call = call)
  }
  positions
}

# The rows in random order within each class, so that even steps through them keep class shares.
stratified_rows <- function(codes) {
  shuffled <- sample.int(length(codes))
  shuffled[order(codes[shuffled], method = "radix")]
}

hold_out <- function(codes, share, call) {
  if (share == 0) {
    return(NULL)
  }
  n_rows <- length(codes)
  n_held <- round(share * n_rows)
  if (n_held < 1 || n_held >= n_rows) {
    cli_abort(
      "{.code validation = {share}} holds out {n_held} of {n_rows} rows; both parts need some.",
      call = call
    )
  }
  is_held <- logical(n_rows)
  is_held[stratified_rows(codes)[ceiling((seq_len(n_held) - 0.5) * n_rows / n_held)]] <- TRUE
  list(training = which(!is_held), held_out = which(is_held))
}
