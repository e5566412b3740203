test_that("the reference dual form comes out, per row and per step", {
  fit <- textbook_perceptron(rbind(c(3, 3), c(4, 3), c(1, 1)), c(1, 1, -1))
  expect_identical(c(bare_weights(fit)), c(-3, 1, 1))
  expect_identical(coef(fit, type = "dual"), c(2, 0, 5))
  steps <- training_steps(fit, updates_only = TRUE, form = "dual")
  expect_identical(steps$alpha_1, cumsum(steps$row == 1) + 0)
  expect_identical(steps$alpha_3, cumsum(steps$row == 3) + 0)
})

test_that("the alphas rebuild the weights, for every rule and way to combine", {
  withr::local_seed(1)
  rules <- list(rule_online(0.1), rule_batch(0.1, 7), rule_passive_aggressive())
  for (n_classes in 2:3) {
    problem <- noisy_problem(20, 2, n_classes)
    z <- cbind(1, problem$x) * if (n_classes == 2) 2 * as.integer(factor(problem$y)) - 3 else 1
    start <- matrix(rnorm(3 * count_units(n_classes)), 3)
    for (rule in rules) {
      for (combine in c("last", "best", "average")) {
        fit <- textbook_perceptron(
          problem$x, problem$y,
          rule = rule, combine = combine, epochs = 5, start = start, weights = runif(20),
          shuffle = TRUE, validation = if (combine == "average") 0.2 else 0, patience = 1
        )
        expect_equal(c(start + crossprod(z, coef(fit, type = "dual"))), c(fit$coefficients))
      }
      last <- function(form) {
        steps <- training_steps(fit, 2, form = form)
        as.matrix(steps[attr(steps, "groups") == "weights"])
      }
      rebuilt <- apply(last("dual"), 1, function(alphas) start + crossprod(z, matrix(alphas, 20)))
      expect_equal(t(rebuilt), last("primal"), ignore_attr = TRUE)
    }
  }
})

test_that("a kernel model's alphas give its scores", {
  x <- as.matrix(gate_inputs())
  sign <- c(-1, 1, 1, -1)
  fit <- textbook_perceptron(x, sign, kernel = kernel_polynomial(2), rule = rule_online(0.5))
  gram <- (tcrossprod(x) + 1)^2
  expect_equal(c(gram %*% (sign * coef(fit, type = "dual"))), predict(fit, x, "score"))
})

test_that("a model with no dual form says why", {
  expect_error(coef(and_gate_fit(trace = FALSE), type = "dual"), "no trace")
  expect_error(coef(and_gate_fit(l2 = 0.01, epochs = 2), type = "dual"), "penalty")
  expect_error(coef(and_gate_fit(combine = "vote"), type = "dual"), "voted")
  continued <- partial_fit(and_gate_fit(epochs = 1), gate_inputs(), c(0, 0, 0, 1))
  expect_error(training_steps(continued, form = "dual"), "continued")
})

test_that("the dual table gives a start that is not 0, as its scores depend on it", {
  table_from <- function(start) training_steps(and_gate_fit(start = start), 1, form = "dual")
  expect_output(print(table_from(c(-0.3, 0.1, 2))), "w starts at (-0.3, 0.1, 2)", fixed = TRUE)
  expect_no_match(capture.output(table_from(c(0, 0, 0))), "starts at")
})

test_that("an alpha changes only at its own row, and an epoch with no update has no lines", {
  x <- withr::with_seed(1, matrix(rnorm(20), 10))
  fit <- textbook_perceptron(x, rep_len(1:3, 10), rule = rule_passive_aggressive(), epochs = 6)
  steps <- training_steps(fit, c(3, 6), form = "dual")
  expect_true(all(steps$`change_1:alpha_2`[steps$row != 2] == 0))
  pets <- textbook_perceptron(diag(3), 1:3)
  expect_identical(nrow(training_steps(pets, pets$epochs, TRUE, show = "scores")), 0L)
})
