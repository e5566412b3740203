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
    found <- c(solve(dense_unless_wide(block[, used, drop = FALSE])), list(rows = rows))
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

dense_unless_wide <- function(block) if (is_wide(block)) block else as.matrix(block)

# In the data's own units, which define the margin. The nearest rows are chosen with no column
# larger than `cap`; `widest` says whether the weights are optimal without that cap.
solve_raw <- function(block, cap = Inf) {
  sizes <- column_sizes(block)
  unit <- power_of_two(max(sizes))
  capped_units <- power_of_two(pmax(sizes, min(cap, max(sizes))))
  shares <- nearest_to_origin(divide_columns(block, capped_units))
  fit <- unit_scores(block[shares > 0, , drop = FALSE] / unit)
  weights <- fit$weights / unit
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
  block <- block / sizes
  shares <- nearest_to_origin(block)
  list(weights = unit_scores(block[shares > 0, , drop = FALSE])$weights, shares = shares / sizes)
}

# Shares, up to a factor, of the point of the rows' convex hull that is nearest the origin (Lawson
# and Hanson's least-distance programming). Shares that are only rounding noise become 0.
nearest_to_origin <- function(block) {
  noise <- .Machine$double.eps
  # Wide rows are taken in a basis of their own span. Sparse ones get there by their Gram matrix,
  # which costs half the digits.
  if (isS4(block)) {
    root <- gram_root(block)
    columns <- root[, order(attr(root, "pivot")), drop = FALSE]
    noise <- sqrt(noise)
  } else {
    columns <- largest_first(block)$columns
    columns <- if (is_wide(block)) qr.R(qr(columns, tol = 0)) else columns
  }
  # nnls gives up after three steps per column. Columns of zeros buy it more and change nothing.
  for (spare in c(0, 3, 15) * nrow(block)) {
    system <- cbind(rbind(1, columns), matrix(0, nrow(columns) + 1, spare))
    solution <- nnls::nnls(system, c(1, numeric(nrow(columns))))
    if (solution$mode == 1) {
      break
    }
  }
  shares <- solution$x[seq_len(nrow(block))]
  replace(shares, shares < 4 * noise * max(shares), 0)
}

# The shortest weights that score every row 1. They are optimal for the inequalities too when no
# Lagrange multiplier is negative.
unit_scores <- function(block) {
  is_gram <- isS4(block) && is_wide(block)
  if (is_gram) {
    root <- gram_root(block)
  } else {
    sorted <- largest_first(as.matrix(block))
    decomposition <- qr(sorted$columns, LAPACK = TRUE)
    root <- qr.R(decomposition)
  }
  rank <- sum(diag(root) != 0)
  if (rank == 0) {
    return(list(weights = numeric(ncol(block)), optimal = FALSE))
  }
  coordinates <- backsolve(root, rep(1, rank), k = rank, transpose = TRUE)
  multipliers <- backsolve(root, coordinates / max(abs(coordinates)), k = rank)
  weights <- if (is_gram) {
    basis <- block[attr(root, "pivot")[seq_len(rank)], , drop = FALSE]
    as.vector(multipliers %*% basis) * max(abs(coordinates))
  } else {
    qr.qy(decomposition, c(coordinates, numeric(ncol(block) - rank)))[order(sorted$order)]
  }
  list(weights = weights, optimal = min(multipliers) >= -1e-6 * max(multipliers))
}

# Householder's QR keeps the digits of small coordinates if the large ones come first.
largest_first <- function(block) {
  order <- order(column_sizes(block), decreasing = TRUE)
  list(columns = t(block[, order, drop = FALSE]), order = order)
}

gram_root <- function(block) {
  # chol() warns of dependent rows, which are expected here.
  root <- suppressWarnings(chol(as.matrix(Matrix::tcrossprod(block)), pivot = TRUE))
  structure(root[seq_len(attr(root, "rank")), , drop = FALSE], pivot = attr(root, "pivot"))
}
