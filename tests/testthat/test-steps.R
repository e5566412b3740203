gates <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))

weights_of <- function(steps, group = "weights") {
  unname(as.matrix(steps[attr(steps, "groups") == group], rownames.force = FALSE))
}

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
      expect_identical(c(steps$epoch, steps$row), c(rep(1:3, each = 30), rep(1:30, 3)))
      expect_equal(weights_of(steps), t(sapply(path, c)))
      mistakes <- steps$mistake %||% steps$updated
      expect_equal(as.vector(rowsum(+mistakes, steps$epoch)), fit$history$mistakes)
    }
  }
})

test_that("scores come before the step, and add up to the history's loss", {
  problem <- withr::with_seed(2, noisy_problem(30, 2))
  fit <- textbook_perceptron(problem$x, problem$y, epochs = 4)
  steps <- training_steps(fit)
  before <- rbind(attr(steps, "start"), weights_of(steps)[-120, ])
  expect_equal(steps$score, unname(rowSums(before * cbind(1, problem$x[steps$row, ]))))
  expect_equal(as.vector(rowsum(abs(steps$score) * steps$updated, steps$epoch)), fit$history$loss)
})

test_that("a shuffled, standardised run is shown in the data's units", {
  withr::local_seed(3)
  fit <- perceptron(Species ~ ., iris, combine = "last", trace = TRUE, epochs = 4)
  steps <- training_steps(fit)
  expect_equal(weights_of(steps)[600, ], c(fit$coefficients))
  some <- training_steps(fit, epochs = c(2, 4), updates_only = TRUE)
  expect_equal(some, steps[steps$epoch %in% c(2, 4) & steps$updated, ], ignore_attr = TRUE)
  expect_equal(unname(attr(some, "start")), weights_of(steps)[150, ])
})

test_that("a kernel's table has scores and no weights", {
  fit <- textbook_perceptron(gates, c(0, 0, 0, 1), kernel = kernel_polynomial(1))
  linear <- textbook_perceptron(gates, c(0, 0, 0, 1))
  steps <- training_steps(fit)
  expect_named(steps, c("epoch", "row", "x_a", "x_b", "sign", "score", "updated"))
  expect_identical(c(steps), c(training_steps(linear)[names(steps)]))
})

test_that("each line can be checked by itself", {
  ten <- packaged_points()
  for (l2 in c(0, 0.1)) {
    fit <- textbook_perceptron(class ~ x + y, ten, rule = rule_online(0.1), l2 = l2, epochs = 6)
    steps <- training_steps(fit, epochs = c(2, 5), updates_only = TRUE)
    x <- cbind(1, weights_of(steps, "x"))
    expect_equal(x[, 3], ten$y[steps$row])
    expect_equal(steps$score, rowSums(weights_of(steps, "start") * x))
    expect_equal(weights_of(steps, "start") + weights_of(steps, "change"), weights_of(steps))
    expect_equal(steps$`change_(Intercept)`, 0.1 * steps$sign)
  }
  expect_identical(tail(training_steps(fit)$y, 1), coef(fit)[["y"]])
})

test_that("an update is one thing in the printout, the table and the replay", {
  local_null_device()
  for (rule in list(rule_online(), rule_batch(), rule_batch(size = 3))) {
    for (y in list(c(0, 0, 0, 1), c(0, 1, 1, 0))) {
      fit <- textbook_perceptron(gates, y, rule = rule)
      n <- sum(training_steps(fit)$updated)
      expect_output(print(fit), paste("and", n, "update"))
      expect_identical(max(replay(fit, max_frames = 2)), n)
    }
  }
})

test_that("the table prints without e-notation, and blank for a worksheet", {
  fit <- textbook_perceptron(gates, c(0, 0, 0, 1), rule = rule_batch(0.00001))
  expect_no_match(capture.output(training_steps(fit), training_steps(fit)["score"]), "[0-9]e")
  fit <- textbook_perceptron(gates, c(0, 0, 0, 1), rule = rule_online(0.1))
  blank <- training_steps(fit, 1, blank = TRUE)
  filled <- names(blank)[colSums(!is.na(blank)) == 4]
  expect_identical(filled, c("epoch", "row", "x_a", "x_b", "sign"))
  expect_snapshot({
    training_steps(fit, epochs = c(1, 3))
    blank
  })
  expect_identical(nrow(format(training_steps(fit, 9, updates_only = TRUE))), 0L)
})

test_that("a missing or oversized trace is refused", {
  expect_error(training_steps(perceptron(gates, c(0, 0, 0, 1))), "trace = TRUE")
  expect_error(training_steps(textbook_perceptron(gates, c(0, 0, 0, 1)), 99), "from 1 to 9")
  x <- matrix(0, 1e4, 101)
  expect_error(perceptron(x, rep(1:2, 5e3), trace = TRUE), "values is limited to 1,000,000")
  expect_null(textbook_perceptron(x, rep(1:2, 5e3))$trace)
  long <- textbook_perceptron(x[, 1:50], rep(1:2, 5e3), shuffle = TRUE, epochs = 200)
  expect_error(training_steps(long), "limited to 100,000,000 cells")
})

test_that("a table that is too wide prints each change above its new weights", {
  x <- cbind(hours = c(1.5, 2.2, 0.9), sleep = c(0.7, 2.1, 2.3))
  fit <- textbook_perceptron(x, c(0, 1, 0), start = c(-0.3, 0.1, 0.2), rule = rule_online(0.05))
  lines <- capture.output(training_steps(fit, 1))
  expect_lt(max(nchar(lines)), 80)
  expect_length(lines, 7)
  expect_match(lines[6], "^ +1 +3 .* yes [+] [(]-0.05, -0.045, -0.115[)]$")
  expect_match(lines[7], "^ += [(]-0.35, 0.055, 0.085[)]$")
  withr::local_options(width = 120)
  expect_length(capture.output(training_steps(fit, 1)), 6)
})

test_that("each of three classes has a line with its own weights", {
  fit <- textbook_perceptron(cbind(u = c(0, 3, 2), v = c(0, 1, 4)), c("cat", "dog", "fox"))
  steps <- training_steps(fit)
  short <- format(steps)
  expect_identical(short$of, rep(fit$classes, nrow(steps) + 1))
  for (class in fit$classes) {
    weights <- as.matrix(as.data.frame(steps)[paste0(class, ":", c("(Intercept)", "u", "v"))])
    expected <- sprintf("(%s)", apply(rbind(0, weights), 1, toString))
    expect_identical(short$w[short$of == class], expected)
  }
  expect_identical(short$change[4:6], c("(1, 0, 0)", "(-1, 0, 0)", ""))
  expect_identical(nrow(format(steps[0, ])), 0L)
})

test_that("without an intercept, the weights are as long as the rows", {
  fit <- textbook_perceptron(cbind(a = c(1, -2), b = c(2, 1)), c(1, 0), intercept = FALSE)
  expect_identical(format(training_steps(fit, 1))$w, c("(0, 0)", "(1, 2)", "(3, 1)"))
  expect_output(print(training_steps(fit)), "x = (a, b); w = (a, b);", fixed = TRUE)
  expect_identical(describe_change(NULL, fit$coefficients, fit), "w = (3, 1)")
})
