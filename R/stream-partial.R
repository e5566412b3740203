# partial_fit() on a source. Its rows go into a cache first, as a stream's do, so that the size of
# its chunks cannot change the model. `weights` is a quosure.
continue_on_source <- function(fit, source, y, weights, settings, epochs, forget, cache_dir, call) {
  if (!is.null(y)) {
    cli_abort("A source brings its own labels, so {.arg y} must be {.code NULL}.", call = call)
  }
  settings$trace <- FALSE
  check_streamable(settings, call)
  source <- as_source(source, "x", call)
  reading <- continued_reading(
    fit, rlang::quo_get_expr(weights), settings$threads, rlang::quo_get_env(weights)
  )
  on_shard <- one_shard(source, reading, local_cache_folder(cache_dir, call), call)
  tryCatch(
    {
      data <- rows_in_cache(on_shard, list(source), reading, settings, call)
      continue_fit(fit, data, settings, epochs, forget, call)
    },
    perceptron_no_rows = function(none) replace(fit, "dropped", fit$dropped + none$dropped)
  )
}
