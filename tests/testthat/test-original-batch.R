test_that("the 200 points follow the reference steps, with or without the constant column", {
  points <- read_extdata("sample_perceptron.csv")
  for (x in list(points[-1], as.matrix(points[3:4]), in_sparse_form(as.matrix(points[-1])))) {
    w <- c(0, -1, 1)
    expect_equal(myPerceptron.hinge(points$t, x, w)[1], 1.36389514)
    gradients <- list()
    for (step in 1:102) {
      gradients[[step]] <- myPerceptron.grad(points$t, x, w)
      w <- myPerceptron.update(w, gradients[[step]])
    }
    expect_equal(gradients[[1]], c(5, 225.81531709, 332.56056004))
    expect_equal(gradients[[2]], c(4, 37.07200501, 94.28825842))
    expect_equal(w, c(-0.039, -1.34672437, 0.13553265))
  }
  fit <- textbook_perceptron(t ~ x1 + x2, points, rule = rule_batch(0.001), start = c(0, -1, 1))
  expect_identical(drop(bare_weights(fit)), w)
})

test_that("the gradient counts ties, and is the same on every machine", {
  withr::local_seed(1)
  x <- awkward_matrix(90001, 11, "whole")
  t <- sample(c(-1, 1), nrow(x), TRUE)
  w <- sample(-1:1, 12, TRUE)
  margins <- t * drop(cbind(1, x) %*% w)
  expected <- colSums(-t * (margins <= 0) * cbind(1, x))
  for_each_machine(function() expect_identical(myPerceptron.grad(t, x, w), expected))
  expect_identical(myPerceptron.hinge(t, x, w), pmax(-margins, 0))
})

test_that("one point may carry its constant, and one feature may be a vector", {
  expect_identical(myPerceptron.hinge(-1, c(1, 2, 3), c(1, 1, 1)), 6)
  expect_identical(myPerceptron.hinge(-1, c(2, 3), c(1, 1, 1)), 6)
  expect_identical(myPerceptron.hinge(-1, c(1, 3), c(1, 1)), 4)
  expect_identical(myPerceptron.hinge(c(-1, -1), c(1, 3), c(1, 1)), c(2, 4))
  expect_identical(myPerceptron.update(matrix(1:3), matrix(1, 3), 0.5), c(0.5, 1.5, 2.5))
})

test_that("bad input names its cause", {
  x <- cbind(1:2, 3:4)
  expect_error(myPerceptron.grad(1:2, x, 1:3), "-1 and 1, but row 2 is 2")
  expect_error(myPerceptron.hinge(1, x, 1:3), "1 for 2 points")
  expect_error(myPerceptron.grad(c(1, -1), cbind(x, 1), 1:3), "row 2 of the first is 2")
  expect_error(myPerceptron.grad(c(1, -1), replace(x, 3, NA), 1:3), "row 1 .* in column 2")
  expect_error(myPerceptron.update(1:3, 1:2), "3, not 2")
  expect_error(myPerceptron.update(1e308, -1e308, 10), "overflow")
})
