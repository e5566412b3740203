# The rule in R's integers, which stop with NA rather than round. The data, rate, start, margin and
# row weights are given in parts, such as tenths or thirds. Weights are held in parts^3, and scores
# in parts^4.
whole_number_steps <- function(exercise, epochs) {
  parts <- exercise$parts
  x <- cbind(parts, exercise$x)
  n_classes <- max(exercise$class)
  w <- parts * parts * exercise$start
  pending <- 0L * w
  lines <- NULL
  for (visit in seq_len(epochs * nrow(x))) {
    i <- (visit - 1) %% nrow(x) + 1
    class <- exercise$class[i]
    scores <- c(if (n_classes == 2) 0L, apply(w * x[i, ], 2, sum))
    rival <- setdiff(order(-scores), class)[1]
    lead <- scores[class] - scores[rival]
    is_mistake <- if (exercise$ties == "update") {
      lead <= parts^3 * exercise$margin
    } else if (exercise$ties == "positive") {
      1 + (scores[2] >= 0) != class
    } else {
      which.max(scores) != class
    }
    direction <- (seq_len(n_classes) == class) - (seq_len(n_classes) == rival)
    step <- is_mistake * exercise$rate * exercise$weights[i] * x[i, ]
    pending <- pending + step * rep(utils::tail(direction, ncol(w)), each = nrow(w))
    if (i %% exercise$size == 0 || i == nrow(x)) {
      w <- w + pending
      pending <- 0L * w
    }
    lines <- rbind(lines, c((if (n_classes == 2) scores[2] else lead) / parts^4, w / parts^3))
  }
  lines
}

random_exercise <- function(parts = 10L) {
  n <- sample(3:6, 1)
  d <- sample(1:3, 1)
  n_classes <- sample(c(2, 2, 3), 1)
  sometimes <- function(usual, other) if (runif(1) < 0.3) other else usual
  ties <- sample(c("update", "predict", if (n_classes == 2) "positive"), 1)
  n_weights <- (d + 1) * count_units(n_classes)
  list(
    x = matrix(sample(-3:3, n * d, TRUE) * sample(c(1L, 5L, parts), 1), n), parts = parts,
    class = sample(rep_len(seq_len(n_classes), n)), rate = sample(c(1L, 2L, 3L, 7L), 1),
    start = matrix(sometimes(integer(n_weights), sample(-3:3, n_weights, TRUE)), d + 1),
    margin = if (ties == "update") sometimes(0L, 1L) else 0L, ties = ties,
    weights = sometimes(rep(parts, n), sample(c(3L, 5L, parts), n, TRUE)),
    size = sometimes(1, n - 1)
  )
}

fit_exercise <- function(exercise, rate = exercise$rate / parts, x = exercise$x / parts, ...) {
  parts <- exercise$parts
  rule <- list(rate = rate, margin = exercise$margin / parts, ties = exercise$ties)
  batch <- do.call(rule_batch, c(rule, size = exercise$size))
  rule <- if (exercise$size == 1) do.call(rule_online, rule) else batch
  textbook_perceptron(
    x, exercise$class,
    rule = rule, start = exercise$start / parts, weights = exercise$weights / parts, epochs = 8, ...
  )
}

scores_and_weights <- function(steps) {
  unname(as.matrix(steps[names(steps) == "score" | attr(steps, "groups") == "weights"]))
}

test_that("exercises in fractions give the table of whole numbers, and the rate only scales it", {
  withr::local_seed(1)
  agrees <- replicate(as.integer(Sys.getenv("MYPERCEPTRON_EXERCISES", "200")), {
    exercise <- random_exercise(sample(c(10L, 3L, 4L, 6L, 7L, 9L, 12L), 1))
    fit <- fit_exercise(exercise)
    table <- scores_and_weights(training_steps(fit))
    reference <- whole_number_steps(exercise, fit$epochs)
    exercise$start[] <- exercise$margin <- 0L
    steps_at <- function(rate) training_steps(fit_exercise(exercise, rate))$updated
    is_same <- identical(steps_at(1), steps_at(exercise$rate / exercise$parts))
    c(table = identical(table, reference), rate = is_same)
  })
  expect_identical(rowSums(!agrees), c(table = 0, rate = 0))
})

test_that("the AND gate takes 18 updates at any rate, and plain doubles do not", {
  for (tenths in c(10, 1, 3, 7)) {
    fit <- and_gate_fit(rule = rule_online(tenths / 10))
    expect_identical(c(fit$updates, bare_weights(fit)), c(18, c(-4, 3, 2) * tenths / 10))
  }
  plain <- and_gate_fit(rule = rule_online(0.1), exact = FALSE)
  same <- perceptron(
    gate_inputs(), c(0, 0, 0, 1),
    rule = rule_online(0.1), combine = "last", epochs = 1000, shuffle = FALSE, standardize = FALSE
  )
  expect_identical(coef(plain), coef(same))
  expect_null(same$settings$decimals)
})

test_that("the example that imitates myPerceptron.train() gives its weights", {
  ten <- packaged_points()
  fit <- textbook_perceptron(
    class ~ x + y, ten,
    rule = rule_online(rate = 0.01, ties = "predict"), start = c(0.2, 0.3, 0.4), positive = 1
  )
  w <- myPerceptron.train(ten[1:2], ten$class, c(0.2, 0.3, 0.4), rho = 0.01)
  expect_equal(c(bare_weights(fit)), unname(w), tolerance = 1e-14)
})

test_that("the pocket, the average and predictions match those of the data in whole numbers", {
  withr::local_seed(2)
  for (trial in 1:40) {
    exercise <- random_exercise()
    exercise$start[] <- exercise$margin <- 0L
    combine <- c("last", "best", "average")[trial %% 3 + 1]
    x <- exercise$x / 10
    fit <- fit_exercise(exercise, x = if (trial %% 2) x else in_sparse_form(x), combine = combine)
    exercise$weights <- 10 * exercise$weights
    exercise$start <- rbind(0, exercise$start)
    whole <- fit_exercise(
      exercise, exercise$rate, cbind(10, exercise$x),
      combine = combine, intercept = FALSE, exact = FALSE
    )
    expect_equal(c(fit$coefficients), c(bare_weights(whole)[-1, ]) / 1000)
    expect_equal(fit$history$loss, whole$history$loss / 1e5)
    if (combine != "average") {
      expect_identical(list(fitted(fit), fit$stopped), list(fitted(whole), whole$stopped))
      grid <- matrix(sample(-5:5, 100 * ncol(x), TRUE), 100)
      expect_identical(predict(fit, grid / 10), predict(whole, cbind(10, grid)))
      whole_scores <- predict(whole, cbind(10, grid), "score")
      expect_identical(predict(fit, grid / 10, "score"), whole_scores / 1e4)
    }
  }
})

test_that("a point on the line scores 0, whatever its neighbours, and after saving", {
  path <- withr::local_tempfile()
  saveRDS(and_gate_fit(rule = rule_online(0.1)), path)
  fit <- readRDS(path)
  points <- data.frame(a = c(0.8, 1.2, 1 / 3, pi, NA), b = c(0.8, 0.2, 1.5, 0, 1))
  expect_equal(predict(fit, points, "score")[4:5], c(0.3 * pi - 0.4, NA))
  expect_identical(predict(fit, points, "score")[1:3], numeric(3))
  expect_identical(as.character(predict(fit, points)), c("0", "0", "0", "1", NA))
})

test_that("partial_fit() goes on exactly, also with more decimals", {
  x <- rbind(as.matrix(gate_inputs()), c(0.25, 0.75), c(0.9, 0.85))
  y <- c(0, 0, 0, 1, 0, 1)
  for (combine in c("last", "average")) {
    fit_rows <- function(rows) {
      rule <- rule_online(0.1)
      textbook_perceptron(x[rows, ], y[rows], rule = rule, epochs = 1, combine = combine)
    }
    fit <- fit_rows(1:4)
    for (rows in list(1:4, 1:4, 1:4, 1:6, 1:6)) {
      fit <- partial_fit(fit, x[rows, ], y[rows])
    }
    once <- fit_rows(c(rep(1:4, 4), 1:6, 1:6))
    expect_identical(fit$state$weights, once$state$weights)
    expect_equal(coef(fit), coef(once))
    expect_identical(training_steps(fit)$score, tail(training_steps(once)$score, 6))
  }
})

test_that("a kernel or a vote on whole numbers makes the same updates at any rate", {
  for (options in list(list(kernel = kernel_polynomial(2)), list(combine = "vote", epochs = 12))) {
    fit_at <- function(rate) {
      rule <- rule_online(rate, ties = "predict")
      do.call(and_gate_fit, c(options, list(rule = rule)))
    }
    expect_identical(training_steps(fit_at(0.1))$score, training_steps(fit_at(1))$score / 10)
    expect_identical(fitted(fit_at(0.1)), fitted(fit_at(1)))
  }
})

test_that("what whole numbers cannot hold is trained, and replayed, in plain doubles", {
  withr::local_seed(3)
  y <- rep(0:1, 10)
  too_long <- matrix(rnorm(40), 20)
  too_large <- round(3000 * too_long, 3)
  for (x in list(too_long, too_large)) {
    fit <- textbook_perceptron(x, y, rule = rule_online(0.1), epochs = 500)
    plain <- textbook_perceptron(x, y, rule = rule_online(0.1), epochs = 500, exact = FALSE)
    expect_null(fit$settings$decimals)
    expect_identical(coef(fit), coef(plain))
    expect_identical(training_steps(fit, 1), training_steps(plain, 1))
  }
})
