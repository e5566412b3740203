predict_source <- function(object, source, predict_rows, threads = NULL, call = caller_env()) {
  results <- list()
  keep <- function(features, chunk) {
    results[[length(results) + 1]] <<- predict_rows(features)
  }
  source <- as_source(source, "newdata", call)
  each_encoded_chunk(object, source, wanted_by_model(object), threads, keep, call)
  if (is.matrix(results[[1]])) do.call(rbind, results) else do.call(c, results)
}

# Calls `visit(features, chunk)` with each chunk's rows as the model's features.
each_encoded_chunk <- function(fit, source, wanted, threads, visit, call) {
  check_same_base(fit$blueprint, source, call)
  bar <- stage_bar(current_env())
  n_rows <- 0
  unseen <- NULL
  visit_chunk <- function(chunk) {
    features <- within_chunk(chunk_features(fit$blueprint, chunk, call), chunk, call)
    visit(features, chunk)
    n_rows <<- n_rows + nrow(features)
    bar("Predicting", status = paste(show_count(n_rows), "rows"))
  }
  # One warning, not one for each chunk.
  withCallingHandlers(
    each_chunk(source, wanted, threads, visit_chunk, call),
    perceptron_unseen_level = function(warning) {
      unseen <<- unseen %||% warning
      invokeRestart("muffleWarning")
    }
  )
  if (!is.null(unseen)) {
    warning(unseen)
  }
  if (n_rows == 0) {
    abort_empty_source(source, call)
  }
}

check_same_base <- function(blueprint, source, call) {
  if (isTRUE(blueprint$zero_based != source$zero_based)) {
    cli_abort(
      "The model was fitted with {.code zero_based = {blueprint$zero_based}}, so {.arg newdata}
       needs the same.",
      call = call
    )
  }
}

chunk_features <- function(blueprint, chunk, call) {
  x <- chunk$x
  if (isTRUE(chunk$ragged)) {
    if (!is.null(blueprint$formula) || !is.null(blueprint$design)) {
      cli_abort("LIBSVM rows have no names, and this model needs named columns.", call = call)
    }
    x <- set_width(x, blueprint$width)
  }
  encode_new(blueprint, x, "newdata", call)
}
