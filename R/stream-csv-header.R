# Finds a delimited file's separator and header, and so its columns.

# In order of preference: a comma can also be a decimal mark, and a space is in most text. A file
# of one column gets the first.
separators <- c("\t", ";", "|", ",", " ")

# Consumes the title and the header, and returns FALSE for a file with no text. It adds to `file`:
#
#   sep, quote, joins_times  its form: see standard_text()
#   may_lack_quotes          TRUE while it could prove to have no quoting: see lacks_quotes()
#   header                   the header as written, or NULL
#   names                    a name for each field; "" for row names, and for a last empty field
read_header <- function(file) {
  source <- file$source
  buffer <- file$text$buffer
  repeat {
    waiting <- file$text$fill()
    text <- record_buffer_text(buffer, 100, "")
    passed <- max(source$skip - waiting$line + 1, if (has_match("[^ \n]", text)) 0 else 100)
    if (passed == 0) break
    if (waiting$records == 0) return(FALSE)
    record_buffer_consume(buffer, min(waiting$records, passed))
  }
  check_utf8(cut_rows(text, any_line), waiting$line + 0:99, file)
  quote <- if (source$quote == "auto") "\"" else source$quote
  present <- Filter(function(sep) has_match(sprintf("[%s]", sep), text), separators)
  seps <- if (source$sep == "auto") union(separators[1], present) else source$sep
  find <- function(sep, joins_times = FALSE) {
    find_table(list(sep = sep, quote = quote, joins_times = joins_times), text, file)
  }
  tables <- lapply(seps, find)
  if (" " %in% seps && isTRUE(source$header)) {
    tables <- append(tables, list(find(" ", joins_times = TRUE)), length(seps) - 1)
  }
  table <- tables[[best_row(do.call(rbind, lapply(tables, `[[`, "score")))]]
  list2env(table$form, file)
  record_buffer_consume(buffer, table$n_lines)
  file$may_lack_quotes <- source$quote == "auto" && !table$is_quoted
  file$names <- column_names_in(table, file)
  file$header <- if (isTRUE(source$header) && length(file$names) >= length(table$cells)) table$row
  check_has_columns(file)
  # A name that comes twice is refused later, if it is used.
  unused <- c("", file$names[duplicated(file$names)])
  file$used <- which(is_wanted(file$names, file$wanted) & !file$names %in% unused)
  if (length(file$used) == 0) file$used <- 1
  TRUE
}

# The header that the text has in this form. It is the row that names the most of the wanted columns
# or, among equals, the first that is as wide as most rows.
find_table <- function(form, text, file) {
  rows <- cut_rows(standard_text(text, form), paste0(row_pattern(form), "|", any_line))
  # A few rows are enough of a very wide file.
  rows <- rows[seq_along(rows) <= 5 | cumsum(nchar(rows, "bytes")) < 2^14]
  written <- split_cells(rows, form$sep, form$quote)
  quoted <- sprintf("(?s)^ *+(?|%1$s(.*)%1$s|(.*?)) *$", form$quote)
  cells <- lapply(written, function(row) undouble(replace_bytes(quoted, "\\1", row), form$quote))
  widths <- lengths(cells)
  filled_widths <- vapply(cells, function(row) max(0, which(nzchar(row))), 1)
  seen <- rev(widths[filled_widths > 0])
  usual <- c(seen[which.max(tabulate(match(seen, seen)))], 0)[1]
  named <- vapply(cells, function(row) sum(file$wanted$columns %in% row), 1)
  # A header may lack a name for the row names, or end in a separator that the rows lack.
  fits <- filled_widths > 0 & widths > 1 & ((usual - widths) %in% 0:1 | filled_widths == usual)
  has_header <- isTRUE(file$source$header)
  at <- best_row(cbind(if (has_header) cbind(named, fits), has_match("[^ ]", rows)))
  list(
    form = form, row = rows[at], cells = cells[[at]], is_quoted = has_quoted_cell(rows[at], form),
    below = do.call(rbind, cells[seq_along(rows) > at & widths == usual]),
    n_lines = sum(count_lines(rows[seq_len(at - !has_header)])),
    score = c(named[at], fits[at], fits[at] * sum(widths == usual), widths[at] > 1)
  )
}

# The row of a matrix that is highest in the first column, then in the second, and so on.
best_row <- function(scores) {
  do.call(order, as.data.frame(-scores))[1]
}

column_names_in <- function(table, file) {
  names <- table$cells
  given <- file$source$header
  if (is.character(given) && length(given) != length(names)) {
    cli_abort(
      "{.arg header} has {length(given)} name{?s}, but {.file {file$path}} has {length(names)}
       column{?s}.",
      call = file$call
    )
  }
  if (!isTRUE(given)) {
    return(if (is.character(given)) given else paste0("V", seq_along(names)))
  }
  cells <- table$below %||% matrix("", 0, length(names))
  names <- names[seq_len(min(length(names), max(ncol(cells), which(nzchar(names)))))]
  # write.table() and pandas can leave the row names' field out of the header.
  if (ncol(cells) == length(names) + 1) {
    if (all(cells[, ncol(cells)] == "") || ncol(cells) == 2) {
      hint <- paste(
        "The extra field could be a row name, or come from a separator within or after a value.",
        "Give all the names in `header`, with `skip`, or set `sep`."
      )
      problem <- "has one name fewer than the rows have fields."
      abort_line(file$path, file$text$fill()$line - 1, problem, hint, file$call)
    }
    names <- c("", names)
  }
  has_values <- seq_along(names) %in% which(colSums(cells != "") > 0)
  ifelse(names == "" & has_values & seq_along(names) > 1, paste0("V", seq_along(names)), names)
}

check_has_columns <- function(file) {
  source <- file$source
  declared <- c(names(source$types), names(source$date_format), names(source$tz))
  absent <- setdiff(c(file$wanted$required, if (is.null(file$wanted$model)) declared), file$names)
  if (length(absent) > 0) {
    cli_abort(c(
      "{.file {file$path}} lacks the column {.var {absent[1]}}.",
      i = "Its columns were read as
           {.var {substr(first_few(file$names), 1, 40)}}{and_more(file$names)}.",
      i = "If those are not its names, set {.arg header}, {.arg skip} or {.arg sep}."
    ), call = file$call)
  }
}
