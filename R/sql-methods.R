#' Predict in a database
#'
#' A linear perceptron is a short formula, so a database can compute it without R.
#' [augment()][augment.perceptron] takes a table from `dplyr::tbl()`, and returns a query that adds
#' the class, the scores and the probabilities. `dplyr::show_query()` prints its SQL. Filter the
#' table first, because the query scores every row that it is given.
#'
#' On **SQLite** (also the `sqlite3` program), **DuckDB**, **PostgreSQL** and **MariaDB**, tests
#' show that the results are those of [predict()][predict.perceptron], with `NULL` for `NA`. MySQL
#' gets the SQL of MariaDB, but is not tested.
#'
#' * A score within rounding error of a tie can get the other class.
#' * A product that is too large or too small for a double can stop the query with an error.
#' * In SQLite, text among numbers is missing. A date is `"2024-01-31"`, or days since 1970.
#'   Another form is an error in the first 100 rows, and missing after them.
#' * Only PostgreSQL tells `.pred_yes` from `.pred_Yes`. Elsewhere the second is `.pred_Yes_1`.
#'
#' # What can be translated
#'
#' Numbers, logicals, factors, dates, their interactions, and terms made with `poly()` of one
#' variable, `scale()`, `factor()`, `cut()`, `ifelse()`, `%in%`, `nchar()`, `substr()`, arithmetic,
#' logic, comparisons and the common mathematical functions.
#'
#' An error names any other term: text, splines, times, your own functions, `%%` by a column, and
#' what databases do in their own ways, such as `paste()`, `tolower()` and `<` between strings.
#' MariaDB has no infinity, so it also refuses terms such as `1 / (1 + exp(x))`. Make plain columns
#' from these first. Kernel and voted models have no SQL.
#'
#' tidymodels and caret turn factors into indicator columns before the model sees them, so the SQL
#' of such a fit needs those columns. To use the table as it is, fit again with [perceptron()].
#'
#' # tidypredict, and other databases
#'
#' `tidypredict::tidypredict_fit(fit)` gives the formula as an R expression, so `tidypredict_sql()`
#' and `tidypredict_to_column()` work too. It gives the positive class's probability if you asked
#' for `probability = TRUE`, and otherwise the score. With more classes it gives a list, by class.
#'
#' dbplyr translates that expression, and so it does for `augment()` on any other database. Dates
#' are then refused, and so is a name or a level with a backslash, which is not safe in every
#' database. `log(0)` is missing, and the database's own rules hold for comparing text, for `NaN`
#' and for the precision of numbers. Prefer `augment()` on the four above.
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
  # dbplyr writes 15 digits of a number, which is enough for a weight.
  fit$coefficients[] <- as.double(sprintf("%.15g", fit$coefficients))
  results <- score_expressions(fit, current_env())
  if (isTRUE(fit$settings$probability)) {
    results <- probability_expressions(fit, results)
  }
  results <- lapply(results, plain_r)
  if (is.null(fit$positive)) results else results[[min(positive_of(fit), length(results))]]
}
