positive_fit <- function(x, y, rate, ...) {
  textbook_perceptron(x, y, rule = rule_online(rate, ties = "positive"), ...)
}

test_that("books in which a score of 0 is positive get their answers", {
  weights <- function(...) unname(coef(positive_fit(...)))
  expect_identical(weights(gate_inputs(), c(0, 1, 1, 1), 0.5), c(-0.5, 0.5, 0.5))
  x <- rbind(c(2, 2), c(1, -2), c(-2, 2), c(-1, 1))
  expect_identical(weights(x, c(0, 1, 0, 1), 1), c(1, -2, -3))
  x <- rbind(c(2, 3), c(4, 1), c(1, 2), c(2, 4), c(3, 2))
  expect_identical(weights(x, c(1, 1, 0, 0, 1), 0.2), c(-0.2, 1, -0.6))
  expect_error(positive_fit(iris[1:4], iris$Species, 1), "two classes")
  expect_error(rule_batch(margin = 1, ties = "positive"), "must be 0")
})

test_that("a score of 0 is then positive in predictions, pockets, kernels and pictures", {
  local_null_device()
  y <- c(0, 1, 1, 1)
  options <- list(
    list(), list(exact = FALSE), list(combine = "best"), list(kernel = kernel_polynomial(1))
  )
  for (more in options) {
    fit <- do.call(positive_fit, c(list(gate_inputs(), y, 0.5), more))
    expect_identical(predict(fit, gate_inputs(), "score"), c(-0.5, 0, 0, 0.5))
    expect_identical(predict(fit, gate_inputs()), factor(y))
    expect_identical(fit$stopped, "converged")
    expect_match(plot(fit, resolution = 10)$subtitle, "Misclassified: 0 of")
  }
  fit <- positive_fit(gate_inputs(), y, 0.5)
  expect_identical(tail(drawn(plot(fit, "pocket"), "line", "current")$y, 1), 0)
  start <- replay_frames(fit, traced_updates(fit), 0, list(), FALSE)[[1]]
  expect_identical(unique(drawn(start, "area")$key), "region 2")
})

test_that("the AND gate at rate 1/3 takes 18 updates, and its table is in thirds", {
  fit <- and_gate_fit(rule = rule_online(1 / 3))
  expect_identical(c(fit$updates, unname(coef(fit))), c(18, c(-4, 3, 2) / 3))
  expect_identical(predict(fit, data.frame(a = 2 / 3, b = 1), "score"), 0)
  steps <- training_steps(fit)
  expect_identical(tail(format(steps)$w, 1), "(-4/3, 1, 2/3)")
  expect_identical(tail(format(steps, digits = 2)$w, 1), "(-1.3, 1, 0.67)")
  expect_no_match(capture.output(steps), "Not exact")
  half <- and_gate_fit(rule = rule_online(1 / 3), epochs = 4)
  expect_identical(coef(partial_fit(half, gate_inputs(), c(0, 0, 0, 1), epochs = 5)), coef(fit))
})

test_that("a table says when its run was not exact", {
  fits <- list(
    and_gate_fit(rule = rule_online(pi)), and_gate_fit(exact = FALSE), and_gate_fit(l2 = 0.1),
    and_gate_fit(kernel = kernel_rbf(1)), and_gate_fit(kernel = kernel_polynomial(gamma = 1 / 3))
  )
  for (fit in fits) {
    expect_output(print(training_steps(fit, 1)), "Not exact")
  }
})

test_that("the names of `start` are used or refused, and it needs no intercept that is absent", {
  start_of <- function(...) unname(attr(training_steps(and_gate_fit(...)), "start"))
  expect_identical(start_of(start = c(a = 1, b = 2, bias = -3)), c(-3, 1, 2))
  expect_identical(start_of(start = c(-3, b = 2, a = 1)), c(-3, 1, 2))
  expect_error(start_of(start = c(w1 = 1, w2 = 2, bias = -3)), "no entry for \"a\"")
  expect_error(start_of(start = c(a = 1, b = 2, c = 3)), "no entry for \"[(]Intercept")
  expect_identical(start_of(start = c(1, 2), intercept = FALSE), c(0, 1, 2))
  expect_identical(start_of(start = c(b = 1, a = 2), intercept = FALSE), c(0, 2, 1))
  expect_error(start_of(start = c(1, 2)), "3 by 1")
})

test_that("a blank worksheet lists every row, and gives nothing away", {
  all_extras <- c("predicted", "average", "pocket")
  sheet <- training_steps(and_gate_fit(), 1:2, updates_only = TRUE, blank = TRUE, show = all_extras)
  expect_identical(sheet$row, rep(1:4, 2))
  expect_identical(names(sheet)[!is.na(sheet[2, ])], c("epoch", "row", "x_a", "x_b", "sign"))
})

test_that("the further columns are what predict(), the average and the pocket give", {
  withr::local_seed(1)
  for (trial in 1:12) {
    x <- matrix(sample(-3:3, 12, TRUE), 6) / 2
    y <- rep_len(letters[1:(2 + trial %% 2)], 6)
    ties <- sample(c("update", "predict", if (trial %% 2 == 0) "positive"), 1)
    fit_with <- function(combine) {
      textbook_perceptron(x, y, rule = rule_online(0.1, ties = ties), epochs = 3, combine = combine)
    }
    for (kept in c("average", "pocket")) {
      fit <- fit_with(if (kept == "pocket") "best" else kept)
      steps <- training_steps(fit, fit$epochs, show = c(kept, "predicted", "scores"))
      in_group <- function(line, group) unname(unlist(steps[line, attr(steps, "groups") == group]))
      expect_equal(in_group(6, kept), c(fit$coefficients))
    }
    for (line in 1:6) {
      fit$coefficients[] <- in_group(line, "start")
      expect_identical(steps$predicted[line], predict(fit, x)[line])
      scores <- unlist(steps[line, if (trial %% 2) paste0("score_", fit$classes) else "score"])
      expect_identical(unname(scores), c(unname(predict(fit, x[line, ], "score"))))
    }
  }
})

test_that("the further columns print beside the weights", {
  pets <- textbook_perceptron(cbind(u = c(0, 3, 2)), c("cat", "dog", "fox"))
  expect_error(training_steps(pets, form = "dual", show = "average"), "`show` must be one of")
  withr::local_options(width = 120)
  expect_snapshot({
    training_steps(and_gate_fit(), 2, show = c("predicted", "average", "pocket"))
    training_steps(pets, 1, show = c("scores", "predicted", "pocket"))
  })
})

test_that("myPerceptron.train() takes a column of ones when `w.first` shows that it is one", {
  ten <- packaged_points()
  train <- function(x) myPerceptron.train(x, ten$class, c(0.2, 0.3, 0.4), rho = 0.01)
  expect_identical(train(cbind(1, ten[1:2])), train(ten[1:2]))
  expect_error(train(cbind(2, ten[1:2])), "length 4")
})

test_that("common slips get a message that says what to type", {
  gate <- cbind(gate_inputs(), y = c(0, 0, 0, 1))
  expect_error(textbook_perceptron(gate, y ~ a + b), "formula must come before")
  expect_error(textbook_perceptron(y ~ ., gate, epoch = 3), "epochs")
  expect_error(textbook_perceptron(y ~ ., gate, bias = 1), "start =")
  expect_error(separability(and_gate_fit()), "separability(y ~", fixed = TRUE)
})

test_that("many rows with many ties follow the plain loop when a score of 0 is positive", {
  withr::local_seed(2)
  x <- matrix(sample(-2:2, 1200, TRUE), ncol = 2) + 0
  y <- xor(x[, 1] >= x[, 2], runif(600) < 0.02)
  w <- numeric(3)
  for (i in rep(1:600, 15)) {
    w <- w + (y[i] - (sum(w * c(1, x[i, ])) >= 0)) * c(1, x[i, ])
  }
  for (rows in list(x, in_sparse_form(x))) {
    fit <- positive_fit(rows, y, 1, epochs = 1, exact = FALSE)
    expect_identical(unname(coef(partial_fit(fit, rows, y, epochs = 14))), w)
  }
})
