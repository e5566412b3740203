# Paths that only some shapes of data take. Sparse rows take none of them, and are the witness
# where the plain reference would be too slow.

same_on_every_machine <- function(problem, ...) {
  parts <- c("state", "history", "stopped")
  sparse <- list(x = in_sparse_form(problem$x), y = problem$y)
  expected <- seeded_fit(sparse, ...)[parts]
  for_each_machine(function() expect_identical(seeded_fit(problem, ...)[parts], expected))
}

test_that("long ordered runs over few rows keep every rule's bits", {
  withr::local_seed(1)
  problem <- noisy_problem(70, 12, noise = 0.2)
  problem$x <- round(problem$x, 1)
  variants <- list(
    list(), list(rule = rule_online(0.1, margin = 0.3)), list(rule = rule_passive_aggressive()),
    list(weights = rep_len(0:2, 70)), list(intercept = FALSE), list(combine = "best")
  )
  for (variant in variants) {
    for (standardize in c(FALSE, TRUE)) {
      settings <- list(problem, epochs = 1200, shuffle = FALSE, standardize = standardize)
      do.call(same_on_every_machine, c(settings, variant))
    }
  }
})

test_that("threads that take turns on long rows change no bit", {
  withr::local_seed(2)
  problem <- noisy_problem(32500, 257, zeros = 0.9)
  t <- as.integer(problem$y)
  expected <- plain_train(problem$x, t, numeric(258), 0.1, 1)
  for_each_machine(function() expect_identical(train_quietly(problem$x, t, NULL, 0.1, 1), expected))
  same_on_every_machine(problem, epochs = 2, standardize = TRUE, l1 = 1e-4, l2 = 1e-4)
  same_on_every_machine(problem, epochs = 2, standardize = FALSE, rule = rule_batch(size = 100))
  expect_error(train_quietly(problem$x, t, NULL, 1e308, 1), "overflow")
})

test_that("short rows of many classes follow the plain reference, with an L1 penalty too", {
  withr::local_seed(3)
  for (n_classes in c(3, 16, 17, 33, 70)) {
    problem <- noisy_problem(150, sample(c(1, 6, 11), 1), n_classes)
    for (l1 in c(0, 1e-7, 1e-3)) {
      expected <- plain_path(problem$x, problem$y, epochs = 2, l1 = l1)[[300]]
      fit <- ordered_fit(problem, rule_online(), "last", l1 = l1, epochs = 2)
      expect_equal(bare_weights(fit), plain_truncate(expected, 10 * l1))
      problem$x <- round(problem$x)
      same_on_every_machine(problem, l1 = l1, standardize = FALSE)
    }
  }
})

test_that("a vote counts every ballot, among many classes and on long rows", {
  withr::local_seed(4)
  for (problem in list(noisy_problem(90, 4, 40), noisy_problem(301, 70, noise = 1, zeros = 0))) {
    path <- plain_path(problem$x, problem$y, epochs = 4)
    expected <- plain_vote(lapply(path, function(w) cbind(1, problem$x) %*% w))
    for (x in list(problem$x, in_sparse_form(problem$x))) {
      for_each_machine(function() {
        fit <- ordered_fit(problem, rule_online(), "vote", epochs = 4, x = x)
        expect_equal(unname(predict(fit, x, "score")), expected)
      })
    }
  }
})

test_that("a vote that samples its training error still has fitted values for kept rows", {
  problem <- withr::with_seed(5, noisy_problem(2000, 10))
  fit <- seeded_fit(problem, combine = "vote")
  expect_lt(sum(fit$confusion), 2000)
  expect_identical(fitted(fit), predict(fit, problem$x))
})
