test_that("any split into chunks gives the model of one fit on all the rows", {
  withr::local_seed(1)
  options <- list(
    list(), list(combine = "last"), list(combine = "vote"), list(l1 = 0.01, l2 = 0.2),
    list(rule = rule_passive_aggressive()),
    list(rule = rule_online(0.1, 1), class_weights = c(a = 2))
  )
  for (case in 1:36) {
    problem <- noisy_problem(80, sample(c(2, 11, 40), 1), sample(2:4, 1))
    fit_rows <- function(rows) {
      part <- list(x = problem$x[rows, , drop = FALSE], y = problem$y[rows])
      arguments <- list(part, epochs = 1, classes = levels(problem$y))
      do.call(ordered_fit, c(arguments, options[[1 + case %% 6]]))
    }
    chunks <- split(1:80, sort(sample(6, 80, TRUE, runif(6)^3)))
    fit <- fit_rows(chunks[[1]])
    for (rows in chunks[-1]) {
      form <- if (runif(1) < 0.5) identity else in_sparse_form
      fit <- unserialize(serialize(fit, NULL))
      fit <- partial_fit(fit, form(problem$x[rows, , drop = FALSE]), problem$y[rows])
    }
    whole <- fit_rows(1:80)
    expect_identical(fit$coefficients, whole$coefficients)
    expect_identical(predict(fit, problem$x, "score"), predict(whole, problem$x, "score"))
    expect_equal(c(fit$nobs, fit$updates), c(80, whole$updates))
  }
})

test_that("a formula fit takes its labels from the chunk, and is not changed", {
  withr::local_seed(2)
  fit <- perceptron(Species ~ ., iris[2 * (1:50), ], classes = levels(iris$Species), trace = TRUE)
  before <- serialize(fit, NULL)
  chunk <- iris
  chunk$Petal.Width[3] <- NA
  continued <- partial_fit(fit, chunk, epochs = 20)
  expect_identical(serialize(fit, NULL), before)
  expect_equal(c(continued$nobs, continued$dropped), c(199, 1))
  expect_gt(mean(predict(continued, iris) == iris$Species), 0.9)
  expect_equal(sum(training_steps(continued)$updated), continued$updates - fit$updates)
  expect_equal(nrow(continued$history), continued$epochs)
})

test_that("probabilities follow the continued model", {
  withr::local_seed(3)
  x <- matrix(rnorm(12000), 6000)
  truth <- plogis(2 * x[, 1])
  y <- runif(6000) < truth
  fit <- perceptron(x[1:30, ], y[1:30], probability = TRUE)
  for (rows in split(31:6000, rep(1:30, each = 199))) fit <- partial_fit(fit, x[rows, ], y[rows])
  expect_lt(mean(abs(predict(fit, x, "prob")[, "TRUE"] - truth)), 0.03)
})

test_that("what cannot be continued is refused with the reason", {
  fit <- perceptron(Species ~ ., iris[1:100, ])
  expect_error(partial_fit(fit, iris), "undeclared class.*virginica.*classes")
  expect_error(partial_fit(perceptron(iris[1:4], iris$Species), iris[1:4]), "`y` is needed")
  expect_error(partial_fit(perceptron(Species ~ ., iris, kernel = kernel_rbf()), iris), "kernel")
  expect_error(partial_fit(1, iris), "must come from")
})

test_that("a source continues a model as its rows in memory do, whatever its chunks", {
  withr::local_seed(4)
  data <- stream_table()
  data$w <- rep(1:3, 80) / 2
  fit <- perceptron(y ~ a + b + colour, data[1:100, ], shuffle = FALSE, probability = TRUE)
  rest <- data[-(1:100), ]
  expected <- partial_fit(fit, rest, epochs = 2, weights = rest$w, forget = 0.5)
  local_small_loads()
  parts <- c("coefficients", "history", "nobs", "confusion", "calibration")
  for (ends in list(140, c(1, 77, 140))) {
    continued <- partial_fit(fit, pieces_of(rest, ends), epochs = 2, weights = w, forget = 0.5)
    expect_equal(continued[parts], expected[parts])
  }
  expect_true("colourblue" %in% names(coef(continued)))
  expect_error(partial_fit(fit, pieces_of(rest), rest$y), "`y` must be `NULL`")
  expect_error(partial_fit(update(fit, combine = "vote"), pieces_of(rest)), "vote")
})

test_that("every way to combine weights takes new levels", {
  withr::local_seed(5)
  level <- sample(letters[1:6], 600, TRUE)
  data <- data.frame(level, a = rnorm(600), y = level %in% c("a", "c", "f"))
  for (combine in c("average", "last", "best", "vote")) {
    fit <- perceptron(y ~ level * a, data[level < "e", ], combine = combine, epochs = 2)
    continued <- partial_fit(fit, data, epochs = 20)
    expect_gt(mean(predict(continued, data) == data$y), 0.97)
  }
})

# The mean error of the probabilities on clean rows, after a first fit and then batches of `size`.
error_after_batches <- function(rows, n_first, size, ...) {
  first <- seq_len(n_first)
  fit <- perceptron(rows$x[first, ], rows$y[first], probability = TRUE)
  later <- seq_along(rows$y)[-first]
  for (batch in split(later, (seq_along(later) - 1) %/% size)) {
    fit <- partial_fit(fit, rows$x[batch, , drop = FALSE], rows$y[batch], ...)
  }
  clean <- logistic_rows(1000)
  mean(abs(predict(fit, clean$x, "prob")[, "TRUE"] - clean$chance))
}

test_that("the epochs of a default first fit do not drown the later rows", {
  withr::local_seed(6)
  rows <- logistic_rows(1000)
  rows$x[1:100, 1] <- 0
  expect_lt(error_after_batches(rows, 100, 20), 0.06)
})

test_that("a wild value in a later batch does no harm, whatever the batch's size", {
  for (value in c(-9999, 1e15, 1e300)) {
    for (size in c(1, 20)) {
      withr::local_seed(7)
      rows <- logistic_rows(440)
      rows$x[405, 1] <- value
      expect_lt(error_after_batches(rows, 400, size), 0.06)
    }
  }
})

test_that("a code that keeps coming in small batches stays an outlier", {
  withr::local_seed(8)
  rows <- logistic_rows(500)
  rows$x[sample(500, 40), 1] <- -9999
  for (size in c(1, 5, 20)) expect_lt(error_after_batches(rows, 100, size), 0.07)
})

test_that("a column that really moves is followed in small batches", {
  withr::local_seed(9)
  rows <- logistic_rows(600)
  rows$x[1:100, 1] <- rnorm(100) / 1000
  for (size in c(5, 25)) expect_lt(error_after_batches(rows, 100, size), 0.1)
})

test_that("forgetting everything before a single row keeps the last weights", {
  withr::local_seed(10)
  rows <- logistic_rows(301)
  expect_lt(error_after_batches(rows, 300, 1, forget = 1), 0.15)
})

test_that("weights may name a column of the new rows", {
  fit <- perceptron(am ~ wt, mtcars, shuffle = FALSE)
  by_name <- partial_fit(fit, mtcars, weights = carb)
  expect_identical(coef(by_name), coef(partial_fit(fit, mtcars, weights = mtcars$carb)))
  expect_false(identical(coef(by_name), coef(partial_fit(fit, mtcars))))
})
