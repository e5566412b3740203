# Pictures of the held-out rows: see R/fit-report.R.

# Each row's `probability` of the positive class, or of its most probable one, whether that class
# `is_true`, and its `weight`. The least probable row is first.
held_out_events <- function(fit, call) {
  check_calibrated(fit, "This picture is of probabilities.", call)
  rows <- held_out_rows(fit, call)
  class <- if (is.null(fit$positive)) max.col(rows$probabilities, "first") else positive_of(fit)
  probability <- rows$probabilities[cbind(seq_along(rows$codes), class)]
  events <- data.frame(probability, is_true = rows$codes == class, weight = rows$weights)
  events[order(probability), ]
}

calibration_picture <- function(fit, view) {
  events <- held_out_events(fit, view$call)
  n_bins <- min(max(nrow(events) %/% 20, 3), 10)
  # Rows with equal probabilities share a bin.
  bins <- (first_equal(events$probability) - 1) %/% (nrow(events) / n_bins)
  sums <- rowsum(events$weight * cbind(1, events$probability, events$is_true, events$weight), bins)
  predicted <- sums[, 2] / sums[, 1]
  share <- sums[, 3] / sums[, 1]
  # Jeffreys's interval, for as many equal rows as the weighted ones are worth.
  n <- sums[, 1]^2 / sums[, 4]
  end <- function(p) stats::qbeta(p, n * share + 0.5, n * (1 - share) + 0.5)
  bars <- Map(function(x, ...) cbind(x, range(...)), predicted, share, end(0.025), end(0.975))
  limits <- c(-0.03, 1.03) * max(predicted, share, end(0.975))
  colour <- view_colours(view, 1)
  diagonal <- list(cbind(0:1, 0:1))
  layers <- c(
    line_layer(diagonal, "ideal", gettext("Exact probabilities"), faint_ink, "dashed", 1),
    line_layer(bars, "bar", gettext("95% interval"), colour, width = 1.5),
    point_layer(cbind(predicted, share), "bin", gettext("Held-out rows"), 21, colour)
  )
  class <- if (is.null(fit$positive)) gettext("the likeliest class") else quoted(fit$positive)
  x <- new_axis(gettextf("Probability of %s", class), limits, view$xlim)
  y <- new_axis(gettext("Share that came true"), limits, view$ylim, grid = TRUE)
  new_picture(layers, list(x = x, y = y), gettext("Calibration"))
}

threshold_picture <- function(fit, view) {
  check_threshold(0, fit, NULL, view$call)
  events <- held_out_events(fit, view$call)
  # The precision of the last few rows would be mostly noise.
  last <- events$probability[max(nrow(events) - 9, ceiling(0.9 * nrow(events)))]
  x <- new_axis(gettext("Threshold"), c(0, max(last, 1e-6)), view$xlim)
  at <- seq(x$limits[1], x$limits[2], length.out = 400)
  first <- findInterval(at, events$probability, left.open = TRUE) + 1
  from_first <- function(weights) c(rev(cumsum(rev(weights))), 0)[first]
  flagged <- from_first(events$weight)
  caught <- from_first(events$weight * events$is_true)
  shares <- list(
    recall = caught / sum(events$weight[events$is_true]), precision = caught / flagged,
    flagged = flagged / sum(events$weight)
  )
  curves <- lapply(shares, function(share) cbind(at, 100 * share)[!is.nan(share), , drop = FALSE])
  labels <- c(gettext("Recall"), gettext("Precision"), gettext("Rows flagged"))
  linetypes <- c("solid", "dashed", "dotted")
  y <- new_axis(gettext("Held-out rows (%)"), c(-2, 102), view$ylim, grid = TRUE)
  new_picture(
    line_layer(curves, names(curves), labels, view_colours(view, 3), linetypes),
    list(x = x, y = y), gettextf("Thresholds for %s", quoted(fit$positive)),
    c(gettext("Recall: cases that are caught."), gettext("Precision: flags that are right."))
  )
}
