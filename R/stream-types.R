# A column must keep one type through a stream, and a stray cell must not make numbers into text.

# NA when the column holds nothing that could tell.
column_type <- function(column) {
  if (is.logical(column)) {
    return(if (all(is.na(column))) NA_character_ else "logical")
  }
  kind <- input_kind(column)
  if (is.na(kind)) class(column)[1] else kind
}

# Returns `types`, a named vector with NA where not yet known, with what this chunk adds.
check_types <- function(types, columns, chunk, call) {
  found <- vapply(columns, column_type, "")
  types <- types %||% found
  for (j in which(found != types)) {
    column <- columns[[j]]
    row <- c(which(!is.na(column) & !is_plain_number(column)), which(!is.na(column)), 1)[1]
    abort_cell(chunk, row, columns[j], paste("was", types[j], "in earlier rows"), call)
  }
  types[is.na(types)] <- found[is.na(types)]
  types
}

# Guessed text that is mostly numbers is numbers, or an error. `settled` columns are known text.
resolve_text <- function(columns, settled, chunk, call) {
  is_text <- vapply(columns, is.character, NA) & names(columns) %in% setdiff(chunk$guessed, settled)
  has_fractions <- function() {
    any(vapply(columns[!is_text], function(x) is.numeric(x) && any(x %% 1 != 0, na.rm = TRUE), NA))
  }
  for (j in which(is_text)) {
    tally <- new_tally(columns[[j]])
    if (length(tally$values) == 0) {
      columns[[j]] <- rep(NA, length(tally$codes))
    } else if (sum(tally$counts[is_like_number(tally$values)]) > sum(tally$counts) / 2) {
      is_odd <- is_doubtful_number(tally$values, chunk$dec, has_fractions)
      if (any(is_odd)) {
        row <- which(is_odd[tally$codes])[1]
        abort_cell(chunk, row, columns[j], "otherwise looks like numbers", call)
      }
      # fread() gives up on a column for the sake of a quoted "NA", or of a word in another chunk.
      columns[[j]] <- as.numeric(chartr(",", ".", tally$values))[tally$codes]
    }
  }
  columns
}

# A comma is no decimal mark if other columns, which `has_fractions()`, may have used the point.
is_doubtful_number <- function(values, dec, has_fractions) {
  is_word <- !is_plain_number(values)
  has <- function(mark) grepl(mark, values, fixed = TRUE)
  if (any(is_word)) {
    return(is_word)
  }
  if (dec != "auto") {
    return(has(setdiff(c(".", ","), dec)))
  }
  if (any(has(","))) {
    return(has(",") & (any(has(".")) || could_be_thousands(values) || has_fractions()))
  }
  has(".") & could_be_thousands(chartr(".", ",", values))
}

# Whether every comma within a number stands where a thousands separator would.
could_be_thousands <- function(text) {
  rest <- gsub("(?<![\\d,])[1-9]\\d{0,2}(,\\d{3})+(?![\\d,])", "", text, perl = TRUE)
  !any(grepl("\\d,\\d", rest, perl = TRUE))
}

# Also amounts, such as 1,234.50, 12% and $5.
is_like_number <- function(text) {
  amount <- "^[-+(\\p{Sc}\u2212 ]*\\d[\\d.,'\\p{Zs}]*[-%)\\p{Sc}]?$"
  is_plain_number(text) | grepl(amount, text, perl = TRUE)
}

is_plain_number <- function(text) {
  grepl("^[-+]?(\\d+[.,]?\\d*|[.,]\\d+)([eE][-+]?\\d+)?$", text, perl = TRUE)
}

abort_cell <- function(chunk, row, column, problem, call) {
  hint <- paste(
    "Write numbers without units or thousands separators, or tell `csv_chunks()`: `na` lists the",
    "marks for a missing value, `dec` is the decimal mark, and `categorical` names the columns",
    "that are not numbers."
  )
  cell <- quote_text(column[[1]][row])
  problem <- sprintf("has %s in column `%s`, which %s.", cell, names(column), problem)
  abort_row(chunk, row, problem, if (!is.null(chunk$guessed)) hint, call)
}

# `x` is features, and `rows` are their rows in the chunk.
check_finite_chunk <- function(x, chunk, rows, call) {
  withCallingHandlers(check_finite(x), perceptron_not_finite = function(error) {
    column <- complete_names(column_names(x), ncol(x))[error$column]
    value <- format(x[error$row, error$column])
    abort_row(
      chunk, rows[error$row], sprintf("has %s in column `%s`.", value, column),
      "Training needs finite numbers.", call
    )
  })
}

# For faults that the in-memory code words, with rows counted within the chunk.
within_chunk <- function(expr, chunk, call) {
  withCallingHandlers(expr, error = function(error) {
    if (!inherits(error, c("perceptron_row_error", "perceptron_limit", "perceptron_cache_error"))) {
      start <- sub("^(.)", "\\L\\1", chunk$place(1), perl = TRUE)
      cli_abort("Can't use the chunk that starts at {start}.", parent = error, call = call)
    }
  })
}
