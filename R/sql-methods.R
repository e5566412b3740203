#' Predict in a database
#'
#' A linear perceptron is a short formula, so a database can compute it without R. The package
#' dbplyr writes the SQL, and quotes names and levels for your database.
#'
#' `tidypredict::tidypredict_fit(fit)` gives the formula as an R expression, so
#' `tidypredict::tidypredict_sql()` and `tidypredict::tidypredict_to_column()` work too:
#'
#' | | Two classes | More classes |
#' |---|---|---|
#' | With `probability = TRUE` | The positive class's probability | A list, by class |
#' | Without | The score, above 0 for the positive class | A list, by class |
#'
#' [augment()][augment.perceptron] takes a table from `dplyr::tbl()`, and returns a query that adds
#' the class, the scores and the probabilities. `dplyr::show_query()` prints its SQL. For many
#' classes this is much shorter, because it computes each score once.
#'
#' The results are those of [predict()][predict.perceptron], whose help has the formulas, except
#' that dbplyr rounds weights to 15 digits. Where `predict()` gives `NA`, the database gives `NULL`;
#' only tidypredict's bare score stays infinite for an infinite value. With `impute = TRUE` the
#' database fills in missing values and unseen levels as R does, and also a value that SQL cannot
#' compute, such as `log(0)`.
#'
#' # What can be translated
#'
#' Numbers, logicals, factors, their interactions, and terms made with `poly()` of one variable,
#' `scale()`, `factor()`, `cut()`, `ifelse()`, `%in%`, `nchar()`, `substr()`, arithmetic, logic,
#' comparisons and the common mathematical functions.
#' Where SQL's meaning is not R's, as in the division of integers, the SQL is written to give R's.
#'
#' Kernel and voted models, text, splines, your own functions, and columns of dates or times are
#' refused. So is what databases do in their own ways: `paste()`, `tolower()`, `<` between strings,
#' and turning strings into numbers. Make plain columns from these first.
#'
#' tidymodels and caret turn factors into indicator columns before the model sees them, so the SQL
#' of such a fit needs those columns. To use the table as it is, fit again with [perceptron()].
#'
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' fit <- perceptron(am ~ log(wt) + factor(cyl), mtcars, probability = TRUE)
#' database <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
#' cars <- dplyr::copy_to(database, mtcars[c("wt", "cyl")], "cars")
#' augment(fit, cars, threshold = 0.3)
#'
#' if (rlang::is_installed("tidypredict")) tidypredict::tidypredict_sql(fit, database)
#' DBI::dbDisconnect(database)
#' @name perceptron_sql
NULL

#' @exportS3Method tidypredict::tidypredict_fit
tidypredict_fit.perceptron <- function(model) {
  fit <- open_model(model)
  scores <- score_expressions(fit, current_env())
  if (is.null(fit$calibration)) {
    return(if (is.null(fit$positive)) scores else scores[[1L]])
  }
  probabilities <- probability_expressions(fit, scores)
  if (is.null(fit$positive)) probabilities else probabilities[[positive_of(fit)]]
}

# augment() for a table in a database. Later columns refer to the scores by name.
augment_query <- function(fit, table, threshold, call) {
  scores <- score_expressions(fit, call)
  locate_columns(variable_names(fit$blueprint), colnames(table), "data", call)
  names(scores) <- if (is.null(fit$positive)) paste0(".score_", fit$classes) else ".score"
  columns <- rlang::syms(names(scores))
  probabilities <- if (!is.null(fit$calibration)) {
    stats::setNames(probability_expressions(fit, columns), paste0(".pred_", fit$classes))
  }
  finite <- lapply(columns, function(score) first_true(list(sql_is_finite(score)), list(score)))
  query <- dplyr::mutate(table, !!!scores)
  query <- dplyr::mutate(query, !!!stats::setNames(finite, names(scores)), !!!probabilities)
  class <- class_expression(fit, columns, threshold)
  dplyr::mutate(query, .pred_class = !!class, .before = !!columns[[1L]])
}
