# The line of a hard-margin support vector machine. It differs from Novikoff's only in that its
# intercept does not count in the length of the weights. If the rows' constant is not 1 but huge,
# its weight is next to nothing, so the same solver finds this line.

# The constant, in multiples of the line's distance from the origin. The margin is off by the
# inverse square of this, which is below rounding.
constant_size <- 2^26

# `z` holds the signed rows, with the signs as its first column, and `weights` separate them.
widest_band <- function(z, weights) {
  sign <- as.vector(z[, 1])
  nearest <- order(as.vector(z %*% weights))
  z <- z[, -1, drop = FALSE]
  # The line does not depend on the origin, but the search is quick only near the rows. So columns
  # that lie to one side of 0 are measured from a row at the line.
  is_aside <- if (is.matrix(z)) colSums(sign * z > 0) %in% c(0, nrow(z)) else FALSE
  origin <- sign[nearest[1]] * z[nearest[1], ] * is_aside
  z <- if (any(is_aside)) z - outer(sign, origin) else z
  unit <- power_of_two(max(abs(z)))
  span <- row_span(z / unit)
  # Novikoff's direction is a first guess, and the answer if rounding defeats the solver.
  best <- centred_line(z, sign, weights[-1])
  constant <- constant_size * (abs(best$weights[1]) + 1) * (best$margin / unit)
  rows <- utils::head(nearest, 3 * rows_per_round(z))
  found <- search_rows(cbind(sign * constant, span$rows), rows, solve_raw)$weights
  line <- if (!is.null(found)) centred_line(z, sign, span$expand(found[-1]) / unit)
  best <- if (isTRUE(line$margin >= best$margin)) line else best
  best$weights[1] <- best$weights[1] - sum(best$weights[-1] * origin)
  names(best$weights) <- names(weights)
  best
}

# The line in this direction that is halfway between the classes, scaled so that the nearest rows
# score 1 and -1.
centred_line <- function(z, sign, direction) {
  scores <- as.vector(z %*% direction)
  nearest <- c(min(scores[sign < 0]), min(scores[sign > 0]))
  half_gap <- sum(nearest) / 2
  list(
    weights = c((nearest[1] - nearest[2]) / 2, direction) / half_gap,
    margin = half_gap / longest_row(rbind(direction))
  )
}
