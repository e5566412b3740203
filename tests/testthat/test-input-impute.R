data <- mixed_table(120)[c("a", "b", "colour", "flag", "day", "y")]
gappy <- data
gappy$a[c(1, 5, 90)] <- NA
gappy$colour[c(1, 7)] <- NA
gappy$flag[c(1, 8)] <- NA
gappy$day[c(1, 9)] <- NA

test_that("imputation equals filling in medians and adding indicators by hand, on every path", {
  by_hand <- transform(
    gappy,
    a = replace(a, is.na(a), median(a, na.rm = TRUE)), colour = addNA(colour),
    flag = addNA(factor(flag)), day = replace(day, is.na(day), median(day, na.rm = TRUE)),
    no_a = as.numeric(is.na(a)), no_day = as.numeric(is.na(day))
  )
  for (terms in c("a + b + colour + flag + day", "a * colour + day:b")) {
    # Written as products, the indicators come after the other interactions.
    written_out <- reformulate(c(terms, "no_a:I(1 + 0 * b)", "no_day:I(1 + 0 * b)"), "y")
    expected <- perceptron(written_out, by_hand, epochs = 2, shuffle = FALSE)
    for (fit in fits_by_path(reformulate(terms, "y"), gappy, impute = TRUE)) {
      expect_equal(unname(coef(fit)), unname(coef(expected)))
      expect_equal(scores_of(fit, gappy), scores_of(expected, by_hand))
      expect_equal(nobs(fit), 120)
    }
  }
  expect_identical(utils::tail(names(coef(fit)), 2), c("is.na(a)", "is.na(day)"))
})

test_that("complete data gives the same model, and every new row gets a prediction", {
  fit <- function(...) perceptron(y ~ ., data, epochs = 2, shuffle = FALSE, ...)
  imputing <- fit(impute = TRUE)
  expect_identical(coef(imputing), coef(fit()))
  new <- transform(data[1:2, ], a = NA, colour = c(NA, "pink"))
  average <- function(row) {
    mean(scores_of(imputing, transform(data, b = b[row], flag = flag[row], day = day[row])))
  }
  expect_equal(expect_silent(scores_of(imputing, new)), c(average(1), average(2)))
  expect_equal(nobs(perceptron(y ~ ., transform(gappy, y = replace(y, 3, NA)), impute = TRUE)), 119)
  for (formula in c(y ~ poly(a, 2), y ~ splines::ns(a, 2), y ~ as.integer(colour), y ~ is.na(a))) {
    expect_false(anyNA(predict(perceptron(formula, gappy, impute = TRUE), rbind(new, gappy))))
  }
  expect_refusal(perceptron(y ~ I(1 / (b > 1.5)) + colour, gappy, impute = TRUE), "Inf")
})

test_that("matrices, sparse matrices, tables and their chunks are imputed alike", {
  withr::local_seed(1)
  x <- matrix(rnorm(600, 3) * (runif(600) < rep(c(0.2, 0.9), each = 300)), 100)
  x[c(3, 150, 420, 421)] <- NA
  y <- rep(0:1, 50)
  fit <- function(f, ...) f(..., impute = TRUE, epochs = 2, shuffle = FALSE)
  expected <- fit(perceptron, x, y)
  centres <- ifelse(is.na(colMeans(x)), apply(x, 2, median, na.rm = TRUE), colMeans(x))
  expect_equal(number_gaps(expected$blueprint)$fill, centres)
  sparse <- methods::as(x, "CsparseMatrix")
  forms <- list(as.data.frame(x), sparse, methods::as(sparse, "RsparseMatrix"))
  for (form in c(list(x), forms)) {
    source <- pieces_of(form, c(2, 30, 100), y)
    for (other in list(fit(perceptron, form, y), fit(perceptron_stream, source))) {
      expect_identical(other$blueprint$imputation, expected$blueprint$imputation)
      expect_length(coef(other), 10)
    }
    expect_equal(scores_of(expected, form), scores_of(expected, x))
    expect_equal(coef(partial_fit(expected, form, y)), coef(partial_fit(expected, x, y)))
  }
})

test_that("the centre resists outliers, and does not depend on the chunks", {
  withr::local_seed(2)
  n <- 30000
  x <- cbind(rnorm(n), rlnorm(n, 0, 3), 1.7e9 + 1e5 * runif(n), rnorm(n, 40, 10))
  x[sample(length(x), 2000)] <- c(-9999, 1e300, NA, NA)
  y <- rep(0:1, n / 2)
  centres <- function(x, ends) {
    fit <- perceptron_stream(
      pieces_of(x, ends, y),
      impute = TRUE, epochs = 1, standardize = FALSE, rule = rule_online(1e-300)
    )
    fit$blueprint$imputation$centres
  }
  whole <- encode_predictors(x, impute = TRUE)$blueprint$imputation$centres
  expect_equal(colMeans(t(t(x) < whole), na.rm = TRUE), rep(0.5, 4), tolerance = 0.03)
  expect_identical(centres(x, c(1, 900, 11000, n)), whole)
})

test_that("partial_fit() keeps a fill that has a weight, and adds an indicator when it is needed", {
  fit <- perceptron(y ~ a + colour, data, impute = TRUE)
  continued <- partial_fit(fit, transform(gappy, a = a + 10))
  fill <- function(fit) number_gaps(fit$blueprint)$fill[1]
  expect_equal(fill(continued), mean(c(data$a, gappy$a + 10), na.rm = TRUE))
  expect_identical(fill(partial_fit(continued, data)), fill(continued))
  expect_identical(setdiff(names(coef(continued)), names(coef(fit))), c("colourNA", "is.na(a)"))
  expect_equal(nobs(continued), 240)
})

test_that("a sample gives R's medians, and a column that is mostly missing keeps its values", {
  withr::local_seed(3)
  x <- cbind(rnorm(500), rpois(500, 1) - 1, rbinom(500, 1, 0.1), replace(runif(500), 1:490, NA))
  for (form in list(x, methods::as(x, "CsparseMatrix"))) {
    expect_equal(core_sample_centres(new_sample(form))$medians, apply(x, 2, median, na.rm = TRUE))
  }
  rare <- matrix(replace(rep(NA, 1e5), c(7, 500, 90000), c(5, 1, 9)))
  expect_identical(core_sample_centres(new_sample(rare))$medians, 5)
})
