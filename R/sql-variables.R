# The raw columns as SQL reads them, and how a category's levels are matched there.

# The types that SQL can read, with a made-up value of each, and the dialect's entry that reads it.
sql_examples <- list(logical = TRUE, integer = 1L, numeric = 1, character = "a", Date = .Date(1))
sql_readers <- c(
  logical = "logical_column", integer = "number_column", numeric = "number_column",
  character = "text_column", Date = "date_column"
)

# The type in which the database stores a column that had the type `trained`. `x` is the start of
# that column, or NULL if there is no database to ask.
stored_type <- function(x, trained, context) {
  trained <- sub("empty", "numeric", trained)
  stored <- if (rlang::is_bare_integer(x) || is.logical(x)) typeof(x) else column_type(x)
  lacks <- context$dialect$lacks
  if (trained == "Date" && "Date" %in% lacks) {
    stored <- column_type(sqlite_dates(x %||% numeric(), context$label, context$call))
  } else if (is.null(x) || stored %in% lacks) {
    stored <- if (trained == "logical" && "logical" %in% lacks) "numeric" else trained
  }
  readable <- setdiff(names(sql_readers), if (is.null(context$dialect)) "Date")
  if (!all(c(trained, stored) %in% readable)) {
    abort_untranslatable(context, "It is a {setdiff(c(trained, stored), readable)[1L]} column.")
  }
  conform_column(sql_examples[[stored]], new_record(trained), context$label, "data", context$call)
  stored
}

# For each level, the condition that `value`, of the type of `example`, has it.
sql_matches <- function(value, example, levels, context) {
  if (column_type(example) == "character") {
    spellings <- c("TRUE", "true", "True", "T", "1", "FALSE", "false", "False", "F", "0")
    spellings <- union(levels[!is.na(levels)], spellings)
    found <- split(spellings, factor(match_levels(spellings, levels), seq_along(levels)))
    matches <- lapply(found, function(texts) call("%in%", value, texts))
  } else {
    numbers <- level_numbers(chartr(",", ".", levels))
    is_clear <- !anyDuplicated(numbers, incomparables = NA) && !all(is.na(numbers))
    if (!is_clear || inherits(example, "Date") || "NaN" %in% levels) {
      abort_untranslatable(context, "Its values in the database do not tell which level is meant.")
    }
    matches <- lapply(numbers, sql_prints_as, value, is.double(example))
  }
  replace(unname(matches), is.na(levels), list(call("is.na", value)))
}

# A level has 15 digits of its number, so it stands for up to 90 doubles on either side.
sql_prints_as <- function(number, value, is_double) {
  if (!is_double || !is.finite(number)) {
    return(call("==", value, number))
  }
  near <- number + number * (-100:100) * 2^-54
  ends <- range(near[as.character(near) == as.character(number)])
  call("&", call(">=", value, ends[1L]), call("<=", value, ends[2L]))
}
