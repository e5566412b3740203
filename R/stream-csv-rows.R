# Cuts a delimited file into blocks of whole rows. data.table::fread() parses them, but it cannot
# read a file in pieces or give line numbers, and where quotes are wrong it guesses. So a pattern
# first finds where each row ends. A `form` has a `sep`, a `quote` and `joins_times`.

quoted_cell <- function(form) {
  sprintf(" *+(?:%1$s[^%1$s]*+%1$s)++ *(?=[%2$s\n])", form$quote, form$sep)
}

has_quoted_cell <- function(text, form) {
  start <- sprintf("(?<![^%s\n]) *+%s", form$sep, form$quote)
  form$quote != "" && has_match(form$quote, text) && has_match(start, text)
}

any_line <- "[^\n]*+\n"

# A quote is special only at the start of a cell. Each `step` jumps to the next cell that has one.
row_pattern <- function(form) {
  bare_cell <- sprintf("(?! *%s)[^%s\n]*+", form$quote, form$sep)
  step <- sprintf("(?:[^%s\n]*[%s])?+(?:%s|%s)", form$quote, form$sep, quoted_cell(form), bare_cell)
  if (form$quote == "") any_line else sprintf("%1$s(?:[%2$s]%1$s)*+\n", step, form$sep)
}

# The rows of a text, up to the first that does not match.
cut_rows <- function(text, pattern) {
  starts <- gregexpr(sprintf("\\G(?:%s)", pattern), text, perl = TRUE, useBytes = TRUE)[[1]]
  ends <- starts + attr(starts, "match.length") - 2
  with_utf8_mark(substring(`Encoding<-`(text, "bytes"), starts, ends))[starts > 0]
}

# The usual case, which is quicker to see: no line is blank, and each quote closes on its own line.
is_row_a_line <- function(text, form) {
  closed <- "(?<=[%2$s\n])(?:%1$s[^%1$s\n]*+%1$s)++(?=[%2$s\n])(*SKIP)(*FAIL)"
  fault <- sprintf(paste0(closed, "|(?<=[%2$s\n ])%1$s"), form$quote, form$sep)
  !has_match("\n *\n", text) && (form$quote == "" || !has_match(fault, text))
}

# The cells of each row, still in their quotes. This is slow, so it is for headers and for faults.
split_cells <- function(rows, sep, quote) {
  if (sep == " ") rows <- replace_bytes("^ +| +$", "", rows)
  quoted <- sprintf("^%s(*SKIP)(*FAIL)|", quoted_cell(list(sep = sep, quote = quote)))
  pattern <- paste0(if (quote != "") quoted, "[", sep, "]", if (sep == " ") "+")
  strsplit(paste0(rows, sep), pattern, perl = TRUE, useBytes = TRUE)
}

# Undoes two habits of write.table(). It leaves the space in a time without quotes. And it writes \"
# for a quote, which could also be the end of "C:\", so the reading that gets further is taken.
standard_text <- function(text, form) {
  time <- "(?<!\\S)(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:[\\d:.]+)(?!\\S)"
  if (form$joins_times) text <- replace_bytes(time, "\\1T\\2", text)
  escaped <- paste0("\\\\", form$quote)
  if (!has_quoted_cell(text, form) || !has_match(escaped, text)) {
    return(text)
  }
  doubled <- replace_bytes(escaped, strrep(form$quote, 2), text)
  reach <- function(text) sum(count_lines(cut_rows(text, row_pattern(form))))
  if (reach(doubled) >= reach(text)) doubled else text
}

# fread() guesses the form of a text from its first 100 lines, and passes over any that are odd. So
# each block starts with that many plain rows of missing values, which leave it nothing to guess.
lead_rows <- 100L
lead_cell <- "\037"

# Takes the next whole rows from the file: their `text`, and the `lines` on which they start.
read_block <- function(file, bytes = text_block_bytes / 2) {
  waiting <- file$text$fill(bytes = bytes)
  lead <- paste0(paste(rep(lead_cell, length(file$names)), collapse = file$sep), "\n")
  text <- record_buffer_text(file$text$buffer, waiting$records, strrep(lead, lead_rows))
  text <- standard_text(text, file)
  lines <- seq.int(waiting$line, length.out = waiting$records)
  if (is_row_a_line(text, file)) {
    record_buffer_consume(file$text$buffer, waiting$records)
    return(list(text = text, lines = lines))
  }
  pattern <- row_pattern(file)
  rows <- cut_rows(text, pattern)
  heights <- count_lines(rows[-seq_len(lead_rows)])
  # A quote that is open at the end of the text may yet close in the next block.
  is_open <- function() length(cut_rows(paste0(text, file$quote, "\n"), pattern)) > length(rows)
  is_last <- waiting$at_end || waiting$bytes > longest_record_bytes
  is_stray <- sum(heights) < waiting$records && (is_last || !is_open())
  if (lacks_quotes(text, lines, heights, is_stray, file)) {
    file$quote <- ""
    return(read_block(file, bytes))
  }
  if (length(heights) == 0) {
    problem <- "starts a row in which a quote is not closed, or is closed before its cell ends."
    if (is_stray) abort_line(file$path, lines[1], problem, quote_hint, file$call)
    return(read_block(file, 2 * waiting$bytes))
  }
  record_buffer_consume(file$text$buffer, sum(heights))
  # With one column, a blank line is how a missing value is written.
  is_kept <- has_match("[^ ]", rows) | length(file$names) == 1
  starts <- (cumsum(heights) - heights + 1)[is_kept[-seq_len(lead_rows)]]
  list(text = paste0(rows[is_kept], "\n", collapse = ""), lines = lines[starts])
}

block_rows <- function(block, file) cut_rows(block$text, row_pattern(file))[-seq_len(lead_rows)]

quote_hint <- "If quotes in this file are ordinary text, set `quote = \"\"`."

# Tab-separated texts often have no quoting. It shows when a quote `is_stray`, and yet every line is
# as wide as a row. `heights` are the numbers of lines in the rows before that quote.
lacks_quotes <- function(text, lines, heights, is_stray, file) {
  is_likely <- is_stray && file$sep %in% c("\t", "|")
  if (!file$may_lack_quotes || !is_likely && all(heights == 1)) {
    return(FALSE)
  }
  rows <- cut_rows(text, any_line)
  widths <- lengths(split_cells(rows[has_match("[^ ]", rows)], file$sep, ""))
  file$may_lack_quotes <- all(widths == length(file$names))
  if (file$may_lack_quotes && !is_likely) {
    problem <- "opens a quote that a later line closes, but those lines could also be rows."
    hint <- paste(quote_hint, "If they enclose cells, set `quote = '\"'`.")
    abort_line(file$path, lines[which.max(heights > 1)], problem, hint, file$call)
  }
  file$may_lack_quotes
}

# A block's columns at `positions`, of these `types`: "character", "numeric", or "POSIXct" for
# seconds in UTC. A column is text if some cell does not fit.
read_cells <- function(block, file, positions, types = "character") {
  classes <- replace(rep("character", length(file$names)), positions, sub("POSIXct", NA, types))
  quote <- if (has_quoted_cell(block$text, file)) file$quote else ""
  parses <- any(types != "character")
  # fread() refuses some marks for a missing value, which type_columns() then applies.
  marks <- file$source$na[is.na(as.logical(file$source$na)) & has_match("^\\D", file$source$na)]
  marks <- setdiff(marks, file$levels)
  n_rows <- lead_rows + length(block$lines)
  complaint <- NULL
  rlang::local_options(warn = 0)
  # Told the number of rows, it does not sample them first. A second thread would hang after a fork.
  columns <- withCallingHandlers(
    data.table::fread(
      text = block$text, sep = file$sep, quote = quote, header = FALSE, select = positions,
      nrows = n_rows, colClasses = classes, encoding = "UTF-8", tz = "UTC",
      na.strings = c(lead_cell, if (parses) marks), dec = if (parses) decimal_mark(file) else ".",
      strip.white = file$strips, showProgress = FALSE, nThread = 1
    ),
    warning = function(warning) {
      complaint <<- warning
      invokeRestart("muffleWarning")
    }
  )
  if (nrow(columns) != n_rows || !is.null(complaint)) abort_block(block, file, complaint)
  found <- vapply(columns, function(column) class(column)[1], "")
  columns <- lapply(unname(as.list(columns)), .subset, lead_rows + seq_along(block$lines))
  # It also takes a spreadsheet's errors, such as #DIV/0!, for missing numbers.
  has_gaps <- types != "character" & vapply(columns, anyNA, NA)
  is_sound <- found == types
  if (any(has_gaps) && has_match("#[DNRV]", block$text)) is_sound[has_gaps] <- FALSE
  if (!all(is_sound)) {
    return(read_cells(block, file, positions, ifelse(is_sound, types, "character")))
  }
  replace(columns, types == "character", lapply(columns[types == "character"], undouble, quote))
}

undouble <- function(cells, quote) {
  doubled <- if (quote != "") which(has_match(strrep(quote, 2), cells))
  replace(cells, doubled, replace_bytes(strrep(quote, 2), quote, cells[doubled]))
}

abort_block <- function(block, file, cause) {
  widths <- lengths(split_cells(block_rows(block, file), file$sep, file$quote))
  row <- match(TRUE, widths != length(file$names))
  if (is.na(row)) cli_abort("Can't read {.file {file$path}}.", parent = cause, call = file$call)
  problem <- sprintf("has %d columns, where the file has %d.", widths[row], length(file$names))
  hint <- "Look for a stray separator or quote. If the line is sound, set `sep`, `quote` or `skip`."
  abort_line(file$path, block$lines[row], problem, hint, file$call)
}

count_lines <- function(rows) 1 + nchar(replace_bytes("[^\n]++", "", rows), "bytes")

# Working on bytes is quick, and does not depend on the locale.
has_match <- function(pattern, text) grepl(pattern, text, perl = TRUE, useBytes = TRUE)

replace_bytes <- function(pattern, replacement, text) {
  with_utf8_mark(gsub(pattern, replacement, text, perl = TRUE, useBytes = TRUE))
}

with_utf8_mark <- function(text) `Encoding<-`(text, "UTF-8")
