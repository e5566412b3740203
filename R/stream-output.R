# Writes augment()'s rows to a delimited file.

output_path <- function(into, source, call) {
  if (!rlang::is_string(into) || !nzchar(into)) {
    cli_abort("{.arg into} must be a path or a function, not {describe(into)}.", call = call)
  }
  path <- writable_path(into, "into", call)
  problem <- if (path %in% normalizePath(as.character(source$paths), mustWork = FALSE)) {
    "is one of the files to read"
  } else if (file.exists(path) && is.null(source$paths)) {
    "exists, and could be a file that the source reads. Remove it first, or choose another name"
  } else if (grepl("[.](parquet|arrow|feather|xlsx?|rds|zip|zst)$", path, ignore.case = TRUE)) {
    "would hold delimited text. For another format, give a function that writes each chunk"
  }
  if (!is.null(problem)) cli_abort("{.arg into}, {.file {into}}, {problem}.", call = call)
  path
}

# Returns a function that writes a chunk and the columns `added` to it. The output has the form of
# the first file. Rows in that form are copied, and any others are written cell by cell.
table_writer <- function(put, fit, call) {
  rlang::check_installed("readr", "to write delimited files.", version = "2.1.0", call = call)
  first <- NULL
  dec <- NULL
  names <- NULL
  write <- function(columns, text = NULL) {
    format_rows <- function(end) format_table(columns, first$sep %||% ",", dec, end)
    if (is.null(text)) {
      return(put(charToRaw(format_rows("\n"))))
    }
    # A cell may hold a line break, so rows are ended by control characters and then split.
    end <- "\036\037\036"
    added <- strsplit(format_rows(end), end, fixed = TRUE)[[1]]
    put(charToRaw(paste0(text, first$sep, added, "\n", collapse = "")))
  }
  function(chunk, added) {
    file <- chunk$written$file
    first <<- first %||% file
    dec <<- dec %||% file$locale$decimal_mark
    if (!identical(file, first)) check_decimal_mark(chunk, dec, call)
    is_copied <- can_copy_rows(file, first, added)
    columns <- if (!is_copied) replace(input_columns(chunk, fit), names(added), added)
    check_writable(columns, call)
    if (is.null(names)) {
      names <<- names(columns) %||% c(file$names, names(added))
      header <- if (is_copied) file$header
      write(as.list(if (is.null(header)) names else names(added)), header)
    }
    if (is_copied) {
      write(added, chunk$written$rows)
    } else {
      write(in_order(columns, names, chunk, call))
    }
  }
}

# Cells are written as they came, so two marks would end up in one column.
check_decimal_mark <- function(chunk, dec, call) {
  if (isTRUE(chunk$written$file$dec != dec)) {
    problem <- "has another decimal mark than the output's first rows."
    abort_row(chunk, 1, problem, "Give each file an output of its own.", call)
  }
}

check_writable <- function(columns, call) {
  is_nested <- vapply(columns, function(x) {
    is.list(x) && !inherits(x, "POSIXlt") || is.array(x) && length(x) > nrow(x)
  }, NA)
  if (any(is_nested)) {
    cli_abort(c(
      "Column {.var {names(columns)[is_nested][1]}} holds lists, tables or binary data, which do
       not fit in the cells of a delimited file.",
      i = "Leave it out of the source, or give {.arg into} a function that writes each chunk."
    ), call = call)
  }
}

can_copy_rows <- function(file, first, added) {
  !is.null(file) && file$sep == first$sep && identical(file$names, first$names) &&
    !any(names(added) %in% file$names)
}

in_order <- function(columns, names, chunk, call) {
  if (identical(names(columns), names)) {
    return(columns)
  }
  differing <- c(setdiff(names(columns), names), setdiff(names, names(columns)))
  for (name in c(differing, names[duplicated(names)], names(columns)[duplicated(names(columns))])) {
    problem <- sprintf("does not fit the output's first rows: they differ in column `%s`.", name)
    abort_row(chunk, 1, problem, "Give each file an output of its own.", call)
  }
  columns[match(names, names(columns))]
}

# One string, in which `end` follows each row.
format_table <- function(columns, sep, dec, end) {
  columns <- lapply(columns, writable_column, dec)
  table <- new_table(columns, NROW(columns[[1]]), as.character(seq_along(columns)))
  readr::format_delim(table, sep, na = "", col_names = FALSE, eol = end)
}

writable_column <- function(x, dec) {
  if (inherits(x, "POSIXt")) {
    return(time_text(x))
  }
  # The unit of a duration can change from chunk to chunk.
  if (inherits(x, "difftime") && !inherits(x, "hms")) x <- as.double(x, units = "secs")
  # scale() makes a matrix of one column.
  if (is.array(x)) x <- as.vector(x)
  if (rlang::is_bare_double(x) && identical(dec, ",")) chartr(".", ",", x) else x
}

# In UTC, to the microsecond. readr would drop the fraction of a second, and format() cuts it.
time_text <- function(times) {
  seconds <- as.double(as.POSIXct(times))
  whole <- floor(seconds + 5e-7)
  fraction <- sub("[.]?0*$", "", sprintf(".%06.0f", abs(round(1e6 * (seconds - whole)))))
  text <- format(.POSIXct(whole, "UTC"), "%Y-%m-%dT%H:%M:%S")
  ifelse(is.finite(seconds), paste0(text, fraction, "Z"), text)
}
