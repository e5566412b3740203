# Which rows are trained on. read_rows() returns, for those rows:
#
#   predictors          the raw variables, as a table or as features
#   label_columns       the raw columns that a formula's response reads, or NULL if `y` was given
#   inputs              the columns that terms are made of
#   y, weights, groups  each NULL if there are none
#   kept                their row numbers in the data, or NULL for all
#
# and the `plan`, with the `records`, `calls` and `forms` that tally_rows() needs; the rows of
# the `subset`; the `weightless` rows; how many were `dropped` for a missing value, in which
# `incomplete` inputs, and whether by na.exclude() (`excludes`).
#
# `per_row` holds the `y`, `weights`, `groups` and `subset` that were given.
read_rows <- function(plan, x, per_row, na_action, arg, call) {
  x <- rows_for(plan, x, arg, call)
  has_response <- is.null(per_row$y) && !is.null(plan$formula)
  if (has_response) {
    x <- formula_data(x, call)
  }
  # A matrix of words brings its new words into the model.
  if (inherits(x, term_matrices) && plan$named && plan$plain && is.null(plan$formula)) {
    plan <- widened(plan, union(plan$variables, column_names(x)))
  }
  rows <- list(
    plan = plan, predictors = select_variables(plan, x, arg, call), dropped = 0L,
    label_columns = if (has_response) response_columns(plan, x, call), subset = per_row$subset,
    y = if (!is.null(per_row$y)) label_vector(per_row$y, nrow(x), "y", call)
  )
  for (name in names(Filter(Negate(is.null), per_row[c("weights", "groups")]))) {
    check_row_count(per_row[[name]], nrow(x), name, call)
    rows[[name]] <- read_column(per_row[[name]])
  }
  # `rows$kept` is looked at only if there is an error, so it is that of the step that failed.
  with_rows_of_data(kept = rows$kept, call = call, {
    if (!is.null(rows$subset)) {
      rows <- keep_rows(rows, rows$subset)
    }
    # Rows of weight 0 go before anything is learnt, so that the fit is the fit without them.
    weightless <- if (is_number_like(rows$weights)) which(rows$weights == 0)
    if (length(weightless) > 0L) {
      rows$weightless <- keep_rows(rows, weightless)
      rows <- keep_rows(rows, seq_along(rows$weights)[-weightless])
    }
    if (nrow(rows$predictors) > 0L) {
      rows <- drop_incomplete(with_inputs(rows, arg, call), na_action, arg, call)
      rows$weights <- if (!is.null(rows$weights)) read_weights(rows$weights, arg, call)
    }
    if (anyNA(rows$groups)) {
      abort_in_row(which.max(is.na(rows$groups)), "has no value of `groups`.", NULL, arg, call)
    }
  })
  rows
}

check_row_count <- function(x, n_rows, arg, call) {
  if (length(x) != n_rows) {
    cli_abort(
      "{.arg {arg}} must have one value per row: it has {length(x)} for {n_rows} row{?s}.",
      call = call
    )
  }
}

# The row numbers that `subset` picks, as for glm(): a missing value picks none.
subset_rows <- function(subset, n_rows, row_names, call) {
  rows <- if (is.character(subset)) match(subset, row_names) else subset
  is_fine <- if (is.logical(rows)) {
    length(rows) %in% c(1L, n_rows)
  } else {
    is.numeric(rows) && isTRUE(all(abs(rows) <= n_rows) && (all(rows >= 0) || all(rows <= 0)))
  }
  rows <- if (is_fine) seq_len(n_rows)[rows]
  if (all(is.na(rows))) {
    cli_abort(c(
      "{.arg subset} must pick some of the {show_count(n_rows)} rows of {.arg data}.",
      i = "Give TRUE or FALSE for each row, or the numbers or names of rows."
    ), call = call)
  }
  rows[!is.na(rows)]
}

with_inputs <- function(rows, arg, call) {
  plan <- rows$plan
  inputs <- rows$predictors
  if (length(plan$formula$computed) > 0L || is.call(plan$formula$response)) {
    rows <- learn_calls(rows, arg, call)
    inputs <- new_table(c(rows$values, inputs)[plan$inputs], nrow(inputs))
  }
  if (!is.null(rows$label_columns)) {
    rows$y <- label_vector(rows$y %||% rows$label_columns, nrow(inputs), plan$response, call)
  }
  if (is.data.frame(inputs) && length(recorded_columns(plan, inputs)) > 0L) {
    columns <- table_columns(inputs)
    rows$records <- rows$records %||% seen_records(plan, columns)
    inputs <- new_table(conform_columns(plan, columns, arg, call), nrow(inputs))
  }
  rows$inputs <- inputs
  rows
}

keep_rows <- function(rows, keep) {
  rows$kept <- (rows$kept %||% seq_len(nrow(rows$predictors)))[keep]
  is_shared <- identical(rows$inputs, rows$predictors)
  for (part in c("predictors", "label_columns", "y", "weights", "groups")) {
    rows[[part]] <- slice_of(rows[[part]], keep)
  }
  rows$inputs <- if (is_shared) rows$predictors else slice_of(rows$inputs, keep)
  rows
}

# With imputation, only a missing label makes a row incomplete.
drop_incomplete <- function(rows, na_action, arg, call) {
  if (is.null(na_action)) {
    return(rows)
  }
  na_action <- match.fun(na_action)
  rows$excludes <- identical(na_action, stats::na.exclude)
  imputes <- rows$plan$imputes
  frame <- c(stats::setNames(list(rows$y), rows$plan$response), if (!imputes) rows$inputs)
  incomplete <- frame[are_incomplete(frame)]
  if (length(incomplete) == 0L) {
    return(rows)
  }
  n_rows <- nrow(rows$inputs)
  rows$incomplete <- names(incomplete)
  if (rows$excludes || identical(na_action, stats::na.omit)) {
    rows <- keep_rows(rows, which(do.call(stats::complete.cases, unname(incomplete))))
  } else {
    # Any other action may also fill values in. Row names would not do: some number the rows anew.
    table <- new_table(c(frame, list("(row)" = seq_len(n_rows))), n_rows)
    complete <- rlang::try_fetch(na_action(table), error = function(error) {
      hint <- paste("`na.action` did not accept it:", conditionMessage(error))
      abort_missing(incomplete, hint, arg, call)
    })
    rows <- keep_rows(rows, rows_left(complete, table, call))
    rows$y <- .subset2(complete, 1L)
    if (!imputes) rows$inputs <- new_table(.subset(complete, seq_along(frame)[-1L]), nrow(complete))
  }
  rows$dropped <- n_rows - nrow(rows$inputs)
  rows
}

# The numbers of the rows of `table` that an na.action gave back as `complete`.
rows_left <- function(complete, table, call) {
  kept <- if (is.data.frame(complete) && length(complete) == length(table)) {
    .subset2(complete, length(table))
  }
  if (!is.numeric(kept) || !all(kept %in% seq_len(nrow(table)))) {
    cli_abort(c(
      "{.arg na.action} must return a data frame with the columns that it was given.",
      i = "The last one, {.var (row)}, numbers the rows and must keep its values."
    ), call = call)
  }
  as.integer(kept)
}
