# Cuts a delimited file into blocks of whole rows. data.table::fread() parses them, but it cannot
# read a file in pieces or give line numbers, and where quotes are wrong it guesses. So a pattern
# first finds where each row ends. A `form` has a `sep`, a `quote` and `joins_times`.

quoted_cell <- function(form) {
  sprintf(" *+%1$s(?:[^%1$s]++|%1$s%1$s)*+%1$s *(?=[%2$s\n])", form$quote, form$sep)
}

has_quoted_cell <- function(text, form) {
  form$quote != "" & has_match(sprintf("(?<![^%s\n]) *+%s", form$sep, form$quote), text)
}

any_line <- "[^\n]*+\n"

# A quote is special only at the start of a cell. Each `step` jumps to the next cell that has one.
row_pattern <- function(form) {
  bare_cell <- sprintf("(?! *%s)[^%s\n]*+", form$quote, form$sep)
  step <- sprintf("(?:[^%s\n]*[%s])?+(?:%s|%s)", form$quote, form$sep, quoted_cell(form), bare_cell)
  if (form$quote == "") any_line else sprintf("%1$s(?:[%2$s]%1$s)*+\n", step, form$sep)
}

# The byte at which each row ends, up to the first that does not match.
row_ends <- function(text, pattern) {
  found <- gregexpr(sprintf("\\G(?:%s)", pattern), text, perl = TRUE, useBytes = TRUE)[[1]]
  cumsum(attr(found, "match.length")[found > 0])
}

cut_rows <- function(text, ends) {
  with_utf8_mark(substring(`Encoding<-`(text, "bytes"), c(0, ends[-length(ends)]) + 1, ends - 1))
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
  if (form$quote == "" || !has_match(escaped, text)) {
    return(text)
  }
  doubled <- replace_bytes(escaped, strrep(form$quote, 2), text)
  reach <- function(text) max(0, row_ends(text, row_pattern(form)))
  if (reach(doubled) >= reach(text)) doubled else text
}

# fread() guesses the form of a text from its first 100 lines, and passes over any that are odd. So
# each block starts with that many plain rows, which leave it nothing to guess.
lead_rows <- 100

# Takes the next whole rows from the file. A block has their `text`, the `ends` of the rows in it,
# and the `lines` on which the file's own rows start.
read_block <- function(file, bytes = text_block_bytes / 2) {
  waiting <- file$text$fill(bytes = bytes)
  lead <- strrep(paste0(paste(rep(0, length(file$names)), collapse = file$sep), "\n"), lead_rows)
  text <- standard_text(record_buffer_text(file$text$buffer, waiting$records, lead), file)
  ends <- row_ends(text, row_pattern(file))
  heights <- rep(1, length(ends))
  is_kept <- TRUE
  is_row_a_line <- length(ends) == lead_rows + waiting$records
  if (!is_row_a_line || has_match("\n *\n", text)) {
    rows <- cut_rows(text, ends)
    heights <- count_lines(rows)
    if (!is_row_a_line && file$may_lack_quotes && lacks_quotes(text, heights, waiting, file)) {
      return(read_block(list2env(list(quote = ""), file), bytes))
    }
    # With one column, a blank line is how a missing value is written.
    is_kept <- has_match("[^ ]", rows) | length(file$names) == 1
    text <- paste0(rows[is_kept], "\n", collapse = "")
    ends <- cumsum(nchar(rows[is_kept], "bytes") + 1)
  }
  if (!is_row_a_line && length(heights) == lead_rows) {
    if (waiting$at_end || waiting$bytes > longest_record_bytes) {
      problem <- "starts a row in which a quote is not closed, or is closed before its cell ends."
      abort_line(file$path, waiting$line, problem, quote_hint, file$call)
    }
    return(read_block(file, 2 * waiting$bytes))
  }
  record_buffer_consume(file$text$buffer, sum(heights) - lead_rows)
  lines <- waiting$line - lead_rows + cumsum(heights) - heights
  list(text = text, ends = ends, lines = lines[is_kept][-seq_len(lead_rows)])
}

block_rows <- function(block) {
  cut_rows(block$text, block$ends)[-seq_len(lead_rows)]
}

quote_hint <- "If quotes in this file are ordinary text, set `quote = \"\"`."

# Tab-separated texts often have no quoting. It shows when every line is as wide as a row, and yet
# a quote does not enclose a cell. `heights` are the numbers of lines in the rows before that quote.
lacks_quotes <- function(text, heights, waiting, file) {
  lines <- cut_rows(text, row_ends(text, any_line))
  widths <- lengths(split_cells(lines[has_match("[^ ]", lines)], file$sep, ""))
  file$may_lack_quotes <- all(widths == length(file$names))
  # A quote on the last line may yet close in the next block.
  has_stray_quote <- sum(heights) < length(lines) - !waiting$at_end
  lacks <- file$may_lack_quotes && has_stray_quote && file$sep %in% c("\t", "|")
  if (file$may_lack_quotes && !lacks && any(heights > 1)) {
    problem <- "opens a quote that a later line closes, but those lines could also be rows."
    hint <- paste(quote_hint, "If they enclose cells, set `quote = '\"'`.")
    line <- waiting$line - lead_rows + which.max(heights > 1) - 1
    abort_line(file$path, line, problem, hint, file$call)
  }
  lacks
}

# A block's columns at `positions`, as text. Those in `numeric` are numbers if all their cells are.
read_cells <- function(block, file, positions, numeric = NULL, n_rows = Inf) {
  classes <- ifelse(seq_along(file$names) %in% numeric, "numeric", "character")
  quote <- if (has_quoted_cell(block$text, file)) file$quote else ""
  # fread() refuses some marks for a missing value, which type_columns() then applies.
  marks <- file$source$na[is.na(as.logical(file$source$na)) & has_match("^\\D", file$source$na)]
  complaint <- NULL
  rlang::local_options(warn = 0)
  columns <- withCallingHandlers(
    data.table::fread(
      text = block$text, sep = file$sep, quote = quote, header = FALSE, nrows = lead_rows + n_rows,
      select = positions, colClasses = classes, na.strings = if (length(numeric) > 0) marks,
      dec = if (length(numeric) > 0) decimal_mark(file) else ".", encoding = "UTF-8",
      showProgress = FALSE, nThread = 1
    ),
    warning = function(warning) {
      complaint <<- warning
      invokeRestart("muffleWarning")
    }
  )
  columns <- lapply(unname(as.list(columns)), `[`, -seq_len(lead_rows))
  is_sound <- vapply(columns, rlang::is_bare_double, NA)
  # It also takes a spreadsheet's errors, such as #DIV/0!, for missing numbers.
  if (has_match("#[DNRV]", block$text)) is_sound <- is_sound & !vapply(columns, anyNA, NA)
  if (!all(numeric %in% positions[is_sound])) {
    return(read_cells(block, file, positions, positions[is_sound], n_rows))
  }
  if (!is.null(complaint) || length(columns[[1]]) != min(n_rows, length(block$lines))) {
    abort_block(block, file, complaint)
  }
  replace(columns, !is_sound, lapply(columns[!is_sound], undouble, quote))
}

undouble <- function(cells, quote) {
  doubled <- if (quote != "") which(has_match(strrep(quote, 2), cells))
  replace(cells, doubled, replace_bytes(strrep(quote, 2), quote, cells[doubled]))
}

abort_block <- function(block, file, cause) {
  widths <- lengths(split_cells(block_rows(block), file$sep, file$quote))
  row <- match(TRUE, widths != length(file$names))
  if (is.na(row)) cli_abort("Can't read {.file {file$path}}.", parent = cause, call = file$call)
  problem <- sprintf("has %d columns, where the file has %d.", widths[row], length(file$names))
  hint <- "Look for a stray separator or quote. If the line is sound, set `sep`, `quote` or `skip`."
  abort_line(file$path, block$lines[row], problem, hint, file$call)
}

count_lines <- function(rows) {
  1 + nchar(rows, "bytes") - nchar(replace_bytes("\n", "", rows), "bytes")
}

# Working on bytes is quick, and does not depend on the locale.
has_match <- function(pattern, text) grepl(pattern, text, perl = TRUE, useBytes = TRUE)

replace_bytes <- function(pattern, replacement, text) {
  with_utf8_mark(gsub(pattern, replacement, text, perl = TRUE, useBytes = TRUE))
}

with_utf8_mark <- function(text) `Encoding<-`(text, "UTF-8")
