#' Fit a perceptron to shards, in parallel
#'
#' Iterative parameter mixing (McDonald, Hall and Mann, 2010). The shards are read side by side into
#' a cache. Then, in each round, the rows are dealt out into parts: one for each shard, or fewer
#' so that each has at least 25,000 rows and two rows for each column. Every part is trained on
#' once, from the same weights, and the results are averaged in proportion to the parts' rows.
#' `future::plan()` chooses where this work runs: in this process, by default, or on local
#' processes, a cluster or a scheduler. The model is the same under every plan.
#'
#' A default fit of small data is cross-validated in this process instead, as in [perceptron()].
#'
#' Each part takes rows from every shard, so shards may be split in any way: by month, by region or
#' even by class. With `shuffle = FALSE`, the parts are the shards themselves, with their rows in
#' order, and each should be a fair sample of the data.
#'
#' Every worker needs myPerceptron, and must be able to read any shard. Each uses one thread, unless
#' `threads` says otherwise. Workers send back only weights, counts and summaries, and the values or
#' scores of a sample of the rows.
#'
#' # Caches
#'
#' Each shard is read once, into a cache under `cache_dir`: see [perceptron_stream()]. On a cluster,
#' give a folder on a shared disk. A worker that cannot see that folder must read every shard for
#' itself, into its own [tempdir()].
#'
#' A function source is sent to the worker, with the global variables it uses. It should read its
#' rows there, and open any database connection itself, since connections cannot travel.
#'
#' # When a worker is lost
#'
#' The error names the shard, and has the class `perceptron_shard_error`. Its element `fit` is the
#' model of the last finished round, or `NULL` before the first. That model predicts like any
#' other, and `resume = rlang::last_error()$fit` in the same call carries on to the result that an
#' unbroken run would have given.
#'
#' @inheritParams perceptron_stream
#' @param sources A list of sources, one per shard: see [perceptron_stream()]. Messages use its
#'   names, if it has any.
#' @param ... Options of [perceptron()], by name. `epochs` is the number of rounds.
#' @param resume The model from a `perceptron_shard_error`, or `NULL` to start afresh.
#' @inherit perceptron_stream return
#' @references McDonald, Hall and Mann (2010). Distributed training strategies for the structured
#'   perceptron. *Proceedings of NAACL-HLT*, 456-464.
#' @export
#' @examplesIf rlang::is_installed(c("future", "data.table"), version = c("1.31.0", "1.14.8"))
#' paths <- c(tempfile(), tempfile())
#' write.csv(iris[c(TRUE, FALSE), ], paths[1])
#' write.csv(iris[c(FALSE, TRUE), ], paths[2])
#'
#' # With future::plan("multisession") first, the shards would run side by side.
#' fit <- perceptron_mix(lapply(paths, csv_chunks), Species ~ ., epochs = 10)
#' fit$confusion
#' unlink(paths)
perceptron_mix <- function(sources, formula = NULL, ..., weights = NULL, groups = NULL,
                           na.action = stats::na.omit, cache_dir = tempdir(), resume = NULL) {
  call <- current_env()
  rlang::check_installed("future", "to run shards.")
  sources <- as_sources(sources, call)
  options <- stream_options(..., call = call)
  options$threads <- options$threads %||% 1
  per_row <- list(weights = rlang::enexpr(weights), groups = rlang::enexpr(groups))
  reading <- new_reading(formula, per_row, na.action, options, call)
  if (!is.null(resume)) resume <- open_model(resume)
  seed <- draw_seed(options)
  shards <- new_shards(sources, reading, local_cache_folder(cache_dir, call))
  matched <- match.call()
  matched$resume <- NULL
  finish <- function(fit) with_call(fit, matched, "perceptron_mix")
  progress <- new.env()
  last_fit <- function() {
    if (is.null(progress$epochs)) {
      return(resume)
    }
    fit <- new_perceptron(unfinished_result(progress), data, job, call)
    fit$progress <- list(answers = as.list(progress), seed = job$seed, terms = run_terms(data, job))
    finish(fit)
  }
  on_shards <- shard_runner(shards, call, function(shard, error) {
    abort_shard(shard, error, last_fit(), call)
  })
  data <- rows_in_cache(on_shards, sources, reading, options, call, progress)
  job <- prepare_fit(data, options, call, resume$progress$seed %||% seed)
  # The model of a broken run must have them too.
  data$blueprint["curves"] <- list(job$curves)
  if (!is.null(resume)) {
    check_resumable(resume, data, job, call)
    list2env(resume$progress$answers, progress)
  }
  finish(train_model(data, job, call))
}

as_sources <- function(sources, call) {
  if (!rlang::is_bare_list(sources) || length(sources) == 0) {
    cli_abort(c(
      "{.arg sources} must be a list with a source for each shard, not {describe(sources)}.",
      i = "For a shard per file, use {.code lapply(paths, csv_chunks)}."
    ), call = call)
  }
  Map(as_source, sources, sprintf("sources[[%d]]", seq_along(sources)), list(call))
}

abort_shard <- function(shard, error, fit, call) {
  is_lost <- inherits(error, "FutureError")
  cli_abort(
    c(
      if (is_lost) "The worker for shard {shard$name} was lost.",
      if (!is_lost) "The run stopped in shard {shard$name}.",
      i = if (is_lost) "Set up {.fn future::plan} afresh.",
      i = if (!is.null(fit)) {
        "Round {fit$epochs} is kept. To go on, repeat the call with
         {.code resume = rlang::last_error()$fit}."
      }
    ),
    class = "perceptron_shard_error", shard = shard$index, fit = fit, parent = error, call = call
  )
}

# What must be the same for a broken run to go on.
run_terms <- function(data, job) {
  settings <- job$settings[setdiff(names(job$settings), c("epochs", "threads"))]
  list(data$rows, stored_names(data$blueprint), job$n_columns, data$labels, job$scaling, settings)
}

check_resumable <- function(resume, data, job, call) {
  is_same <- isTRUE(all.equal(resume$progress$terms, run_terms(data, job)))
  if (!is_same) {
    cli_abort(c(
      "{.arg resume} must come from a broken run on the same shards with the same options.",
      i = "To begin from any other model, use {.code start = coef(fit)}."
    ), call = call)
  }
}
