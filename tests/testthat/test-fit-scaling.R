summary_of <- function(x, threads = NULL) {
  summarise_columns(list(x = x), list(runtime = new_runtime(threads)), NULL)
}

test_that("column summaries match R's, dense and sparse, whole and merged", {
  withr::local_seed(1)
  x <- cbind(noisy_problem(101)$x, 0, 0.1, 1e9 + runif(101))
  expected <- list(
    rows = 101, means = colMeans(x), spreads = apply(x, 2, sd) * sqrt(100 / 101),
    nonzeros = colSums(x != 0), lowest = apply(x, 2, min), highest = apply(x, 2, max)
  )
  log_sizes <- colSums(log2(abs(x) + (x == 0))) / pmax(expected$nonzeros, 1)
  for (form in list(identity, in_sparse_form, function(x) in_sparse_form(x, "RsparseMatrix"))) {
    whole <- summary_of(form(x))
    parts <- lapply(list(1:30, 31:101), function(rows) summary_of(form(x[rows, ])))
    merged <- Reduce(merge_summaries, parts)
    expect_equal(whole[names(expected)], expected)
    expect_lt(max(abs(whole$log_sizes - log_sizes)), 0.09)
    expect_equal(merged, whole, tolerance = 1e-6)
    expect_identical(c(whole$spreads[6:7], merged$spreads[6:7]), numeric(4))
  }
})

test_that("standardising is training on scale(x), reported in the data's units", {
  withr::local_seed(2)
  problem <- noisy_problem(zeros = 0, n_classes = 3)
  x <- problem$x * 100 + 50
  fit <- perceptron(x, problem$y, rule_online(), shuffle = FALSE, epochs = 3)
  expected <- cbind(1, scale(x)) %*% plain_average(plain_path(scale(x), problem$y))
  expect_equal(unname(predict(fit, x, "score")), expected, tolerance = 1e-5)
  expect_equal(predict(fit, x, "score"), cbind(1, x) %*% fit$coefficients)
})

test_that("the columns' units do not matter, however extreme", {
  problem <- withr::with_seed(3, noisy_problem())
  scores <- function(x) {
    predict(withr::with_seed(1, perceptron(x, problem$y, standardize = TRUE)), x, "score")
  }
  for (unit in c(1e-250, 1e-5, 1e250)) {
    expect_equal(scores(problem$x * unit), scores(problem$x))
    expect_equal(scores(in_sparse_form(problem$x * unit)), scores(problem$x))
  }
})

test_that("sparse storage gives the dense model, centred columns included", {
  withr::local_seed(4)
  problem <- noisy_problem(200, 9, zeros = 0.9)
  problem$x[, c(1, 4, 9)] <- rbinom(600, 3, 0.4)
  for (kernel in list(NULL, kernel_rbf())) {
    scores <- lapply(list(problem$x, in_sparse_form(problem$x)), function(x) {
      fit <- withr::with_seed(1, perceptron(x, problem$y, standardize = TRUE, kernel = kernel))
      predict(fit, x, "score")
    })
    expect_equal(scores[[2]], scores[[1]])
  }
})

test_that("`start` is in the data's units", {
  problem <- withr::with_seed(5, noisy_problem(n_classes = 3))
  start <- perceptron(problem$x * 7 + 3, problem$y) |> coef()
  fit <- perceptron(problem$x * 7 + 3, problem$y, rule_online(1e-12), start = start[6:1, 3:1])
  expect_equal(coef(fit), start)
})

test_that("threads do not change a sparse summary", {
  x <- withr::with_seed(6, Matrix::rsparsematrix(3000, 500, 0.2))
  for (form in list(x, methods::as(x, "RsparseMatrix"))) {
    expect_identical(summary_of(form, threads = 2), summary_of(x, threads = 1))
  }
})

test_that("clean columns get their plain mean and standard deviation", {
  withr::local_seed(7)
  x <- cbind(rnorm(3000, 5), runif(3000), rexp(3000), rpois(3000, 2), rbinom(3000, 1, 0.9))
  scaling <- perceptron(x, x[, 1] > 5)$scaling
  expect_equal(scaling$centres, colMeans(x))
  expect_equal(scaling$multipliers, 1 / apply(x, 2, sd))
  expect_null(scaling$limits)
})

test_that("mostly zero columns share a scale, unless they are far off it", {
  withr::local_seed(8)
  sizes <- c(rep(c(1, 2, 4), 100), 1024)
  x <- cbind(matrix(rbinom(301 * 200, 1, 0.1), 200) %*% diag(sizes), 4 * rbinom(200, 1, 0.8))
  scaling <- perceptron(x, rep(0:1, 100), epochs = 1)$scaling
  expect_identical(scaling$multipliers, 1 / c(rep(2, 300), 1024, 2))
  expect_identical(scaling$centres, numeric(302))
})

test_that("a column that varies only by rounding gets the weight 0", {
  withr::local_seed(9)
  noise <- sample(c(0.3, 0.1 + 0.2), 200, TRUE)
  x <- cbind(rnorm(200), noise, noise - 0.3, 1e-15 * rnorm(200))
  pay <- rnorm(200, 2e4, 3e3)
  x <- cbind(x, (pay + 1.7) - pay)
  weights <- unname(coef(perceptron(x, x[, 1] + 1e15 * x[, 4] > 0)))
  expect_identical(weights[c(3:4, 6)], c(0, 0, 0))
  expect_equal(weights[5] / weights[2], 1e15, tolerance = 0.2)
})

test_that("only rows with outliers get less weight, and none when nothing is standardised", {
  withr::local_seed(10)
  x <- cbind(replace(rnorm(500), c(7, 70), c(1e4, -1e6)), rnorm(500))
  fit <- perceptron(x, x[, 1] > 0, trace = TRUE)
  scaled <- (x[c(7, 70), 1] - fit$scaling$centres[1]) * fit$scaling$multipliers[1]
  expect_equal(fit$trace$weights, replace(rep(1, 500), c(7, 70), 0.1 / scaled^2))
  expect_null(perceptron(x, x[, 1] > 0, trace = TRUE, standardize = FALSE)$trace$weights)
})

test_that("the scaling follows partial_fit(), but not an outlier that comes alone", {
  withr::local_seed(11)
  x <- cbind(rnorm(3000), c(rep(5, 300), runif(2700, 0, 1e4)))
  y <- x[, 1] > 0
  fit <- perceptron(x[1:300, ], y[1:300])
  for (rows in split(301:3000, rep(1:9, each = 300))) {
    fit <- partial_fit(fit, x[rows, ], y[rows])
  }
  expect_equal(fit$scaling$multipliers, 1 / apply(x, 2, sd))
  expect_gt(mean(predict(fit, x) == y), 0.98)
  fit <- partial_fit(partial_fit(fit, cbind(999999, 1), FALSE), x, y)
  expect_equal(fit$scaling$multipliers[1], 1 / sd(x[, 1]), tolerance = 0.02)
  expect_gt(mean(predict(fit, x) == y), 0.98)
})
