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

# The form of the first `file` that is read, unless the name says otherwise. Semicolons are a kind
# of CSV.
output_form <- function(name, file) {
  is_named <- function(ending) grepl(sprintf("(?i)[.]%s([.](gz|bz2|xz))?$", ending), name)
  sep <- file$sep %||% ","
  if (is_named("(tsv|tab)")) sep <- "\t"
  if (is_named("csv") && sep != ";") sep <- ","
  quote <- if (identical(sep, file$sep) && file$quote == "") "" else "\""
  list(sep = sep, quote = quote, dec = if (is.null(file)) "." else decimal_mark(file))
}

# Returns a function that writes a chunk and the columns `added` to it. Rows that have the output's
# form are copied, and any others are written cell by cell.
table_writer <- function(put, name, fit, escape_formulas, call) {
  rlang::check_installed("readr", "to write delimited files.", version = "2.1.0", call = call)
  form <- NULL
  header <- NULL
  write <- function(columns, copied = NULL) {
    text <- format_table(columns, copied, form)
    put(charToRaw(if (escape_formulas) as_plain_text(text, form) else text))
  }
  function(chunk, added) {
    file <- chunk$written$file
    form <<- form %||% output_form(name, file)
    names <- c(file$names, names(added))
    is_copied <- !is.null(file) && file$sep == form$sep && file$quote == form$quote &&
      !any(names(added) %in% file$names) && identical(names, header %||% names)
    columns <- if (!is_copied) replace(input_columns(chunk, fit), names(added), added)
    check_writable(columns, call)
    if (is.null(header)) {
      header <<- names(columns) %||% names
      copied <- if (is_copied) file$header
      write(as.list(if (is.null(copied)) header else names(added)), copied)
    }
    check_same_table(chunk, names(columns) %||% names, header, form, call)
    if (!identical(names(columns), header)) columns <- columns[match(header, names(columns))]
    if (is_copied) write(added, chunk$written$rows) else write(columns)
  }
}

# Cells are written as they came, so every chunk must fit the output's `header` and `form`.
check_same_table <- function(chunk, names, header, form, call) {
  file <- chunk$written$file
  odd <- c(setdiff(names, header), setdiff(header, names), names[duplicated(names)])
  problem <- if (length(odd) > 0 && !identical(names, header)) {
    sprintf("does not fit the output's first rows: they differ in column `%s`.", odd[1])
  } else if (isTRUE(file$dec != form$dec)) {
    "has another decimal mark than the output's first rows."
  } else if (form$quote == "" && (file$quote != "" || file$sep != form$sep)) {
    "may need quotes, which the output's first rows do not use."
  }
  if (!is.null(problem)) abort_row(chunk, 1, problem, "Give each file an output of its own.", call)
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

# One string of all the rows, each after its `copied` text if there is any.
format_table <- function(columns, copied, form) {
  columns <- lapply(columns, writable_column, form$dec)
  text <- readr::format_delim(
    new_table(columns, NROW(columns[[1]]), as.character(seq_along(columns))), form$sep,
    na = "", col_names = FALSE, quote = if (form$quote == "") "none" else "needed",
    escape = if (form$quote == "") "none" else "double"
  )
  if (length(copied) == 0) {
    return(text)
  }
  paste0(copied, form$sep, cut_rows(text, row_pattern(form)), "\n", collapse = "")
}

# A spreadsheet runs a cell that starts with =, and one that starts with +, - or @ and goes on to a
# function, a link or an operator. After an apostrophe it is text.
as_plain_text <- function(text, form) {
  formula <- "(?=%s*+(?:=|[-+@]%s*?(?:[(|!=*/^&]|(?<![\\d.][eE])[-+])))"
  bare <- sprintf(formula, sprintf("(?:(?![%s\n])[\\s\"])", form$sep), sprintf("[^%s\n]", form$sep))
  inner <- "(?:[^\"]|\"\")"
  quoted <- sprintf(formula, "\\s", inner)
  quoted <- sprintf("( *+\")(?:%s(%2$s*+\")|%2$s*+\"(*SKIP)(*FAIL))|", quoted, inner)
  pattern <- sprintf("(?<![^%s\n])(?:%s%s)", form$sep, if (form$quote == "") "" else quoted, bare)
  replace_bytes(pattern, "\\1'\\2", text)
}

writable_column <- function(x, dec) {
  if (inherits(x, "POSIXt")) {
    return(time_text(x))
  }
  # The unit of a duration can change from chunk to chunk.
  if (inherits(x, "difftime") && !inherits(x, "hms")) x <- as.double(x, units = "secs")
  # scale() makes a matrix of one column.
  if (is.array(x)) x <- as.vector(x)
  if (rlang::is_bare_double(x) && dec == ",") chartr(".", ",", x) else x
}

# In UTC, to the microsecond. readr would drop the fraction of a second, and format() cuts it.
time_text <- function(times) {
  sub("[.]?0*Z", "Z", format(as.POSIXct(times) + 5e-7, "%Y-%m-%dT%H:%M:%OS6Z", tz = "UTC"))
}
