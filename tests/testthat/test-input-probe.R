data <- mixed_table()

test_that("a term that looks at other rows is refused, even if these rows do not show it", {
  fill <- function(x) replace(x, is.na(x), stats::median(x, na.rm = TRUE))
  gappy <- transform(data, a = replace(a, 30, NA))
  terms <- c(
    "ifelse(is.na(a), mean(a, na.rm = TRUE), a)", "scale(poly(b, 2))", "fill(a)", "rank(b)",
    "cumsum(b)", "ave(b, town)", "cut(b, quantile(b), include.lowest = TRUE)", "duplicated(town)",
    "pmin(b, quantile(b, 0.95))", "as.numeric(factor(town))", "I(b > mean(b) + 5 * sd(b))",
    "c(0, diff(b))", "ecdf(b)(b)", "ifelse(count == 0, max(count), count)", "I(day - min(day))",
    "table(town)[town]", "jitter(b)", "rev(b)"
  )
  for (term in terms) {
    formula <- reformulate(term, "y")
    for (rows in list(data, gappy)) {
      expect_refusal(perceptron(formula, rows), "depends on other rows")
    }
  }
  for (term in terms[c(1, 3, 4, 9)]) {
    expect_refusal(perceptron_stream(pieces_of(data, 1:60), reformulate(term, "y")), "depends on")
  }
})

test_that("an accepted term gives a row the same score alone as among others", {
  grades <- c(low = 1, mid = 2, high = 4)
  terms <- c(
    "poly(a, 2)", "scale(a)", "splines::ns(a, 3)", "ifelse(is.na(a), 0, a)",
    "grades[as.character(grade)]",
    "relevel(factor(town), 'Cork')", "factor(flag, labels = c('off', 'on'))", "reorder(town, b)",
    "cut(a, c(-Inf, 0, Inf))", "interaction(town, flag)", "I(grade >= 'mid')", "format(day, '%m')",
    "sapply(a, function(v) max(v, 0))", "cbind(a, b^2)", "I(a * mean(mtcars$wt))"
  )
  expect_row_wise <- function(term) {
    fit <- perceptron(reformulate(term, "y"), data, epochs = 2)
    alone <- vapply(1:4, function(i) scores_of(fit, droplevels(data[i, ])), 1)
    expect_equal(alone, predict(fit, type = "score")[1:4], label = term)
  }
  lapply(terms, expect_row_wise)
  skip_if_not_installed("dplyr")
  expect_row_wise("dplyr::case_when(a > 0 ~ b, TRUE ~ 0)")
})

test_that("later rows get the labels that the first fit would give them, or are refused", {
  heavy <- mtcars[mtcars$mpg > median(mtcars$mpg), ]
  formulas <- c(
    mpg > median(mpg) ~ wt, cut(mpg, 2) ~ wt, scale(mpg)[, 1] > 0 ~ wt, rank(mpg) > 16 ~ wt,
    as.integer(factor(cyl)) ~ wt
  )
  for (formula in formulas) {
    fit <- perceptron(formula, mtcars)
    expect_refusal(partial_fit(fit, heavy), "depends on other rows")
    expect_refusal(partial_fit(fit, heavy[1, ]), "depends on other rows")
  }
  labels_of <- function(formula, first, later) {
    as.character(training_data(partial_fit(perceptron(formula, first), later))$y)
  }
  manual <- mtcars[mtcars$am == 1, ]
  gears <- factor(am, labels = c("auto", "manual")) ~ wt
  expect_setequal(labels_of(gears, mtcars, manual), "manual")
  expect_setequal(labels_of(mpg > median(mtcars$mpg) ~ wt, mtcars, heavy), "TRUE")
  virginica <- droplevels(iris[101:150, ])
  expect_setequal(labels_of(as.integer(Species) ~ Petal.Width, iris, virginica), "3")
})

test_that("the response is never a predictor", {
  target <- "y"
  few <- data[c("a", "y", "b")]
  formulas <- c(
    get(target) ~ ., eval(as.name(target)) ~ ., eval(parse(text = target)) ~ .,
    factor(get("y")) ~ ., get(paste0(target, "")) == "yes" ~ .
  )
  for (formula in formulas) {
    for (fit in fits_by_path(formula, few)) {
      expect_named(coef(fit), c("(Intercept)", "a", "b"))
    }
    expect_equal(nobs(partial_fit(fit, few)), 120)
  }
  for (formula in c(get(target) ~ y + a, y ~ I(y == "yes"), factor(y) ~ a + y, y ~ a:y)) {
    expect_refusal(perceptron(formula, few), "as a predictor too")
  }
  for (formula in c(few[[target]] ~ ., few[, 2] ~ ., few$y ~ .)) {
    expect_refusal(perceptron(formula, few), "uses no column")
  }
  skip_without_csv()
  fit <- perceptron_stream(csv_chunks(local_csv_file(few)), get(target) ~ get("a"), epochs = 1)
  expect_equal(nobs(fit), 60)
})

test_that("packages' functions are kept by name, S4 generics included", {
  withr::local_package("Matrix")
  env <- rlang::env(globalenv(), logit = stats::qlogis, totals = Matrix::rowSums)
  data$t <- data$diag <- data$b
  terms <- c(
    "rowMeans(cbind(a, b))", "totals(cbind(a, b))", "t + diag", "log(t)", "logit(b / 3)",
    "drop(cbind(a, b) %*% c(1, 2))", "sapply(a, mean)"
  )
  for (term in terms) {
    fits <- fits_by_path(reformulate(term, "y", env = env), data)
    for (fit in fits) {
      expect_equal(scores_of(fit, data), scores_of(fits$memory, data), label = term)
      expect_false(holds_environment(fit))
      expect_lt(length(serialize(fit$blueprint, NULL)), 4000)
    }
  }
})

test_that("a formula may be a string, which sees the caller's variables", {
  limit <- 1.5
  expected <- coef(perceptron(y ~ a + I(b > limit), data, epochs = 2, shuffle = FALSE))
  text <- "y ~ a + I(b > limit)"
  expect_equal(coef(perceptron(text, data, epochs = 2, shuffle = FALSE)), expected)
  expect_equal(coef(perceptron(data = data, formula = text, epochs = 2, shuffle = FALSE)), expected)
  streamed <- perceptron_stream(pieces_of(data), text, epochs = 2, shuffle = FALSE)
  expect_equal(coef(streamed), expected)
  expect_named(coef(update(perceptron(text, data), . ~ . - I(b > limit))), c("(Intercept)", "a"))
  expect_equal(coef(textbook_perceptron("y ~ a", data)), coef(textbook_perceptron(y ~ a, data)))
  expect_s3_class(perceptron(c("y ~ a", "stop()"), 0:1), "perceptron")
  skip_if_not_installed("nnls")
  expect_false(separability("y ~ a", data)$separable)
})

test_that("another library's name for an option is answered with ours", {
  advice <- c(rho = "rate", eta = "rate", w.first = "start", its = "epochs", max_iter = "epochs")
  for (name in names(advice)) {
    option <- stats::setNames(list(1), name)
    expect_refusal(do.call(perceptron, c(list(y ~ a, data), option)), advice[[name]])
    expect_refusal(do.call(textbook_perceptron, c(list(data$a, data$y), option)), advice[[name]])
    expect_refusal(do.call(perceptron_stream, c(pieces_of(data), y ~ a, option)), advice[[name]])
  }
})

test_that("a factor that calls read only as text keeps no levels, and may have new ones", {
  people <- function(ids) {
    data.frame(name = paste(c("Dr", "Ms"), "Secret", ids), y = c("a", "b"), stringsAsFactors = TRUE)
  }
  new <- people(101:110)
  for (formula in c(y ~ grepl("Dr", name), y ~ substr(name, 1, 2))) {
    fits <- list(
      perceptron(formula, people(1:80)), perceptron_stream(pieces_of(people(1:80)), formula)
    )
    for (fit in fits) {
      expect_length(grepRaw("Secret", serialize(fit, NULL)), 0)
      expect_identical(expect_silent(predict(fit, new)), new$y)
      expect_identical(predict(partial_fit(fit, people(81:90)), new), new$y)
    }
  }
  # In the first chunk, the codes happen to equal the text.
  data <- data.frame(f = factor(c(rep(1:2, 20), rep(c(2, 9), 20))), y = c("a", "b"))
  fit <- perceptron_stream(pieces_of(data), y ~ as.integer(f))
  expected <- drop(cbind(1, as.integer(data$f)) %*% coef(fit))
  expect_equal(predict(fit, data, "score"), expected, ignore_attr = TRUE)
})

test_that("a difference of times is a term, whatever unit R chooses for it", {
  data <- data.frame(start = .POSIXct(0, "UTC"), end = .POSIXct(4^(1:10), "UTC"), y = 1:10 > 5)
  fit <- perceptron(y ~ I(end - start), data)
  alone <- vapply(1:10, function(i) predict(fit, data[i, ], "score"), 1)
  expect_equal(alone, coef(fit)[[1]] + coef(fit)[[2]] * 4^(1:10) / 86400)
  expect_error(perceptron(y ~ as.numeric(end - start), data), "depends on other rows")
})
