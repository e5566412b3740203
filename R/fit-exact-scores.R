# Predictions of a model that was trained exactly (see fit-exact.R). Its scores are rounded to the
# finest fraction that rounding errors cannot have reached. A point on the line then scores 0, and
# classes that tie on paper have equal scores.

# NULL unless the model was trained exactly.
exact_denominator <- function(fit) {
  if (!is.null(fit$settings$decimals)) 10^fit$settings$decimals * (fit$settings$divisor %||% 1)
}

# The double nearest to each value, when that is known to be a fraction with this `denominator`.
to_fraction <- function(values, denominator) {
  if (is.null(denominator)) values else round(values * denominator) / denominator
}

has_exact_scores <- function(fit) {
  settings <- fit$settings
  !is.null(settings$decimals) && is.null(fit$shift) && settings$combine != "vote" &&
    (settings$kernel$name %||% "polynomial") == "polynomial"
}

exact_scores <- function(scores, fit, x, threads, call) {
  sizes <- matrix(core_scores(without_signs(fit), abs(x), threads, call), nrow(x), fit$state$units)
  round_scores(scores, Reduce(pmax, asplit(sizes, 2)), ncol(x), exact_denominator(fit))
}

# The model whose score adds up the sizes of the terms in this one's.
without_signs <- function(fit) {
  if (is.null(fit$expansion)) {
    fit$coefficients <- abs(fit$coefficients)
    return(fit)
  }
  fit$expansion$moves$step <- abs(fit$expansion$moves$step)
  fit$expansion$support$values <- abs(fit$expansion$support$values)
  fit$expansion$biases <- abs(fit$expansion$biases)
  fit
}

# `sizes` bounds the summed sizes of the terms in each row's scores. Each of the `n_columns`
# products and sums adds at most one rounding error of that size. The `denominator` that
# training worked with is always kept.
round_scores <- function(scores, sizes, n_columns, denominator) {
  error <- pmax((n_columns + 3) * .Machine$double.eps * as.vector(sizes), 1e-22)
  to_fraction(scores, denominator * 10^pmax(0, floor(-log10(2 * error * denominator))))
}
