# Errors that point to a row of the user's data.

# A fault in one row. Whoever knows where the row came from says so: see with_rows_of_data().
abort_in_row <- function(row, problem, hint = NULL, arg, call) {
  cli_abort(
    c("In {.arg {arg}}, row {sprintf('%.0f', row)} {problem}", i = if (!is.null(hint)) "{hint}"),
    class = "perceptron_bad_row", row = row, problem = problem, hint = hint, arg = arg, call = call
  )
}

# `expr` counts only the rows that were `kept`, but a message must point into the user's data.
with_rows_of_data <- function(expr, kept, call) {
  withCallingHandlers(expr, perceptron_bad_row = function(error) {
    if (!is.null(kept)) abort_in_row(kept[error$row], error$problem, error$hint, error$arg, call)
  })
}

# Refuses what training cannot use, by the name of the user's column. `rows` have their tally.
check_inputs <- function(rows, arg, call) {
  x <- input_numbers(rows$inputs, names(rows$tally$words))
  if (rows$plan$imputes) {
    x <- fill_missing(x, numeric(ncol(x)))
  }
  check_finite(x, arg, call, gap_hint = "Drop such rows, or set `impute = TRUE`.")
}

# `x` is features.
check_finite <- function(x, arg, call, gap_hint = NULL) {
  cell <- with_core_errors(core_first_non_finite(x, new_runtime()), x, arg, call)
  if (!is.null(cell)) {
    is_gap <- is.na(cell$value)
    name <- column_names(x)[cell$column]
    column <- if (has_names(name)) sprintf("`%s`", cut_short(name)) else label_text(cell$column)
    value <- if (is_gap) "a missing value" else cell$value
    problem <- sprintf("has %s in column %s.", value, column)
    hint <- (if (is_gap) gap_hint) %||% "Every value must be a finite number."
    abort_in_row(cell$row, problem, hint, arg, call)
  }
}
