test_that("a default fit's scores and coefficients are log-odds", {
  withr::local_seed(1)
  rows <- logistic_rows(4000, base = -1)
  fit <- perceptron(rows$x, rows$y)
  expect_equal(plogis(predict(fit, rows$x, "score")), chance_of(fit, rows$x))
  expect_equal(unname(coef(fit)), unname(coef(glm(rows$y ~ rows$x, binomial))), tolerance = 0.05)
  curved <- perceptron(rows$x[1:300, ], rows$y[1:300], kernel = kernel_rbf())
  expect_equal(plogis(predict(curved, rows$x, "score")), chance_of(curved, rows$x))
  expect_lt(mean(abs(chance_of(curved, rows$x) - rows$chance)), 0.1)
})

test_that("a run of the path is the plain rule with doubling costs and a fading average", {
  withr::local_seed(2)
  rows <- logistic_rows(15)
  fit <- perceptron(rows$x, rows$y, shuffle = FALSE, epochs = 7)
  x <- cbind(1, scale(rows$x))
  weights <- total <- numeric(5)
  count <- 0
  for (cost in fit$settings$rule$cost * 2^c(-5:0, 0)) {
    total <- total * round(count / 2 + 1e-9) / max(count, 1)
    count <- round(count / 2 + 1e-9)
    for (i in 1:15) {
      sign <- 2 * rows$y[i] - 1
      loss <- max(1 - sign * sum(weights * x[i, ]), 0)
      weights <- weights + sign * x[i, ] * loss / (sum(x[i, ]^2) + 0.5 / cost)
      total <- total + weights
      count <- count + 1
    }
  }
  slope <- fit$calibration$memory$parameters[1]
  expect_equal(predict(fit, rows$x, "score"), slope * drop(x %*% total) / count, tolerance = 1e-4)
})

test_that("only a standardised, averaged fit with no rule is a default one", {
  for (option in list(list(combine = "last"), list(standardize = FALSE))) {
    fit <- do.call(perceptron, c(list(Species ~ ., iris, epochs = 2), option))
    expect_identical(fit$settings$rule, rule_online())
    expect_error(predict(fit, iris, "prob"), "probability = TRUE")
  }
})

test_that("a neutral option changes nothing", {
  rows <- withr::with_seed(3, logistic_rows(800, c(1, -1, rep(0, 30)), base = -2))
  fit <- function(...) coef(withr::with_seed(1, perceptron(rows$x, rows$y, ...)))
  options <- list(
    list(class_weights = c(1, 1)), list(l1 = 1e-8), list(l2 = 1e-9), list(start = numeric(33)),
    list(weights = rep(1e-4, 800)), list(weights = rep(100, 800)), list(probability = TRUE),
    list(trace = TRUE), list(groups = 1:800)
  )
  for (option in options) {
    expect_equal(do.call(fit, option), fit(), tolerance = 1e-4, label = names(option))
  }
})

test_that("class weights are the costs of mistakes, and leave the probabilities alone", {
  rows <- withr::with_seed(4, logistic_rows(1000, base = -2))
  fit <- function(...) withr::with_seed(1, perceptron(rows$x, rows$y, ...))
  costly <- fit(class_weights = c("TRUE" = 10))
  expect_equal(chance_of(costly, rows$x), chance_of(fit(), rows$x))
  expect_identical(predict(costly, rows$x), predict(fit(), rows$x, threshold = 1 / 11))
  expect_identical(predict(costly, rows$x) == TRUE, predict(costly, rows$x, "score") > 0)
})

test_that("\"balanced\" balances the classes' total weights", {
  withr::local_seed(5)
  y <- rep(c(FALSE, TRUE), 500)
  x <- matrix(rnorm(2000), 1000) + y
  fit <- perceptron(x, y, weights = ifelse(y, 1, 10), class_weights = "balanced")
  expect_equal(mean(predict(fit, x) == TRUE), 0.5, tolerance = 0.1)
})

test_that("columns that are nearly the same are learnt as by glm(), in small and large data", {
  withr::local_seed(6)
  for (n in c(1000, 25000)) {
    data <- data.frame(year = sample(2010:2024, n, TRUE), x = rnorm(n), gap = rnorm(n))
    data$twin <- data$x + 0.02 * data$gap
    data$y <- runif(n) < plogis((data$year - 2017) * data$x * 0.4 + data$gap)
    formula <- y ~ year * x + twin
    peer <- fitted(glm(formula, binomial, data))
    expect_lt(mean(abs(chance_of(perceptron(formula, data), data) - peer)), 0.03)
  }
})

test_that("a traced fit replays its first run, also on decorrelated columns and counts", {
  counts <- expand.grid(year = 2010:2020, x = c(-1, 1), y = c(FALSE, TRUE))
  counts$n <- round(10 * plogis((counts$year - 2015) * counts$x * (counts$y - 0.5))) + 1
  fit <- withr::with_seed(1, perceptron(y ~ year * x, counts, weights = n, trace = TRUE))
  expect_true("decorrelated" %in% fit$settings$chosen$names)
  expect_equal(sum(training_steps(fit)$updated), fit$updates)
})

test_that("the defaults learn the effects of many rare levels, or of a few among many", {
  withr::local_seed(1)
  level <- sample(rep(1:500, 12))
  data <- data.frame(a = rnorm(6000), level = factor(level))
  data$y <- data$a + rnorm(500)[level] > 0
  fit <- perceptron(y ~ ., data[1:5000, ])
  expect_gt(mean(predict(fit, data[-(1:5000), ]) == data$y[-(1:5000)]), 0.88)
  data <- data.frame(level = factor(sample(200, 6000, TRUE)))
  data$y <- runif(6000) < ifelse(data$level %in% 2:3, 0.67, 0.1)
  expect_gt(mean(chance_of(perceptron(y ~ level, data), data)[data$level %in% 2:3]), 0.45)
})

test_that("wide data gets L1 unless the user says otherwise", {
  withr::local_seed(2)
  x <- matrix(rnorm(800 * 1000), 800)
  y <- x[, 1] + x[, 2] > 0
  fit <- function(...) withr::with_seed(1, perceptron(x[1:400, ], y[1:400], ...))
  chosen <- fit()
  expect_gt(mean(predict(chosen, x[-(1:400), ]) == y[-(1:400)]), 0.9)
  expect_false(any(coef(fit(l1 = 0)) == 0))
  expect_gt(mean(coef(fit(l1 = 0.2)) == 0), 0.9)
  expect_lte(fit(epochs = 2)$epochs, 2)
  continued <- partial_fit(chosen, x[-(1:400), ], y[-(1:400)])
  expect_gt(mean(predict(continued, x) == y), 0.9)
})

test_that("a kernel's width is chosen", {
  skip_if_not_installed("mlbench")
  withr::local_seed(7)
  spirals <- replicate(2, mlbench::mlbench.spirals(1000, 3, 0.03), simplify = FALSE)
  fit <- perceptron(spirals[[1]]$x, spirals[[1]]$classes, kernel = kernel_rbf())
  expect_gt(mean(predict(fit, spirals[[2]]$x) == spirals[[2]]$classes), 0.98)
})

test_that("a rare class is ranked as well as by glm(), in small and in tall data", {
  withr::local_seed(3)
  rows <- logistic_rows(4e4, c(1, -0.5, numeric(8)), base = -4)
  new <- -(1:30000)
  for (n in c(3000, 30000)) {
    ours <- chance_of(perceptron(rows$x[1:n, ], rows$y[1:n]), rows$x)
    peer <- rows$x[new, ] %*% coef(glm(rows$y[1:n] ~ rows$x[1:n, ], binomial))[-1]
    expect_gt(plain_auc(ours[new], rows$y[new]), plain_auc(peer, rows$y[new]) - 0.015)
    expect_equal(sum(ours[1:n]), sum(rows$y[1:n]), tolerance = 0.05)
  }
})

test_that("a handful of rows is fitted, with modest probabilities", {
  gate <- expand.grid(a = 0:1, b = 0:1)
  for (y in list(gate$a & gate$b, gate$a | gate$b)) {
    fit <- withr::with_seed(1, perceptron(gate, y))
    expect_identical(predict(fit, gate) == TRUE, y)
    expect_lt(max(predict(fit, gate, "prob")), 0.97)
  }
})
