# Checks that each drawn point lies in the region of its prediction.
expect_exact_regions <- function(fit, ...) {
  picture <- plot(fit, ...)
  expect_match(picture$subtitle[1], "projection")
  points <- new_projection(fit, labelled_rows(fit, list()), list())$points
  expect_setequal(drawn(picture, "point")$x, points$x)
  expect_identical(fit$classes[region_at(picture, points$x, points$y)], as.character(fitted(fit)))
  invisible(picture)
}

test_that("with many features every point lies in the region of its prediction", {
  local_null_device()
  withr::local_seed(1)
  picture <- expect_exact_regions(perceptron(Species ~ ., iris))
  expect_setequal(drawn(picture, "area")$key, paste("region", 1:3))
  expect_exact_regions(perceptron(Species ~ ., iris[51:150, ], positive = "versicolor"))
  expect_exact_regions(perceptron(gear ~ factor(cyl) + wt * hp, mtcars))
  expect_exact_regions(perceptron(Matrix::rsparsematrix(60, 200, 0.2), rep(0:1, 30)))
  measures <- as.matrix(iris[1:4])
  expect_exact_regions(perceptron(Species ~ measures, iris))
})

test_that("the second axis is the first principal component of what the score leaves", {
  x <- scale(iris[1:4])
  score <- as.vector(x %*% c(1, -1, 2, 0))
  expected <- prcomp(resid(lm(x ~ score)))$x[, 1]
  expect_equal(abs(cor(main_direction(iris[1:4], score), expected)), 1)
})

test_that("a slice is along the two inputs that matter, and never a constant one", {
  local_null_device()
  withr::local_seed(2)
  x <- data.frame(one = 1, noise = rnorm(300), u = rnorm(300), more = rnorm(300), v = rnorm(300))
  plane <- function(fit) plot(fit, resolution = 10)$plane$features
  expect_setequal(plane(perceptron(x, paste(x$u > 0, x$v > 0))), c("u", "v"))
  ring <- x$u^2 + x$v^2 > 1.4
  expect_setequal(plane(perceptron(x, ring, kernel = kernel_rbf(), epochs = 5)), c("u", "v"))
  expect_identical(plane(perceptron(x[c("one", "v", "u")], x$u > x$v)), c("v", "u"))
  sparse <- Matrix::Matrix(cbind(a = 1, b = 0, c = x$u, d = x$v), sparse = TRUE)
  expect_identical(plane(perceptron(sparse, x$u > x$v)), c("c", "d"))
})
