test_that("update() changes, adds and resets arguments", {
  x <- iris[1:4]
  fit <- perceptron(x, iris$Species, epochs = 2, shuffle = FALSE)
  expect_identical(
    update(fit, epochs = NULL, l2 = 0.001),
    perceptron(x, iris$Species, shuffle = FALSE, l2 = 0.001)
  )
  expect_identical(update(fit, x = x[1:2])$blueprint$columns, names(x)[1:2])
  expect_identical(update(fit, evaluate = FALSE), fit$call)
  expect_error(update(fit, . ~ . - a), "has no formula")
  textbook <- textbook_perceptron(am ~ wt, mtcars, epochs = 2)
  expect_identical(update(textbook, epochs = 3), textbook_perceptron(am ~ wt, mtcars, epochs = 3))
  expect_error(update(textbook, . ~ ., 3), "must be named")
})

test_that("update() edits formulas, with or without a dot", {
  data <- mtcars[c("am", "vs", "wt", "hp")]
  columns <- function(fit) fit$blueprint$columns
  for (fit in list(perceptron(am ~ ., data), perceptron(am ~ vs + wt + hp, data))) {
    expect_identical(columns(update(fit, . ~ . - wt)), c("vs", "hp"))
    expect_identical(columns(update(fit, ~ . + log(hp))), c("vs", "wt", "hp", "log(hp)"))
    expect_identical(columns(update(fit, vs ~ . - vs)), c("wt", "hp"))
    expect_identical(columns(update(update(fit, . ~ . - wt), . ~ .^2)), c("vs", "hp", "vs:hp"))
    expect_equal(nobs(update(fit, data = data[1:20, ])), 20)
  }
})

test_that("update() refuses to refit without all the data", {
  inlined <- do.call(perceptron, list(matrix(1:6000, 2000), rep(1:2, 1000)))
  expect_error(update(inlined, epochs = 1), "no copy of `x`")
  expect_error(update(partial_fit(perceptron(Species ~ ., iris), iris)), "not made by a single")
})
