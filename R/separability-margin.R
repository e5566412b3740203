# The line of a hard-margin support vector machine. Its intercept is free, so its weights are the
# shortest `w` with `w . (p - n) >= 2` for every positive row p and negative row n. That is the
# problem that solve_raw() solves, on differences of rows. There are too many pairs to list, so the
# working set grows by those that the last answer served worst.

# `z` holds the signed rows, with the signs as its first column, and `weights` separate them.
widest_band <- function(z, weights) {
  sign <- as.vector(z[, 1])
  z <- z[, -1, drop = FALSE]
  # The line does not depend on the origin, but the search is quick only near the rows. So columns
  # that lie to one side of 0 are measured from a row at the line.
  nearest <- which.min(sign * weights[1] + as.vector(z %*% weights[-1]))
  is_aside <- if (is.matrix(z)) colSums(sign * z > 0) %in% c(0, nrow(z)) else FALSE
  origin <- sign[nearest] * z[nearest, ] * is_aside
  z <- if (any(is_aside)) z - outer(sign, origin) else z
  best <- centred_line(z, sign, weights[-1])
  scores <- as.vector(z %*% weights[-1])
  pairs <- likely_pairs(z, sign, scores)
  for (round in 1:200) {
    pairs <- unique(rbind(pairs, hardest_pairs(scores, sign, rows_per_round(z))))
    # Halves cannot overflow when they are added.
    block <- z[pairs[, 1], , drop = FALSE] / 2 + z[pairs[, 2], , drop = FALSE] / 2
    found <- search_rows(block, seq_len(nrow(block)), solve_raw)
    if (is.null(found$weights)) {
      break
    }
    scores <- as.vector(z %*% found$weights)
    line <- centred_line(z, sign, found$weights)
    best <- if (isTRUE(line$margin >= best$margin)) line else best
    worst <- min(scores[sign > 0]) + min(scores[sign < 0])
    if (!isTRUE(worst < min(scores[pairs[, 1]] + scores[pairs[, 2]]) * (1 - 1e-10))) {
      break
    }
    pairs <- pairs[found$rows[found$shares > 0], , drop = FALSE]
  }
  best$weights[1] <- best$weights[1] - sum(best$weights[-1] * origin)
  best
}

# A first guess at the pairs that decide the line, which saves many rounds on wide data. The problem
# on single rows differs only in that it keeps the intercept small too. Shrinking the other columns
# makes their weights far larger than the intercept, so it then finds nearly the same rows.
likely_pairs <- function(z, sign, scores) {
  shrunk <- cbind(sign, z / power_of_two(longest_row(z)) / 64)
  found <- search_rows(shrunk, utils::head(order(scores), 3 * rows_per_round(z)), solve_raw)
  sides <- lapply(c(1, -1), function(side) which(found$shares > 0 & sign[found$rows] == side))
  if (min(lengths(sides)) == 0) {
    return(NULL)
  }
  # The solver gives each row a share. Each class's shares are laid end to end from 0 to 1, and a
  # positive row is paired with each negative row whose stretch overlaps its own.
  starts <- lapply(sides, function(own) {
    cumsum(c(0, utils::head(proportions(found$shares[own]), -1)))
  })
  rows_at <- function(k) found$rows[sides[[k]][findInterval(unlist(starts), starts[[k]])]]
  cbind(rows_at(1), rows_at(2))
}

# The lowest-scoring rows of each class, each paired with the lowest of the other.
hardest_pairs <- function(scores, sign, count) {
  ranked <- order(scores)
  positives <- utils::head(ranked[sign[ranked] > 0], count)
  negatives <- utils::head(ranked[sign[ranked] < 0], count)
  rbind(cbind(positives, negatives[1]), cbind(positives[1], negatives), deparse.level = 0)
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
