data <- withr::with_seed(1, stream_table())

csv_with <- function(column, rows, value, ..., env = parent.frame()) {
  data[[column]][rows] <- value
  csv_chunks(local_csv_file(data, env), rows = 60, ...)
}

test_that("a stray cell is refused with its line, early or late", {
  skip_without_csv()
  for (row in c(1, 70, 239)) {
    expect_refusal(
      perceptron_stream(csv_with("b", row, "n/a"), y ~ .),
      paste("Line", row + 1, "of"), "\"n/a\" in column `b`", "`na`"
    )
  }
  expect_equal(perceptron_stream(csv_with("b", 70, "n/a", na = "n/a"), y ~ .)$dropped, 1)
  expect_equal(perceptron_stream(csv_with("b", 70, "n/a"), y ~ . - b, epochs = 1)$nobs, 240)
  expect_refusal(perceptron_stream(csv_with("b", 1:240, "1,200.5"), y ~ .), "Line 2 of")
  expect_refusal(perceptron_stream(csv_with("b", 1:240, "1,200"), y ~ .), "Line 2 of")
  expect_refusal(perceptron_stream(csv_with("b", 181:240, "low"), y ~ .), "Line 182 of", "numbers")
  expect_refusal(perceptron_stream(csv_with("b", 200, Inf), y ~ .), "Line 201 of", "Inf in column")
})

test_that("thousands separators are never read as decimal marks", {
  skip_without_csv()
  fit <- function(...) perceptron_stream(csv_chunks(local_text_file(c(...))), y ~ .)
  expect_refusal(fit("a;b;c;y", "0,5;0,25;3.175;p", "1,5;2,5;316;q"), "Line 2 of")
  expect_refusal(fit("a;b;c;y", "0,5;1.200;3.175;p", "1,5;2.500;4.316;q"), "Line 2 of")
  quoted <- fit("a,y", "\"0,5\",p", "\"1,5\",q")
  expect_equal(quoted$scaling$centres, 1)
})

test_that("a column with nothing in it is named", {
  skip_without_csv()
  expect_refusal(perceptron_stream(csv_with("b", 1:240, NA), y ~ .), "Column `b` is empty")
})

test_that("a type, level or class that shows late is read as in the whole file", {
  skip_without_csv()
  data$a[1:230] <- round(data$a[1:230])
  data$colour[1:130] <- NA
  data$y[240] <- "A late class"
  paths <- c(local_csv_file(data[1:150, ]), local_csv_file(data[151:240, 4:1]))
  expect_equal(
    perceptron_stream(csv_chunks(paths, 25), y ~ ., shuffle = FALSE, epochs = 2)$coefficients,
    perceptron(y ~ ., data, shuffle = FALSE, epochs = 2)$coefficients
  )
  other <- csv_chunks(c(paths[1], local_csv_file(cbind(data, z = 1))))
  expect_refusal(perceptron_stream(other, y ~ .), "line 2 of", "has the column `z`")
})

test_that("terms that learn from the data are not fitted on one chunk", {
  formulas <- c(y ~ poly(a, 2), y ~ scale(a), y ~ I(a - mean(a)), y ~ cut(a, 3), a > median(a) ~ b)
  for (formula in formulas) {
    expect_refusal(perceptron_stream(pieces_of(data), formula), "depends on (which|other) rows")
  }
  expect_equal(
    perceptron_stream(pieces_of(data, 240), y ~ poly(a, 2), shuffle = FALSE)$coefficients,
    perceptron(y ~ poly(a, 2), data, shuffle = FALSE)$coefficients
  )
})

test_that("bad labels, weights and missing values are placed", {
  refusal <- function(column, value, ...) {
    data[[column]][45] <- value
    perceptron_stream(pieces_of(data), ...)
  }
  place <- "Row 5 of chunk 2 has"
  expect_refusal(refusal("y", "z", y ~ a, classes = c("a", "b")), place, "undeclared class \"z\"")
  expect_refusal(refusal("b", -1, y ~ a, weights = b), place, "weight \"-1\"")
  expect_refusal(refusal("a", NA, y ~ a, na.action = na.fail), place, "value in column `a`")
  expect_refusal(perceptron_stream(pieces_of(data), b ~ a), "Row 1 of chunk 1", "whole numbers")
  x <- replace(matrix(1, 240, 2), 285, NA)
  expect_refusal(perceptron_stream(pieces_of(x, y = data$y)), place, "value in column 2")
  unlabelled <- libsvm_chunks(local_text_file(c("1 1:1", "2:1")))
  expect_refusal(perceptron_stream(unlabelled), "Line 2 of", "no label")
  expect_refusal(perceptron_stream(pieces_of(data), y ~ a, weights = 0 * b), "weight of 0")
  expect_refusal(perceptron_stream(pieces_of(data[data$y == "a", ]), y ~ a), "two or more classes")
})

test_that("a function that gives the wrong thing is told what to give", {
  expect_refusal(perceptron_stream(function() 1:3, y ~ .), "Chunk 1 must be a data frame")
  expect_refusal(perceptron_stream(function() data[0, ], y ~ .), "empty chunks", "NULL")
  expect_refusal(perceptron_stream(pieces_of(data)), "either `formula` or")
  ids <- data.frame(id = paste0("id", 0:1e5), y = "a")
  expect_refusal(perceptron_stream(pieces_of(ids, 1e5 + 1), y ~ id), "100,000 levels")
})

test_that("a function's chunks bring their groups, as they do their weights", {
  withr::local_seed(1)
  rows <- stream_table()
  x <- as.matrix(rows[c("a", "b")])
  groups <- rep(1:24, each = 10)
  fit <- function(f, ...) coef(f(..., validation = 0.3, shuffle = FALSE))
  grouped <- fit(perceptron_stream, source_of(list(x = x, y = rows$y, groups = groups)))
  expect_equal(grouped, fit(perceptron, x, rows$y, groups = groups))
  expect_false(isTRUE(all.equal(grouped, fit(perceptron, x, rows$y))))
})
