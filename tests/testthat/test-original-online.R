test_that("the ten points give the reference weights and regions", {
  points <- read_extdata("testData0.csv")
  w <- myPerceptron.train(points[1:2], points$class, c(0.2, 0.3, 0.4), 0.01, 100)
  expected <- c(0x1.eb851eb851eb5p-4, -0x1.999999999999ap-3, 0x1.051eb851eb852p-2)
  expect_identical(w, stats::setNames(expected, c("", "x", "y")))
  axis <- seq(0, 9, length.out = 200)
  expect_identical(tabulate(myPerceptron.grid(w, axis, axis)), c(26306L, 13694L))

  fit <- textbook_perceptron(
    points[1:2], points$class,
    rule = rule_online(0.01, ties = "predict"), start = c(0.2, 0.3, 0.4), positive = 1,
    exact = FALSE
  )
  expect_identical(c(bare_weights(fit), fit$epochs, fit$updates), c(expected, 3, 8))
})

test_that("scores are summed in long double and updates are not fused", {
  for_each_machine(function() {
    expect_equal(myPerceptron.train(c(3, 5), 1:2, rho = 0.1), c(0.3, -0.1))
  })
  skip_if_not(identical(.Machine$longdouble.digits, 64L))
  for_each_machine(function() {
    x <- rbind(c(2, 0, 4), c(1, 2, 1))
    expect_equal(myPerceptron.train(x, 1:2, rho = 0.1), c(-0.1, 0, -0.4, 0.2))
  })
})

test_that("Sonar converges in the reference epoch", {
  skip_if_not_installed("mlbench")
  skip_if_not(identical(.Machine$longdouble.digits, 64L))
  utils::data("Sonar", package = "mlbench", envir = environment())
  w <- myPerceptron.train(Sonar[1:60], ifelse(Sonar$Class == "M", 1, 2), its = 1e6)
  expect_identical(w[[1]], -216)
  fit <- textbook_perceptron(
    Class ~ ., Sonar,
    rule = rule_online(ties = "predict"), positive = "M", epochs = 1e6, exact = FALSE
  )
  expect_identical(c(fit$epochs, fit$updates), c(276347, 2728780))
  expect_identical(drop(bare_weights(fit)), unname(w))
})

test_that("the weights have the plain rule's bits on awkward problems, on every machine", {
  withr::local_seed(1)
  problems <- lapply(1:180, function(i) {
    n <- sample(c(2, 7, 17, 45, 90), 1)
    d <- sample(c(1:4, 6:9, 15, 33, 70, 130), 1)
    problem <- list(
      data = awkward_matrix(n, d, awkward_kinds[1 + i %% 6]), t = sample(2, n, TRUE),
      w.first = sample(c(0, 0.1), 1) * sample(-2:2, d + 1, TRUE),
      rho = sample(c(1, 0.1, 0.3), 1), its = sample(c(3, 12, 32), 1)
    )
    c(problem, expected = list(do.call(plain_train, unname(problem))))
  })
  expected <- lapply(problems, `[[`, "expected")
  for (form in list(identity, in_sparse_form)) {
    inputs <- lapply(problems, function(problem) form(problem$data))
    train <- function(p, x) train_quietly(x, p$t, p$w.first, p$rho, p$its)
    for_each_machine(function() expect_identical(Map(train, problems, inputs), expected))
  }
})

test_that("narrow rows scanned in place keep the plain rule's bits", {
  withr::local_seed(4)
  for (kind in awkward_kinds) {
    for (d in c(1, 2, 3, 7, 13, 32)) {
      x <- awkward_matrix(600, d, kind)
      t <- 1 + ((x[, 1] > 0) != (runif(600) < 0.1))
      expected <- plain_train(x, t, numeric(d + 1), 0.1, 3)
      for_each_machine(function() expect_identical(train_quietly(x, t, NULL, 0.1, 3), expected))
    }
  }
})

test_that("integer and logical columns among narrow rows train as their doubles do", {
  withr::local_seed(6)
  x <- data.frame(a = rnorm(603), b = sample(-5:5, 603, TRUE), c = runif(603) < 0.5)
  t <- sample(2, 603, TRUE)
  expected <- plain_train(unname(as.matrix(x)), t, numeric(4), 0.1, 3)
  for_each_machine(function() expect_identical(unname(train_quietly(x, t, NULL, 0.1, 3)), expected))
})

test_that("skipping rows that cannot be wrong changes no bit", {
  withr::local_seed(2)
  for (d in c(9, 20)) {
    x <- round(matrix(rnorm(500 * d), 500), 1)
    t <- 1 + (drop(x %*% rnorm(d)) > 0.5)
    expected <- plain_train(x, t, numeric(d + 1), 0.1, 150)
    for_each_machine(function() expect_identical(train_quietly(x, t, NULL, 0.1, 150), expected))
  }
})

test_that("data large enough for threads trains alike in every form", {
  withr::local_seed(3)
  x <- awkward_matrix(30011, 41, "tenths")
  t <- sample(2, nrow(x), TRUE)
  expected <- plain_train(x, t, numeric(42), 0.1, 1)
  for (data in list(x, in_sparse_form(x), in_sparse_form(x, "RsparseMatrix"))) {
    for_each_machine(function() expect_identical(train_quietly(data, t, NULL, 0.1, 1), expected))
  }
})

test_that("every form of data and labels gives the same weights", {
  x <- cbind(c(0L, 0L, 1L, 1L), c(0L, 1L, 0L, 1L))
  t <- c(2, 2, 2, 1)
  expected <- c(-2, 2, 1)
  for (data in list(x, x == 1, x + 0, as.data.frame(x), in_sparse_form(x, "TsparseMatrix"))) {
    expect_identical(unname(myPerceptron.train(data, t)), expected)
  }
  for (labels in list(as.integer(t), as.character(t), factor(t), factor(t, 2:1), data.frame(t))) {
    expect_identical(myPerceptron.train(x, labels), expected)
  }
  expect_named(myPerceptron.train(as.data.frame(x), t, c(b = 0, u = 0, v = 0)), c("b", "u", "v"))
})

test_that("bad input names its cause", {
  x <- cbind(a = c(1, 2, 3), b = c(3, 1, 2))
  for (label in list(0, -1, 3, 1.5, "yes", NA)) {
    message <- paste0("1 and 2.*row 3.*", label, ".*perceptron")
    expect_error(myPerceptron.train(x, c(1, 2, label)), message)
  }
  expect_error(myPerceptron.train(x, 1:2), "2 for 3 points")
  expect_error(myPerceptron.train(x, c(1, 2, 1), 1:2), "length 3, not 2")
  expect_error(myPerceptron.train(x, c(1, 2, 1), c(0, NA, 0)), "element 2 is NA")
  expect_error(myPerceptron.train(x[0, ], numeric()), "0 by 2")
  expect_error(myPerceptron.train(x, c(1, 2, 1), rho = 0), "above 0")
  expect_error(myPerceptron.train(x, c(1, 2, 1), its = -1), "at least 0")
  for (bad in c(NA, NaN, Inf, -Inf)) {
    for (width in c(2, 50)) {
      data <- replace(matrix(1, 3, width), 6, bad)
      expect_error(myPerceptron.train(data, c(1, 2, 1), its = 0), "row 3 has .* in column")
    }
  }
  expect_error(myPerceptron.train(cbind(1:2, c(1L, NA)), 1:2), "row 2 .* in column 2")
  sparse <- Matrix::sparseMatrix(2, 2, x = NA_real_)
  expect_error(myPerceptron.train(sparse, 1:2), "row 2 .* in column 2")
})

test_that("overflow is an error", {
  for (data in list(1e308, matrix(1e308, 1, 40), in_sparse_form(matrix(1e308)))) {
    expect_error(myPerceptron.train(data, 1, rho = 10), "overflow")
  }
  expect_identical(myPerceptron.train(c(1e308, -1e308), 1:2), c(1, 1e308))
})

test_that("`its` may be zero or huge, and running out warns", {
  x <- cbind(c(0, 0, 1, 1), c(0, 1, 0, 1))
  expect_silent(start <- myPerceptron.train(x, c(2, 2, 2, 1), 1:3, its = 0))
  expect_identical(start, c(1, 2, 3))
  expect_identical(myPerceptron.train(x, c(2, 2, 2, 1), its = 1e10), c(-2, 2, 1))
  expect_warning(w <- myPerceptron.train(x, c(2, 1, 1, 2)), class = "myPerceptron_not_converged")
  expect_identical(w, plain_train(x, c(2, 1, 1, 2), numeric(3), 1, 1000))
})

test_that("running margins, kept for a few rows over many epochs, change no bit", {
  withr::local_seed(5)
  for (kind in awkward_kinds) {
    for (shape in list(c(5, 34), c(64, 33), c(70, 40))) {
      x <- awkward_matrix(shape[1], shape[2], kind)
      # A row with both labels keeps the run from ending.
      x[2, ] <- x[1, ]
      t <- c(1, 2, sample(2, shape[1] - 2, TRUE))
      expected <- plain_train(x, t, numeric(shape[2] + 1), 0.1, 160)
      for_each_machine(function() expect_identical(train_quietly(x, t, NULL, 0.1, 160), expected))
    }
  }
})
