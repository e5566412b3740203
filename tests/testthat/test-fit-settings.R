test_that("each refused pair of options gives its reason", {
  options <- list(
    "a kernel" = list(kernel = kernel_rbf()), "the batch rule" = list(rule = rule_batch()),
    "`ties = \"positive\"`" = list(rule = rule_online(ties = "positive")),
    "the pocket" = list(combine = "best"), "the vote" = list(combine = "vote"),
    "a penalty" = list(l1 = 0.1), "`start`" = list(start = c(0, 1)),
    "`curves`" = list(curves = TRUE), "`standardize = FALSE`" = list(standardize = FALSE),
    "an infinite `cost`" = list(rule = rule_passive_aggressive(Inf))
  )
  for (pair in refused_pairs) {
    y <- c(1, 1, 2, if (pair[2] == "more than two classes") 3 else 2)
    arguments <- c(list(1:4, y), options[[pair[1]]], options[[pair[2]]])
    expect_error(do.call(perceptron, arguments), substr(pair[3], 1, 30), fixed = TRUE)
  }
})

test_that("bad options name themselves", {
  fit <- function(...) perceptron(Species ~ ., iris, ...)
  expect_error(fit(epoch = 3), "no argument `epoch`")
  expect_error(perceptron(iris[1:4], iris$Species, margin = 1), "rule_online")
  expect_error(fit(epochs = 2.5), "`epochs` must be a whole number")
  expect_error(fit(shuffle = NA), "`shuffle` must be TRUE or FALSE, not NA")
  expect_error(fit(rule = "online"), "rule_online")
  expect_error(fit(combine = "mean"), "average")
  expect_error(fit(l2 = 1), "below 1")
  expect_error(fit(validation = 0.001), "holds out 0 of 150")
  expect_error(fit(start = 1:5), "5 by 3")
  expect_error(fit(weights = 1:3), "3 for 150 rows")
  expect_error(fit(weights = -Sepal.Length), "row 1 has the weight \"-5.1\"")
  expect_error(fit(weights = numeric(150)), "weight of 0")
  expect_error(fit(class_weights = c(rose = 2)), "no class \"rose\"")
  expect_error(perceptron(1:20001, 1:20001), "classes is limited to 10,000")
  expect_error(rule_online(margin = 1, ties = "predict"), "must be 0")
  expect_error(rule_batch(size = 0), "`size`")
  expect_error(kernel_polynomial(0), "`degree`")
})

test_that("a formula may be named, and an unknown argument is not evaluated", {
  expected <- coef(textbook_perceptron(am ~ wt, mtcars))
  expect_identical(coef(mtcars |> textbook_perceptron(formula = am ~ wt)), expected)
  expect_identical(coef(textbook_perceptron(data = mtcars, formula = am ~ wt)), expected)
  expect_error(perceptron(am ~ wt, mtcars, offset = cyl > 4), "no argument `offset`")
})

test_that("class weights are row weights, and weights follow dropped rows", {
  fit <- function(data, ...) {
    withr::with_seed(1, perceptron(am ~ wt, data, rule = rule_online(margin = 2), ...))$coefficients
  }
  expect_identical(fit(mtcars, class_weights = c("1" = 3)), fit(mtcars, weights = 1 + 2 * am))
  balanced <- 16 / c(19, 13)
  expect_identical(fit(mtcars, class_weights = "balanced"), fit(mtcars, class_weights = balanced))
  holed <- replace(mtcars, "wt", list(c(NA, mtcars$wt[-1])))
  expect_identical(fit(holed, weights = cyl), fit(mtcars[-1, ], weights = cyl))
})

test_that("a bad value's row counts the rows dropped before it", {
  data <- data.frame(x = c(1, NA, Inf, 2), y = c(1, 2, 1, 2))
  expect_error(perceptron(y ~ x, data), "row 3 has Inf in column `x`")
  expect_error(partial_fit(perceptron(y ~ x, data[-3, ]), data), "row 3 has Inf in column `x`")
})

test_that("rules and kernels print their settings", {
  expect_output(print(rule_batch(0.5, 10)), "Rule: batch (rate = 0.5, margin = 0", fixed = TRUE)
  expect_output(print(kernel_rbf()), "Kernel: rbf (gamma = NULL)", fixed = TRUE)
})

test_that("a model's call holds neither data nor an environment", {
  fit <- local({
    big <- numeric(1e6)
    do.call(perceptron, list(y ~ x, data.frame(x = 1:1e5 + 0, y = 0:1), epochs = 1))
  })
  expect_lt(length(serialize(fit$call, NULL)), 1000)
})

test_that("checks use at most two threads, and the option is honoured otherwise", {
  withr::local_options(myPerceptron.threads = 6)
  withr::local_envvar("_R_CHECK_PACKAGE_NAME_" = NA, "_R_CHECK_LIMIT_CORES_" = NA)
  expect_identical(c(thread_count(), thread_count(3)), c(6, 3))
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  expect_identical(thread_count(), 2)
  withr::local_options(myPerceptron.threads = "many")
  expect_error(thread_count(), "myPerceptron.threads")
})
