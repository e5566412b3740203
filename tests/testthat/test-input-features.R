test_that("columns are classed, and found incomplete, as R would", {
  long <- function(value, at) replace(as.vector(1:37, mode(value)), at, value)
  columns <- list(
    1:3, c(1, Inf, -Inf), c(TRUE, NA), long(NaN, 37), long(NA_real_, 1), replace(1:37, 20, NA),
    numeric(), letters, factor(NA), Sys.Date(), matrix(c(1, NA)), matrix(TRUE), I(TRUE), list(NA)
  )
  test <- function(predicate) vapply(columns, predicate, NA)
  for_each_machine(function() expect_identical(are_incomplete(columns), test(anyNA)))
  expect_identical(
    are_plain_numbers(columns), test(is_number_like) & !test(is.object) & !test(is.array)
  )
  expect_identical(are_logical_vectors(columns), test(is.logical) & !test(is.matrix))
})

test_that("rows of dense features keep their values and column names", {
  x <- data.frame(a = c(0.5, NA, 2), b = c(NA, 2L, 3L), c = c(TRUE, FALSE, NA))
  expected <- as.matrix(x)[c(3, 1), ]
  expect_equal(feature_rows(x, c(3L, 1L)), expected)
  expect_equal(feature_rows(as.matrix(x), c(3L, 1L)), expected)
})
