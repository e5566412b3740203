test_that("numeric columns pass through a formula without a copy", {
  data <- data.frame(a = c(1.5, 2), y = c("p", "q"), b = 3:4)
  encoded <- encode_formula(y ~ ., data)
  for (x in list(encoded$x, encode_new(encoded$blueprint, data), encode_predictors(data[-2])$x)) {
    expect_identical(rlang::obj_address(x$a), rlang::obj_address(data$a))
    expect_identical(rlang::obj_address(x$b), rlang::obj_address(data$b))
  }
  expect_identical(encoded$y, data$y)
  expect_identical(encode_response(encoded$blueprint, data), data$y)
  expect_error(encode_response(encoded$blueprint, data[-2]), "response column `y`")
  expect_null(encoded$kept)
})

test_that("a removed variable is not needed, not checked and drops no rows", {
  data <- data.frame(Id = c("p", NA, "r"), a = 1:3, y = c(0, 1, 1))
  encoded <- encode_formula(y ~ . - Id, data)
  expect_null(encoded$kept)
  expect_identical(encoded$blueprint$variables, "a")
  expect_silent(encode_new(encoded$blueprint, data.frame(Id = "new", a = 5)))
  expect_error(encode_formula(y ~ . - ID, data), "`ID`, which is not a column")
})

test_that("na.action decides the rows, and levels come from the rows kept", {
  data <- data.frame(a = c(1, NA, 3, 4), f = c("p", "q", "r", "p"), y = c(0, 1, 1, NA))
  encoded <- encode_formula(y ~ ., data)
  expect_identical(encoded$kept, c(1L, 3L))
  expect_identical(encoded$y, c(0, 1))
  expect_identical(encoded$predictors, data.frame(a = c(1, 3), f = c("p", "r")))
  expect_identical(column_record(encoded$blueprint, "f")$levels, c("p", "r"))
  expect_error(encode_formula(y ~ ., data, na.fail), "row 2 has .* in column `a`")
  expect_identical(nrow(encode_formula(y ~ a, data, "na.pass")$x), 4L)
  expect_identical(encode_formula(y ~ is.na(a), data)$kept, 1:3)
  expect_error(encode_formula(y ~ a, data[c(2, 4), ]), "Every row")
})

test_that("rows, labels and weights stay together under any na.action", {
  data <- data.frame(x = c(NA, NA, -3, -2, -1, 1, 2, 3), y = rep(c("a", "b"), c(5, 3)), w = 8:1)
  fit <- function(action) perceptron(y ~ x, data, weights = w, shuffle = FALSE, na.action = action)
  expected <- fit(na.omit)
  renumbered <- fit(function(rows) `rownames<-`(na.omit(rows), NULL))
  expect_identical(coef(renumbered), coef(expected))
  expect_identical(augment(renumbered), augment(expected))
  filled_backwards <- function(rows) replace(rows, is.na(rows), 0)[8:1, ]
  encoded <- encode_formula(y ~ x, data, filled_backwards, weights = data$w)
  expect_equal(encoded$x$x, c(3, 2, 1, -1, -2, -3, 0, 0))
  expect_equal(encoded$weights, 1:8)
  expect_error(fit(function(rows) na.omit(rows)[1:2]), "the columns that it was given")
})

test_that("names stay text", {
  data <- data.frame(1:2, c("p", "q"), 3:4, 0:1)
  names(data) <- c("stop('x') {a}", "gr\u00f6\u00dfe", "a `b", "the class")
  encoded <- encode_formula(`the class` ~ ., data)
  expect_identical(encoded$blueprint$columns, paste0(names(data)[1:3], c("", "q", "")))
  expect_identical(encoded$blueprint$response, "the class")
  expect_error(encode_new(encoded$blueprint, data[-1]), "stop('x') {a}", fixed = TRUE)
})

test_that("unusable data is refused", {
  data <- data.frame(a = 1:2, a = 3:4, y = 0:1, check.names = FALSE)
  expect_error(encode_formula(y ~ ., data), "more than one column named `a`")
  expect_error(encode_formula(y ~ a, data), "more than one column named `a`")
  expect_error(encode_formula(y ~ a, data[0, ]), "no rows")
  expect_error(encode_formula(y ~ a, "file.csv"), "must be a data frame")
  expect_error(encode_formula(y ~ .), "needs `data`")
  expect_error(encode_formula(y ~ t, data), "`t`, which is not a column")
  expect_error(encode_formula(t ~ y, data), "`t`, which is not a column")
  expect_error(encode_formula(iris$Species ~ iris$Petal.Width), "reaches into")
})

test_that("a workspace variable may train, but never stands in for a column of new data", {
  a <- c(1, 2, 3)
  y <- c(0, 1, 1)
  for (encoded in list(encode_formula(y ~ log(a)), encode_formula(y ~ log(a), list(a = a)))) {
    expect_equal(encoded$x[[1]], log(a))
    expect_error(encode_new(encoded$blueprint, data.frame(b = 1:3)), "lacks the column `a`")
  }
})

test_that("functions and constants are kept without their environment", {
  build <- function() {
    ballast <- numeric(1e5)
    shift <- 2
    options <- list(power = 3)
    power <- function(x, n) if (n == 0) 1 else x * power(x, n - 1)
    shifted <- function(x, by = shift) power(x + by, options$power)
    encode_formula(y ~ shifted(a) + I(b * shift), mixed_table())$blueprint
  }
  blueprint <- build()
  expect_false(holds_environment(blueprint))
  expect_lt(length(serialize(blueprint, NULL)), 1e4)
  features <- encode_new(blueprint, data.frame(a = 1, b = 5, shift = 100))
  expect_equal(unlist(features, use.names = FALSE), c(27, 10))
})

test_that("a term that cannot be replayed is refused when fitting", {
  data <- mixed_table()
  state <- new.env()
  state$k <- 2
  scaled <- function(x, settings) x * settings$k
  expect_error(encode_formula(y ~ scaled(a, state), data), "`state`, which a model cannot keep")
  terms <- c("I(a - mean(a))", "cut(a, 3)", "I(a > median(a))", "I(b / max(b))", "exp(scale(b))")
  for (term in terms) {
    expect_error(encode_formula(reformulate(term, "y"), data), "depends on other rows")
  }
  expect_error(encode_formula(y ~ log(town), data), "Cannot compute `log(town)`", fixed = TRUE)
  expect_error(encode_formula(y ~ diff(a), data), "59 values for 60 rows")
})

test_that("a computed term sees its columns as it did in training", {
  blueprint <- encode_formula(y ~ I(b > 1.5) + nchar(town), mixed_table())$blueprint
  features <- encode_new(blueprint, data.frame(b = 10, town = factor("Perth")))
  expect_equal(unlist(features, use.names = FALSE), c(1, 5))
  expect_error(encode_new(blueprint, data.frame(b = "10", town = "Ayr")), "`b` .* must be numeric")
})

test_that("a spline gives NA when no value is known", {
  data <- mixed_table()
  blueprint <- encode_formula(y ~ splines::bs(a, 3) + b, data)$blueprint
  features <- encode_new(blueprint, data.frame(a = NA, b = 1))
  expect_equal(unlist(features, use.names = FALSE), c(NA, NA, NA, 1))
  expect_identical(dim(encode_new(blueprint, data[0, ])), c(0L, 4L))
  blueprint <- encode_formula(y ~ relevel(factor(town), "Cork"), data)$blueprint
  expect_equal(
    feature_matrix(encode_new(blueprint, data.frame(town = "Ayr")))[1, ], c(1, 0, 0),
    ignore_attr = TRUE
  )
})

test_that("a response may be fetched from the data by its name", {
  name <- "Species"
  expect_identical(encode_formula(get(name) ~ Petal.Width, iris)$y, iris$Species)
})

test_that("only the columns that a formula uses need names of their own", {
  data <- data.frame(y = 0:1, a = 1:2, b = 3:4, b = 5:6, check.names = FALSE)
  expect_named(encode_formula(y ~ a - b, data)$x, "a")
  expect_error(encode_formula(y ~ a + b, data), "more than one column named")
})
