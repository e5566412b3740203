test_that("labels of each type are coded as factor() codes them, in any row order", {
  withr::local_seed(1)
  for (values in list(c("b", "a", "C"), c(10, -1, 2), c(7L, 3L, 5L), c(TRUE, TRUE, FALSE))) {
    y <- sample(c(rep(values[1:2], 2500), values[3]))
    for (given in list(y, rev(y), factor(y), matrix(y), data.frame(y))) {
      labels <- encode_labels(given, length(y))
      expect_identical(labels$classes, levels(factor(y)))
      expect_identical(labels$codes, as.integer(factor(unlist(given, use.names = FALSE))))
    }
  }
  expect_identical(encode_labels(c(1e5, -0), 2)$classes, c("0", "100000"))
})

test_that("unused levels are dropped unless declared", {
  y <- factor(c("c", "a"), c("c", "b", "a"))
  expect_identical(encode_labels(y, 2), list(codes = 1:2, classes = c("c", "a"), positive = 2L))
  expect_identical(
    encode_labels(y[1], 1, classes = c("a", "b", "c")),
    list(codes = 3L, classes = c("a", "b", "c"), positive = NA_integer_)
  )
  expect_error(encode_labels(y, 2, classes = c("b", "c")), 'row 2 has the undeclared class "a"')
  expect_error(encode_labels(y, 2, classes = c("a", "a")), "each once")
})

test_that("positive names a class, never a position", {
  expect_identical(encode_labels(0:1, 2, positive = 1)$positive, 2L)
  expect_identical(encode_labels(c(TRUE, FALSE), 2, positive = FALSE)$positive, 1L)
  expect_error(encode_labels(c("a", "b"), 2, positive = 1), '"a" or "b"')
  expect_error(encode_labels(1:3, 3, positive = 1), "two classes")
})

test_that("bad labels are refused with their place", {
  expect_error(encode_labels(c(0.13, 0.58, 0.91), 3), 'row 1 has the label "0.13"')
  expect_error(encode_labels(c(1, Inf), 2), 'row 2 has the label "Inf"')
  expect_error(encode_labels(c("a", "a"), 2), "two or more classes")
  for (y in list(c(1, NaN, 2), c("a", NA, "b"), addNA(factor(c(1, NA, 2))))) {
    expect_error(encode_labels(y, 3), "row 2 has no label")
  }
  expect_error(encode_labels(1:2, 3), "2 for 3 rows")
  expect_error(encode_labels(diag(2), 2), "not a numeric matrix")
  expect_error(encode_labels(NULL, 2), "not NULL")
})

test_that("later labels may come in any spelling that a level may", {
  data <- data.frame(x = sin(1:40))
  spellings <- list(
    list(c(FALSE, TRUE), 0:1), list(c("02", "10"), c(2, 10)), list(0:1, c(FALSE, TRUE)),
    list(c(FALSE, TRUE), c("F", "T")), list(c(1e5, 2), c("1e+05", "2"))
  )
  for (pair in spellings) {
    rows <- lapply(pair, function(y) cbind(data, y))
    fit <- perceptron(y ~ x, rows[[1]], shuffle = FALSE)
    expected <- coef(partial_fit(fit, rows[[1]]))
    expect_identical(coef(partial_fit(fit, rows[[2]])), expected)
    expect_identical(coef(partial_fit(fit, data, rows[[2]]$y)), expected)
    expect_equal(coef(partial_fit(fit, pieces_of(rows[[2]], c(1, 40)))), expected)
  }
  expect_refusal(partial_fit(perceptron(1:2, c("01", "1")), 1, 1), "undeclared class")
})

test_that("the positive class is the same in every locale", {
  positives <- list(c("+", "-"), c("+1", "-1"), c("Yes", "no"), c("b", "A"), c("A", "a"))
  for (locale in c("C", Sys.getenv("LANG", "C"))) {
    suppressWarnings(withr::local_collate(locale))
    for (y in positives) {
      expect_identical(perceptron(1:2, y)$positive, y[1])
      expect_identical(perceptron_stream(source_of(list(x = matrix(1:2), y = y)))$positive, y[1])
    }
    expect_identical(perceptron(1:2, factor(c("+", "-")))$positive, "+")
  }
  expect_identical(perceptron(1:2, factor(c("a", "b"), c("b", "a")))$positive, "a")
})

test_that("a blank label is missing, in a table as in a file", {
  path <- local_text_file(c("x,y", "1,a", "2,", "3,b", "4, ", "5,b"))
  for (as_factors in c(FALSE, TRUE)) {
    data <- utils::read.csv(path, stringsAsFactors = as_factors)
    fit <- perceptron(y ~ x, data)
    expect_equal(fit[c("classes", "dropped")], list(classes = c("a", "b"), dropped = 2))
    expect_refusal(perceptron(data$x, data$y), "row 2 has no label")
  }
  skip_without_csv()
  streamed <- perceptron_stream(csv_chunks(path), y ~ x)
  expect_equal(streamed[c("classes", "dropped")], fit[c("classes", "dropped")])
})

test_that("a quantity is refused as labels, and numbered classes are not", {
  withr::local_seed(1)
  loans <- data.frame(x = rnorm(900), amount = 25 * sample(40:1600, 900, TRUE))
  expect_refusal(perceptron(amount ~ x, loans), "`amount`", "quantity", "factor")
  expect_refusal(perceptron_stream(pieces_of(loans), amount ~ x), "`amount`", "quantity")
  expect_refusal(perceptron(Temp ~ Wind, airquality), "quantity")
  expect_length(perceptron(factor(Temp) ~ Wind, airquality, epochs = 1)$classes, 40)
  for (y in list(rep(0:99, 9), rep(101:130, 30), c(1:50, rep(1, 850)), rep(c(200, 404), 450))) {
    expect_length(perceptron(loans$x, y, epochs = 1)$classes, length(unique(y)))
  }
})

test_that("predictors that still hold the labels are refused", {
  d <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1), y = c(0, 1, 1, 0))
  m <- as.matrix(d)
  y <- d$y
  species <- as.character(iris$Species)
  expect_refusal(textbook_perceptron(d, d$y), "Column `y`", "labels")
  expect_refusal(perceptron(d, y), "Column `y`")
  expect_refusal(perceptron(d[4:1, ], factor(d$y[4:1])), "Column `y`")
  expect_refusal(perceptron(m, m[, 3]), "Column `y`")
  expect_refusal(perceptron(iris, species), "Column `Species`")
  d$y <- d$a
  expect_identical(textbook_perceptron(d[1:2], d$y)$stopped, "converged")
})
