# Trains and predicts on a dense matrix of more than 2^31 cells. Needs 18 GB of memory and the
# package installed.

library(myPerceptron)
y <- rep_len(1:2, 2.15e6)
x <- matrix(FALSE, length(y), 1000L)
# Only the last column tells the classes apart, and all of it lies past cell 2^31.
x[, 1000L] <- y == 1L
fit <- perceptron(x, y, epochs = 1)
stopifnot(
  length(x) - nrow(x) > 2^31, predict(fit, x) == y,
  myPerceptron.predict(x, c(-1, numeric(999L), 2)) == y
)
cat("Right on all", nrow(x), "rows of", format(length(x), big.mark = ","), "cells.\n")
