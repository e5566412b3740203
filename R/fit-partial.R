#' Continue a fit on more rows
#'
#' Carries a linear model on from where it stopped, its average or vote included, with the settings
#' of its first fit. The model passed in is not changed.
#'
#' * A factor level that the model has not seen gets a weight of its own.
#' * A default fit goes on with the steps of its last epoch. Later weights count for more in its
#'   average.
#' * The scaling follows all the rows so far, so a column may change its spread. A vote stores
#'   standardised rows, and so keeps the first scaling of each column that has varied.
#' * Outliers in a small batch are judged against the earlier rows.
#' * Probabilities are calibrated again, on the past and on these rows, which are scored before they
#'   are trained on.
#' * No rows are held out for `validation`.
#' * The fitted values, the training error and the trace describe the latest rows.
#'
#' With `standardize = FALSE` and no shuffling, one epoch on each chunk gives the weights of one
#' epoch on all the rows. There are two exceptions: a batch ends with its chunk, and the pocket
#' compares weights on the chunk at hand.
#'
#' # Data that changes over time
#'
#' After a long past, a few new rows hardly move the model. `forget` lets go of a share of that past
#' before the new rows are trained on. With `forget = 0.1` in a daily call, the model remembers
#' about ten days. With `forget = 1` it starts from its last weights, and averages over the new rows
#' alone.
#'
#' @param fit A model from [perceptron()] or [perceptron_stream()], without a kernel.
#' @param x A data frame, matrix or sparse matrix with the columns that `fit` was trained on.
#'   Or a source of chunks that brings its own labels, as for [perceptron_stream()]; the vote and
#'   the pocket cannot take one.
#' @param y A vector of labels. For a model fitted with a formula, `NULL` takes them from `x` and
#'   drops the rows that have missing values. Classes that the first fit does not see must be
#'   declared there, with `classes`.
#' @param epochs A whole number: the most passes over these rows. `NULL` is 1, except that a model
#'   of [bag_of_words()] takes as many as its first fit could: one pass hardly learns a word.
#' @param weights A numeric vector with a weight per row, or `NULL`. With a formula model it may
#'   name a column of `x`, and for a source it must.
#' @param forget A number from 0 to 1: the share of the past that the average, the scaling and the
#'   probabilities let go of. The last two always keep enough of it to have 20 rows in all.
#' @inheritParams perceptron
#' @inheritParams perceptron_stream
#' @return A new model of class `perceptron`.
#' @export
#' @examples
#' set.seed(1)
#' chunks <- split(iris[sample(150), ], rep(1:3, each = 50))
#' fit <- perceptron(Species ~ ., chunks[[1]], classes = levels(iris$Species), epochs = 1)
#' for (chunk in chunks[-1]) {
#'   fit <- partial_fit(fit, chunk)
#' }
#' mean(predict(fit, iris) == iris$Species)
partial_fit <- function(fit, x, y = NULL, epochs = NULL, weights = NULL, threads = NULL,
                        forget = 0, cache_dir = tempdir()) {
  call <- current_env()
  fit <- open_model(fit)
  check_can_continue(fit)
  if (!is.null(fit$settings$kernel)) {
    cli_abort(c(
      "{.fn partial_fit} continues linear models, and this one has a kernel.",
      i = "Fit it again on all the rows."
    ))
  }
  settings <- fit$settings
  settings$threads <- threads
  epochs <- epochs %||% if (has_text(fit$blueprint)) settings$epochs else 1
  check_number(epochs, min = 1, max = most_epochs, whole = TRUE)
  local_threads(threads, call)
  check_number(forget, min = 0, max = 1)
  weights <- rlang::enquo(weights)
  if (is_chunk_source(x)) {
    return(continue_on_source(fit, x, y, weights, settings, epochs, forget, cache_dir, call))
  }
  weights <- rlang::eval_tidy(weights, if (is.null(y) && is.data.frame(x)) x)
  chunk <- encode_chunk(fit, x, y, weights, call)
  if (nrow(chunk$x) == 0L) {
    fit$dropped <- fit$dropped + chunk$dropped
    return(fit)
  }
  with_rows_of_data(kept = chunk$kept, call = call, {
    labels <- encode_labels(chunk$y, nrow(chunk$x), fit$classes, fit$positive, chunk$arg, call)
    data <- rows_in_memory(chunk, labels, "x", call)
    data$old_positions <- chunk$old_positions
    continue_fit(fit, data, settings, epochs, forget, call)
  })
}
