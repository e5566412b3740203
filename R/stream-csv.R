#' Read delimited files in chunks
#'
#' Describes one or more delimited text files as a source for [perceptron_stream()],
#' [perceptron_mix()], [partial_fit()], [predict()][predict.perceptron] or
#' [augment()][perceptron_tidiers]. Nothing is read until then, and then only about 8 MB of text is
#' in memory at a time. It needs the data.table package, and readr for dates.
#'
#' The separator and the decimal mark are found from the text. Quotes (also around line breaks, and
#' doubled or escaped by a backslash), a byte-order mark, any line ending, blank lines and a title
#' above the header need no setting. A first column without a name holds row names and is left out.
#' In a file of one column, a blank line is a missing value. Between semicolons, `1.200` could be
#' 1200, so it needs `dec = "."` unless other numbers in use show the decimal mark.
#' With several files, each has its own header, and columns are matched by name.
#'
#' A line with the wrong number of fields, or a cell that does not fit its column's type, is an
#' error that gives the file and the line. So is a file that changes while it is read. A row may
#' take up to 64 MB.
#'
#' # Quotes
#'
#' A cell in double quotes may hold separators and line breaks. Tab-separated texts often have no
#' quoting, so that a text can start with a quote. Such a file is recognised when a quote does not
#' enclose its cell, and every line has the right number of fields. Where both readings are
#' possible, the error asks for `quote`.
#'
#' # Types
#'
#' A fitted model reads each column as the type that it was trained on. Otherwise the type is found
#' from the column's first values, unless `categorical` or `types` gives it.
#'
#' | Cells | Type |
#' |---|---|
#' | Mostly numbers | Numeric |
#' | Digits, some with a leading zero, such as `007` | Text |
#' | `TRUE` and `FALSE` | Logical |
#' | Mostly dates, such as `2024-07-19`, `19/07/2024`, `19 Jul 2024` or `July 19, 2024` | Date |
#' | The same with a time of day, such as `14:30`, `2:30:05 PM` or `14:30:05+09:00` | POSIXct |
#' | Anything else, also `T` and `true`, and labels that are not all numbers | Text, as written |
#'
#' Spaces around a cell that has no quotes are dropped, unless a fitted model has a level with such
#' spaces. A level that it knows, such as `"NA"` for North America, is never a missing value.
#'
#' Dates need `date_format` if the year has two digits, or if the first 8 MB of a file do not show
#' whether the day or the month comes first. Names of months must be in English.
#'
#' @param paths A character vector of file paths. A file may be compressed with gzip, bzip2 or xz,
#'   or from R 4.5 with zstd. It is then copied to [tempdir()] while it is read, and is an error if
#'   cut short or damaged.
#' @param rows A whole number: the most rows in a chunk. `NULL` takes up to 8 MB of text at a time.
#'   It limits the memory that prediction takes, and never changes a model.
#' @param sep,dec Single characters: the separator and the decimal mark. `"auto"` finds them.
#' @param header `TRUE` if the file names its columns, `FALSE` to call them `V1`, `V2` and so on,
#'   or a character vector of names for a file that has none.
#' @param skip A whole number of lines to pass over at the start of each file.
#' @param na A character vector of the cells that mean a missing value.
#' @param categorical A character vector naming columns to read as categories even if they look
#'   like numbers or dates, such as postal codes.
#' @param encoding A string: the files' encoding, such as `"CP1252"` or `"UTF-16"`. See [iconv()].
#' @param types A character vector, named by column, of `"numeric"`, `"character"`, `"logical"`,
#'   `"Date"` or `"POSIXct"`. For example, `c(hour = "numeric")` reads `07` as 7.
#' @param date_format A string such as `"%d/%m/%Y"`, in the codes of `readr::parse_datetime()`, or a
#'   character vector of them named by column. It need not describe the time of day.
#' @param tz A string from [OlsonNames()], or a character vector of them named by column: the time
#'   zone of times that do not state their own. `NULL` takes the zone that a fitted model's column
#'   had, or else this session's. An hour that a change of the clocks repeats is read as the first.
#' @param quote A string: the mark that encloses cells, `"\""` or `"'"`, or `""` if quotes are
#'   ordinary text. `"auto"` takes double quotes, unless the file shows that it has no quoting.
#' @return A source: a small list of class `perceptron_source`. It can be read any number of times
#'   and sent to other processes.
#' @export
#' @examplesIf rlang::is_installed("data.table", version = "1.14.8")
#' path <- tempfile(fileext = ".csv.gz")
#' write.csv2(iris, gzfile(path)) # Semicolons, decimal commas and row names
#' flowers <- csv_chunks(path, rows = 40)
#' fit <- perceptron_stream(flowers, Species ~ .)
#' table(iris$Species, predict(fit, flowers))
#' unlink(path)
csv_chunks <- function(paths, rows = NULL, sep = "auto", dec = "auto", header = TRUE, skip = 0,
                       na = c("", "NA"), categorical = character(), encoding = "UTF-8",
                       types = character(), date_format = character(), tz = NULL, quote = "auto") {
  rlang::check_installed("data.table", "to read delimited files.", version = "1.14.8")
  if (!is.null(rows)) check_number(rows, min = 1, max = 1e9, whole = TRUE)
  sep <- rlang::arg_match0(sep, c("auto", separators))
  dec <- rlang::arg_match0(dec, c("auto", ".", ","))
  quote <- rlang::arg_match0(quote, c("auto", "\"", "'", ""))
  if (!is.character(header)) check_flag(header)
  check_number(skip, min = 0, whole = TRUE)
  check_text(na)
  check_text(categorical)
  check_text(encoding, single = TRUE)
  check_text(types)
  rlang::arg_match(types, cell_types, multiple = TRUE)
  if (!rlang::is_named2(types)) cli_abort("{.arg types} must be named by column.")
  check_text(date_format, single = !rlang::is_named2(date_format))
  if (!is.null(tz)) check_text(tz, single = !rlang::is_named2(tz))
  zone <- if (!is.null(tz)) setdiff(tz, OlsonNames())
  if (length(zone) > 0) {
    cli_abort("{.arg tz} must be in {.fn OlsonNames}, such as \"Asia/Tokyo\", not {.val {zone}}.")
  }
  new_source(
    "csv",
    paths = check_paths(paths), rows = rows, sep = sep, dec = dec, header = header, skip = skip,
    na = trimws(na), encoding = iconv_name(encoding), date_format = date_format,
    types = c(stats::setNames(rep("character", length(categorical)), categorical), types),
    tz = tz, quote = quote
  )
}

check_text <- function(x, single = FALSE, arg = rlang::caller_arg(x), call = caller_env()) {
  if (!is.character(x) || anyNA(x) || (single && length(x) != 1)) {
    expected <- if (single) "a single string" else "a character vector without NA"
    cli_abort("{.arg {arg}} must be {expected}, not {describe(x)}.", call = call)
  }
}

# Also takes the spellings of fread(), file() and Python.
iconv_name <- function(encoding, call = caller_env()) {
  name <- sub("^UTF-?8(-BOM|-SIG)?$", "UTF-8", sub("^LATIN[-_]", "LATIN", toupper(encoding)))
  tryCatch(iconv("", name, "UTF-8"), error = function(error) {
    cli_abort("{.arg encoding} must be in {.fn iconvlist}, not {.val {encoding}}.", call = call)
  })
  name
}

# Blocks of text are parsed and typed whole, and a fit takes them whole, so `rows` cannot change a
# type, a model or a refusal. A file with only a header gives one chunk with no rows.
read_delimited <- function(path, source, wanted, known, give, call) {
  text <- local_text(path, source$encoding, call)
  levels <- unlist(wanted$levels, use.names = FALSE)
  file <- rlang::env(
    path = path, source = source, wanted = wanted, known = known, call = call,
    dec = if (source$dec != "auto") source$dec, text = text, levels = levels,
    strips = source$sep == " " || !any(has_match("^ | $", levels))
  )
  has_more <- read_header(file)
  while (has_more) {
    give_block(read_block(file), file, give)
    has_more <- text$fill()$records > 0
  }
}

give_block <- function(block, file, give) {
  columns <- type_columns(block, file)
  n_rows <- length(block$lines)
  size <- min(max(n_rows, 1), if (!isTRUE(file$wanted$fits)) file$source$rows)
  texts <- if (isTRUE(file$wanted$written)) block_rows(block, file)
  cells <- function() {
    block$cells <<- block$cells %||% read_cells(block, file, seq_along(file$names))
    stats::setNames(take_rows(block$cells, rows), file$names)
  }
  for (done in seq(0, max(n_rows - 1, 0), by = size)) {
    rows <- seq.int(done + 1, length.out = min(n_rows - done, size))
    give(list(
      x = new_table(if (size < n_rows) take_rows(columns, rows) else columns, length(rows)),
      place = line_places(file$path, block$lines[rows]),
      written = if (!is.null(texts)) list(rows = texts[rows], cells = cells, file = file)
    ))
  }
}
