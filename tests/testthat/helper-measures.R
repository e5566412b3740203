# The share of pairs that the scores put in the right order. `y` is logical.
plain_auc <- function(scores, y) {
  (mean(rank(scores)[y]) - (sum(y) + 1) / 2) / sum(!y)
}

# The probability of the second class.
chance_of <- function(fit, x) predict(fit, x, "prob")[, 2L]

# Rows whose class depends most on column 1, and the chance that each is TRUE.
logistic_rows <- function(n, effects = c(2, -1.5, 1, 0), base = 0) {
  x <- matrix(rnorm(length(effects) * n), n)
  chance <- plogis(drop(x %*% effects) + base)
  list(x = x, y = runif(n) < chance, chance = chance)
}
