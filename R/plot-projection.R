# A flat picture of many features on which a linear model's regions are exact. The class depends
# only on the differences between scores, so those go on the axes: two for three classes, and one
# for two classes, where the other axis shows what varies most in the rest of the data.

# A scatter with a `note`, like a slice, that also has the scores' `planes`.
new_projection <- function(fit, rows, view, call = view$call) {
  shown <- spread_rows(which(!is.na(rows$class)))
  x <- as_stored(encode_new(fit$blueprint, rows$predictors[shown, , drop = FALSE], "data", call))
  scores <- as.matrix(predict_scores(fit, x, call = call))
  complete <- is.finite(rowSums(scores))
  if (!any(complete)) {
    cli_abort("{.arg data} has no complete row to draw.", call = call)
  }
  places <- matrix(NA_real_, length(rows$class), 2)
  if (ncol(scores) == 1) {
    rest <- main_direction(x[complete, , drop = FALSE], scores[complete, , drop = FALSE])
    places[shown[complete], ] <- cbind(scores[complete], rest)
    labels <- c(gettext("Score"), gettext("Main remaining direction"))
    planes <- cbind(0, c(0, 1, 0))
  } else {
    places[shown, ] <- scores[, 2:3] - scores[, 1:2]
    labels <- gettextf("Score: %s minus %s", fit$classes[2:3], fit$classes[1:2])
    planes <- cbind(0, c(0, 1, 0), c(0, 1, 1))
  }
  window <- new_window(labels, places[shown[complete], , drop = FALSE], view)
  note <- gettextf("A projection of %s features. The regions are exact.", show_count(ncol(x)))
  scatter <- new_scatter(window, places, rows$class, model_class_labels(fit))
  c(scatter, list(is_projection = TRUE, planes = planes, note = note))
}

# Each row's place along the first principal component of the standardised columns, after all that
# the columns of `known` explain is taken out. Power iteration needs only products with `x`, so
# sparse data stays sparse.
main_direction <- function(x, known = numeric()) {
  # In these units no square can overflow.
  x <- if (isS4(x)) as_dgc(x) else as.matrix(x)
  sizes <- column_sizes(x)
  x <- divide_columns(x, power_of_two(if (isS4(x)) rep(max(sizes), ncol(x)) else sizes))
  variances <- Matrix::colMeans(x^2) - Matrix::colMeans(x)^2
  precisions <- ifelse(variances > 1e-12 * Matrix::colMeans(x^2), 1 / variances, 0)
  if (isS4(x)) {
    # Standardising sparse columns would let the rarest of them decide.
    precisions <- sign(precisions)
  }
  explained <- qr(cbind(rep(1, nrow(x)), known / power_of_two(max(0, abs(known)))))
  places <- qr.resid(explained, scattered(seq_len(nrow(x))))
  for (round in 1:50) {
    direction <- precisions * as.vector(places %*% x)
    size <- sqrt(sum(direction^2 / precisions, na.rm = TRUE))
    places <- qr.resid(explained, as.vector(x %*% direction) / max(size, .Machine$double.xmin))
  }
  round(places, 10)
}
