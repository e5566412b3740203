# Evidence about signed rows `z`. By Gordan's theorem exactly one of two things exists: weights with
# `z %*% weights > 0`, or non-negative shares with `shares %*% z == 0`. Only what passes its check
# is returned, so no answer rests on the solver's own tolerances.

find_evidence <- function(z, intercept) {
  found <- search_rows(z, evenly_spaced(nrow(z), 3 * rows_per_round(z)), solve_raw)
  if (separates(z, found$weights)) {
    return(found)
  }
  witness <- confirm_witness(z, found, intercept)
  if (!is.null(witness)) {
    return(witness)
  }
  # Units do not change the verdict, but bad ones can hide it.
  found <- search_rows(z, found$rows, function(block) solve_rescaled(block, intercept))
  if (separates(z, found$weights)) widen(z, found) else confirm_witness(z, found, intercept)
}

# The least that each score can be, given the worst rounding and underflow of a dot product.
certain_scores <- function(z, weights) {
  size <- as.vector(abs(z) %*% abs(weights))
  as.vector(z %*% weights) - ncol(z) * (.Machine$double.eps * size + .Machine$double.xmin)
}

separates <- function(z, weights) {
  !is.null(weights) && isTRUE(all(certain_scores(z, weights) > 0))
}

# A column far larger than the margin needs a weight that costs next to nothing. Shrinking it to a
# size that the solver can take leaves the same rows nearest to the plane.
widen <- function(z, found) {
  nearest <- min(as.vector(z %*% found$weights))
  for (cap in 10^c(9, 6, 3) / longest_row(rbind(found$weights)) * nearest) {
    wider <- search_rows(z, found$rows, function(block) solve_raw(block, cap))
    if (separates(z, wider$weights) && wider$widest) {
      return(wider)
    }
  }
  list(weights = found$weights / nearest, widest = FALSE)
}

# Shares are a witness when they cancel every column to within the rounding error of the sum. Rows
# are measured from the heaviest one, so that neither an offset nor an outlier loosens that test.
# Shares that miss are solved again, in the units of the test.
confirm_witness <- function(z, found, intercept, attempts = 4) {
  rows <- found$rows
  shares <- found$shares
  for (attempt in seq_len(attempts)) {
    rows <- rows[which(shares > 0)]
    shares <- shares[which(shares > 0)] / max(0, shares)
    if (length(rows) == 0 || !all(is.finite(shares))) {
      return(NULL)
    }
    block <- z[rows, , drop = FALSE]
    block <- as.matrix(block[, column_sizes(block) > 0, drop = FALSE])
    stored <- block != 0
    block <- divide_columns(block, power_of_two(column_sizes(block)))
    underflows <- any(abs(shares * block)[stored] < smallest_unit)
    if (intercept) {
      block <- move_origin(block, c(0, block[which.max(shares), -1] * block[which.max(shares), 1]))
    }
    sizes <- colSums(shares * abs(block))
    tolerance <- length(rows) * .Machine$double.eps
    if (!underflows && all(abs(colSums(shares * block)) <= tolerance * sizes)) {
      return(list(rows = rows, shares = shares))
    }
    units <- power_of_two(pmax(sizes, smallest_unit))
    shares <- solve_unit_rows(divide_columns(block, units))$shares
  }
  NULL
}
