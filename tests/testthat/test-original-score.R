test_that("scores and classes have the plain sum's bits, on every machine", {
  withr::local_seed(1)
  for (kind in awkward_kinds) {
    for (d in c(1, 3, 20)) {
      x <- awkward_matrix(203, d, kind)
      w <- sample(c(0, 0.1, -0.1, 0.3, 1), d + 1, TRUE)
      expected <- apply(x, 1, plain_score, w = w)
      expect_identical(apply(x, 1, myPerceptron.f, w), expected)
      forms <- list(x, in_sparse_form(x), in_sparse_form(x, "RsparseMatrix"))
      for_each_machine(function() {
        expect_identical(lapply(forms, myPerceptron.f, w), rep(list(expected), 3))
        expect_identical(lapply(forms, myPerceptron.predict, w), rep(list(2 - (expected > 0)), 3))
      })
    }
  }
})

test_that("threads share out many rows without changing a class", {
  withr::local_seed(2)
  x <- awkward_matrix(70001, 13, "tenths")
  w <- sample(c(0.1, -0.1, 0.3), 14, TRUE)
  expected <- rowSums(x * rep(w[-1], each = nrow(x))) + w[1]
  for (data in list(x, in_sparse_form(x))) {
    for_each_machine(function() {
      expect_identical(myPerceptron.f(data, w), expected)
      expect_identical(myPerceptron.predict(data, w), 2 - (expected > 0))
    })
  }
})

test_that("the grid is outer() of the plain rule, ties included", {
  tx <- seq(0, 3, by = 0.1)
  ty <- seq(-1, 1, by = 0.1)
  for (w in list(c(-0.3, 0.1, 0.2), c(0, 0, 0), c(0.7, -0.7, 0), c(-1e16, 1e16, 1))) {
    expected <- outer(tx, ty, Vectorize(function(x, y) 2 - (plain_score(c(x, y), w) > 0)))
    expect_identical(outer(tx, ty, function(x, y) myPerceptron.predict(cbind(x, y), w)), expected)
    for_each_machine(function() expect_identical(myPerceptron.grid(w, tx, ty), expected))
  }
  axis <- seq(0, 9, length.out = 900)
  w <- c(0, 1, -1)
  expected <- 2 - outer(axis, axis, ">")
  for_each_machine(function() expect_identical(myPerceptron.grid(w, axis, axis), expected))
})

test_that("a grid's axes may come in any order, and its terms may overflow", {
  tx <- c(0.3, -2, 1e300, 0.1, 0.3, -1e300, 0)
  ty <- c(0.2, -0.1, 0, 5)
  for (w in list(c(-0.1, 1, -1), c(0.3, -1e10, 2))) {
    expected <- outer(tx, ty, Vectorize(function(x, y) 2 - (plain_score(c(x, y), w) > 0)))
    expect_identical(myPerceptron.grid(w, tx, ty), expected)
  }
  for (y in c(-1e300, 1e300)) {
    expect_error(myPerceptron.grid(c(0, 1e10, 1e10), tx, y), class = "perceptron_overflow")
  }
})

test_that("a vector is one point, or a point per element for one feature", {
  expect_identical(myPerceptron.f(1:2, c(1, 2, 3)), 9)
  expect_identical(myPerceptron.f(c(TRUE, FALSE), 1:3), 3)
  expect_identical(myPerceptron.f(c(1, 2, 3), c(1, 2)), c(3, 5, 7))
  expect_identical(myPerceptron.f(data.frame(a = 1, b = 2), c(1, 2, 3)), 9)
  expect_identical(myPerceptron.predict(matrix(0, 0, 2), c(1, 2, 3)), numeric())
})

test_that("an incomplete row gives NA", {
  expect_identical(myPerceptron.predict(c(1, NA, -3), c(0, 1)), c(1, NA, 2))
  expect_identical(myPerceptron.f(cbind(1:9, c(NA, 2:9)), c(0, 1, 0)), c(NA, 2:9) + 0)
  expect_identical(myPerceptron.predict(c(1, NaN), c(0, 1, 1)), NA_real_)
})

test_that("points and weights of the wrong shape are refused", {
  w <- c(1, 2, 3)
  expect_error(outer(1:3, 1:3, function(x, y) myPerceptron.predict(c(x, y), w)), "cbind.*grid")
  expect_error(myPerceptron.f(matrix(1, 2, 1), w), "2 columns, not 1")
  expect_error(myPerceptron.f(c(1, 2), c(1, NA, 3)), "w.with.bias.*element 2")
  expect_error(myPerceptron.predict("a", w), "character vector")
  expect_error(myPerceptron.grid(1:4, 1, 1), "length 3")
  expect_error(myPerceptron.grid(w, c(1, NA), 1), "tx.*element 2")
  expect_error(myPerceptron.grid(w, 1:1e5, 1:1e5), "500,000,000 cells")
})
