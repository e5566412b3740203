test_that("each rule and summary matches its plain reference, dense and sparse", {
  withr::local_seed(1)
  for (n_classes in c(2, 4)) {
    problem <- noisy_problem(n_classes = n_classes)
    weights <- runif(60, 0.5, 2)
    start <- matrix(rnorm(6 * count_units(n_classes)), 6)
    for (rule in rules_to_test) {
      path <- plain_path(problem$x, problem$y, rule, weights = weights, start = start)
      scores <- lapply(path, function(w) cbind(1, problem$x) %*% w)
      candidates <- c(list(start), path)
      errors <- vapply(candidates, function(w) {
        sum(weights[plain_classes(cbind(1, problem$x) %*% w) != as.integer(problem$y)])
      }, 0)
      for (x in list(problem$x, in_sparse_form(problem$x))) {
        fit <- function(combine) {
          ordered_fit(problem, rule, combine, weights = weights, start = start, x = x)
        }
        expect_equal(bare_weights(fit("last")), path[[180]])
        expect_equal(bare_weights(fit("average")), plain_average(path))
        expect_equal(bare_weights(fit("best")), candidates[[which.min(errors)]])
        expect_equal(unname(predict(fit("vote"), x, "score")), plain_vote(scores))
      }
    }
  }
})

test_that("many classes break ties as the plain reference does", {
  withr::local_seed(2)
  for (kind in awkward_kinds) {
    for (ties in c("update", "predict")) {
      x <- awkward_matrix(50, sample(c(3, 9, 70, 1030), 1), kind)
      problem <- list(x = x, y = factor(rep_len(seq_len(sample(c(3, 6, 11, 17), 1)), 50)))
      expected <- plain_path(problem$x, problem$y, rule_online(0.1, ties = ties))[[150]]
      classes <- plain_classes(apply(expected, 2, function(w) apply(problem$x, 1, plain_score, w)))
      for (x in list(problem$x, in_sparse_form(problem$x))) {
        for_each_machine(function() {
          fit <- ordered_fit(problem, rule_online(0.1, ties = ties), "last", x = x)
          expect_identical(bare_weights(fit), expected)
          expect_identical(as.integer(fitted(fit)), classes)
        })
      }
    }
  }
})

test_that("penalties match the plain reference, and L1 gives exact zeros", {
  withr::local_seed(3)
  for (n_classes in 2:3) {
    problem <- noisy_problem(d = 12, n_classes = n_classes, zeros = 0.6)
    for (rule in Filter(function(rule) isTRUE(rule$rate < 1), rules_to_test)) {
      for (penalty in list(c(0, 0.5), c(0.03, 0), c(0.01, 0.02))) {
        path <- plain_path(problem$x, problem$y, rule, l1 = penalty[1], l2 = penalty[2])
        amount <- 10 * rule$rate * penalty[1]
        for (x in list(problem$x, in_sparse_form(problem$x))) {
          fit <- function(...) {
            bare_weights(ordered_fit(problem, rule, ..., l1 = penalty[1], l2 = penalty[2], x = x))
          }
          expect_equal(fit("last"), plain_truncate(path[[180]], amount))
          expect_equal(fit("average"), plain_truncate(plain_average(path), amount))
        }
      }
    }
  }
  x <- matrix(rnorm(20000), 1000)
  weights <- bare_weights(perceptron(x, x[, 1] > x[, 2], l1 = 0.05))[-1]
  expect_true(all(weights[1:2] != 0))
  expect_gt(sum(weights == 0), 12)
})

test_that("a fit without an intercept keeps it at zero", {
  withr::local_seed(4)
  problem <- noisy_problem(zeros = 0)
  for (rule in rules_to_test) {
    expected <- plain_average(plain_path(problem$x, problem$y, rule, intercept = FALSE))
    expect_equal(bare_weights(ordered_fit(problem, rule, intercept = FALSE)), expected)
  }
  expect_identical(bare_weights(perceptron(problem$x + 5, problem$y, intercept = FALSE))[1], 0)
})

test_that("vector width and threads never change a model", {
  withr::local_seed(5)
  small <- noisy_problem(300, 21, 3)
  large <- noisy_problem(52000, 13)
  sparse <- in_sparse_form(large$x)
  fit_all <- function() {
    withr::local_seed(6)
    list(
      perceptron(large$x, large$y, epochs = 2),
      perceptron(large$x, large$y, epochs = 2, combine = "best", validation = 0.1),
      perceptron(sparse, large$y, rule_passive_aggressive(), epochs = 2),
      ordered_fit(large, rule_passive_aggressive(), "last", epochs = 1),
      perceptron(small$x, small$y, rule_passive_aggressive(type = 2), probability = TRUE),
      perceptron(small$x, small$y, kernel = kernel_rbf()),
      perceptron(in_sparse_form(small$x), small$y, kernel = kernel_rbf(), combine = "vote")
    )
  }
  expected <- fit_all()
  for_each_machine(function() expect_true(identical(fit_all(), expected)))
})

test_that("shuffling follows the seed, and visits each row once an epoch", {
  problem <- withr::with_seed(7, noisy_problem())
  fit <- function(seed) seeded_fit(problem, rule_online(), epochs = 2, trace = TRUE, seed = seed)
  expect_identical(fit(1), fit(1))
  expect_false(identical(fit(1)$coefficients, fit(2)$coefficients))
  rows <- matrix(training_steps(fit(1))$row, 60)
  expect_identical(apply(rows, 2, sort), cbind(1:60, 1:60))
  expect_false(identical(rows[, 1], rows[, 2]))
})

test_that("a converged fit gets every row right, whatever its summary", {
  withr::local_seed(8)
  gates <- cbind(c(0, 0, 1, 1), c(0, 1, 0, 1))
  y <- factor(c(0, 0, 0, 1))
  for (combine in c("average", "last", "best", "vote")) {
    for (rule in list(rule_online(), rule_online(ties = "predict"))) {
      fits <- replicate(15, perceptron(gates, y, rule, combine, epochs = 500), simplify = FALSE)
      expect_identical(unique(vapply(fits, `[[`, "", "stopped")), "converged")
      expect_identical(unique(lapply(fits, predict, gates)), list(y))
    }
  }
})

test_that("early stopping returns the best epoch's model", {
  withr::local_seed(9)
  problem <- noisy_problem(400, 8, 3)
  for (kernel in list(NULL, kernel_rbf())) {
    fit <- function(epochs) {
      seeded_fit(problem, rule = rule_online(), validation = 0.25, epochs = epochs, kernel = kernel)
    }
    stopped <- fit(500)
    errors <- stopped$history$validation_error
    expect_identical(stopped$stopped, "validation")
    expect_equal(stopped$epochs, which.min(errors) + 5)
    expect_identical(sum(stopped$confusion), 300L)
    held_out_right <- sum(fitted(stopped) == problem$y) - sum(diag(stopped$confusion))
    expect_equal(1 - held_out_right / 100, min(errors))
    expect_equal(predict(stopped, type = "score"), predict(fit(stopped$kept_epoch), type = "score"))
  }
})

test_that("the pocket of a large problem beats the last weights", {
  withr::local_seed(10)
  problem <- noisy_problem(5000, 10)
  accuracy <- function(...) mean(fitted(ordered_fit(problem, ..., epochs = 10)) == problem$y)
  expect_gt(accuracy(combine = "best"), accuracy(combine = "last") + 0.02)
})

test_that("mixing one state changes nothing, and two give their mean", {
  withr::local_seed(11)
  problem <- noisy_problem()
  fit <- ordered_fit(problem, l2 = 0.01)
  weights <- function(state, combine = "average") {
    if (combine == "last") state$correction <- numeric()
    state_coefficients(state, replace(fit$settings, "combine", combine), NULL)
  }
  a <- partial_fit(fit, problem$x[1:20, ], problem$y[1:20])$state
  b <- partial_fit(fit, problem$x[21:60, ], problem$y[21:60])$state
  mix <- function(a, b) core_mix_states(fit$state, a, b, fit$settings)
  expect_equal(weights(mix(fit$state, a)), weights(a))
  mixed <- mix(a, b)
  expect_equal(weights(mixed, "last"), (weights(a, "last") + 2 * weights(b, "last")) / 3)
  expect_equal(240 * weights(mixed), 200 * weights(a) + 220 * weights(b) - 180 * weights(fit$state))
})
