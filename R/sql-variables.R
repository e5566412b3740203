# The raw columns as SQL reads them: their `values` as doubles or exact text, a made-up value of the
# type that each is `stored` in, and `examples` of the types that the formula's calls get.
# `table` has the database's columns and no rows, or is NULL if they are as in training.
sql_variables <- function(blueprint, table, dialect, once, call) {
  samples <- list(logical = TRUE, integer = 1L, numeric = 1, character = "a", Date = .Date(1))
  readers <- c(
    logical = "logical_column", integer = "number_column", numeric = "number_column",
    character = "text_column", Date = "date_column"
  )
  trained <- column_types(blueprint)
  stored <- mapply(function(type, name) {
    stored_type(table[[name]], type, dialect, list(label = name, call = call))
  }, trained, names(trained))
  read <- function(type, name) once(call(readers[[type]], as.name(name)), "column")
  list(
    values = Map(read, stored, names(stored)), stored = lapply(stored, function(x) samples[[x]]),
    examples = lapply(replace(stored, trained == "logical", "logical"), function(x) samples[[x]])
  )
}

stored_type <- function(x, trained, dialect, context) {
  trained <- sub("empty", "numeric", trained)
  if (!trained %in% c("logical", "numeric", "character", if (!is.null(dialect)) "Date")) {
    abort_untranslatable(context, "It is a {trained} column.")
  }
  stored <- if (rlang::is_bare_integer(x) || is.logical(x)) typeof(x) else column_type(x)
  if (is.null(x) || any(c(stored, trained) %in% dialect$lacks)) {
    return(if (trained == "logical" && "logical" %in% dialect$lacks) "numeric" else trained)
  }
  if (!stored %in% c(trained, if (trained != "Date") c("logical", "integer", "numeric"))) {
    cli_abort(
      "Column {.var {context$label}} of {.arg data} must be {trained}, as in training, not
       {stored}.",
      call = context$call
    )
  }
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
