# fread() works out a file's form from its first hundred lines. Putting those lines, the lead, in
# front of every chunk makes it read all chunks alike. A lead has:
#
#   text, n_rows  the header and the first rows, and how many rows those are
#   header        the header line, or NULL; `is_short` if it has no field for the row names
#   names         fread()'s names for the columns; `labels` are the ones to use
#   kept          which columns hold data
#   as_text       the positions of columns that must not be read as numbers
lead_rows <- 100
lead_bytes <- 2^20

read_lead <- function(text, file, wanted, call) {
  header <- read_header(text, file, wanted, call)
  lead <- list(text = paste0(header$text, "\n", collapse = "", recycle0 = TRUE), n_rows = 0)
  lead$header <- header$text
  records <- record_buffer_peek(text$buffer, text$records(lead_rows))
  if (length(records$lines) == 0) {
    return(lead)
  }
  count <- sum(cumsum(nchar(records$text, "bytes")) <= lead_bytes)
  count <- min(length(records$lines), max(count, 2))
  lead$is_short <- has_short_header(file, lead, count)
  table <- parse_records(file, lead, count, call)
  if (lead$is_short) {
    check_row_names(table, header, file$path, call)
  }

  lead$text <- record_buffer_text(text$buffer, count, lead$text)
  check_decimal_mark(table, lead, records, file, call)
  lead$n_rows <- count
  lead$names <- names(table$columns)
  lead$labels <- column_labels(lead$names, file, call)
  lead$kept <- !holds_no_data(table, lead$header)
  check_has_columns(lead$labels[lead$kept], wanted, file, call)
  lead$as_text <- which(lead$labels %in% c(file$source$categorical, wanted$text))
  lead
}

# The header is the first line that names the most of the wanted columns. Lines above are a title.
read_header <- function(text, file, wanted, call) {
  repeat {
    records <- record_buffer_peek(text$buffer, text$records(lead_rows))
    skipped <- sum(records$lines <= file$source$skip)
    if (skipped == 0) break
    record_buffer_consume(text$buffer, skipped)
  }
  if (!isTRUE(file$source$header) || length(records$lines) == 0) {
    return(NULL)
  }
  check_encoding(records, file$path, call)
  near <- cumsum(c(0, utils::head(nchar(records$text, "bytes"), -1))) <= lead_bytes
  cells <- strsplit(records$text[near], " *[,;\t|\"] *", perl = TRUE)
  at <- which.max(vapply(cells, function(line) sum(wanted$columns %in% line), 1))
  record_buffer_consume(text$buffer, at)
  list(text = records$text[at], line = records$lines[at])
}

# fread() calls a column without a name after its position.
starts_unnamed <- function(table, header) {
  names <- names(table$columns)
  !is.null(header) && identical(names[1], "V1") &&
    (!grepl("^ *\"?V1\\b", header) || "V1" %in% names[-1])
}

# write.table() and pandas can leave the row names' field out of the header altogether. fread()
# copes, with one warning, but only when left to find the header itself.
has_short_header <- function(file, lead, count) {
  text <- record_buffer_text(file$buffer, min(count, 5), lead$text)
  table <- parse_table(text, file, replace(lead, "is_short", TRUE))
  table$warnings == 1 && table$n_rows == min(count, 5) && starts_unnamed(table, lead$header)
}

check_row_names <- function(table, header, path, call) {
  last <- table$columns[[length(table$columns)]]
  if (all(is.na(last)) || length(table$columns) == 2) {
    abort_line(
      path, header$line, "has one name fewer than the rows have fields.",
      paste(
        "The extra field could be a row name, a separator at the end of each row or a decimal",
        "comma. Give all the names in `header`, with `skip`, or set `sep`."
      ), call
    )
  }
}

# fread() reads 1,234 as a decimal, which is safe to assume only beside semicolons.
check_decimal_mark <- function(table, lead, records, file, call) {
  rows <- records$text
  has_comma <- grepl("\\d,\\d", rows)
  if (file$source$dec != "auto" || !any(has_comma) || grepl(";", rows[1], fixed = TRUE)) {
    return(invisible())
  }
  file$source$dec <- "."
  if (could_be_thousands(rows) && !identical(parse_table(lead$text, file, lead)[[1]], table[[1]])) {
    abort_line(
      file$path, records$lines[has_comma][1], "has a comma that could mark decimals or thousands.",
      "Set `dec = \",\"` for decimals, or save the numbers without thousands separators.", call
    )
  }
}

# Row names, and the empty columns that separators at the ends of lines make.
holds_no_data <- function(table, header) {
  names <- names(table$columns)
  empty <- vapply(table$columns, function(column) all(is.na(column)), NA, USE.NAMES = FALSE)
  unused <- empty & names == paste0("V", seq_along(names)) & !is.null(header)
  unused[unused] <- !vapply(names[unused], grepl, NA, x = header, fixed = TRUE)
  unused[1] <- starts_unnamed(table, header)
  unused
}

column_labels <- function(names, file, call) {
  given <- file$source$header
  if (!is.character(given)) {
    return(tidy_cells(names))
  }
  if (length(given) != length(names)) {
    cli_abort(
      "{.arg header} has {length(given)} name{?s}, but {.file {file$path}} has {length(names)}
       column{?s}.",
      call = call
    )
  }
  given
}

check_has_columns <- function(labels, wanted, file, call) {
  is_training <- is.null(wanted$text)
  absent <- setdiff(c(wanted$required, if (is_training) file$source$categorical), labels)
  if (length(absent) > 0) {
    cli_abort(c(
      "{.file {file$path}} lacks the column {.var {absent[1]}}.",
      i = "Its columns were read as {.var {substr(first_few(labels), 1, 40)}}{and_more(labels)}.",
      i = "If those are not its names, set {.arg header}, {.arg skip} or {.arg sep}."
    ), call = call)
  }
}
