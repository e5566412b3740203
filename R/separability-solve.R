# The shortest weights with `z %*% weights >= 1`. Few rows decide them, so the solver sees a working
# set, which grows by the rows that its last answer served worst.
search_rows <- function(z, rows, solve) {
  round <- 0
  repeat {
    block <- z[rows, , drop = FALSE]
    used <- which(column_sizes(block) > 0)
    if (length(used) == 0) {
      return(list(rows = rows[1], shares = 1))
    }
    block <- block[, used, drop = FALSE]
    found <- c(solve(if (is_wide(block)) block else as.matrix(block)), list(rows = rows))
    found$weights <- replace(numeric(ncol(z)), used, found$weights)
    scores <- as.vector(z %*% found$weights)
    if (anyNA(scores) || min(scores[rows]) <= 0) {
      return(found[c("rows", "shares")])
    }
    short <- setdiff(which(scores < min(scores[rows]) * (1 - 1e-10)), rows)
    if (length(short) == 0) {
      return(found)
    }
    # Easy rows leave only in the early rounds, so that the search is sure to end.
    round <- round + 1
    if (round <= 25) {
      rows <- utils::head(rows[order(found$shares == 0, scores[rows])], 2 * rows_per_round(z))
    }
    count <- max(rows_per_round(z), length(rows) %/% 4)
    rows <- c(rows, utils::head(short[order(scores[short])], count))
  }
}

rows_per_round <- function(z) max(100, min(dim(z)))

is_wide <- function(block) ncol(block) > nrow(block) && prod(dim(block)) > 1e5

# In the data's own units, which define the margin. The nearest rows are chosen with no column
# larger than `cap`; `widest` says whether the weights are optimal without that cap.
solve_raw <- function(block, cap = Inf) {
  unit <- power_of_two(max(column_sizes(block)))
  span <- row_span(block / unit)
  sizes <- column_sizes(span$rows)
  capped_units <- power_of_two(pmax(sizes, min(cap / unit, max(sizes))))
  shares <- nearest_to_origin(divide_columns(span$rows, capped_units))
  shares[shares < 4 * span$noise * max(shares)] <- 0
  fit <- unit_scores(span$rows[shares > 0, , drop = FALSE])
  weights <- span$expand(fit$weights) / unit
  widest <- isTRUE(fit$optimal && min(as.vector(block %*% weights)) > 1 - 1e-4)
  list(weights = weights, shares = shares, widest = widest)
}

# In units where each column is centred (unless sparse) and of typical size 1.
solve_rescaled <- function(block, intercept) {
  unit <- power_of_two(column_sizes(block))
  block <- divide_columns(block, unit)
  origin <- numeric(ncol(block))
  spread <- 1
  if (is.matrix(block)) {
    if (intercept) {
      origin[-1] <- apply(block[, -1, drop = FALSE] * block[, 1], 2, stats::median)
      block <- move_origin(block, origin)
    }
    typical <- apply(abs(block), 2, function(size) stats::median(size[size > 0]))
    spread <- power_of_two(pmax(typical, smallest_unit))
    block <- divide_columns(block, spread)
  }
  found <- solve_unit_rows(block)
  weights <- found$weights / spread
  weights[1] <- weights[1] - sum(weights * origin)
  list(weights = weights / unit, shares = found$shares)
}

# A row's length does not change which side it is on.
solve_unit_rows <- function(block) {
  sizes <- power_of_two(column_sizes(Matrix::t(block)))
  found <- solve_raw(block / sizes)
  list(weights = found$weights, shares = found$shares / sizes)
}

# Wide rows need only as many coordinates as there are rows. This gives the `rows` in those, their
# relative `noise`, and a function to `expand` weights from there to the columns of `block`.
row_span <- function(block) {
  if (!is_wide(block)) {
    return(list(rows = block, noise = .Machine$double.eps, expand = identity))
  }
  if (isS4(block)) {
    return(gram_span(block))
  }
  columns <- largest_first(block)
  basis <- qr(t(block[, columns, drop = FALSE]), LAPACK = TRUE)
  padding <- numeric(ncol(block) - nrow(block))
  list(
    rows = t(qr.R(basis)[, order(basis$pivot), drop = FALSE]), noise = .Machine$double.eps,
    expand = function(weights) qr.qy(basis, c(weights, padding))[order(columns)]
  )
}

# Householder's QR keeps the digits of small coordinates if the large ones come first.
largest_first <- function(block) order(column_sizes(block), decreasing = TRUE)

# Sparse rows stay sparse by way of their Gram matrix, which costs half the digits.
gram_span <- function(block) {
  # chol() warns of dependent rows, which are expected here.
  root <- suppressWarnings(chol(as.matrix(Matrix::tcrossprod(block)), pivot = TRUE))
  pivot <- attr(root, "pivot")
  rank <- attr(root, "rank")
  basis <- block[pivot[seq_len(rank)], , drop = FALSE]
  list(
    rows = t(root[seq_len(rank), order(pivot), drop = FALSE]), noise = sqrt(.Machine$double.eps),
    expand = function(weights) as.vector(backsolve(root, weights, k = rank) %*% basis)
  )
}

# Shares, up to a factor, of the point of the rows' convex hull that is nearest the origin (Lawson
# and Hanson's least-distance programming).
nearest_to_origin <- function(rows) {
  columns <- t(rows[, largest_first(rows), drop = FALSE])
  # nnls gives up after three steps per column. Columns of zeros buy it more and change nothing.
  for (spare in c(0, 3, 15) * nrow(rows)) {
    system <- cbind(rbind(1, columns), matrix(0, ncol(rows) + 1, spare))
    solution <- nnls::nnls(system, c(1, numeric(ncol(rows))))
    if (solution$mode == 1) {
      break
    }
  }
  solution$x[seq_len(nrow(rows))]
}

# The shortest weights that score every row 1. They are optimal for the inequalities too when no
# Lagrange multiplier is negative.
unit_scores <- function(rows) {
  columns <- largest_first(rows)
  basis <- qr(t(rows[, columns, drop = FALSE]), LAPACK = TRUE)
  root <- qr.R(basis)
  rank <- sum(diag(root) != 0)
  if (rank == 0) {
    return(list(weights = numeric(ncol(rows)), optimal = FALSE))
  }
  coordinates <- backsolve(root, rep(1, rank), k = rank, transpose = TRUE)
  multipliers <- backsolve(root, coordinates / max(abs(coordinates)), k = rank)
  weights <- qr.qy(basis, c(coordinates, numeric(ncol(rows) - rank)))[order(columns)]
  list(weights = weights, optimal = min(multipliers) >= -1e-6 * max(multipliers))
}
