# Which rows are trained on. read_rows() returns, for those rows:
#
#   predictors          the raw variables, as a table or as features
#   label_columns       the raw columns that a formula's response reads, or NULL if `y` was given
#   inputs              the columns that terms are made of
#   y, weights, groups  each NULL if there are none
#   kept                their row numbers in the data, or NULL for all
#
# and the `plan`, with the `records` and `forms` that tally_rows() needs; the rows of
# the `subset`; the `weightless` rows; how many were `dropped` for a missing value, the first
# in the `incomplete` input, and whether by na.exclude() (`excludes`).
#
# `per_row` holds the `y`, `weights`, `groups` and `subset` that were given.
read_rows <- function(plan, x, per_row, na_action, arg, call) {
  rows <- given_rows(plan, x, per_row, arg, call)
  na_action <- if (!is.null(na_action)) match.fun(na_action)
  rows$excludes <- identical(na_action, stats::na.exclude)
  # `rows$kept` is looked at only if there is an error, so it is that of the step that failed.
  with_rows_of_data(kept = rows$kept, call = call, {
    if (!is.null(rows$subset)) {
      rows <- keep_rows(rows, rows$subset)
    }
    # Rows of weight 0 go before anything is learnt, so that the fit is the fit without them.
    weightless <- if (is.numeric(rows$weights)) which(rows$weights == 0)
    if (length(weightless) > 0L) {
      rows$weightless <- keep_rows(rows, weightless)
      rows <- keep_rows(rows, seq_along(rows$weights)[-weightless])
    }
    if (nrow(rows$predictors) > 0L) {
      rows <- with_inputs(rows, arg, call)
      # With imputation, only a missing label makes a row incomplete.
      if (!is.null(na_action) && (anyNA(rows$y) || !plan$imputes && anyNA(rows$inputs))) {
        rows <- drop_incomplete(rows, na_action, arg, call)
      }
      rows$weights <- if (!is.null(rows$weights)) read_weights(rows$weights, arg, call)
    }
    if (anyNA(rows$groups)) {
      abort_in_row(which.max(is.na(rows$groups)), "has no value of `groups`.", NULL, arg, call)
    }
  })
  rows
}

# All the rows, before any is dropped.
given_rows <- function(plan, x, per_row, arg, call) {
  x <- if (is.data.frame(x)) x else rows_for(plan, x, arg, call)
  # A matrix of words brings its new words into the model.
  if (inherits(x, term_matrices) && plan$named && plan$plain && is.null(plan$formula)) {
    plan <- widened(plan, union(plan$variables, column_names(x)))
  }
  rows <- list(plan = plan, subset = per_row$subset, dropped = 0L)
  if (is.null(per_row$y) && !is.null(plan$formula)) {
    x <- formula_data(x, call)
    rows$predictors <- named_columns(x, plan$variables, arg, call)
    rows$label_columns <- named_columns(x, plan$formula$label_columns, "data", call, "response ")
  } else {
    rows$predictors <- select_variables(plan, x, arg, call)
    rows$y <- if (!is.null(per_row$y)) label_vector(per_row$y, nrow(x), "y", call)
  }
  for (name in names(Filter(Negate(is.null), per_row[c("weights", "groups")]))) {
    check_row_count(per_row[[name]], nrow(x), name, call)
    rows[[name]] <- read_column(per_row[[name]])
  }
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
  rows$inputs <- rows$predictors
  if (length(plan$formula$computed) > 0L || is.call(plan$formula$response)) {
    rows <- learn_calls(rows, arg, call)
  }
  n_rows <- nrow(rows$inputs)
  if (!is.null(rows$label_columns)) {
    rows$y <- label_vector(rows$y %||% rows$label_columns, n_rows, plan$response, call)
  }
  if (is.data.frame(rows$inputs) && length(recorded_columns(plan, rows$inputs)) > 0L) {
    columns <- table_columns(rows$inputs)
    rows$records <- rows$records %||% seen_records(plan, columns, arg, call)
    rows$inputs <- new_table(conform_columns(plan, columns, arg, call), n_rows)
  }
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

drop_incomplete <- function(rows, na_action, arg, call) {
  imputes <- rows$plan$imputes
  frame <- c(stats::setNames(list(rows$y), rows$plan$response), if (!imputes) rows$inputs)
  incomplete <- frame[are_incomplete(frame)]
  is_complete <- do.call(stats::complete.cases, unname(incomplete))
  row <- which.min(is_complete)
  rows$incomplete <- names(incomplete)[are_incomplete(take_rows(incomplete, row))][1L]
  if (rows$excludes || identical(na_action, stats::na.omit)) {
    rows <- keep_rows(rows, which(is_complete))
  } else {
    complete <- apply_na_action(na_action, frame, call, function(error) {
      problem <- sprintf("has a missing value in column `%s`.", cut_short(rows$incomplete))
      hint <- paste("`na.action` did not accept it:", conditionMessage(error))
      abort_in_row(row, problem, hint, arg, call)
    })
    rows <- keep_rows(rows, as.integer(.subset2(complete, length(complete))))
    rows$y <- .subset2(complete, 1L)
    if (!imputes) rows$inputs <- new_table(.subset(complete, seq_along(frame)[-1L]), nrow(complete))
  }
  rows$dropped <- length(is_complete) - nrow(rows$inputs)
  rows
}

# A user's action may fill values in, as well as drop rows. It is given a last column that numbers
# them. Row names would not do: some functions number the rows anew.
apply_na_action <- function(na_action, frame, call, refuse) {
  numbers <- seq_along(frame[[1L]])
  table <- new_table(c(frame, list("(row)" = numbers)), length(numbers))
  complete <- rlang::try_fetch(na_action(table), error = refuse)
  is_alike <- is.data.frame(complete) && length(complete) == length(table)
  kept <- if (is_alike) .subset2(complete, length(table))
  if (!is.numeric(kept) || !all(kept %in% numbers)) {
    cli_abort(c(
      "{.arg na.action} must return a data frame with the columns that it was given.",
      i = "The last one, {.var (row)}, numbers the rows and must keep its values."
    ), call = call)
  }
  complete
}
