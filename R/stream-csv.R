#' Read delimited files in chunks
#'
#' Describes one or more delimited text files as a source for [perceptron_stream()],
#' [perceptron_mix()] or [predict()][predict.perceptron]. Nothing is read until then, and then only
#' one chunk is in memory at a time. The reading is done by [data.table::fread()].
#'
#' The separator, the decimal mark and each column's type are found from the text. Quotes (also
#' around line breaks), a byte-order mark, any line ending, blank lines and a title above the header
#' need no setting. A first column without a name holds row names and is left out. With several
#' files, each has its own header, and columns are matched by name.
#'
#' A line with the wrong number of fields, or a word in a column of numbers, is an error that gives
#' the file and the line. A row may take up to 64 MB.
#'
#' @param paths A character vector of file paths. A file may be compressed with gzip, bzip2 or xz.
#' @param rows A whole number: the most rows in a chunk. `NULL` takes up to 8 MB of text at a time.
#'   It sets how much memory reading takes, and does not change the model.
#' @param sep,dec Single characters: the separator and the decimal mark. `"auto"` finds them.
#' @param header `TRUE` if the file names its columns, `FALSE` to call them `V1`, `V2` and so on,
#'   or a character vector of names for a file that has none.
#' @param skip A whole number of lines to pass over at the start of each file.
#' @param na A character vector of the cells that mean a missing value.
#' @param categorical A character vector naming columns to read as categories even if they look
#'   like numbers, such as postal codes.
#' @param encoding A string: the files' encoding, such as `"CP1252"` or `"UTF-16"`. See [iconv()].
#' @return A source: a small list of class `perceptron_source`. It can be read any number of times
#'   and sent to other processes.
#' @export
#' @examplesIf rlang::is_installed("data.table", version = "1.16.0")
#' path <- tempfile(fileext = ".csv.gz")
#' write.csv2(iris, gzfile(path)) # Semicolons, decimal commas and row names
#' flowers <- csv_chunks(path, rows = 40)
#' fit <- perceptron_stream(flowers, Species ~ .)
#' table(iris$Species, predict(fit, flowers))
#' unlink(path)
csv_chunks <- function(paths, rows = NULL, sep = "auto", dec = "auto", header = TRUE, skip = 0,
                       na = c("", "NA"), categorical = character(), encoding = "UTF-8") {
  rlang::check_installed("data.table", "to read delimited files.", version = "1.16.0")
  if (!is.null(rows)) check_number(rows, min = 1, max = 1e9, whole = TRUE)
  sep <- rlang::arg_match0(sep, c("auto", ",", ";", "\t", "|", " "))
  dec <- rlang::arg_match0(dec, c("auto", ".", ","))
  if (!is.character(header)) check_flag(header)
  check_number(skip, min = 0, whole = TRUE)
  check_text(na)
  check_text(categorical)
  check_text(encoding, single = TRUE)
  new_source(
    "csv",
    paths = check_paths(paths), rows = rows, sep = sep, dec = dec, header = header, skip = skip,
    na = na, categorical = categorical, encoding = encoding
  )
}

check_text <- function(x, single = FALSE, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.character(x) || anyNA(x) || (single && length(x) != 1)) {
    expected <- if (single) "a single string" else "a character vector without NA"
    cli_abort("{.arg {arg}} must be {expected}, not {describe(x)}.", call = call)
  }
}

open_csv <- function(path, source, wanted, threads, call) {
  text <- open_text(path, quoted = TRUE, source$encoding, call)
  file <- list(path = path, source = source, threads = thread_count(threads), buffer = text$buffer)
  lead <- NULL
  next_chunk <- function() {
    lead <<- lead %||% read_lead(text, file, wanted, call)
    count <- text$records(source$rows)
    if (count == 0) {
      return(NULL)
    }
    columns <- parse_records(file, lead, count, call)$columns
    columns <- stats::setNames(columns, lead$labels)[lead$kept]
    lines <- record_buffer_consume(text$buffer, count)
    columns <- lapply(take_rows(columns, lead$n_rows + seq_len(count)), tidy_cells, source$na)
    list(
      x = new_table(columns, count), guessed = setdiff(names(columns), lead$labels[lead$as_text]),
      dec = source$dec, place = line_places(path, lines)
    )
  }
  list(next_chunk = next_chunk, close = text$close)
}

# Parses the next `count` records behind the lead. If they are not sound, halving finds the first
# one at fault, whatever fread() made of it.
parse_records <- function(file, lead, count, call) {
  parse <- function(count) {
    table <- parse_table(record_buffer_text(file$buffer, count, lead$text), file, lead)
    table$sound <- table$n_rows == lead$n_rows + count && table$warnings == lead$is_short &&
      identical(names(table$columns), lead$names %||% names(table$columns))
    table
  }
  table <- parse(count)
  if (table$sound) {
    return(table)
  }
  good <- 0
  while (count - good > 1) {
    middle <- (good + count) %/% 2
    if (parse(middle)$sound) good <- middle else count <- middle
  }
  records <- record_buffer_peek(file$buffer, count)
  check_encoding(records, file$path, call)
  abort_line(
    file$path, records$lines[count], "does not have one field for each column.",
    "Look for a stray separator or quote. If the line is sound, set `sep` or `skip`.", call
  )
}

# fread() meets a line that does not fit with a warning, an error or fewer rows.
parse_table <- function(text, file, lead) {
  source <- file$source
  as_text <- lead$as_text
  header <- if (lead$is_short) "auto" else !is.null(lead$header)
  warnings <- 0
  count_warning <- function(warning) {
    warnings <<- warnings + 1
    invokeRestart("muffleWarning")
  }
  read <- function() {
    data.table::fread(
      text = text, sep = source$sep, dec = source$dec, header = header, skip = 0,
      na.strings = source$na, colClasses = if (length(as_text) > 0) list(character = as_text),
      integer64 = "double", logical01 = FALSE, keepLeadingZeros = FALSE, encoding = "UTF-8",
      data.table = FALSE, showProgress = FALSE, verbose = FALSE, nThread = file$threads
    )
  }
  table <- if (validUTF8(text)) {
    tryCatch(withCallingHandlers(read(), warning = count_warning), error = function(error) NULL)
  }
  list(columns = table_columns(table), n_rows = NROW(table), warnings = warnings)
}

check_encoding <- function(records, path, call) {
  for (line in records$lines[!validUTF8(records$text)]) {
    abort_line(
      path, line, "is not UTF-8 text.",
      "Set `encoding`. Spreadsheets on Windows often save as \"CP1252\".", call
    )
  }
}

# fread() leaves the inside of a quoted cell as it was written.
tidy_cells <- function(column, na = NULL) {
  if (!is.character(column)) {
    return(column)
  }
  values <- unique(column)
  tidy <- gsub("\r\n?", "\n", gsub("\"\"", "\"", values, fixed = TRUE))
  tidy[values %in% na] <- NA
  if (identical(tidy, values)) column else tidy[match(column, values)]
}
