# A source describes where rows come from. each_chunk() calls `visit(chunk)` with a list of:
#
#   x                   a data frame or a matrix
#   y, weights, groups  a value for each row, when they are not columns of `x`
#   place               a function that says where a row came from, for messages
#   written             if wanted, a delimited file's `rows` as text, their `cells()` and the `file`
#   ragged              TRUE if `x` is only as wide as its last entry. The next chunk overwrites it
#
# `wanted` says which columns to read, and as what: see stream-wanted.R.
each_chunk <- function(source, wanted, threads, visit, call) {
  types <- c(source$types, wanted$types)
  known <- rlang::env(types = types, given = names(types))
  has_rows <- FALSE
  empty <- NULL
  give <- function(chunk) {
    has_rows <<- has_rows || nrow(chunk$x) > 0
    if (nrow(chunk$x) > 0) visit(chunk) else empty <<- chunk
  }
  switch(source$kind,
    csv = each_file(source$paths, call, read_delimited, source, wanted, known, give),
    libsvm = each_file(source$paths, call, read_libsvm, source, threads, give),
    table = give(as_chunk(source$table, 1, call)),
    "function" = read_function(source$next_chunk, give, call),
    engine = read_engine(source, wanted, give, call)
  )
  if (!has_rows && is.null(empty)) abort_empty_source(source, call)
  # A model visits a chunk with no rows if the source has no others, since it shows the columns.
  if (!has_rows && isTRUE(wanted$model)) visit(empty)
}

new_source <- function(kind, ...) {
  structure(list(kind = kind, ...), class = "perceptron_source")
}

is_chunk_source <- function(x) {
  is.function(x) || inherits(x, c("perceptron_source", engine_classes))
}

as_source <- function(source, arg, call) {
  if (inherits(source, engine_classes)) {
    return(new_source("engine", engine = source, process = Sys.getpid()))
  }
  if (is.function(source)) {
    return(new_source("function", next_chunk = source))
  }
  if (!inherits(source, "perceptron_source")) {
    cli_abort(c(
      "{.arg {arg}} must be a source of chunks, not {describe(source)}.",
      i = "Use {.code csv_chunks(path)}, {.code libsvm_chunks(path)}, a DBI result, an Arrow
           stream or a function that gives the next chunk at each call.
           Data in memory goes to {.fn perceptron}."
    ), call = call)
  }
  source
}

#' @export
print.perceptron_source <- function(x, ...) {
  format <- c(csv = "delimited", libsvm = "LIBSVM")[[x$kind]]
  n <- length(x$paths)
  cat("Chunks of ", n, " ", format, if (n == 1) " file:\n" else " files:\n", sep = "")
  cat(paste0("  ", first_few(x$paths), collapse = "\n"), and_more(x$paths), "\n", sep = "")
  invisible(x)
}

# Which of the columns `names` a formula or a model uses.
is_wanted <- function(names, wanted) {
  !names %in% wanted$ignored & (!isFALSE(wanted$all) | names %in% wanted$columns)
}

check_paths <- function(paths, call = caller_env()) {
  if (!is.character(paths) || length(paths) == 0 || anyNA(paths)) {
    came <- if (is.character(paths)) "an empty or missing value" else describe(paths)
    cli_abort("{.arg paths} must be the paths of one or more files, not {came}.", call = call)
  }
  # A worker may have another working directory.
  normalizePath(paths, mustWork = FALSE)
}

# An empty chunk does not end a stream, since a filter can produce one.
most_empty_chunks <- 1000

read_function <- function(next_chunk, give, call) {
  # A function may have been set back to its start, so it is not refused as a stream is.
  if (was_started(next_chunk, environment(next_chunk))) {
    cli::cli_warn(c(
      "An earlier call took chunks from this function, and stopped before its end.",
      i = "Unless you have set it back to its start, make it anew: those rows are missing."
    ))
  }
  count <- 0
  n_empty <- 0
  while (!is.null(value <- next_chunk())) {
    count <- count + 1
    chunk <- as_chunk(value, count, call)
    n_empty <- if (nrow(chunk$x) == 0) n_empty + 1 else 0
    if (n_empty == most_empty_chunks) {
      cli_abort(c(
        "The source gave {most_empty_chunks} empty chunks in a row.",
        i = "It must return {.code NULL} at the end, as
             {.code function() if (!dbHasCompleted(result)) dbFetch(result, 10000)} does."
      ), call = call)
    }
    give(chunk)
  }
  rm(list = rlang::obj_address(next_chunk), envir = started)
}

# Streams and functions cannot say whether they were read before, so that is noted here, for as long
# as `owner` lives.
started <- new.env(parent = emptyenv())

was_started <- function(x, owner) {
  address <- rlang::obj_address(x)
  was <- !is.null(started[[address]]) && !is.null(rlang::wref_key(started[[address]]))
  started[[address]] <- rlang::new_weakref(owner, x)
  was
}

as_chunk <- function(value, count, call) {
  chunk <- if (rlang::is_bare_list(value)) value else list(x = value)
  x <- chunk[["x"]]
  if (!is.data.frame(x) && !is.matrix(x) && !is_matrix_package_object(x)) {
    cli_abort(
      "Chunk {count} must be a data frame, a matrix or {.code list(x = , y = )} with one of
       those as {.code x}, not {describe(value)}.",
      call = call
    )
  }
  list(
    x = x, y = chunk[["y"]], weights = chunk[["weights"]], groups = chunk[["groups"]],
    place = function(row) sprintf("Row %.0f of chunk %.0f", row, count)
  )
}

abort_empty_source <- function(source, call, dropped = 0, empty = NULL) {
  is_spent <- dropped == 0 && is.null(source$paths)
  cli_abort(c(
    if (dropped > 0) "Every row of the source has a missing value." else "The source has no rows.",
    x = if (length(empty) > 0) "Column {.var {empty[1]}} is empty. Leave it out of the formula.",
    i = if (is_spent) {
      "If it was read before, make it anew: a function, a result or a stream can be read only once."
    }
  ), call = call)
}

abort_row <- function(chunk, row, problem, hint = NULL, call) {
  cli_abort(
    c("{chunk$place(row)} {problem}", i = if (!is.null(hint)) "{hint}"),
    class = "perceptron_row_error", call = call
  )
}

quote_text <- function(text) {
  encodeString(cut_short(as.character(text)), quote = "\"")
}
