#' Fit a perceptron to data that does not fit in memory
#'
#' Reads a source once, a chunk at a time, and returns the same kind of model as [perceptron()],
#' with the same defaults. Classes, factor levels and scaling come from the whole stream. Memory
#' does not grow with the number of rows.
#'
#' # Sources
#'
#' * [csv_chunks()], with a formula.
#' * [libsvm_chunks()], without one.
#' * The result of `DBI::dbSendQuery()` or `DBI::dbSendQueryArrow()`, with a formula. It is read
#'   once, to its end. Clearing it is left to you. Some drivers fetch an Arrow result whole, so use
#'   `DBI::dbSendQuery()` for more rows than fit in memory.
#' * Arrow data, with a formula: a nanoarrow stream, or a data set (such as Parquet files), table,
#'   query or reader from the arrow package. Arrow reads ahead in a data set, which takes memory.
#' * A function of no arguments that returns the next chunk at each call, and `NULL` at the end. A
#'   chunk is a data frame, with a formula. Without one it is `list(x = , y = )`, optionally with
#'   `weights` and `groups`, where `x` is anything that [perceptron()] takes. Empty chunks are
#'   passed over, but 1,000 in a row are an error.
#'
#' [predict()][predict.perceptron] takes a source too, and returns one result per row.
#'
#' A result or an Arrow stream that was partly read is refused. A function that an earlier call left
#' halfway gives a warning.
#'
#' # The cache
#'
#' Epochs read a temporary binary copy of the rows, which is removed when the call ends in any way.
#' It takes 8 bytes for each dense value, 12 for each sparse one and 40 for each row.
#'
#' The copy is read in loads of 40 MB plus 100 bytes for each weight of the model, up to 1 GB;
#' `options(myPerceptron.stream_bytes = )` sets another size. Each load is drawn from 128 places
#' spread over the data, new ones each epoch, and is shuffled, so rows sorted by class do no harm.
#' With `shuffle = FALSE` the model is that of [perceptron()] on all the rows, up to rounding.
#' So it is with shuffling too, if the rows make a single load. The size of the source's chunks
#' never matters.
#'
#' # What a stream cannot do
#'
#' Kernels, `combine = "vote"` and `trace` keep rows, and `combine = "best"` scores them all for
#' each candidate, so they are refused. So is a term that learns from the data, such as `poly(x, 2)`
#' or `scale(x)`, when there is more than one chunk. A factor may have 100,000 levels. The model has
#' a confusion table, but no fitted values.
#'
#' @param source A source of chunks: see below.
#' @param formula A formula, such as `class ~ .`, or `NULL` if the chunks bring their labels.
#' @param ... Options of [perceptron()], by name, such as `epochs`, `rule`, `validation` or
#'   `probability`.
#' @param weights,groups A column of the chunks, unquoted, or an expression in their columns, that
#'   gives each row's weight or group; or `NULL`.
#' @param na.action A function: [na.omit()] drops the rows that have a missing value, and
#'   [na.fail()] stops at the first. Without a formula they are always an error.
#' @param cache_dir A string: an existing folder for the temporary cache. Where [tempdir()] is held
#'   in memory, as on some Linux systems, give one on a disk.
#' @return A list of class `perceptron`, as from [perceptron()].
#' @seealso [perceptron_mix()] for several machines, [partial_fit()] for rows that arrive later, and
#'   `vignette("large-data", "myPerceptron")`.
#' @export
#' @examplesIf rlang::is_installed(c("DBI", "RSQLite"))
#' database <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
#' DBI::dbWriteTable(database, "flowers", iris)
#' result <- DBI::dbSendQuery(database, "SELECT * FROM flowers")
#' fit <- perceptron_stream(result, Species ~ .)
#' fit$confusion
#'
#' DBI::dbClearResult(result)
#' DBI::dbDisconnect(database)
perceptron_stream <- function(source, formula = NULL, ..., weights = NULL, groups = NULL,
                              na.action = stats::na.omit, cache_dir = tempdir()) {
  call <- current_env()
  source <- as_source(source, "source", call)
  options <- stream_options(..., call = call)
  per_row <- list(weights = rlang::enexpr(weights), groups = rlang::enexpr(groups))
  reading <- new_reading(formula, per_row, na.action, options, call)
  seed <- draw_seed(options)
  on_shard <- one_shard(source, reading, local_cache_folder(cache_dir, call), call)
  data <- rows_in_cache(on_shard, list(source), reading, options, call)
  fit <- train_model(data, prepare_fit(data, options, call, seed), call)
  with_call(fit, match.call(), "perceptron_stream")
}

# Runs the tasks of rows_in_cache() on one shard, in this process. The progress bar lasts as long
# as the function whose frame is `call`.
one_shard <- function(source, reading, folder, call) {
  bar <- stage_bar(call)
  shard <- list(
    source = source, index = 1, folder = file.path(folder, "1"), reading = reading,
    stays_here = TRUE, load = local_load(call),
    report_rows = function(rows) bar("Reading", status = paste(show_count(rows), "rows"))
  )
  function(task, job, combine = NULL) {
    shard$report_share <- function(share) bar(stage_of(job), share)
    result <- task(shard, job, call)
    if (is.null(combine)) list(result) else result
  }
}

stage_of <- function(job) {
  if (is.null(job$state)) "Encoding" else if (isTRUE(job$is_extra)) "Calibrating" else "Training"
}

# A progress bar for one stage after another. A stage without a `share` done has no known end.
stage_bar <- function(frame) {
  bar <- NULL
  current <- ""
  function(stage, share = NULL, status = NULL) {
    if (stage != current) {
      current <<- stage
      if (!is.null(bar)) cli::cli_progress_done(bar)
      bar <<- cli::cli_progress_bar(
        stage,
        total = if (is.null(share)) NA else 1000, .envir = frame, current = FALSE,
        format = if (is.null(share)) "{cli::pb_spin} {cli::pb_name}{cli::pb_status}"
      )
    }
    done <- if (!is.null(share)) min(floor(1000 * share), 999)
    cli::cli_progress_update(id = bar, set = done, status = status, .envir = frame)
  }
}

# Whatever can be refused without the data is refused before the long read.
stream_options <- function(..., call) {
  options <- fit_options(..., call = call)
  check_streamable(options, call)
  options$trace <- FALSE
  check_combination(checked_settings(options, call), !is.null(options$start), 2L, call)
  options
}

check_streamable <- function(options, call) {
  refusals <- c(
    kernel = "A kernel model keeps rows, so it grows with the stream.",
    trace = "A trace keeps all the rows.",
    vote = "The vote keeps every update, so it grows with the stream. The average is close to it.",
    best = "The pocket scores all the rows for each candidate. `validation` keeps a best epoch."
  )
  in_use <- c(
    kernel = !is.null(options$kernel), trace = isTRUE(options$trace),
    vote = identical(options$combine, "vote"), best = identical(options$combine, "best")
  )
  name <- names(which(in_use))[1L]
  if (!is.na(name)) {
    option <- if (name %in% c("vote", "best")) sprintf("combine = \"%s\"", name) else name
    cli_abort(c("A stream cannot use {.code {option}}.", i = "{refusals[[name]]}"), call = call)
  }
}

# See survey_source(). `per_row` has the expressions for `weights` and `groups`.
new_reading <- function(formula, per_row, na_action, options, call) {
  na_action <- if (rlang::is_string(na_action)) get0(na_action, mode = "function") else na_action
  drops_missing <- identical(na_action, stats::na.omit) || identical(na_action, stats::na.exclude)
  if (!drops_missing && !identical(na_action, stats::na.fail)) {
    cli_abort(c(
      "{.arg na.action} must be {.fn na.omit} or {.fn na.fail}.",
      i = "Any other would see only one chunk at a time."
    ), call = call)
  }
  given <- names(Filter(Negate(is.null), per_row))[1L]
  if (is.null(formula) && !is.na(given)) {
    cli_abort(c(
      "{.arg {given}} names a column, so it needs {.arg formula}.",
      i = "A function can give them with each chunk, as {.code list(x = , y = , {given} = )}."
    ), call = call)
  }
  c(
    if (!is.null(formula)) portable_formula(formula, unlist(unname(per_row)), call),
    per_row,
    list(
      drops_missing = drops_missing, classes = options$classes,
      impute = options$impute, threads = options$threads
    )
  )
}
