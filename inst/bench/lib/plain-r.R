# The rule as one first writes it in R: a function call for each point, in loops.

plain_score <- function(point, weights) {
  sum(weights[2:length(weights)] * point) + weights[1]
}

plain_class <- function(point, weights) {
  if (plain_score(point, weights) > 0) 1 else 2
}

plain_train <- function(x, classes, epochs) {
  weights <- numeric(ncol(x) + 1)
  for (epoch in seq_len(epochs)) {
    clean <- TRUE
    for (row in seq_len(nrow(x))) {
      point <- x[row, ]
      if (plain_class(point, weights) != classes[row]) {
        weights <- weights + (3 - 2 * classes[row]) * c(1, point)
        clean <- FALSE
      }
    }
    if (clean) break
  }
  weights
}

plain_grid <- function(weights, across, up) {
  class_at <- function(x, y) plain_class(c(x, y), weights)
  classes <- matrix(0, length(across), length(up))
  for (j in seq_along(up)) {
    for (i in seq_along(across)) classes[i, j] <- class_at(across[i], up[j])
  }
  classes
}
