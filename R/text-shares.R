# Every text with a known term has the same length, so training cannot tell the intercept from the
# common terms. Where a row has nothing else, the classes' shares are the better answer.

# Which rows of the features `x` those are. Only a model of text alone, with probabilities, has any.
rows_without_terms <- function(fit, x) {
  if (has_text(fit$blueprint) && !is.null(fit$calibration$memory$totals)) {
    if (sum(fit$blueprint$texts$width) == ncol(x)) which(diff(x@p) == 0L)
  }
}

with_class_shares <- function(scores, rows, fit) {
  totals <- fit$calibration$memory$totals
  parameters <- fit$calibration$parameters
  # A class that has had no rows still needs a finite score.
  own <- (log(pmax(totals / sum(totals), 1e-9)) - parameters[-1L]) / parameters[1L]
  positive <- positive_of(fit)
  if (is.na(positive)) {
    scores[rows, ] <- rep(own - mean(own), each = length(rows))
    return(scores)
  }
  replace(scores, rows, own[positive] - own[-positive])
}
