skip_if_not_installed("nnls")

test_that("the reference SVM lines come out", {
  three <- separability(rbind(c(3, 3), c(4, 3), c(1, 1)), c(1, 1, -1))$max_margin
  expect_equal(c(unname(three$weights), three$margin), c(-2, 0.5, 0.5, sqrt(2)))
  two <- separability(rbind(c(4, 3), c(6, 3)), 0:1)$max_margin
  expect_equal(c(unname(two$weights), two$margin), c(-5, 1, 0, 1))
  expect_null(separability(gate_inputs(), rep(1, 4))$max_margin)
})

test_that("the SVM's line meets the conditions for the optimum, wherever the origin is", {
  withr::local_seed(1)
  for (d in c(1, 2, 5, 30, 400)) {
    x <- matrix(rnorm(300 * d), ncol = d)
    sign <- sign(as.vector(x %*% rnorm(d)) - 0.2)
    result <- separability(x, sign)
    w <- unname(result$max_margin$weights)
    z <- sign * cbind(1, x)
    expect_equal(min(z %*% w), 1)
    # The weights are a sum of the nearest rows, with shares that balance between the classes.
    nearest <- z[z %*% w < 1 + 1e-8, ]
    expect_lt(nnls::nnls(t(nearest), c(0, w[-1]))$deviance, 1e-16 * sum(w^2))
    expect_equal(result$max_margin$margin, 1 / sqrt(sum(w[-1]^2)))
    expect_gte(result$max_margin$margin, result$margin)
    expect_equal(separability(x + 1000, sign)$max_margin$margin, result$max_margin$margin)
    sparse <- separability(Matrix::Matrix(x, sparse = TRUE), sign)
    expect_equal(sparse$max_margin, result$max_margin)
  }
})

test_that("the picture's band is as wide as the margin, and holds no point", {
  local_null_device()
  for (columns in list(3, 3:4, 1:4)) {
    result <- separability(iris[1:100, columns], iris$Species[1:100])
    picture <- plot(result)
    line <- drawn(picture, "line", "boundary")
    along <- c(diff(line$x), diff(line$y))
    points <- drawn(picture, "point")
    distances <- ((points$x - line$x[1]) * along[2] - (points$y - line$y[1]) * along[1])
    distances <- abs(distances) / sqrt(sum(along^2))
    expect_equal(range(distances[points$key == "nearest"]), rep(result$max_margin$margin, 2))
    expect_equal(min(distances), result$max_margin$margin)
  }
  plot(textbook_perceptron(Species ~ Petal.Width + Petal.Length, iris[1:100, ]))
  result <- separability(Species ~ Petal.Length + Petal.Width, iris[1:100, ])
  line <- drawn(plot(result, add = TRUE), "line", "added")
  expect_equal(as.vector(cbind(1, line$y, line$x) %*% result$max_margin$weights), c(0, 0))
})

test_that("the picture's common point lies in both hulls", {
  local_null_device()
  for (columns in list(1:2, 1:4)) {
    picture <- plot(separability(iris[51:150, columns], iris$Species[51:150]))
    common <- drawn(picture, "point", "common")
    for (key in c("hull 1", "hull 2")) {
      hull <- drawn(picture, "line", key)
      shares <- nnls::nnls(rbind(1, hull$x, hull$y), c(1, common$x, common$y))
      expect_lt(shares$deviance, 1e-20)
    }
  }
})

test_that("wide rows far from the origin get the margins of the same rows near it", {
  withr::local_seed(2)
  x <- matrix(rnorm(80 * 1500), 80)
  far <- separability(x + 1e6, rep(0:1, 40))
  expect_true(far$widest)
  expect_equal(far$max_margin$margin, separability(x, rep(0:1, 40))$max_margin$margin)
})

test_that("a far row or a huge column does not narrow the SVM's band", {
  withr::local_seed(3)
  x <- matrix(rnorm(300), 100)
  y <- x[, 1] + x[, 2] > 0.5
  margin <- function(x, y) separability(x, y)$max_margin$margin
  expect_equal(margin(rbind(x, c(1e9, 1e9, 0)), c(y, TRUE)), margin(x, y), tolerance = 1e-6)
  times <- runif(100)
  expect_equal(margin(cbind(x, 1.7e12 + 1e10 * times), y), margin(cbind(x, 1e6 * times), y))
})
