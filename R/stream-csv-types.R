# Gives each column of a delimited file one type, and refuses a cell that does not fit it.
#
# `file$known$types` holds the types so far, by name, for all files of the source. A model or the
# user gives them, or else each is guessed once, from the first block where its column has values.
cell_types <- c("numeric", "character", "logical", "Date", "POSIXct")

# Returns the named columns. One that is not used, or has had no value yet, is all NA.
type_columns <- function(block, file) {
  columns <- rep(list(rep(NA, length(block$lines))), length(file$names))
  file$parsed <- file$parsed %||% parsed_types(block, file)
  columns[file$used] <- read_used_cells(block, file)
  texts <- which(vapply(columns, is.character, NA))
  columns[texts] <- Map(text_column, columns[texts], file$names[texts], list(block), list(file))
  types <- file$known$types[file$names]
  find_decimal_mark(lapply(columns[texts[types[texts] %in% "numeric"]], `[[`, "values"), file)
  columns[texts] <- Map(as_type, columns[texts], types[texts])
  codes <- as.numeric(chartr(",", ".", file$source$na[is_plain_number(file$source$na)]))
  if (length(codes) > 0) {
    for (j in which(types == "numeric")) columns[[j]][columns[[j]] %in% codes] <- NA
  }
  stats::setNames(columns, file$names)[nzchar(file$names)]
}

# The type that fread() is to give each column in use. It parses a cell ten times as fast as it
# makes a string of it, and a few rows show which columns hold plain numbers or times.
parsed_types <- function(block, file) {
  names <- file$names[file$used]
  block$lines <- utils::head(block$lines, min(1000, max(10, 2^13 %/% length(names))))
  sample <- lapply(read_cells(block, file, file$used), setdiff, c("", file$source$na))
  shown <- vapply(sample, plain_type, "")
  shown[names %in% c(file$wanted$label, names(file$source$date_format))] <- NA
  is_new <- is.na(file$known$types[names])
  file$known$types[names[is_new]] <- shown[is_new]
  types <- file$known$types[names]
  find_decimal_mark(sample[types %in% "numeric"], file)
  is_plain <- types == shown | types == "numeric" & names %in% file$known$given
  replace(types, !is_plain %in% TRUE | decimal_mark(file) == file$sep, "character")
}

# Digits of one width may be codes, with a leading zero yet to come.
plain_type <- function(values) {
  is_code <- all(has_match("^\\d{3,}$", values)) && length(unique(nchar(values))) <= 1
  is_number <- all(is_plain_number(values)) && !is_code && !are_padded_codes(values)
  is_time <- all(has_match(standard_time, values)) && any(has_match(":", values))
  if (is_number) "numeric" else if (is_time) "POSIXct" else NA_character_
}

# fread() does not say which times stated their zone, so it gets them only if all or none did.
read_used_cells <- function(block, file) {
  is_time <- file$parsed == "POSIXct"
  has_zones <- any(is_time) && has_match(":\\d\\d[.\\d]*+ ?[-+Z]", block$text)
  is_mixed <- has_zones && has_match("[T ]\\d\\d:[:.\\d]*+(?! ?[-+Z])", block$text)
  types <- replace(file$parsed, is_time & is_mixed, "character")
  columns <- read_cells(block, file, file$used, types)
  for (k in which(is_time & vapply(columns, is.double, NA))) {
    zone <- time_zone_of(file$names[file$used[k]], file$source$tz, file$wanted)
    clock <- columns[[k]]
    moments <- if (has_zones) clock else clock_in_zone(clock, zone)
    # As text, an hour that the clocks skipped is refused with its line.
    is_skipped <- any(is.na(moments) & !is.na(clock))
    columns[[k]] <- if (is_skipped) format(.POSIXct(clock, "UTC")) else .POSIXct(moments, zone)
  }
  columns
}

# Unless a column is known to be text, its distinct `values` are what is judged and converted, and
# `codes` say which of them each cell has. An empty cell has none, whatever `na` says.
text_column <- function(cells, name, block, file) {
  check_utf8(cells, block$lines, file)
  # A level that the model knows is not missing, and nor is a text with no words.
  known <- c(file$wanted$levels[[name]], if (name %in% file$wanted$texts) "")
  marks <- setdiff(file$source$na, known)
  cells[data.table::`%chin%`(cells, marks)] <- NA
  values <- if (!file$known$types[name] %in% "character") filled(unique(cells))
  codes <- if (!is.null(values)) data.table::chmatch(cells, values)
  settle_type(list(
    cells = cells, values = values, codes = codes, name = name, lines = block$lines, file = file
  ))
}

# "word" is text with one value so far. It could be a mark for missing numbers, such as NULL.
settle_type <- function(column) {
  known <- column$file$known
  type <- known$types[column$name]
  if (type %in% cell_types || length(column$values) == 0) {
    return(column)
  }
  guess <- guess_type(column)
  if (!is.na(type) && !guess %in% c("character", "word") && length(column$values) > 20) {
    is_typed <- is_like_number(column$values) | is_like_date(column$values)
    abort_typed_cell(column, is_typed, "held only one word in earlier rows")
  }
  known$types[column$name] <- if (is.na(type) || guess == "word") guess else "character"
  column
}

guess_type <- function(column) {
  values <- column$values
  counts <- tabulate(column$codes, length(values))
  # However often a word such as NULL comes, many different numbers beside it show what is meant.
  mostly <- function(fits) sum(fits) > max(20, sum(!fits)) || sum(counts[fits]) > sum(counts[!fits])
  format <- setting_for(column$name, column$file$source$date_format)
  is_label <- identical(column$name, column$file$wanted$label)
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

# The first number that shows a decimal mark settles it. A mark that could separate thousands shows
# nothing, unless it is the usual one for the file's separator.
find_decimal_mark <- function(columns, file) {
  values <- if (is.null(file$dec)) unlist(columns, use.names = FALSE)
  values <- values[has_match("[.,]", values) & is_plain_number(values)]
  marks <- c(".", ",")[1 + has_match(",", values)]
  could_group <- has_match("^[-+]?[1-9]\\d{0,2}[.,]\\d{3}$", values)
  shown <- marks[!could_group | marks == decimal_mark(file)]
  if (length(shown) > 0) file$dec <- shown[1]
}

as_type <- function(column, type) {
  values <- switch(type,
    character = , word = return(column$cells),
    numeric = as_numbers(column),
    logical = check_values(as.logical(chartr("01", "FT", column$values)), column, "TRUE and FALSE"),
    Date = , POSIXct = as_times(column, type),
    NA
  )
  values[column$codes]
}

as_numbers <- function(column) {
  file <- column$file
  values <- column$values
  # A model takes a logical column for a number, as it does in memory.
  if (column$name %in% file$known$given && !anyNA(as.logical(values))) {
    return(as.logical(values))
  }
  other_mark <- setdiff(c(".", ","), decimal_mark(file))
  is_number <- is_plain_number(values) & !grepl(other_mark, values, fixed = TRUE)
  may_be_codes <- file$parsed[[column$name]] != "numeric"
  if (may_be_codes && are_padded_codes(values)) is_number[has_match("^0\\d", values)] <- FALSE
  numbers <- as.numeric(chartr(",", ".", replace(values, !is_number, NA)))
  hint <- "Numbers can have no units or thousands separators, and `dec` is their decimal mark."
  check_values(numbers, column, "numbers", hint)
}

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

# `typed` are the column's values as its type, and NA where one did not fit.
check_values <- function(typed, column, holds, hint = NULL) {
  is_odd <- is.na(typed) & !is.nan(typed)
  if (any(is_odd)) abort_typed_cell(column, is_odd, paste("holds", holds), hint)
  typed
}

# Names the first cell whose value `is_odd`.
abort_typed_cell <- function(column, is_odd, problem, hint = NULL) {
  row <- match(TRUE, is_odd[column$codes])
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
