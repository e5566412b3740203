# augment() for a source: each chunk goes, with its predictions, to a file or a function.

augment_source <- function(fit, source, into, escape_formulas, threshold, threads, call) {
  # Rows in memory come from no file, so any file may be replaced.
  if (is.data.frame(source)) source <- new_source("table", table = source, paths = character())
  source <- as_source(source, "newdata", call)
  wanted <- c(wanted_by_model(fit), written = TRUE)
  pass_to <- function(receive) {
    each_encoded_chunk(fit, source, wanted, threads, call = call, function(features, chunk) {
      receive(chunk, prediction_columns(fit, features, threshold, threads, call))
    })
  }
  as_table <- function(chunk, added) {
    columns <- input_columns(chunk, fit, typed = wanted$columns %||% names(chunk$x))
    if (identical(names(columns)[1], "")) names(columns)[1] <- ".rownames"
    tidy_table(replace(columns[nzchar(names(columns))], names(added), added), nrow(chunk$x))
  }
  if (is.null(into)) {
    rlang::check_installed("vctrs", "to bind the chunks of a source.")
    tables <- list()
    pass_to(function(chunk, added) tables[[length(tables) + 1]] <<- as_table(chunk, added))
    # A column that was empty in the first chunks takes its type from the later ones.
    return(vctrs::vec_rbind(!!!tables))
  }
  if (is.function(into)) {
    pass_to(function(chunk, added) into(as_table(chunk, added)))
  } else {
    path <- output_path(into, source, call)
    write <- function(put) pass_to(table_writer(put, into, fit, escape_formulas, call))
    write_whole(path, write, call)
  }
  invisible(into)
}

# The chunk's own columns. From a delimited file, all but those `typed` are the text as written.
input_columns <- function(chunk, fit, typed = NULL) {
  x <- chunk$x
  if (!is.null(chunk$written)) {
    return(replace(chunk$written$cells(), typed, table_columns(x)[typed]))
  }
  columns <- if (!isS4(x)) select_columns(x, seq_len(ncol(x))) else list()
  names(columns) <- if (!isS4(x)) complete_names(column_names(x), ncol(x))
  if (!is.null(chunk$y)) columns[[response_name(fit$blueprint) %||% ".class"]] <- chunk$y
  columns
}
