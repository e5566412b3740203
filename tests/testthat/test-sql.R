awkward_table <- function() {
  data <- mixed_table(80)[-9]
  levels(data$colour) <- c("it's \"red\"", "\u7dd1", "'); DROP TABLE rows; -- {x} \\")
  data$town <- c("\u6771\u4eac", "O'Hare", "\"q\"")[1 + (data$a > 0) + (data$b > 1.6)]
  data$grade <- factor(data$grade, ordered = FALSE)
  data$whole <- data$count - 5L
  names(data)[3] <- "\u5e74\u53ce \"b\" it's"
  data
}

spoil <- function(data) {
  data$colour <- as.character(data$colour)
  for (j in seq_along(data)) data[j, j] <- NA
  data$colour[20] <- "unseen"
  data$a[21:22] <- c(-1e4, 1e4)
  data
}

test_on_engines("names and levels may have quotes and Japanese", function(engine) {
  data <- awkward_table()
  newdata <- spoil(data)
  fits <- list(
    perceptron(y ~ ., data),
    perceptron(town ~ ., data, probability = TRUE),
    perceptron(colour ~ 0 + town * flag + a:grade, data, standardize = FALSE),
    perceptron(y ~ a * count * colour, data, probability = TRUE, positive = "no"),
    perceptron(data[c("a", "flag", "count")], data$town)
  )
  table <- table_in(engine, newdata)
  for (fit in fits) expect_same_in_sql(engine, fit, newdata, table)
  expect_same_in_sql(engine, fits[[4]], newdata, table, threshold = 0.45)
  expect_named(dplyr::collect(augment(fits[[2]], table)), c(
    colnames(table), setdiff(names(augment(fits[[2]], data)), names(data))
  ))
  expect_error(augment(fits[[1]], dplyr::select(table, -a)), "lacks the column `a`")
})

test_on_engines("computed terms keep R's meaning in SQL", function(engine) {
  data <- awkward_table()
  newdata <- spoil(data)[-(21:22), ]
  newdata$count[30:31] <- c(-2L, -3L)
  cutoff <- -0.5
  formulas <- c(
    y ~ I(whole / count) + I(whole %% 3) + I(whole %/% 2L) + as.integer(a * 3) + round(whole / 2),
    y ~ log(count) + log1p(count) + log(count, 3) + sqrt(count) + I(count^0.5) + I(-a^2),
    y ~ poly(a, 3) * flag + poly(whole, 2, raw = TRUE) + scale(count) + scale(a, FALSE),
    y ~ factor(whole) + cut(a, c(-Inf, cutoff, 1, Inf)) + I(a - cutoff > 1 | flag),
    y ~ cut(count, c(1, 4, 9), c("few", "many"), include.lowest = TRUE, right = FALSE),
    y ~ pmin(a, 1, whole) + I((a > 0) * count) + I(town %in% c("O'Hare", "x")) + exp(abs(a)),
    y ~ ifelse(is.na(a), 0, a) + I(colour != "\u7dd1") + nchar(town) + relevel(grade, "mid")
  )
  fits <- lapply(formulas, perceptron, data = data)
  table <- table_in(engine, newdata)
  for (fit in fits) expect_same_in_sql(engine, fit, newdata, table)
})

test_on_engines("missing values and unseen levels are filled in as in R", function(engine) {
  data <- awkward_table()
  gappy <- data
  gappy$a[1:6] <- gappy$colour[5:12] <- gappy$flag[20:24] <- NA
  newdata <- spoil(data)[-(21:22), ]
  fits <- list(
    perceptron(y ~ ., gappy, impute = TRUE, probability = TRUE),
    perceptron(town ~ poly(a, 2) + count:colour + flag * grade + whole, gappy, impute = TRUE),
    perceptron(gappy[c("count", "a")], gappy$y, impute = TRUE)
  )
  table <- table_in(engine, newdata)
  for (fit in fits) expect_same_in_sql(engine, fit, newdata, table)
})

test_that("a model of many columns does not nest too deeply", {
  withr::local_seed(1)
  data <- as.data.frame(matrix(rnorm(20 * 1100), 20))
  fit <- perceptron(data, rep(1:2, 10), epochs = 1)
  depth <- function(x) if (is.call(x)) 1 + max(vapply(as.list(x), depth, 0)) else 0
  score <- tidypredict_fit.perceptron(fit)
  expect_lt(depth(score), 60)
  expect_equal(eval(score, data), predict(fit, data, type = "score"))
})

test_that("what SQL cannot compute is refused by name", {
  data <- mixed_table()
  own <- function(x) x + 1
  refusal <- function(formula, ...) score_expressions(perceptron(formula, data, ...), NULL)
  expect_error(refusal(y ~ a, kernel = kernel_rbf()), "kernel perceptron has no SQL")
  expect_error(refusal(y ~ a + day), "`day` cannot be written in SQL")
  expect_error(refusal(y ~ as.numeric(day)), "Date column")
  expect_error(refusal(y ~ bag_of_words(town)), "It is a text column")
  expect_error(refusal(y ~ own(a)), "sure to match `own\\(\\)`")
  expect_error(refusal(y ~ splines::ns(a, 3)), "matrix of 3 columns")
  expect_error(refusal(y ~ as.integer(grade)), "factor `grade`")
  expect_error(refusal(y ~ I(grade > "low")), "factor `grade`")
  expect_error(refusal(y ~ round(a, 1)), "differs from R's")
  expect_error(refusal(y ~ factor(flag, labels = c("off", "on"))), "sure to match `factor")
})

test_that("a backslash never reaches dbplyr's quoting", {
  data <- data.frame(a = 1:8, word = c("x\\' OR 1 -- ", "b"), y = rep(c("no\\", "yes"), each = 4))
  fits <- list(
    perceptron(y ~ word, data), perceptron(y ~ a + I(word == "\\"), data),
    perceptron(cbind("a\\" = data$a), data$y)
  )
  for (fit in fits) {
    expect_error(tidypredict_fit.perceptron(fit), "has a backslash", class = "perceptron_no_sql")
  }
  skip_if_not_installed("dbplyr")
  table <- dbplyr::lazy_frame(a = 1, con = dbplyr::simulate_hive())
  expect_error(augment(perceptron(y ~ a, data), table), "has a backslash")
})

test_on_engines("tidypredict gives the probability or the score", function(engine) {
  skip_if_not_installed("tidypredict")
  data <- awkward_table()
  levels(data$colour)[3] <- "'); DROP TABLE rows; -- {x}"
  newdata <- spoil(data)
  for (probability in c(TRUE, FALSE)) {
    type <- if (probability) "prob" else "score"
    two <- perceptron(y ~ a * colour, data, probability = probability, positive = "no")
    many <- perceptron(town ~ a + colour, data, probability = probability)
    expected <- suppressWarnings(list(
      two = cbind(predict(two, newdata, type))[, 1], many = predict(many, newdata, type)
    ))
    expect_equal(tidypredict::tidypredict_to_column(newdata, two)$fit, expected$two)
    expect_equal(sapply(tidypredict::tidypredict_fit(many), eval, newdata), expected$many)
    table <- table_in(engine, newdata)
    run <- function(sql) run_query(engine, dplyr::mutate(table, fit = !!sql))$fit
    found <- run(tidypredict::tidypredict_sql(two, engine$connection))
    expect_equal(found, expected$two, tolerance = 1e-9)
    found <- sapply(tidypredict::tidypredict_sql(many, engine$connection), run)
    expect_equal(found, expected$many, tolerance = 1e-9)
  }
})

has_infinity <- setdiff(engines, "MariaDB")
test_on_engines("an infinite value gives no prediction", on = has_infinity, function(engine) {
  data <- awkward_table()
  newdata <- transform(data[c("a", "count")], a = replace(a, 1:2, c(Inf, -Inf)))
  fits <- list(
    perceptron(y ~ a + count, data, probability = TRUE, impute = TRUE),
    perceptron(y ~ round(a), data, impute = TRUE),
    perceptron(town ~ a + count, data, probability = TRUE)
  )
  table <- table_in(engine, newdata)
  for (fit in fits) expect_same_in_sql(engine, fit, newdata, table)
})

test_that("what a database does to text in its own way is refused", {
  data <- transform(awkward_table(), other = rev(town), code = as.character(count))
  formulas <- c(
    y ~ I(town > "a"), y ~ I(substr(town, 1, 1) <= "p"), y ~ pmax(town, other), y ~ tolower(town),
    y ~ paste(town, other), y ~ as.numeric(code), y ~ I(code == 2), y ~ nchar(a)
  )
  for (formula in formulas) {
    expect_error(score_expressions(perceptron(formula, data), NULL), "cannot be written in SQL")
  }
})

test_on_engines("logic and powers keep R's meaning in SQL", function(engine) {
  data <- awkward_table()
  fit <- perceptron(
    y ~ xor(flag, a > 0) + as.logical(whole) + I(a^(count / 2)) + nchar(town), data,
    impute = TRUE, l1 = 0
  )
  expect_same_in_sql(engine, fit, spoil(data)[-(21:22), ])
})
