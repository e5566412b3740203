# The first level has a rate of 80%, and the whole table about 13%.
data <- withr::with_seed(1, {
  town <- sample(c("a", "b", "c", "d"), 2000, TRUE, c(0.1, 0.3, 0.3, 0.3))
  data.frame(town, x = rexp(2000), y = runif(2000) < ifelse(town == "a", 0.8, 0.055))
})

test_that("an unseen or missing level gets the whole table's rate, and not the first level's", {
  fit <- perceptron(y ~ town, data, impute = TRUE, probability = TRUE)
  new <- data.frame(town = c("z", NA))
  expect_equal(scores_of(fit, new), rep(mean(scores_of(fit, data)), 2))
  expect_lt(max(predict(fit, new, "prob")[, "TRUE"]), 0.2)
})

test_that("a gap counts as the average row in every type of column, dense or sparse", {
  mixed <- transform(mixed_table(400), wait = as.difftime(b^4, units = "hours"), id = factor(1:200))
  mixed$m <- cbind(u = mixed$a^2, v = mixed$b)
  for (name in c("a", "count", "colour", "town", "flag", "grade", "day", "wait", "m", "id")) {
    for (terms in list(name, c(name, "b:id"), paste0(name, ":b"))) {
      fit <- perceptron(reformulate(terms, "y"), mixed, impute = TRUE, epochs = 2)
      others <- replace(mixed[rep(1, 400), ], name, mixed[name])
      if (name == "id" || name == "m") others$b <- mixed$b[1]
      gap <- replace(mixed[1, ], name, NA)
      expect_equal(scores_of(fit, gap), mean(scores_of(fit, others)), label = toString(terms))
    }
  }
})

test_that("a gap that training had keeps its own weight, and an unseen level is still average", {
  data$town[data$town == "a"] <- NA
  fit <- perceptron(y ~ town, data, impute = TRUE)
  expect_equal(scores_of(fit, data.frame(town = "z")), mean(scores_of(fit, data)))
  expect_equal(scores_of(fit, data.frame(town = NA)), scores_of(fit, data)[is.na(data$town)][1])
})

test_that("the average row leaves out a code such as -9999, and stays small with many levels", {
  data$x[1:100] <- -9999
  blueprint <- encode_predictors(data["x"], impute = TRUE)$blueprint
  expect_equal(number_gaps(blueprint)$fill, 1, tolerance = 0.1)
  many <- data.frame(id = rep(as.character(1:1000), 2), y = rep(c(TRUE, FALSE, FALSE, FALSE), 500))
  fit <- perceptron(y ~ id, many[order(many$y), ], impute = TRUE)
  new <- data.frame(id = "new")
  expect_lte(Matrix::nnzero(encode_new(fit$blueprint, new)), most_shares)
  scores <- scores_of(fit, many)
  expect_lt(abs(scores_of(fit, new) - mean(scores)), 0.2 * sd(scores))
})

test_that("a column that is mostly unknown is told of, once", {
  fit <- perceptron(y ~ town + x, data, impute = TRUE)
  spaced <- transform(data[1:50, ], town = c(town[1:5], rep(" b", 45)))
  expect_message(predict(fit, spaced), "90% of 50 rows, column `town`.*\" b\"")
  expect_message(predict(fit, transform(data, x = NA)), "100% .* `x`")
  expect_length(capture_messages(predict(fit, pieces_of(spaced, c(25, 50)))), 1)
  expect_silent(predict(fit, transform(data, town = replace(town, 1:900, "z"))))
})

test_that("a column that was empty in the first fit is learnt when its values come", {
  rows <- withr::with_seed(2, data.frame(age = rnorm(900), pressure = rnorm(900, 120, 15)))
  rows$y <- rows$age + (rows$pressure - 120) / 15 > 0
  rows$band <- ifelse(rows$pressure > 120, "high", "low")
  rows$day <- as.Date("2020-01-01") + round(rows$pressure)
  for (name in c("pressure", "band", "day")) {
    first <- replace(rows[1:100, ], name, NA)
    fit <- perceptron(reformulate(c("age", name), "y"), first, impute = TRUE)
    expect_identical(predict(fit, rows[1:100, ]), predict(fit, first))
    fit <- partial_fit(fit, rows[-(1:100), ], epochs = 5)
    expect_gt(mean(predict(fit, rows) == rows$y), 0.74)
    expect_gt(mean(predict(fit, replace(rows, name, NA)) == rows$y), 0.68)
  }
})
