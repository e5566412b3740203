test_that("columns are classed as R would", {
  columns <- list(
    1:3, c(1, Inf), c(TRUE, NA), numeric(), letters, factor(NA), Sys.Date(), matrix(1), I(TRUE),
    list(NA)
  )
  test <- function(predicate) vapply(columns, predicate, NA)
  expect_identical(
    are_plain_numbers(columns), test(is_number_like) & !test(is.object) & !test(is.array)
  )
})

test_that("rows of dense features keep their values and column names", {
  x <- data.frame(a = c(0.5, NA, 2), b = c(NA, 2L, 3L), c = c(TRUE, FALSE, NA))
  expected <- as.matrix(x)[c(3, 1), ]
  expect_equal(feature_rows(x, c(3L, 1L)), expected)
  expect_equal(feature_rows(as.matrix(x), c(3L, 1L)), expected)
})
