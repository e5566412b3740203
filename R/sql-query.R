# augment() for a table in a database. The columns, the inputs and the scores are each computed
# once, in a subquery of their own.
augment_query <- function(fit, table, threshold, call) {
  columns <- colnames(table)
  variables <- columns[locate_columns(variable_names(fit$blueprint), columns, "data", call)]
  dialect <- sql_dialect(dbplyr::remote_con(table))
  # Only values can show a type that the database lacks. A dbplyr::lazy_frame() has none to ask.
  n_rows <- if ("Date" %in% intersect(dialect$lacks, column_types(fit$blueprint))) 100L else 0L
  types <- if (inherits(table, "tbl_sql")) {
    used <- dplyr::select(dplyr::ungroup(table), dplyr::all_of(variables))
    dplyr::collect(utils::head(used, n_rows))
  }
  steps <- list(column = list(), input = list(), score = list())
  once <- function(expression, step) {
    is_full <- step != "score" && length(steps[[step]]) >= most_sql_columns
    if (is.name(expression) || is_full) {
      return(expression)
    }
    name <- sprintf(".sql_%s_%d", step, length(steps[[step]]) + 1L)
    steps[[step]][[name]] <<- expression
    as.name(name)
  }
  scores <- score_expressions(fit, call, types, dialect, once)
  add <- function(table, expressions) {
    write <- function(x) if (is.null(dialect)) plain_r(x) else dbplyr::sql(write_sql(x, dialect))
    dplyr::mutate(table, !!!lapply(expressions, write))
  }
  for (step in Filter(length, steps)) {
    table <- add(table, step)
    table <- if (is.null(dialect$fence)) table else utils::head(table, dialect$fence)
  }
  table <- add(table, result_expressions(fit, scores, threshold, dialect, call))
  dplyr::select(table, !dplyr::all_of(unlist(lapply(steps, names), use.names = FALSE)))
}

# Further columns and inputs are computed where they are used. Databases limit a query's columns,
# and dbplyr's time grows with the square of those that it adds.
most_sql_columns <- 50L

result_expressions <- function(fit, scores, threshold, dialect, call) {
  probabilities <- if (!is.null(fit$calibration)) probability_expressions(fit, scores)
  class <- call("decoded", class_expression(fit, scores, probabilities, threshold))
  results <- c(lapply(c(class, scores), where_finite, scores[[1L]]), probabilities)
  no_rows <- matrix(0, 0L, feature_count(fit$blueprint))
  names <- names(prediction_columns(fit, no_rows, threshold, 1L, call))
  # Otherwise a later step of the user's query would read .pred_yes for .pred_Yes.
  if (!isFALSE(dialect$ignores_case)) {
    names <- paste0(names, substring(make.unique(tolower(names), "_"), nchar(names) + 1L))
  }
  stats::setNames(results, names)
}
