# Sizes and exact changes of units, for dense and column-compressed matrices alike.

column_sizes <- function(z) {
  if (is.matrix(z)) {
    return(vapply(seq_len(ncol(z)), function(j) max(abs(z[, j])), numeric(1)))
  }
  # Assigned in ascending order, each column ends up with its largest entry.
  ascending <- order(abs(z@x))
  replace(numeric(ncol(z)), rep(seq_len(ncol(z)), diff(z@p))[ascending], abs(z@x)[ascending])
}

longest_row <- function(z) {
  unit <- power_of_two(max(abs(z)))
  unit * sqrt(max(Matrix::rowSums((z / unit)^2)))
}

# Dividing by a power of two loses no digits.
power_of_two <- function(size) {
  ifelse(is.finite(size) & size > 0, 2^pmin(floor(log2(size)), 1023), 1)
}

# Values near 1 can be divided or multiplied by this without overflow or underflow.
smallest_unit <- 2^-900

divide_columns <- function(z, by) {
  if (is.matrix(z)) {
    return(z / rep(by, each = nrow(z)))
  }
  z@x <- z@x / rep(by, diff(z@p))
  z
}

# The first column holds each row's sign, so a signed row moves by its sign times the origin.
move_origin <- function(z, origin) {
  z - outer(z[, 1], origin)
}
