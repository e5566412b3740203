saved_size <- function(x) {
  path <- withr::local_tempfile()
  saveRDS(x, path)
  file.size(path)
}

test_that("a model of many classes does not grow with their square", {
  withr::local_seed(1)
  x <- matrix(rnorm(4000), 2000)
  y <- rep(1:1000, 2)
  fit <- perceptron(x, y, epochs = 1)
  expect_lt(length(serialize(fit, NULL)), 500 * 1000)
  expect_equal(glance(fit)$training_error, mean(predict(fit, x) != y))
  expect_equal(fit$confusion["7", as.character(predict(fit, x[7, ]))] > 0, TRUE)
})

skip_if_not_installed("butcher")

test_that("every kind of model predicts and explains the same after butcher()", {
  withr::local_seed(1)
  data <- mixed_table()
  linear <- list(
    perceptron(y ~ poly(a, 2) + colour * b, data, probability = TRUE, trace = TRUE),
    perceptron(town ~ a + b + count, data, l1 = 0.05),
    perceptron(y ~ a + town, rbind(data, NA)[c(1:60, 1), ], impute = TRUE)
  )
  others <- list(
    perceptron(y ~ a + b, data, kernel = kernel_rbf()), perceptron(y ~ a, data, combine = "vote")
  )
  for (fit in c(linear, others)) {
    small <- butcher::butcher(fit)
    expect_identical(augment(small, data), augment(fit, data))
    expect_identical(butcher::butcher(small), small)
    expect_lt(saved_size(small), saved_size(fit))
    expect_output(print(summary(small)), "Perceptron")
    expect_error(fitted(small), "no copy of its training rows.*predict")
  }
  for (fit in linear) {
    small <- butcher::butcher(fit)
    expect_equal(contributions(small, data), contributions(fit, data))
    expect_equal(var_imp(small, data)[1, ], var_imp(fit, data)[1, ])
    expect_error(partial_fit(small, data), "butcher removed")
  }
})

test_that("butcher() keeps only the columns that have a weight", {
  withr::local_seed(1)
  x <- Matrix::rsparsematrix(300, 20000, 0.002, rand.x = function(n) rep(1, n))
  y <- rep(0:1, 150)
  x[y == 1, 777] <- x[y == 0, 12345] <- 1
  colnames(x) <- paste0("word", seq_len(ncol(x)))
  fit <- perceptron(x, y, rule = rule_online(margin = 100), l1 = 0.01, epochs = 3)
  small <- butcher::butcher(fit)
  expect_identical(coef(small)[-1], coef(fit)[-1][coef(fit)[-1] != 0])
  expect_true(all(c("word777", "word12345") %in% names(coef(small))))
  expect_lt(saved_size(small), 20000)
  unnamed <- x
  colnames(unnamed) <- NULL
  for (newdata in list(x, unnamed, x[, 20000:1], x[, names(coef(small))[-1]])) {
    expect_identical(predict(small, newdata, type = "score"), predict(fit, x, type = "score"))
  }
  expect_error(predict(small, unnamed[, 1:2]), "must have 20000 columns")
})
