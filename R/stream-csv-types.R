# Gives each column of a delimited file one type, and refuses a cell that does not fit it.
#
# `file$known$types` holds the types so far, by name, for all files of the source. A model or the
# user gives them, or else each is guessed once, from the first block where its column has values.
cell_types <- c("numeric", "character", "logical", "Date", "POSIXct")

# Returns the named columns. One that is not used, or has had no value yet, is all NA.
type_columns <- function(block, file) {
  columns <- rep(list(rep(NA, length(block$lines))), length(file$names))
  # A name that comes twice is refused later, if it is used.
  unused <- c("", file$names[duplicated(file$names)])
  used <- which(is_wanted(file$names, file$wanted) & !file$names %in% unused)
  if (length(used) == 0) used <- 1
  file$plain <- file$plain %||% plain_positions(block, file, used)
  columns[used] <- read_plain_cells(block, file, used)
  column_at <- function(j) {
    list(cells = columns[[j]], name = file$names[j], lines = block$lines, file = file)
  }
  texts <- which(vapply(columns, is.character, NA))
  for (j in texts) {
    check_utf8(columns[[j]], block$lines, file)
    # For bag_of_words(), an empty cell is a text with no words, so its row is kept.
    marks <- setdiff(file$source$na, if (file$names[j] %in% file$wanted$texts) "")
    columns[[j]][data.table::`%chin%`(columns[[j]], marks)] <- NA
    settle_type(column_at(j))
  }
  types <- file$known$types[file$names]
  find_decimal_mark(columns[texts[types[texts] %in% "numeric"]], file)
  for (j in texts[!types[texts] %in% c("character", "word")]) {
    column <- column_at(j)
    columns[[j]] <- switch(types[[j]],
      numeric = as_numbers(column, j %in% file$plain),
      logical = check_cells(as_flags(column$cells), column, "TRUE and FALSE"),
      Date = , POSIXct = as_times(column, types[[j]]),
      rep(NA, length(block$lines))
    )
  }
  codes <- as.numeric(chartr(",", ".", file$source$na[is_plain_number(file$source$na)]))
  if (length(codes) > 0) {
    for (j in which(types == "numeric")) columns[[j]][columns[[j]] %in% codes] <- NA
  }
  stats::setNames(columns, file$names)[nzchar(file$names)]
}

# fread() parses a cell ten times as fast as it makes a string of it. A few rows show which columns
# hold plain numbers or times. Digits of one width may be codes, with a leading zero yet to come.
plain_positions <- function(block, file, used) {
  sample <- read_cells(block, file, used, n_rows = min(1000, max(10, 2^13 %/% length(used))))
  sample <- lapply(sample, setdiff, c("", file$source$na))
  seen <- vapply(sample, function(values) {
    is_code <- all(has_match("^\\d{3,}$", values)) && length(unique(nchar(values))) <= 1
    is_number <- all(is_plain_number(values)) && !is_code && !are_padded_codes(values)
    is_time <- all(has_match(standard_time, values)) && any(has_match(":", values))
    if (is_number) "numeric" else if (is_time) "POSIXct" else "other"
  }, "")
  names <- file$names[used]
  seen[names %in% c(file$wanted$label, names(file$source$date_format))] <- "other"
  is_new <- seen != "other" & is.na(file$known$types[names])
  file$known$types[names[is_new]] <- seen[is_new]
  types <- file$known$types[names]
  is_plain <- types %in% "numeric" & names %in% file$known$given | types == seen
  find_decimal_mark(sample[types %in% "numeric"], file)
  if (decimal_mark(file) == file$sep) integer() else used[which(is_plain)]
}

# fread() does not say which times stated their zone, so it gets them only if all or none did.
read_plain_cells <- function(block, file, used) {
  times <- intersect(file$plain, which(file$known$types[file$names] == "POSIXct"))
  has_zones <- length(times) > 0 && has_match(":\\d\\d[.\\d]*+ ?[-+Z]", block$text)
  is_mixed <- has_zones && has_match("[T ]\\d\\d:[:.\\d]*+(?! ?[-+Z])", block$text)
  columns <- read_cells(block, file, used, setdiff(file$plain, if (is_mixed) times))
  for (k in which(vapply(columns, inherits, NA, "POSIXct"))) {
    zone <- time_zone_of(file$names[used[k]], file$source$tz, file$wanted)
    clock <- as.double(columns[[k]])
    moments <- if (has_zones) clock else clock_in_zone(clock, zone)
    # As text, an hour that the clocks skipped is refused with its line.
    is_skipped <- any(is.na(moments) & !is.na(clock))
    columns[[k]] <- if (is_skipped) format(columns[[k]], "%F %T") else .POSIXct(moments, zone)
  }
  columns
}

# "word" is text with one value so far. It could be a mark for missing numbers, such as NULL.
settle_type <- function(column) {
  known <- column$file$known
  type <- known$types[column$name]
  cells <- if (!type %in% cell_types) filled(column$cells)
  if (length(cells) == 0) {
    return()
  }
  guess <- guess_type(cells, column$name, column$file)
  if (!is.na(type) && !guess %in% c("character", "word") && length(unique(cells)) > 20) {
    row <- which(is_like_number(column$cells) | is_like_date(column$cells))[1]
    abort_typed_cell(column, row, "held only one word in earlier rows")
  }
  known$types[column$name] <- if (is.na(type) || guess == "word") guess else "character"
}

guess_type <- function(cells, name, file) {
  values <- unique(cells)
  # However often a word such as NULL comes, many different numbers beside it show what is meant.
  mostly <- function(fits) sum(fits) > max(20, sum(!fits)) || mean(fits[match(cells, values)]) > 0.5
  format <- setting_for(name, file$source$date_format)
  is_label <- identical(name, file$wanted$label)
  is_number <- if (is_label) all(is_plain_number(values)) else mostly(is_like_number(values))
  if (all(values %in% c("TRUE", "FALSE"))) {
    "logical"
  } else if (!is_label && mostly(is_like_date(values, format))) {
    if (any(has_match(clock_pattern, values), grepl("%[HIRT]", format))) "POSIXct" else "Date"
  } else if (is_number && !are_padded_codes(values)) {
    "numeric"
  } else {
    if (length(values) == 1) "word" else "character"
  }
}

are_padded_codes <- function(values) {
  any(has_match("^0\\d+$", values)) && !any(has_match("\\d[.,]\\d", values))
}

decimal_mark <- function(file) file$dec %||% if (file$sep == ";") "," else "."

# A comma is a decimal mark beside semicolons, or where it could not separate thousands. Beside
# semicolons it is the point that may separate thousands, so 1.200 settles nothing.
find_decimal_mark <- function(columns, file) {
  cells <- if (is.null(file$dec)) unlist(columns, use.names = FALSE)
  cells <- cells[is_plain_number(cells)]
  has <- function(mark) grepl(mark, cells, fixed = TRUE)
  is_sure <- !has_match("^[-+]?[1-9]\\d{0,2}[.,]\\d{3}$", cells)
  votes <- function(mark) sum(has(mark) & (is_sure | mark == decimal_mark(file)))
  if (votes(",") > sum(has(".") & is_sure)) {
    file$dec <- ","
  } else if (votes(".") > 0) {
    file$dec <- "."
  }
}

as_numbers <- function(column, allows_padding) {
  values <- unique(column$cells)
  # A model takes a logical column for a number, as it does in memory.
  if (column$name %in% column$file$known$given && !anyNA(as.logical(filled(values)))) {
    return(as.logical(column$cells))
  }
  other_mark <- setdiff(c(".", ","), decimal_mark(column$file))
  is_number <- is_plain_number(values) & !grepl(other_mark, values, fixed = TRUE)
  if (!allows_padding && are_padded_codes(values)) is_number[has_match("^0\\d", values)] <- FALSE
  numbers <- as.numeric(chartr(",", ".", replace(values, !is_number, NA)))
  hint <- "Numbers can have no units or thousands separators, and `dec` is their decimal mark."
  check_cells(numbers[match(column$cells, values)], column, "numbers", hint)
}

as_flags <- function(cells) {
  values <- unique(cells)
  as.logical(chartr("01", "FT", values))[match(cells, values)]
}

# An empty cell is missing, whatever `na` says, unless its column is text.
filled <- function(cells) {
  cells[!is.na(cells) & nzchar(cells)]
}

is_plain_number <- function(text) {
  has_match("(?i)^ *[-+]?((\\d+[.,]?\\d*|[.,]\\d+)(e[-+]?\\d+)?|inf|infinity|nan) *$", text)
}

# Also amounts, such as 1,234.50, 12% and $5.
is_like_number <- function(text) {
  amount <- "^[-+(\\p{Sc}\u2212 ]*\\d[\\d.,'\\p{Zs}]*[-%)\\p{Sc}]?$"
  is_plain_number(text) | grepl(amount, text, perl = TRUE)
}

# `values` are the column as its type, and NA where a cell did not fit.
check_cells <- function(values, column, holds, hint = NULL) {
  row <- match(TRUE, is.na(values) & !is.nan(values) & nzchar(column$cells, keepNA = TRUE))
  if (!is.na(row)) abort_typed_cell(column, row, paste("holds", holds), hint)
  values
}

abort_typed_cell <- function(column, row, problem, hint = NULL) {
  cell <- quote_text(column$cells[row])
  problem <- sprintf("has %s in column `%s`, which %s.", cell, column$name, problem)
  hint <- paste(c(
    hint, "In `csv_chunks()`, `na` lists the marks for a missing value, and `categorical` or",
    "`types` gives a column another type."
  ), collapse = " ")
  abort_line(column$file$path, column$lines[row], problem, hint, column$file$call)
}

check_utf8 <- function(text, lines, file) {
  line <- lines[match(FALSE, validUTF8(text))]
  hint <- "Set `encoding`. Spreadsheets on Windows often save as \"CP1252\"."
  if (!is.na(line)) abort_line(file$path, line, "is not UTF-8 text.", hint, file$call)
}
