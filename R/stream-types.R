# Checks on the chunks of any source. A column must keep one type through a stream.

# NA when the column holds nothing that could tell.
column_type <- function(column) {
  if (is.logical(column)) {
    return(if (all(is.na(column))) NA_character_ else "logical")
  }
  kind <- input_kind(column)
  if (is.na(kind)) class(column)[1] else kind
}

# Returns `types`, a named vector with NA where not yet known, with what this chunk adds.
check_types <- function(types, columns, chunk, call) {
  found <- vapply(columns, column_type, "")
  types <- types %||% found
  for (j in which(found != types)) {
    row <- c(which(!is.na(columns[[j]])), 1)[1]
    problem <- sprintf(
      "has %s in column `%s`, which was %s in earlier rows.",
      quote_text(columns[[j]][row]), names(columns)[j], types[j]
    )
    abort_row(chunk, row, problem, call = call)
  }
  types[is.na(types)] <- found[is.na(types)]
  types
}

# For faults that the in-memory code words, with rows counted within the chunk.
within_chunk <- function(expr, chunk, call) {
  withCallingHandlers(expr, error = function(error) {
    if (!inherits(error, c("perceptron_row_error", "perceptron_limit", "perceptron_cache_error"))) {
      start <- sub("^(.)", "\\L\\1", chunk$place(1), perl = TRUE)
      cli_abort("Reading stopped in the chunk that starts at {start}.", parent = error, call = call)
    }
  })
}
