test_that("a table encodes like its formula, but logicals stay numbers", {
  data <- mixed_table()
  expected <- reference_design(y ~ ., data)
  colnames(expected)[colnames(expected) == "flagTRUE"] <- "flag"
  encoded <- encode_predictors(data[names(data) != "y"])
  expect_equal(feature_matrix(encoded$x), expected)
  expect_equal(feature_matrix(encode_new(encoded$blueprint, data)), expected)
  expect_identical(dim(encode_new(encoded$blueprint, data[0, ])), c(0L, ncol(expected)))
})

test_that("columns are matched by name, or by position without names", {
  x <- cbind(a = 1:2, b = 3:4)
  named <- encode_predictors(x)$blueprint
  expect_identical(encode_new(named, cbind(c = 0L, x[, 2:1])), x)
  expect_identical(encode_new(named, data.frame(b = 3:4, c = "?", a = 1:2)), as.data.frame(x))
  expect_identical(encode_new(named, unname(x)), unname(x))
  expect_error(encode_new(named, x[, "a", drop = FALSE]), "lacks the column `b`")
  expect_error(encode_new(named, cbind(x, a = 0)), "more than one column named `a`")
  expect_error(encode_new(named, matrix(0, 2, 3)), "2 columns, not 3")
  unnamed <- encode_predictors(unname(x))$blueprint
  expect_null(unnamed$columns)
  expect_identical(feature_names(unnamed), c("x1", "x2"))
  expect_identical(encode_new(unnamed, x[, 2:1]), x[, 2:1])
  expect_identical(encode_predictors(cbind(x2 = 1, 2, 3))$blueprint$columns, c("x2", "x2.1", "x3"))
})

test_that("a vector is one point, or one point per element for one feature", {
  two <- encode_predictors(cbind(a = 1:2, b = 3:4))$blueprint
  expect_equal(encode_new(two, c(5, 6)), matrix(5:6, 1), ignore_attr = "dimnames")
  expect_identical(encode_new(two, c(b = 6, a = 5)), cbind(a = 5, b = 6))
  expect_identical(encode_new(two, list(b = 6, a = 5)), data.frame(a = 5, b = 6))
  expect_error(encode_new(two, 1:4), "needs 2 values, not 4")
  expect_identical(encode_new(encode_predictors(1:2)$blueprint, c(1, NA, 3))[[1]], c(1, NA, 3))
  words <- encode_predictors(c("p", "q"))$blueprint
  expect_identical(encode_new(words, c("q", "p", "q"))[[1]], c(TRUE, FALSE, TRUE))
})

test_that("training levels are reused, and an unseen one is NA with a warning", {
  colour <- factor(c("red", "blue"), c("blue", "pink", "red"))
  blueprint <- encode_predictors(data.frame(colour))$blueprint
  expect_identical(blueprint$columns, "colourred")
  expect_identical(encode_new(blueprint, data.frame(colour = factor("red")))[[1]], TRUE)
  expect_warning(x <- encode_new(blueprint, data.frame(colour = c("green", NA, "blue"))), "green")
  expect_identical(x[[1]], c(NA, NA, FALSE))
})

test_that("one level gives a constant column, and made-up names give way", {
  encoded <- encode_predictors(data.frame(V2 = factor(c(0, 0)), V20 = 1:2))
  expect_equal(feature_matrix(encoded$x), cbind(V20.1 = 0, V20 = 1:2))
})

test_that("a column must keep its kind, and times their units", {
  wait <- as.difftime(c(48, 48), units = "hours")
  data <- data.frame(a = 1:2, day = as.Date("2020-01-01"), wait)
  blueprint <- encode_predictors(data)$blueprint
  expect_error(encode_new(blueprint, transform(data, a = factor(a))), "`a` .* must be numeric")
  expect_error(encode_new(blueprint, transform(data, day = Sys.time())), "must be Date")
  units(data$wait) <- "mins"
  expect_equal(encode_new(blueprint, data)$wait, c(2, 2))
  expect_error(encode_predictors(data.frame(z = I(list(1, 2)))), "Column `z`")
  expect_error(encode_predictors(matrix("1")), "not a character matrix")
  expect_error(encode_predictors(matrix(0, 0, 2)), "0 by 2")
  expect_error(as_features(iris), "`Species` of `x` must be numeric, not a factor")
})

test_that("many levels give a sparse matrix with the same cells", {
  data <- mixed_table(400)
  data$id <- factor(rep_len(1:200, 400))
  for (formula in c(y ~ a + id + colour, y ~ id * colour + poly(a, 2):id, y ~ 0 + id + b)) {
    encoded <- encode_formula(formula, data)
    expect_s4_class(encoded$x, "dgCMatrix")
    expect_equal(feature_matrix(encoded$x), reference_design(formula, data))
    newdata <- data[1:3, ]
    newdata$id[2] <- NA
    replayed <- feature_matrix(encode_new(encoded$blueprint, newdata))
    expect_equal(replayed[-2, ], feature_matrix(encoded$x)[c(1, 3), ])
    expect_true(anyNA(replayed[2, ]))
  }
  data[c("i", "j", "k")] <- factor(rep_len(1:250, 400))
  expect_error(encode_formula(y ~ i:j:k, data), "15,625,000 columns")
})

test_that("every Matrix class is accepted, and sparse ones stay sparse", {
  general <- Matrix::sparseMatrix(c(1, 2, 3), c(2, 1, 3), x = c(2, 2, 1))
  sparse <- list(
    general, methods::as(general, "RsparseMatrix"), methods::as(general, "TsparseMatrix"),
    general > 1, methods::as(general, "nMatrix"), Matrix::forceSymmetric(general),
    Matrix::triu(general), Matrix::Diagonal(3), methods::as(c(2L, 1L, 3L), "pMatrix")
  )
  for (x in sparse) {
    encoded <- encode_predictors(x)
    expect_true(class(encoded$x) %in% c("dgCMatrix", "dgRMatrix", "ngCMatrix"))
    expect_equal(feature_matrix(encoded$x), feature_matrix(x))
  }
  expect_true(is.matrix(encode_predictors(Matrix::Matrix(1:6, 2))$x))
  colnames(general) <- c("a", "b", "c")
  expect_identical(encode_new(encode_predictors(general)$blueprint, general[, 3:1]), general)
})

test_that("a damaged sparse matrix is refused before Matrix reads it", {
  x <- Matrix::sparseMatrix(1:2, 1:2, x = c(1, 2), dimnames = list(NULL, c("a", "b")))
  blueprint <- encode_predictors(x[, 2:1])$blueprint
  triplets <- methods::as(x, "TsparseMatrix")
  x@i[2] <- triplets@i[2] <- 100000000L
  expect_error(encode_predictors(triplets), "`x` is a damaged sparse matrix")
  expect_error(encode_new(blueprint, x), "`newdata` is a damaged sparse matrix")
})

test_that("logicals and the numbers 0 and 1 stand for each other", {
  logicals <- transform(mtcars, manual = am == 1, good = mpg > 20)
  numbers <- transform(logicals, manual = as.integer(manual))
  expect_same_use <- function(formula, trained, other, impute) {
    fit <- perceptron(formula, trained, impute = impute, shuffle = FALSE)
    expect_identical(predict(fit, other, "score"), predict(fit, trained, "score"))
    expect_identical(coef(partial_fit(fit, other)), coef(partial_fit(fit, trained)))
  }
  for (impute in c(FALSE, TRUE)) {
    expect_same_use(good ~ manual * qsec, logicals, numbers, impute)
    expect_same_use(good ~ paste(manual, vs) + qsec, logicals, numbers, impute)
    expect_same_use(good ~ factor(manual) + qsec, numbers, logicals, impute)
  }
})

test_that("levels that come back in another type are recognised, or refused", {
  table_of <- function(levels) {
    data.frame(x = sin(1:60), v = rep_len(levels, 60), y = rep_len(seq_along(levels), 60) == 2)
  }
  through_file <- function(data) transform(data, v = utils::type.convert(v, as.is = TRUE))
  for (impute in c(FALSE, TRUE)) {
    fit_to <- function(data) perceptron(y ~ x + v, data, impute = impute, shuffle = FALSE)
    expect_same_use <- function(trained, other) {
      fit <- fit_to(trained)
      expect_identical(predict(fit, other, "score"), predict(fit, trained, "score"))
      expect_identical(coef(partial_fit(fit, other)), coef(partial_fit(fit, trained)))
    }
    for (levels in list(c("01", "02", "10"), c("1.0", "2.50"), c("F", "T"))) {
      expect_same_use(table_of(levels), through_file(table_of(levels)))
    }
    expect_same_use(table_of(c(FALSE, TRUE)), table_of(c("F", "true")))

    expect_refused <- function(levels, others) {
      fit <- fit_to(table_of(levels))
      expect_refusal(predict(fit, table_of(others)), "`v`", "must be text or a factor")
      expect_refusal(partial_fit(fit, table_of(others)), "`v`", "must be text or a factor")
    }
    expect_refused(c("F", "M"), 1:2)
    expect_refused(c("01", "1", "2"), c(1, 1, 2))
    expect_refused(c("2020-01-01", "2020-02-01"), as.Date(c("2020-01-01", "2020-02-01")))
  }
  grown <- partial_fit(fit_to(table_of(c("01", "02"))), table_of(c(1, 2, 10, 9)))
  expect_identical(names(coef(grown))[-(1:2)], c("v02", "v9", "v10"))
})
