default_margin <- function(...) {
  perceptron(..., epochs = 1)$settings$rule$margin
}

test_that("the default margin is a standardised row's squared length", {
  expect_identical(default_margin(Species ~ ., iris), 5)
  expect_identical(default_margin(Species ~ ., iris, kernel = kernel_rbf()), 1)
  expect_identical(default_margin(Species ~ ., iris, kernel = kernel_polynomial(2)), 25)
  expect_identical(default_margin(factor(rep(1:500, 2)), rep(0:1, 500)), 2)
})

test_that("only a standardised, averaged fit with no rule gets a margin", {
  expect_identical(default_margin(Species ~ ., iris, rule = rule_online()), 0)
  expect_identical(default_margin(Species ~ ., iris, combine = "last"), 0)
  expect_identical(default_margin(Species ~ ., iris, standardize = FALSE), 0)
})

test_that("the scale of the row weights does not change the default model", {
  fit <- function(w) withr::with_seed(1, perceptron(iris[1:4], iris$Species, weights = w))
  expect_equal(coef(fit(rep(1e-4, 150))) * 1e4, coef(fit(NULL)))
})

test_that("the defaults learn the effects of many rare levels", {
  withr::local_seed(1)
  level <- sample(rep(1:500, 12))
  data <- data.frame(a = rnorm(6000), level = factor(level))
  data$y <- data$a + rnorm(500)[level] > 0
  fit <- perceptron(y ~ ., data[1:5000, ])
  expect_gt(mean(predict(fit, data[-(1:5000), ]) == data$y[-(1:5000)]), 0.88)
})

test_that("small data gets more epochs than large", {
  expect_identical(vapply(c(100, 1e4, 6e4, 1e9), default_epochs, 1, list()), c(50, 30, 10, 10))
})
