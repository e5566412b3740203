#' @importFrom generics var_imp
#' @export
generics::var_imp

#' Which inputs matter to a perceptron
#'
#' An input's importance is the standard deviation, over the training rows, of what it adds to the
#' score. Unlike a weight, it does not depend on the input's unit, so inputs can be compared.
#' `plot(fit, type = "importance")` draws it.
#'
#' * A factor, an interaction or a term such as `poly(x, 2)` is one input, so a rare level counts
#'   for little. A few wild values do not change the result.
#' * Each word or phrase of [bag_of_words()] is an input. Without `data`, a word that texts repeat
#'   is understated, as only the number of texts that hold it is known.
#' * With more than two classes, each class's weights are measured from the mean of all classes,
#'   and the importance is the root mean square over the classes.
#'
#' Importance describes the model, and does not prove a cause. Inputs that carry the same
#' information share their importance. Kernel and voted models have none.
#'
#' @param object A linear model from [perceptron()].
#' @param data A data frame, matrix or sparse matrix of rows to use in place of the training rows,
#'   or `NULL`. It is needed only by a model that has no record of its
#'   columns: one that is butchered, has over two million columns, or was saved by version 0.1.0.
#' @param ... Not used.
#' @return A tibble, or a data frame if the tibble package is not installed, with the columns `term`
#'   and `importance`. The most important input is first.
#' @seealso [contributions()] to explain single rows.
#' @examples
#' cars <- transform(mtcars, cyl = factor(cyl))
#' fit <- perceptron(am ~ wt + hp + qsec + cyl, cars)
#' var_imp(fit)
#' @export
var_imp.perceptron <- function(object, data = NULL, ...) {
  check_no_extras(...)
  importance_table(open_model(object), data, call = current_env())
}

importance_table <- function(fit, data = NULL, call = caller_env()) {
  check_linear(fit, "importances", call)
  statistics <- if (is.null(data)) column_statistics(fit) else data_statistics(fit, data, call)
  if (is.null(statistics)) {
    cli_abort(c(
      "This model has no record of how much its columns vary.",
      i = "Give rows to measure it on, as {.arg data}."
    ), call = call)
  }
  terms <- model_terms(fit$blueprint, by_word = TRUE)
  importance <- term_importance(fit, terms, statistics)
  ranked <- order(importance, decreasing = TRUE)
  tidy_table(list(term = terms$labels(ranked), importance = importance[ranked]), length(ranked))
}

term_importance <- function(fit, terms, statistics) {
  slopes <- fit$coefficients[-1L, , drop = FALSE]
  # What an input adds to every class alike decides nothing.
  if (ncol(slopes) > 1L) {
    slopes <- slopes - rowMeans(slopes)
  }
  membership <- Matrix::sparseMatrix(seq_along(terms$term), terms$term, x = 1)
  by_term <- function(values) as.matrix(Matrix::crossprod(membership, values))
  # Two levels never occur in one row, so the covariance of their features is minus the product of
  # their means. `covariances` is the sum of that over all the pairs in a term.
  level_means <- slopes * (statistics$means * terms$has_levels[terms$term])
  covariances <- by_term(level_means^2) - by_term(level_means)^2
  variances <- by_term((slopes * statistics$spreads * (statistics$overlap %||% 1))^2) + covariances
  sqrt(pmax(rowMeans(variances), 0))
}

# The columns of one term, such as x and x^2, can cancel. For each feature, this is the spread of
# its term in the rows `x`, over what it would be with no correlation. NULL if no term has several.
term_overlap <- function(fit, x) {
  blueprint <- fit$blueprint
  if (is.null(fit$coefficients) || all(lengths(blueprint$coded) == 0L) && !has_curves(blueprint)) {
    return(NULL)
  }
  widths <- term_widths(blueprint)
  terms <- model_terms(blueprint, by_word = TRUE)
  # The indicators of missing numbers come last. They cancel nothing.
  owners <- terms$term[seq_len(length(terms$term) - blueprint$n_features + sum(widths))]
  shared <- which((tabulate(owners) > 1L)[owners] & !terms$has_levels[owners])
  overlap <- if (length(shared) > 0L) rep(1, length(terms$term))
  for (features in split(shared, terms$term[shared])) {
    slopes <- class_columns(fit$coefficients[features + 1L, , drop = FALSE], positive_of(fit))
    slopes <- slopes - rowMeans(slopes)
    columns <- scale(as.matrix(x[, features, drop = FALSE]), scale = FALSE)
    ratio <- sum((columns %*% slopes)^2) / sum(colSums(columns^2) * slopes^2)
    overlap[features] <- if (is.finite(ratio)) sqrt(ratio) else 1
  }
  overlap
}

# For each column of the data, the importance of the most important term that reads it. NULL if
# the model has no importances.
variable_importance <- function(fit) {
  if (!has_importance(fit)) {
    return(NULL)
  }
  importance <- term_importance(fit, model_terms(fit$blueprint), column_statistics(fit))
  read <- term_variables(fit$blueprint)
  ranked <- order(importance[seq_along(read)], decreasing = TRUE)
  read <- read[ranked]
  variables <- variable_names(fit$blueprint)
  stats::setNames(rep(importance[ranked], lengths(read))[match(variables, unlist(read))], variables)
}

has_importance <- function(fit) {
  !is.null(fit$coefficients) && !is.null(column_statistics(fit))
}
