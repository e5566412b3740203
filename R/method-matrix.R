#' The features that a model sees
#'
#' Gives the matrix that the coefficients multiply, with a named column for each feature. For
#' [bag_of_words()] those are the terms, so this also shows how a text is cut.
#'
#' @param object A model from [perceptron()]. Or a [bag_of_words()], whose vocabulary is then learnt
#'   from its own texts.
#' @param data Rows, as `newdata` of [predict()][predict.perceptron] takes them, in memory. A small
#'   model remembers its training rows, and gives those for `NULL`.
#' @param ... Not used.
#' @return A matrix with a row for each row of `data`, and no column for the intercept. It is a
#'   `dgCMatrix` if the features are sparse, as those of text are. A row with a missing value has an
#'   `NA` in it.
#' @examplesIf requireNamespace("stringi", quietly = TRUE)
#' head(model.matrix(perceptron(Species ~ log(Petal.Width), iris)))
#' colnames(model.matrix(bag_of_words("Not bad!", min_documents = 1, characters = 3)))
#' @importFrom stats model.matrix
#' @export
model.matrix.perceptron <- function(object, data = NULL, ...) {
  check_no_extras(...)
  fit <- open_model(object)
  rows <- data %||% remembered_rows(fit, "give {.arg data}")$predictors
  named_features(encode_new(fit$blueprint, rows, "data"), fit$blueprint)
}

#' @rdname model.matrix.perceptron
#' @export
model.matrix.bag_of_words <- function(object, ...) {
  check_no_extras(...)
  encoded <- encode_predictors(object)
  named_features(encoded$x, encoded$blueprint)
}

named_features <- function(x, blueprint) {
  x <- if (isS4(x)) methods::as(x, "CsparseMatrix") else as.matrix(as_stored(x))
  `dimnames<-`(x, list(NULL, feature_names(blueprint)))
}
