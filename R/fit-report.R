# How good a model is, from rows that it had not learnt when it scored them.
#
# `fit$report` has the figures, and is saved with the model. `fit$held_out` is a handle on the rows,
# and is not: see src/bind_session.cpp.
with_report <- function(fit, left_out, job, kept) {
  shown <- left_out$shown
  runtime <- job$runtime
  parameters <- left_out$parameters %||% fit$calibration$memory$parameters
  scores <- shown$scores
  probabilities <- NULL
  if (!is.null(parameters)) {
    folded <- fold_in(parameters, fit$settings)
    scores <- folded$gain * scores + rep(folded$shifts %||% 0, each = nrow(scores))
    probabilities <- core_probabilities(scores, folded$parameters, runtime)
  }
  positive <- job$positive
  unit_scores <- if (is.na(positive)) scores else scores[, positive] - scores[, -positive]
  rows <- list(
    rows = kept[shown$rows] %||% shown$rows, codes = shown$codes,
    predicted = decide(unit_scores, fit, NULL, NULL, NULL), probabilities = probabilities,
    weights = shown$own_weights
  )
  # A score means something only beside the other classes' scores, as in a softmax.
  ranked <- probabilities %||%
    core_probabilities(scores, c(1 / max(abs(scores), 1e-300), numeric(ncol(scores))), runtime)
  fit$report <- c(list(source = left_out$source), measure_rows(rows, ranked, fit, runtime))
  fit$report$auc_error <- chance_error(left_out$scored)
  fit$held_out <- new_handle(rows)
  fit
}

# The standard error of the AUC of a model that has learnt nothing. Uneven weights make the rows
# count as fewer, and so do groups whose rows are right or wrong together.
chance_error <- function(scored) {
  groups <- scored$groups
  weights <- scored$own_weights / max(scored$own_weights)
  totals <- rowsum(cbind(weights, weights^2), scored$codes)
  n <- totals[, 1L]^2 / totals[, 2L]
  variance <- mean((1 / n + 1 / (sum(n) - n)) / 12) / (length(n) - 1)
  if (is.null(groups)) {
    return(sqrt(variance))
  }
  scores <- scale(scored$scores, scale = FALSE)
  shares <- tabulate(scored$codes, ncol(scores)) / nrow(scores)
  leads <- scale(scores[cbind(seq_along(groups), scored$codes)] - scores %*% shares, scale = FALSE)
  sqrt(variance * max(sum(rowsum(leads, groups)^2) / sum(leads^2), 1, na.rm = TRUE))
}

# Rows count by their weights. With more than two classes, the `auc` is the mean of each class's
# against the rest. The baselines are those of a model that knows only the classes' shares.
measure_rows <- function(rows, ranked, fit, runtime) {
  codes <- rows$codes
  weights <- rows$weights / sum(rows$weights)
  counts <- tabulate(codes, length(fit$classes))
  shares <- class_totals(weights, codes, counts)
  judged <- if (is.null(fit$positive)) seq_along(counts) else positive_of(fit)
  areas <- core_areas_under_curve(
    list(scores = ranked, codes = codes, weights = weights), judged, runtime
  )
  of_truth <- rows$probabilities[cbind(seq_along(codes), codes)] %||% NA_real_
  list(
    counts = counts, confusion = confusion_table(codes, rows$predicted, rows$weights, fit$classes),
    accuracy = sum(weights[rows$predicted == codes]), baseline_accuracy = max(shares),
    auc = if (all(is.nan(areas))) NA_real_ else mean(areas, na.rm = TRUE),
    log_loss = -sum(weights * log(pmax(of_truth, .Machine$double.eps))),
    baseline_log_loss = -sum(shares[shares > 0] * log(shares[shares > 0]))
  )
}
