test_that("coefficients give the scores, in the data's units", {
  two <- perceptron(am ~ wt + hp, mtcars)
  expect_named(coef(two), c("(Intercept)", "wt", "hp"))
  scores <- cbind(1, mtcars$wt, mtcars$hp) %*% coef(two)
  expect_equal(as.vector(scores), predict(two, mtcars, type = "score"))
  many <- perceptron(Species ~ ., iris)
  expect_equal(model.matrix(Species ~ ., iris) %*% coef(many), predict(many, iris, type = "score"),
    ignore_attr = "dimnames"
  )
  expect_identical(colnames(coef(many)), levels(iris$Species))
})

test_that("voted and kernel models say why they have no coefficients", {
  expect_error(coef(perceptron(Species ~ ., iris, combine = "vote")), "voted perceptron has no")
  expect_error(tidy(perceptron(Species ~ ., iris, kernel = kernel_rbf())), "kernel perceptron")
})

test_that("fitted() and nobs() follow na.action", {
  data <- iris
  data$Sepal.Width[c(2, 70)] <- NA
  omitted <- perceptron(Species ~ ., data)
  expect_identical(fitted(omitted), predict(omitted, data[-c(2, 70), ]))
  excluded <- perceptron(Species ~ ., data, na.action = na.exclude)
  expect_identical(fitted(excluded), predict(excluded, data))
  expect_identical(predict(excluded), fitted(excluded))
  expect_equal(c(nobs(omitted), nobs(excluded)), c(148, 148))
})

test_that("formula() gives the formula as written", {
  written <- Species ~ . - Sepal.Width
  expect_identical(formula(perceptron(written, iris)), written)
  expect_error(formula(perceptron(iris[1:4], iris$Species)), "has no formula")
})
