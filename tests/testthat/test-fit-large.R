large_rows <- function(n, n_classes, n_columns = 11) {
  x <- matrix(rnorm(n * n_columns) * (runif(n * n_columns) < 0.2), n)
  effects <- matrix(rnorm(n_columns * n_classes), n_columns)
  list(x = x, y = factor(max.col(x %*% effects - log(rexp(n * n_classes)))))
}

test_that("a large fit is the same on any threads and at any vector width, dense or sparse", {
  for (n_classes in c(2, 8)) {
    rows <- withr::with_seed(n_classes, large_rows(54000, n_classes))
    for (x in list(rows$x, in_sparse_form(rows$x))) {
      fit <- function(...) withr::with_seed(1, perceptron(x, rows$y, ...))[c("state", "report")]
      expected <- fit(threads = 1)
      for_each_machine(function() expect_identical(fit(), expected))
    }
  }
})

test_that("floats and parts give the model of the plain learner, which a trace uses", {
  for (n_classes in c(2, 3)) {
    rows <- withr::with_seed(n_classes, large_rows(54000, n_classes))
    chances <- function(x, ...) {
      predict(withr::with_seed(1, perceptron(x, rows$y, ...)), rows$x[1:2000, ], "prob")
    }
    in_order <- chances(rows$x, shuffle = FALSE, trace = TRUE)
    expect_equal(chances(rows$x, shuffle = FALSE), in_order, tolerance = 2e-3)
    expect_equal(chances(in_sparse_form(rows$x), shuffle = FALSE), in_order, tolerance = 2e-3)
    expect_lt(mean(abs(chances(rows$x) - chances(rows$x, trace = TRUE))), 0.01)
  }
})

test_that("a large fit stops when its left-out rows stop improving, and is calibrated", {
  withr::local_seed(3)
  rows <- logistic_rows(1e5, base = -1)
  fit <- perceptron(rows$x, rows$y)
  expect_lte(fit$epochs, 3)
  expect_lt(mean(abs(chance_of(fit, rows$x) - rows$chance)), 0.015)
  expect_equal(nobs(fit), 1e5)
})

test_that("memory, a stream and shards agree on large data, with a twin run or without", {
  skip_if_not_installed("future")
  local_small_loads(4e5)
  for (base in c(0, -4)) {
    rows <- withr::with_seed(4, logistic_rows(40000, base = base))
    in_memory <- perceptron(rows$x, rows$y, shuffle = FALSE)
    streamed <- perceptron_stream(pieces_of(rows$x, y = rows$y), shuffle = FALSE)
    parts <- c("coefficients", "report")
    expect_equal(streamed[parts], in_memory[parts], tolerance = 1e-4)
    # In memory, each epoch's loss is found only as nearly as it takes to compare them.
    expect_equal(streamed$history, in_memory$history, tolerance = 1e-3)
    shards <- lapply(list(1:20000, 20001:40000), function(k) pieces_of(rows$x[k, ], y = rows$y[k]))
    mixed <- withr::with_seed(1, perceptron_mix(shards))
    expect_lt(mean(abs(chance_of(mixed, rows$x) - rows$chance)), 0.02)
  }
})

test_that("a stream of one load gives the model of memory, also when it is shuffled", {
  rows <- withr::with_seed(5, logistic_rows(40000, base = 0))
  in_memory <- withr::with_seed(1, perceptron(rows$x, rows$y))
  streamed <- withr::with_seed(1, perceptron_stream(pieces_of(rows$x, y = rows$y)))
  expect_equal(coef(streamed), coef(in_memory), tolerance = 1e-6)
})

test_that("wrong labels in large data hardly move the boundary", {
  withr::local_seed(6)
  x <- matrix(rnorm(40000 * 200), ncol = 200)
  side <- c(x %*% rnorm(200)) > 0
  fit <- perceptron(x, xor(side, runif(40000) < 0.05))
  expect_gt(mean(as.logical(predict(fit, x)) == side), 0.98)
})

test_that("a twin calibrates its model when only the model has rows enough for two parts", {
  withr::local_seed(7)
  x <- matrix(rnorm(60000 * 10), ncol = 10)
  y <- max.col(x %*% matrix(rnorm(10 * 50, sd = 0.7), 10) - log(rexp(60000 * 50)))
  chances <- predict(perceptron(x[1:51000, ], y[1:51000]), x[-(1:51000), ], "prob")
  claimed <- mean(apply(chances, 1, max))
  expect_lt(abs(claimed - mean(colnames(chances)[max.col(chances)] == y[-(1:51000)])), 0.05)
})

test_that("a group of nearly all the rows is refused, since nothing else could judge the model", {
  for (n_rows in c(200, 50000)) {
    rows <- withr::with_seed(8, logistic_rows(n_rows, base = 0))
    groups <- replace(numeric(n_rows), 1:10, 1:10)
    expect_error(perceptron(rows$x, rows$y, groups = groups), "One value of `groups` has \\d+%")
  }
})
