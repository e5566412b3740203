skip_if_not_installed("nnls")

# Checks a verdict by its evidence, in plain arithmetic. `y` is logical.
expect_verdict <- function(x, y, separable) {
  result <- separability(x, y)
  x <- as.matrix(x)
  expect_identical(result$separable, separable)
  if (separable) {
    expect_identical(as.vector(cbind(1, x) %*% result$weights > 0), y)
    return(invisible(result))
  }
  for (side in c(FALSE, TRUE)) {
    part <- result$witness$rows[result$witness$rows$class == side, ]
    expect_true(all(y[part$row] == side & part$share > 0))
    expect_equal(sum(part$share), 1)
    mixture <- as.vector(part$share %*% x[part$row, , drop = FALSE])
    expect_true(all(abs(mixture - result$witness$point) <= 1e-12 * apply(abs(x), 2, max)))
  }
  invisible(result)
}

plane_labels <- function(x) as.vector(x %*% rnorm(ncol(x)) > 0.1)

test_that("14 of the 16 Boolean functions of two inputs are separable", {
  for (code in 0:15) {
    expect_verdict(gate_inputs(), bitwAnd(code, c(1, 2, 4, 8)) > 0, !code %in% c(6, 9))
  }
})

test_that("104 of the 256 Boolean functions of three inputs are separable", {
  cube <- as.matrix(expand.grid(0:1, 0:1, 0:1))
  verdicts <- vapply(0:255, function(k) separability(cube, bitwAnd(k, 2^(0:7)) > 0)$separable, NA)
  expect_identical(sum(verdicts), 104L)
})

test_that("the reference margins and bounds come out", {
  and <- separability(gate_inputs(), c(0, 0, 0, 1))
  expect_equal(and$weights, c("(Intercept)" = -3, a = 2, b = 2))
  expect_equal(c(and$margin, and$radius, and$bound), c(1 / sqrt(17), sqrt(3), 51))
  sepals <- separability(Species ~ Sepal.Length + Sepal.Width, iris[1:100, ])
  expect_equal(sepals$margin, 0.052169, tolerance = 1e-5)
  expect_verdict(iris[51:150, 1:4], iris$Species[51:150] == "virginica", FALSE)

  skip_if_not_installed("mlbench")
  data("Sonar", package = "mlbench", envir = environment())
  sonar <- expect_verdict(Sonar[1:60], Sonar$Class == "M", TRUE)
  expect_equal(sonar$margin, 0.00107931, tolerance = 5e-6)
  expect_true(sonar$widest)
})

test_that("no other plane has a wider margin", {
  withr::local_seed(1)
  for (trial in 1:10) {
    x <- matrix(rnorm(24), 12)
    y <- plane_labels(x)
    z <- ifelse(y, 1, -1) * cbind(1, x)
    # The widest plane is equally far from one, two or three rows: try them all.
    supports <- unlist(lapply(1:3, combn, x = 12, simplify = FALSE), recursive = FALSE)
    margins <- vapply(supports, function(rows) {
      support <- z[rows, , drop = FALSE]
      w <- crossprod(support, solve(tcrossprod(support), rep(1, length(rows))))
      min(z %*% w) / sqrt(sum(w^2))
    }, 1)
    expect_equal(separability(x, y)$margin, max(margins))
  }
})

test_that("updates never exceed Novikoff's bound", {
  withr::local_seed(2)
  for (trial in 1:100) {
    x <- matrix(sample(-4:4, 20 * sample(4, 1), replace = TRUE), 20) * sample(c(0.25, 1, 3), 1)
    y <- plane_labels(x)
    if (length(unique(y)) == 1) next
    bound <- separability(x, y)$bound
    rule <- rule_online(rate = sample(c(0.5, 1, 4), 1), ties = sample(c("update", "predict"), 1))
    fit <- textbook_perceptron(x, y, rule = rule, shuffle = trial %% 2 == 0, epochs = 1e6)
    expect_identical(fit$stopped, "converged")
    expect_lte(fit$updates, bound)
  }
})

test_that("the bound holds where the rule attains it", {
  y <- rep(c(TRUE, FALSE), length.out = 7)
  bound <- separability(diag(7), y, intercept = FALSE)$bound
  expect_equal(bound, 7)
  expect_lte(textbook_perceptron(diag(7), y, intercept = FALSE)$updates, bound)
})

test_that("a single bad row is found among many", {
  withr::local_seed(3)
  x <- matrix(rnorm(2e4 * 5), ncol = 5)
  y <- plane_labels(x)
  result <- expect_verdict(x, y, TRUE)
  scores <- abs(cbind(1, x) %*% result$weights)
  expect_equal(min(scores), 1)
  expect_equal(separability(x[scores < 100, ], y[scores < 100])$margin, result$margin)
  y[12345] <- !y[12345]
  expect_true(12345 %in% expect_verdict(x, y, FALSE)$witness$rows$row)
})

test_that("units, offsets, repeats and redundant columns leave the verdict alone", {
  withr::local_seed(4)
  changes <- list(
    function(x) x * rep(10^runif(ncol(x), -9, 9), each = nrow(x)),
    function(x) x * rep(10^runif(ncol(x), -100, 100), each = nrow(x)),
    function(x) x + 1e9,
    function(x) cbind(x, x[, 1], x[, 1] + x[, 2], 7, 0),
    function(x) Matrix::Matrix(x, sparse = TRUE)
  )
  for (trial in 1:12) {
    x <- matrix(sample(-2:2, 40 * 4, replace = TRUE), 40)
    y <- if (trial %% 2 == 0) plane_labels(x) else runif(40) < 0.5
    for (change in changes) {
      expect_verdict(change(x), y, trial %% 2 == 0)
    }
    repeated <- separability(x[rep(1:40, each = 50), ], rep(y, each = 50))
    fields <- c("separable", "margin")
    expect_equal(repeated[fields], separability(x, y)[fields])
  }
  expect_equal(separability(c(1e308, -1e308), c(TRUE, FALSE))$bound, 1)
  expect_verdict(c(1e-300, -1e-300), c(TRUE, FALSE), TRUE)
  expect_verdict(c(-1e20, 1, 2), c(TRUE, TRUE, FALSE), TRUE)
})

test_that("wide data is separable until two rows clash", {
  withr::local_seed(5)
  y <- rep(c(TRUE, FALSE), 40)
  for (x in list(matrix(rnorm(80 * 2000), 80), Matrix::rsparsematrix(80, 5000, 0.02))) {
    gram <- tcrossprod(ifelse(y, 1, -1) * cbind(1, as.matrix(x)))
    expect_equal(expect_verdict(x, y, TRUE)$margin, 1 / sqrt(sum(solve(gram))))
    x[8, ] <- x[3, ]
    expect_identical(expect_verdict(x, y, FALSE)$witness$rows$row, c(8L, 3L))
  }
})

test_that("nearly empty rows, which take the solver many steps, get a verdict", {
  withr::local_seed(1)
  x <- Matrix::rsparsematrix(16000, 80, nnz = 48000)
  expect_true(expect_verdict(x, as.vector(x %*% rnorm(80) > 0), TRUE)$widest)
})

test_that("a gap of one rounding error is left open", {
  y <- c(FALSE, FALSE, TRUE, TRUE)
  result <- separability(c(0, 1, 1 + 2^-52, 2), y)
  expect_identical(result$separable, NA)
  expect_null(result$weights)
  expect_output(print(result), "rounding leaves the answer open")
  expect_verdict(c(0, 1, 1 + 1e-12, 2), y, TRUE)
  expect_verdict(c(0, 1, 1, 2), y, FALSE)
})

test_that("formulas, the positive class and the intercept are honoured", {
  expect_true(separability(xor(a, b) ~ a * b, gate_inputs())$separable)
  flipped <- separability(gate_inputs(), c(0, 0, 0, 1), positive = 0)
  expect_equal(unname(flipped$weights), c(3, -2, -2))
  line <- data.frame(x = c(NA, 1, 2), y = c("a", "a", "b"))
  expect_true(separability(y ~ x, line)$separable)
  expect_identical(separability(y ~ x - 1, line)$witness$rows$row, 2:3)
  expect_false(separability(c(0, 0), c("a", "b"), intercept = FALSE)$separable)
})

test_that("a lone class takes the side that its coding implies", {
  side <- function(label, ...) sign(separability(0, label, ...)$weights[[1]])
  expect_identical(c(side(0), side(-1), side(factor("no", c("no", "yes")))), c(-1, -1, -1))
  expect_identical(c(side(1), side("a"), side(0, positive = 0)), c(1, 1, 1))
  expect_identical(side("a", positive = "b"), -1)
})

test_that("bad input is refused with its cause", {
  expect_error(separability(Species ~ ., iris), "two classes, not 3")
  expect_error(separability(c(1, NA, 3), c(0, 1, 1)), "row 2")
  expect_error(separability(1:3, 0:1), "2 for 3 rows")
  expect_error(separability(1:2, 0:1, intercept = NA), "intercept")
  expect_error(separability(Matrix::Diagonal(2001), 1:2001 > 5), "at most 2000 rows")
})

test_that("the printout gives the verdict and its evidence", {
  expect_snapshot({
    separability(gate_inputs(), c(0, 0, 0, 1))
    separability(gate_inputs(), c(0, 1, 1, 0))
  })
})

test_that("a search in a separate process gives evidence that holds", {
  skip_if_not_installed("nnls")
  skip_if_not_installed("callr")
  problem <- withr::with_seed(1, noisy_problem(510, 600, zeros = 0.9))
  for (x in list(problem$x, in_sparse_form(problem$x))) {
    weights <- separability(x, problem$y)$weights
    expect_equal(min((2 * as.integer(problem$y) - 3) * (cbind(1, problem$x) %*% weights)), 1)
  }
})
