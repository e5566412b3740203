# A model has one record for each raw column, and for each input that its formula computes. Data
# from any place is made to fit those records by conform_column(), before anything else reads it.
#
#   type        see column_type()
#   unit, zone  see unit_of(); and the time zone of a POSIXct
#   names       what follows the label in the name of each column of a matrix, or ""
#   levels      NULL unless it is a categorical input, and the `counts` of the rows with each
#   factor      NULL unless a call reads a factor's codes: see used_codes()
#   words       NULL unless it is text: see learn_text()
new_record <- function(type, unit = "", zone = NULL, names = "") {
  list(
    type = type, unit = unit, zone = zone, names = names, levels = NULL, counts = NULL,
    factor = NULL, words = NULL
  )
}

is_category <- function(record) {
  !is.null(record$levels)
}

describe_column <- function(x) {
  type <- column_type(x)
  is_matrix <- type == "numeric" && NCOL(x) != 1L
  new_record(
    type, unit_of(x),
    zone = if (type == "POSIXct") attr(x, "tzone")[1L] %||% "",
    names = if (is_matrix) colnames(x) %||% as.character(seq_len(ncol(x))) else ""
  )
}

# Wide data is mostly plain numbers, so their records are not stored. A draft has met no values.
column_records <- function(plan, names) {
  records <- as.list(plan$records)[match(names, base::names(plan$records))]
  records[lengths(records) == 0L] <- list(new_record(if (is_draft(plan)) "empty" else "numeric"))
  stats::setNames(records, names)
}

# The positions of the `columns` that are not plain numbers, now or in training.
recorded_columns <- function(plan, columns) {
  which(
    !are_plain_numbers(columns) | vapply(columns, is.logical, NA) |
      names(columns) %in% names(plan$records)
  )
}

# The records that these columns have in `plan`, or give it if it knows nothing of them yet.
seen_records <- function(plan, columns, arg, call) {
  columns <- columns[recorded_columns(plan, columns)]
  Map(function(x, known, label, is_input) {
    record <- if (known$type == "empty") describe_column(x) else known
    if (is_input && record$type == "other") {
      cli_abort(c(
        "Column {.var {label}} of {.arg {arg}} is {describe(x)}.",
        i = "Predictors must be numbers, logicals, factors, text, dates or numeric matrices."
      ), call = call)
    }
    # As in model.matrix(), a formula's logical is a category with both its levels, seen or not.
    if (is_input && known$type == "empty") {
      record["levels"] <- list(switch(record$type,
        character = character(),
        logical = if (!is.null(plan$formula)) c("FALSE", "TRUE")
      ))
    }
    record
  }, columns, column_records(plan, names(columns)), names(columns), names(columns) %in% plan$inputs)
}

# `columns` is a named list. A list column may be whatever the calls that read it can take.
conform_columns <- function(plan, columns, arg, call, which = recorded_columns(plan, columns)) {
  labels <- names(columns)[which]
  columns[which] <- Map(function(x, record, label, is_input) {
    if (rlang::is_bare_list(x) && !is_input) x else conform_column(x, record, label, arg, call)
  }, columns[which], column_records(plan, labels), labels, labels %in% plan$inputs)
  columns
}

# Gives `x` in the type, unit and zone of its record, or refuses it. A category becomes a factor.
conform_column <- function(x, record, label, arg, call) {
  is_ready <- is.factor(x) && identical(levels(x), record$levels)
  if (is_ready || record$type %in% c("other", "text")) {
    return(x)
  }
  values <- withCallingHandlers(read_column(x), error = function(error) {
    cli_abort("Cannot read column {.var {label}} of {.arg {arg}}.", parent = error, call = call)
  })
  if (is.matrix(values) && ncol(values) == 1L && !is.object(values)) {
    values <- as.vector(values)
  }
  levels <- record$levels %||% record$factor$levels
  if (record$type == "empty") {
    return(values)
  }
  if (!has_type(x, record, levels)) {
    if (!is.atomic(values) || !all(is.na(values))) {
      cli_abort(c(
        "Column {.var {label}} of {.arg {arg}} must be {type_text(record)}, as in training, not
         {describe(x)}.",
        i = if (length(levels) > 0L) "Its levels are {.val {first_few(levels)}}{and_more(levels)}."
      ), call = call)
    }
    values <- matrix(NA, NROW(x), length(record$names))[, , drop = length(record$names) == 1L]
  }
  if (is.null(levels)) in_units(values, record, label, call) else as_known_levels(values, levels)
}

# Whether `x` can stand for the column of this record. A number is never a time.
has_type <- function(x, record, levels) {
  type <- column_type(x)
  if (NCOL(x) != length(record$names)) {
    return(FALSE)
  }
  if (!is.null(levels)) {
    is_number <- type == "numeric" && are_level_numbers(read_column(x), levels)
    return(is_number || type %in% c("character", "logical", "text"))
  }
  switch(record$type,
    character = is.atomic(x),
    logical = ,
    numeric = type %in% c("numeric", "logical") && record$unit %in% c("", unit_of(x)),
    type == record$type
  )
}

# What data must be like, in a message. One difftime can be converted to the unit of another.
type_text <- function(record) {
  paste0(
    if (record$type == "character" || !is.null(record$levels)) "text or a factor" else record$type,
    if (nzchar(record$unit) && record$type != "difftime") paste(" with the unit", record$unit),
    if (length(record$names) > 1L) paste(" with", length(record$names), "columns")
  )
}

# Calls such as I(wait > 2), format(time, "%H") and paste(flag) must see what they saw in training.
in_units <- function(x, record, label, call) {
  if (record$type == "character") {
    return(as.character(x))
  }
  if (record$type == "logical" && all(x %in% c(0, 1, NA))) {
    return(as.logical(x))
  }
  if (record$type == "difftime" && is.object(x) && nzchar(record$unit)) {
    units(x) <- record$unit
  }
  if (!is.null(record$zone)) {
    x <- .POSIXct(as.double(x), record$zone)
  }
  is_named <- !is.null(colnames(x)) && !identical(record$names, as.character(seq_len(ncol(x))))
  if (is_named && !identical(colnames(x), record$names)) {
    x <- x[, locate_columns(record$names, colnames(x), label, call), drop = FALSE]
  }
  x
}
