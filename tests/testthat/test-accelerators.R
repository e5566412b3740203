# Each accelerator must really run on its test's data, and change no bit of the result.

expect_changes_nothing <- function(accelerator, compute) {
  withr::defer(core_accelerators(character()))
  core_accelerators(accelerator)
  expected <- compute()
  expect_false(core_accelerators(character())[[accelerator]])
  for_each_machine(function() expect_identical(compute(), expected))
  expect_true(core_accelerators(character())[[accelerator]])
}

fit_parts <- function(problem, ...) {
  arguments <- list(problem, ...)
  function() do.call(seeded_fit, arguments)[c("state", "history", "stopped")]
}

test_that("every accelerator has a test here", {
  tested <- paste(readLines(test_path("test-accelerators.R")), collapse = "")
  for (name in names(core_accelerators(character()))) {
    expect_match(tested, paste0("expect_changes_nothing\\(\\s*\"", name))
  }
})

test_that("the window scan keeps the bits of awkward narrow rows", {
  withr::local_seed(1)
  for (kind in awkward_kinds) {
    x <- awkward_matrix(300, sample(c(2, 3, 7, 20), 1), kind)
    t <- sample(2, 300, TRUE)
    expect_changes_nothing("window_scan", function() train_quietly(x, t, NULL, 0.1, 4))
  }
})

test_that("skipping rows changes no bit, also after the window scan hands over", {
  problem <- withr::with_seed(2, noisy_problem(3000, 12, noise = 0))
  expect_changes_nothing("row_skipper", function() {
    train_quietly(problem$x, as.integer(problem$y), NULL, 0.1, 300)
  })
  expect_changes_nothing(
    "row_skipper", fit_parts(problem, rule_online(), epochs = 200, shuffle = FALSE)
  )
})

test_that("the margin cache keeps every rule's bits", {
  withr::local_seed(1)
  problem <- noisy_problem(70, 12, noise = 0.2)
  problem$x <- round(problem$x, 1)
  variants <- list(
    list(), list(rule = rule_online(0.1, margin = 0.3)), list(rule = rule_passive_aggressive(10)),
    list(weights = rep_len(1:3, 70)), list(intercept = FALSE), list(combine = "best")
  )
  for (variant in variants) {
    for (standardize in c(FALSE, TRUE)) {
      settings <- list(rule = rule_online(), epochs = 600, shuffle = FALSE)
      settings$standardize <- standardize
      settings[names(variant)] <- variant
      expect_changes_nothing("margin_cache", do.call(fit_parts, c(list(problem), settings)))
    }
  }
})

test_that("looking past a mistake keeps the bits of long rows, also where rounding decides", {
  withr::local_seed(2)
  long <- noisy_problem(26000, 161, zeros = 0.9)
  # Few tenths in a row make many ties, and the rows' sizes differ widely.
  long$x <- round(long$x, 1) * (runif(length(long$x)) < 0.2) * 10^sample(0:4, 26000, TRUE, 5:1)
  expect_changes_nothing("lookahead", function() {
    train_quietly(long$x, as.integer(long$y), NULL, 0.1, 2)
  })
  variants <- list(
    list(rule = rule_online(0.3, margin = 0.2), weights = rep_len(c(1, 0.01, 50), 26000)),
    list(rule = rule_online(), intercept = FALSE, shuffle = FALSE, validation = 0.1)
  )
  for (variant in variants) {
    settings <- c(list(long, standardize = FALSE, epochs = 2), variant)
    expect_changes_nothing("lookahead", do.call(fit_parts, settings))
  }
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
      expect_changes_nothing("float_filter", fit_parts(problem, l1 = l1, standardize = FALSE))
    }
  }
})

test_that("a vote counts every ballot, among many classes and on long rows", {
  withr::local_seed(4)
  scores_of <- function(problem, x) {
    path <- plain_path(problem$x, problem$y, epochs = 4)
    fit <- ordered_fit(problem, rule_online(), "vote", epochs = 4, x = x)
    scores <- function() unname(predict(fit, x, "score"))
    expect_equal(scores(), plain_vote(lapply(path, function(w) cbind(1, problem$x) %*% w)))
    scores
  }
  many <- noisy_problem(90, 4, 40)
  long <- noisy_problem(301, 70, noise = 1, zeros = 0)
  for (form in list(identity, in_sparse_form)) {
    expect_changes_nothing("lazy_votes", scores_of(many, form(many$x)))
    expect_changes_nothing("product_table", scores_of(long, form(long$x)))
  }
})

test_that("a vote that samples its training error still has fitted values for kept rows", {
  problem <- withr::with_seed(5, noisy_problem(2000, 10))
  fit <- seeded_fit(problem, combine = "vote")
  expect_lt(sum(fit$confusion), 2000)
  expect_identical(fitted(fit), predict(fit, problem$x))
})
