# Which rows are trained on. read_rows() returns, for those rows:
#
#   predictors  the raw variables, as a table or as features
#   inputs      what the formula makes of them; without a formula, the same columns
#   y, weights  each NULL if there are none
#   sources     the columns that the formula's calls read
#   kept        their row numbers, or NULL for all
#
# and the `blueprint`, with what its calls learnt; how many rows were `dropped` for a missing value;
# whether na.exclude() dropped them (`excludes`); and the `weightless` rows.
read_rows <- function(blueprint, x, y, weights, na_action, arg, call) {
  x <- as_rows(x, blueprint$width, arg, call)
  if (is.null(y) && !is.null(blueprint$formula)) {
    x <- formula_data(x, call)
  }
  blueprint <- with_new_words(blueprint, x)
  rows <- list(predictors = select_variables(blueprint, x, arg, call), dropped = 0L)
  if (!is.null(y)) {
    rows$y <- label_vector(y, nrow(x), "y", call)
  } else if (!is.null(blueprint$formula)) {
    rows$label_columns <- response_columns(blueprint, x, call)
  }
  if (!is.null(weights)) {
    check_weight_count(weights, nrow(x), call)
    rows$weights <- read_column(weights)
  }
  rows$blueprint <- blueprint
  # `rows$kept` is looked at only if there is an error, so it is that of the step that failed.
  with_rows_of_data(kept = rows$kept, arg = arg, call = call, {
    rows <- drop_weightless(rows)
    if (nrow(rows$predictors) > 0L) {
      rows <- compute_inputs(rows, arg, call)
      rows <- drop_incomplete(rows, na_action, arg, call)
      rows$weights <- read_weights(rows$weights, arg, call)
    }
  })
  rows
}

keep_rows <- function(rows, keep) {
  n_rows <- nrow(rows$predictors)
  is_shared <- identical(rows$inputs, rows$predictors)
  parts <- c("predictors", "label_columns", "sources", "y", "weights", if (!is_shared) "inputs")
  for (part in parts) {
    rows[[part]] <- slice_of(rows[[part]], keep)
  }
  if (is_shared) {
    rows$inputs <- rows$predictors
  }
  rows$kept <- (rows$kept %||% seq_len(n_rows))[keep]
  rows
}

# They go before anything is learnt, so that the fit is the fit without them.
drop_weightless <- function(rows) {
  weightless <- if (is_number_like(rows$weights)) which(rows$weights == 0)
  if (length(weightless) == 0L) {
    return(rows)
  }
  rows$weightless <- keep_rows(rows, weightless)
  keep_rows(rows, seq_along(rows$weights)[-weightless])
}

# With imputation, only a missing label makes a row incomplete.
drop_incomplete <- function(rows, na_action, arg, call) {
  if (is.null(na_action)) {
    return(rows)
  }
  na_action <- match.fun(na_action)
  rows$excludes <- identical(na_action, stats::na.exclude)
  imputes <- !is.null(rows$blueprint$imputation)
  frame <- c(
    stats::setNames(list(rows$y), rows$blueprint$response),
    if (!imputes) table_columns(rows$inputs)
  )
  incomplete <- frame[are_incomplete(frame)]
  if (length(incomplete) == 0L) {
    return(rows)
  }
  n_rows <- nrow(rows$inputs)
  rows$first_missing <- names(incomplete)[1L]
  # R's own two actions only drop rows, so they need not copy the columns that are complete.
  only_drops <- rows$excludes || identical(na_action, stats::na.omit)
  shown <- if (only_drops) incomplete else frame
  # Row names would not do, because some actions number the rows anew.
  table <- new_table(c(shown, list("(row)" = seq_len(n_rows))), n_rows)
  complete <- rlang::try_fetch(na_action(table), error = function(error) {
    hint <- paste("`na.action` did not accept it:", conditionMessage(error))
    abort_missing(incomplete, hint, arg, call)
  })
  kept <- rows_left(complete, table, call)
  if (!identical(kept, seq_len(n_rows))) {
    rows <- keep_rows(rows, kept)
  }
  rows$dropped <- n_rows - length(kept)
  # Any other may fill values in.
  if (!only_drops) {
    rows$y <- .subset2(complete, 1L)
    if (!imputes) rows$inputs <- new_table(.subset(complete, seq_along(shown)[-1L]), length(kept))
  }
  rows
}

# The numbers of the rows of `table` that an na.action gave back as `complete`.
rows_left <- function(complete, table, call) {
  kept <- if (is.data.frame(complete) && length(complete) == length(table)) {
    .subset2(complete, length(table))
  }
  if (!is.numeric(kept) || !isTRUE(all(kept >= 1 & kept <= nrow(table) & kept == trunc(kept)))) {
    cli_abort(c(
      "{.arg na.action} must return a data frame with the columns that it was given.",
      i = "The last one, {.var (row)}, numbers the rows and must keep its values."
    ), call = call)
  }
  as.integer(kept)
}

# `columns` each have a missing value.
abort_missing <- function(columns, hint, arg, call) {
  firsts <- vapply(columns, function(x) min((which(is.na(x)) - 1) %% NROW(x)) + 1, 1)
  problem <- sprintf("has a missing value in `%s`.", cut_short(names(which.min(firsts))))
  abort_in_row(min(firsts), problem, hint, arg, call)
}

# Refuses what training cannot use, by the name of the user's column.
check_inputs <- function(rows, arg, call) {
  imputes <- !is.null(rows$blueprint$imputation)
  hint <- "Drop such rows, or set `impute = TRUE`."
  x <- rows$inputs
  if (is.data.frame(x)) {
    columns <- table_columns(x)
    incomplete <- if (!imputes) columns[are_incomplete(columns)]
    if (length(incomplete) > 0L) {
      abort_missing(incomplete, hint, arg, call)
    }
    columns <- Filter(is.double, columns)
    numbers <- lapply(columns, list)
    is_plain <- are_plain_numbers(columns)
    numbers[!is_plain] <- lapply(columns[!is_plain], number_columns)
    x <- new_table(unlist(numbers, FALSE, FALSE), nrow(x), rep(names(numbers), lengths(numbers)))
  }
  if (imputes) {
    x <- fill_missing(x, numeric(ncol(x)))
  }
  cell <- if (ncol(x) > 0L) with_core_errors(core_first_non_finite(x, new_runtime()), x, arg, call)
  if (!is.null(cell)) {
    name <- cut_short(complete_names(column_names(x), ncol(x))[cell[2L]])
    problem <- sprintf("has %s in column `%s`.", format(cell[3L]), name)
    hint <- if (is.na(cell[3L])) hint else "Training needs finite numbers."
    abort_in_row(cell[1L], problem, hint, arg, call)
  }
}

# A fault in one row. Whoever knows where the row came from says so: see with_rows_of_data().
abort_in_row <- function(row, problem, hint = NULL, arg, call) {
  cli_abort(
    c("In {.arg {arg}}, row {sprintf('%.0f', row)} {problem}", i = if (!is.null(hint)) "{hint}"),
    class = "perceptron_bad_row", row = row, problem = problem, hint = hint, arg = arg, call = call
  )
}

# `expr` counts only the rows that were `kept`, but a message must point into the user's data.
with_rows_of_data <- function(expr, kept, x = NULL, arg, call) {
  withCallingHandlers(
    expr,
    perceptron_bad_row = function(error) {
      if (!is.null(kept)) abort_in_row(kept[error$row], error$problem, error$hint, error$arg, call)
    },
    perceptron_not_finite = function(error) {
      if (!is.null(kept)) abort_not_finite(kept[error$row], error$column, error$value, x, arg, call)
    }
  )
}
