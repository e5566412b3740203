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
  bar <- stage_bar(current_env())
  n_rows <- 0
  visit_chunk <- function(chunk) {
    x <- chunk$x
    if (isTRUE(chunk$ragged)) {
      check_ragged(fit$blueprint, source$zero_based, fits = TRUE, call)
      x <- set_width(x, fit$blueprint$width)
    }
    visit(within_chunk(encode_new(fit$blueprint, x, "newdata", call), chunk, call), chunk)
    n_rows <<- n_rows + nrow(x)
    bar("Predicting", status = paste(show_count(n_rows), "rows"))
  }
  # Unknown values are told of once for a column, and not for each chunk.
  told <- list()
  withCallingHandlers(
    each_chunk(source, wanted, threads, visit_chunk, call),
    perceptron_unseen_level = function(notice) {
      if (list(notice$label) %in% told) rlang::cnd_muffle(notice)
      told <<- c(told, list(notice$label))
    }
  )
}
