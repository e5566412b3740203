#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' A perceptron as tidy tables
#'
#' @param x A model from [perceptron()]. `tidy()` needs one with coefficients.
#' @param data A data frame or matrix: the data that the model was fitted on, dropped rows included.
#'   A small model remembers its own, and needs neither this nor `newdata`.
#' @param newdata A data frame or matrix of rows to predict, or strings for a model of one text.
#'   It takes precedence over `data`. Either may be a table in a database: see [perceptron_sql].
#' @param exponentiate `TRUE` for odds ratios, which a default fit has. With more than two classes,
#'   divide one class's estimate by another's.
#' @param conf.int Only `FALSE`: a perceptron has no standard errors.
#' @param into For a source of chunks, such as [csv_chunks()], given as `data` or `newdata`: a
#'   string, the path of a file to write; a function to call with each chunk; or `NULL` to return
#'   all the rows.
#' @param escape_formulas `TRUE` or `FALSE`: whether a cell of the file that a spreadsheet could
#'   run, such as `=1+1` or `+SUM(A1)`, gets an apostrophe in front, which keeps it text.
#' @inheritParams predict.perceptron
#' @param ... Not used.
#' @return A tibble, or a data frame if the tibble package is not installed.
#'
#' * `tidy()`: a row per weight, with `term` and `estimate`, and `class` for more than two classes.
#' * `glance()`: one row, with `nobs`, `dropped`, `classes`, `features`, `epochs`, `updates`,
#'   `stopped`, `training_error`, `held_out_accuracy`, `held_out_auc`, `held_out_log_loss` and
#'   `baseline_accuracy`: see [summary.perceptron()]. A figure that the model lacks is `NA`.
#' * `augment()`: the data with `.pred_class`, then `.score` for two classes or a `.score_<class>`
#'   for each of more, then a `.pred_<class>` for each class if the model has probabilities.
#'   With `into`, it returns `into` invisibly.
#' @section Data that does not fit in memory:
#' `augment(fit, source, into = path)` writes a delimited UTF-8 file, a chunk at a time. Each row of
#' a delimited source is copied as written, with its decimal mark, and the predictions follow it.
#' A missing prediction is an empty cell. Files with different decimal marks need an output each.
#' From other sources, times are written in UTC to the microsecond, durations in seconds, and a
#' column of lists or binary data is an error.
#'
#' A `.tsv` file gets tabs, and a `.csv` file gets commas, or semicolons if the source has them.
#' Any other name keeps the source's separator. A further `.gz`, `.bz2` or `.xz` compresses it.
#'
#' The file appears only when it is complete: if the disk fills up, an older file of that name stays
#' as it was. It never replaces one of the source's files. If those are not known, as with a query,
#' `path` must be new.
#'
#' A function gets each chunk as a table. From a delimited file, the columns that the model does not
#' use are text, so that IDs and leading zeros stay as written. If the source fails part of the way,
#' the function has already had the earlier chunks.
#'
#' R's numbers hold about 15 digits. So Arrow's 64-bit integers, its UUIDs and its decimal types of
#' more than 15 digits become text, unless the model uses them. A database's driver may round such
#' columns: cast them to text in the query.
#' @examples
#' fit <- perceptron(Species ~ Petal.Length + Petal.Width, iris)
#' tidy(fit)
#' glance(fit)
#' augment(fit, newdata = iris[c(1, 51, 101), ])
#' @name perceptron_tidiers
NULL

#' @rdname perceptron_tidiers
#' @export
tidy.perceptron <- function(x, exponentiate = FALSE, conf.int = FALSE, ...) {
  check_no_extras(...)
  check_flag(exponentiate)
  if (!isFALSE(conf.int)) {
    cli_abort("{.arg conf.int} must be FALSE: a perceptron has no standard errors.")
  }
  weights <- weight_matrix(x)
  if (exponentiate && !is_default(open_model(x)$settings)) {
    cli_abort("{.arg exponentiate} needs a default fit: only its coefficients are log-odds.")
  }
  weights <- if (exponentiate) exp(weights) else weights
  columns <- list(term = rep(rownames(weights), ncol(weights)), estimate = as.vector(weights))
  if (ncol(weights) > 1L) {
    columns <- c(list(class = rep(x$classes, each = nrow(weights))), columns)
  }
  tidy_table(columns, length(weights))
}

#' @rdname perceptron_tidiers
#' @export
glance.perceptron <- function(x, ...) {
  x <- open_model(x)
  right <- if (is.null(x$confusion)) NA_real_ else sum(diagonal(x$confusion)) / sum(x$confusion)
  figure <- function(name) x$report[[name]] %||% NA_real_
  tidy_table(n_rows = 1L, list(
    nobs = x$nobs, dropped = x$dropped, classes = length(x$classes),
    features = feature_count(x$blueprint), epochs = x$epochs, updates = x$updates,
    stopped = x$stopped, training_error = 1 - right, held_out_accuracy = figure("accuracy"),
    held_out_auc = figure("auc"), held_out_log_loss = figure("log_loss"),
    baseline_accuracy = figure("baseline_accuracy")
  ))
}

#' @rdname perceptron_tidiers
#' @export
augment.perceptron <- function(x, data = NULL, newdata = NULL, threshold = NULL, threads = NULL,
                               into = NULL, escape_formulas = TRUE, ..., new_data = NULL) {
  call <- current_env()
  check_no_extras(...)
  fit <- open_model(x)
  newdata <- either_newdata(newdata, new_data)
  given <- newdata %||% data
  check_threshold(threshold, fit, given)
  check_number(threads %||% 1, min = 1, whole = TRUE, arg = "threads")
  remembered <- if (is.null(given)) remembered_rows(fit, "give {.arg data} or {.arg newdata}")
  rows <- given %||% remembered$predictors
  if (is_chunk_source(rows) || !is.null(into)) {
    check_flag(escape_formulas)
    return(augment_source(fit, rows, into, escape_formulas, threshold, threads, call))
  }
  if (inherits(rows, "tbl_lazy")) {
    return(augment_query(fit, rows, threshold, call))
  }
  if (is.null(dim(rows)) && has_text(fit$blueprint)) {
    rows <- rows_for(fit$blueprint, rows, "newdata", call)
    names(rows) <- names(rows) %||% variable_names(fit$blueprint)
  }
  if (!is.data.frame(rows) && !is.matrix(rows)) {
    cli_abort(c(
      "{.fn augment} adds columns to a data frame or a dense matrix, not to {describe(rows)}.",
      i = "Use {.fn predict}."
    ))
  }
  features <- encode_new(fit$blueprint, rows, if (is.null(newdata)) "data" else "newdata")
  added <- prediction_columns(fit, features, threshold, threads, call)
  columns <- select_columns(rows, seq_len(ncol(rows)))
  names(columns) <- complete_names(column_names(rows), ncol(rows))
  if (is.null(given)) {
    labels <- as.integer(remembered$y)
    columns[[response_name(fit$blueprint) %||% ".class"]] <- response_classes(labels, fit)
  }
  columns[names(added)] <- added
  tidy_table(columns, nrow(rows))
}

# The columns that augment() adds, as a named list.
prediction_columns <- function(fit, features, threshold, threads, call) {
  scores <- predict_scores(fit, features, threads, call)
  score_names <- if (is.matrix(scores)) paste0(".score_", fit$classes) else ".score"
  c(
    list(.pred_class = response_classes(decide(scores, fit, threshold, threads, call), fit)),
    columns_of(as.matrix(scores), score_names),
    if (!is.null(fit$calibration)) {
      probability_columns(calibrated_probabilities(scores, fit, threads, call), fit$classes)
    }
  )
}

# A class named "class" must not take the place of the predicted class.
probability_columns <- function(probabilities, classes) {
  columns_of(probabilities, make.unique(c(".pred_class", paste0(".pred_", classes)))[-1L])
}

columns_of <- function(values, names) {
  stats::setNames(lapply(seq_along(names), function(j) as.double(values[, j])), names)
}

tidy_table <- function(columns, n_rows) {
  table <- new_table(columns, n_rows)
  if (rlang::is_installed("tibble")) tibble::as_tibble(table, .name_repair = "minimal") else table
}
