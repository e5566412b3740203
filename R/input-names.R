# Columns are found by name, so names must be present and unambiguous.

column_names <- function(x) {
  if (is.data.frame(x)) names(x) else dimnames(x)[[2L]]
}

has_names <- function(given) {
  any(!is.na(given) & nzchar(given))
}

# A column without a name is called after its position, as in `cbind(a, a^2)`.
complete_names <- function(given, n_columns) {
  names <- given %||% character(n_columns)
  blank <- which(is.na(names) | !nzchar(names))
  if (length(blank) == 0L) {
    return(names)
  }
  names[blank] <- sprintf("x%d", blank)
  replace(names, blank, distinct_names(names, keep = !seq_along(names) %in% blank)[blank])
}

# Names that we made up give way to the user's own.
distinct_names <- function(names, keep) {
  if (anyDuplicated(names)) {
    by_priority <- order(!keep)
    names[by_priority] <- make.unique(names[by_priority])
  }
  names
}

check_distinct <- function(names, arg, call) {
  repeated <- anyDuplicated(names)
  if (repeated) {
    cli_abort(c(
      "{.arg {arg}} has more than one column named {.var {names[repeated]}}.",
      i = "Columns are matched by name, so each needs its own. See {.fn make.unique}."
    ), call = call)
  }
}

locate_columns <- function(wanted, given, arg, call, role = "") {
  positions <- match(wanted, given)
  if (anyNA(positions)) {
    absent <- wanted[is.na(positions)]
    cli_abort(c(
      "{.arg {arg}} lacks the {role}{cli::qty(length(absent))}column{?s}
       {.var {first_few(absent)}}{and_more(absent)}.",
      i = "The model was fitted on {.var {first_few(wanted)}}{and_more(wanted)}."
    ), call = call)
  }
  check_distinct(given[given %in% wanted], arg, call)
  positions
}

named_columns <- function(data, wanted, arg, call, role = "") {
  new_table(.subset(data, locate_columns(wanted, names(data), arg, call, role)), nrow(data))
}

# Where the model's variables are in `newdata`.
variable_positions <- function(blueprint, newdata, arg, call) {
  wanted <- blueprint$variables
  given <- column_names(newdata)
  if (blueprint$named && has_names(given)) {
    if (identical(given, wanted)) {
      return(seq_along(wanted))
    }
    return(locate_columns(wanted, complete_names(given, length(given)), arg, call))
  }
  if (ncol(newdata) != blueprint$width) {
    cli_abort(c(
      "{.arg {arg}} must have {blueprint$width} column{?s}, not {ncol(newdata)}.",
      i = "Without names on both sides, columns are matched by position."
    ), call = call)
  }
  blueprint$positions %||% seq_len(blueprint$width)
}

# The column that some code takes, as in `d$text[rows]` or `factor(d[, "y"])`, or NULL.
column_in <- function(code) {
  if (!is.call(code) || length(code) == 1L) {
    return(if (is.name(code)) as.character(code))
  }
  last <- as.list(code)[length(code)]
  is_named <- rlang::is_call(code, c("[", "[[")) && rlang::is_string(last[[1L]])
  if (is_named || rlang::is_call(code, "$")) as.character(last[[1L]]) else column_in(code[[2L]])
}
