gates <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))

test_that("the gates and iris give the textbook's results", {
  and <- textbook_perceptron(gates, c(0, 0, 0, 1))
  expect_identical(c(bare_weights(and), and$updates), c(-4, 3, 2, 18))
  and <- textbook_perceptron(gates, c(0, 0, 0, 1), rule = rule_online(ties = "predict"))
  expect_identical(c(bare_weights(and), and$updates), c(-2, 2, 1, 10))
  product <- textbook_perceptron(xor(a, b) ~ a * b, gates)
  expect_identical(c(bare_weights(product), product$epochs), c(-1, 2, 2, -5, 12))
  sepals <- textbook_perceptron(
    iris[1:100, 1:2], iris$Species[1:100],
    rule = rule_online(ties = "predict"), positive = "setosa"
  )
  expect_identical(sepals$epochs, 721)
})

test_that("converging, cycling and running out are told apart", {
  stopped <- function(...) textbook_perceptron(...)$stopped
  expect_identical(stopped(a & b ~ a + b, gates), "converged")
  expect_identical(stopped(a & b ~ a + b, gates, epochs = 2), "epochs")
  expect_identical(stopped(xor(a, b) ~ a + b, gates), "cycle")
  expect_identical(stopped(xor(a, b) ~ a + b, gates, rule = rule_batch()), "cycle")
  expect_identical(stopped(xor(a, b) ~ a + b, gates, shuffle = TRUE), "epochs")
  expect_identical(stopped(xor(a, b) ~ a + b, gates, kernel = kernel_polynomial(2)), "converged")
})

test_that("the table holds the plain reference's steps", {
  withr::local_seed(1)
  for (n_classes in 2:3) {
    problem <- noisy_problem(30, 2, n_classes)
    for (rule in list(rule_online(0.1), rule_batch(0.1, 8), rule_passive_aggressive())) {
      fit <- ordered_fit(problem, rule, trace = TRUE)
      steps <- training_steps(fit)
      path <- plain_path(problem$x, problem$y, rule)
      expect_identical(steps[1:2], data.frame(epoch = rep(1:3, each = 30), row = rep(1:30, 3)))
      expect_equal(unname(as.matrix(steps[-(1:4)])), t(sapply(path, c)))
      expect_equal(as.vector(rowsum(+steps$updated, steps$epoch)), fit$history$mistakes)
    }
  }
})

test_that("scores come before the step, and add up to the history's loss", {
  problem <- withr::with_seed(2, noisy_problem(30, 2))
  fit <- textbook_perceptron(problem$x, problem$y, epochs = 4)
  steps <- training_steps(fit)
  before <- rbind(attr(steps, "start"), as.matrix(steps[-120, 5:7]))
  expect_equal(steps$score, unname(rowSums(before * cbind(1, problem$x[steps$row, ]))))
  expect_equal(as.vector(rowsum(abs(steps$score) * steps$updated, steps$epoch)), fit$history$loss)
})

test_that("a shuffled, standardised run is shown in the data's units", {
  withr::local_seed(3)
  fit <- perceptron(Species ~ ., iris, combine = "last", trace = TRUE, epochs = 4)
  steps <- training_steps(fit)
  expect_equal(unlist(steps[600, -(1:4)], use.names = FALSE), c(fit$coefficients))
  some <- training_steps(fit, epochs = c(2, 4), updates_only = TRUE)
  expect_equal(some, steps[steps$epoch %in% c(2, 4) & steps$updated, ], ignore_attr = TRUE)
  expect_equal(attr(some, "start"), unlist(steps[150, -(1:4)]))
})

test_that("a kernel's table has scores and no weights", {
  fit <- textbook_perceptron(gates, c(0, 0, 0, 1), kernel = kernel_polynomial(1))
  linear <- textbook_perceptron(gates, c(0, 0, 0, 1))
  expect_identical(training_steps(fit), training_steps(linear)[1:4])
})

test_that("a missing or oversized trace is refused", {
  expect_error(training_steps(perceptron(gates, c(0, 0, 0, 1))), "trace = TRUE")
  expect_error(training_steps(textbook_perceptron(gates, c(0, 0, 0, 1)), 99), "from 1 to 9")
  x <- matrix(0, 1e4, 101)
  expect_error(perceptron(x, rep(1:2, 5e3), trace = TRUE), "limited to 1,000,000 values")
  expect_null(textbook_perceptron(x, rep(1:2, 5e3))$trace)
  long <- textbook_perceptron(x[, 1:50], rep(1:2, 5e3), shuffle = TRUE, epochs = 200)
  expect_error(training_steps(long), "limited to 100,000,000 cells")
})
