test_that("the path follows the table of steps", {
  local_null_device()
  fit <- and_gate_fit()
  steps <- training_steps(fit, updates_only = TRUE)
  path <- drawn(plot(fit, "weights"), "line", "path 1")
  expect_equal(list(path$x, path$y), list(c(0, steps$a), c(0, steps$b)))
  path <- drawn(plot(fit, "weights", features = c("(Intercept)", "b")), "line", "path 1")
  expect_equal(path$x, c(0, steps[["(Intercept)"]]))
})

test_that("each class's path ends at its coefficients", {
  local_null_device()
  fit <- textbook_perceptron(Species ~ ., iris, epochs = 10)
  picture <- plot(fit, "weights", features = c("Petal.Length", "Sepal.Width"))
  for (k in 1:3) {
    end <- tail(drawn(picture, "line", paste("path", k)), 1)
    expect_equal(c(end$x, end$y), unname(coef(fit)[c("Petal.Length", "Sepal.Width"), k]))
  }
})

test_that("the solution region holds exactly the weights that get every row right", {
  local_null_device()
  withr::local_seed(1)
  for (trial in 1:6) {
    intercept <- trial > 3
    z <- cbind(if (intercept) 1 else rnorm(6), c(-2, 2, rnorm(4)))
    y <- as.vector(z %*% c(0.3, 1) > 0)
    fit <- textbook_perceptron(if (intercept) z[, 2] else z, y, intercept = intercept)
    picture <- plot(fit, "weights", xlim = c(-5, 5), ylim = c(-5, 5))
    w <- matrix(runif(600, -5, 5), 2)
    inside <- in_area(drawn(picture, "area"), w[1, ], w[2, ])
    expect_identical(inside, colSums((z %*% w > 0) != y) == 0)
    expect_identical(nrow(drawn(picture, "line", "constraint")), 12L)
  }
})

test_that("each step has its number, and each row's line an arrow to its right side", {
  local_null_device()
  x <- c(-1, 0.5, 1.5, 3)
  sign <- c(-1, -1, 1, 1)
  fit <- textbook_perceptron(x, sign, start = c(2, -1))
  picture <- plot(fit, "weights")
  expect_identical(drawn(picture, "text", "number")$label, as.character(seq_len(fit$updates)))
  tags <- drawn(picture, "text", "row")
  rows <- match(tags$label, paste("Row", 1:4))
  expect_setequal(rows, 1:4)
  expect_equal(tags$x + tags$y * x[rows], numeric(4))
  sides <- drawn(picture, "arrow", "side")
  expect_true(all(sign[rows] * (sides$xend + sides$yend * x[rows]) > 0))
})

test_that("rows that cannot be separated have no solution region", {
  local_null_device()
  picture <- plot(textbook_perceptron(1:3, c(0, 1, 0)), "weights")
  expect_null(drawn(picture, "area"))
  expect_match(picture$subtitle[2], "No weights in view")
})

test_that("a model with no path says why", {
  x <- gate_inputs()
  expect_error(plot(perceptron(x, c(0, 0, 0, 1)), "weights"), "trace = TRUE")
  expect_error(plot(perceptron(x, c(0, 1, 1, 0), kernel = kernel_rbf(1)), "weights"), "kernel")
  single <- textbook_perceptron(c(-1, 1), 0:1, intercept = FALSE)
  expect_error(plot(single, "weights"), "two weights")
})
