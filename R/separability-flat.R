# What plot() needs of a result, in one or two dimensions, so that it need not keep all the data.
#
#   places    a matrix with the rows to draw: a sample, and those that the evidence rests on
#   class     1 or 2 for each, which `classes` names
#   features  the names of the columns of `places`, or NULL if they are a projection
#   plane     the widest margin's score as `c(constant, x, y)`, if there is one
#   common    the place of the point in both hulls, if there is one
flatten_evidence <- function(z, labels, result, features, intercept) {
  line <- result$max_margin
  weights <- if (!is.null(line)) unname(c(if (!intercept) 0, line$weights))
  x <- labels$sign * if (intercept) z[, -1, drop = FALSE] else z
  scores <- if (!is.null(line)) weights[1] + as.vector(x %*% weights[-1])
  witness <- if (intercept) result$witness$rows
  nearest <- order(abs(as.double(scores)))
  vital <- c(witness$row, unlist(lapply(split(nearest, labels$sign[nearest]), utils::head, 50)))
  shown <- sort(unique(c(vital, spread_rows(seq_len(nrow(x))))))
  x <- x[shown, , drop = FALSE]

  is_flat <- ncol(x) <= 2
  if (is_flat) {
    places <- as.matrix(x)
    plane <- if (!is.null(line)) c(weights, 0)[1:3]
  } else {
    first <- if (is.null(line)) main_direction(x) else scores[shown] * line$margin
    places <- cbind(first, main_direction(x, first), deparse.level = 0)
    plane <- if (!is.null(line)) c(0, 1 / line$margin, 0)
  }
  # Each class's shares add up to the common point, and so do half the shares of both.
  common <- if (!is.null(witness)) {
    colSums(witness$share / 2 * places[match(witness$row, shown), , drop = FALSE])
  }
  list(
    places = places, class = 1 + (labels$sign[shown] > 0), classes = labels$names,
    features = if (is_flat) features, n_features = ncol(x), plane = plane, common = common
  )
}
