test_that("tidy() has a row per weight", {
  two <- perceptron(am ~ wt, mtcars)
  expect_equal(as.list(tidy(two)), list(term = names(coef(two)), estimate = unname(coef(two))))
  many <- perceptron(Species ~ ., iris)
  table <- tidy(many)
  expect_identical(nrow(table), 15L)
  expect_identical(table$estimate, coef(many)[cbind(table$term, table$class)])
})

test_that("glance() describes the fit in one row", {
  fit <- perceptron(Species ~ ., rbind(iris, NA), epochs = 3)
  expect_equal(as.list(glance(fit)), list(
    nobs = 150, dropped = 1, classes = 3, features = 4, epochs = 3, updates = fit$updates,
    stopped = fit$stopped, training_error = mean(predict(fit, iris) != iris$Species),
    held_out_accuracy = mean(held_out(fit)$.pred_class == iris$Species),
    held_out_auc = fit$report$auc, held_out_log_loss = fit$report$log_loss,
    baseline_accuracy = 1 / 3
  ))
})

test_that("augment() adds predictions to every row", {
  fit <- perceptron(Species ~ ., iris, probability = TRUE)
  newdata <- rbind(iris[c(1, 51, 101), ], NA)
  table <- augment(fit, newdata = newdata)
  expect_identical(table$Species, newdata$Species)
  expect_identical(table$.pred_class, predict(fit, newdata))
  expect_identical(table$.score_setosa, predict(fit, newdata, "score")[, 1])
  expect_identical(table$.pred_virginica, predict(fit, newdata, "prob")[, 3])
  expect_identical(augment(fit), augment(fit, iris))
})

test_that("augment() takes matrices, and asks for data that it lacks", {
  x <- cbind(mtcars$wt, mtcars$hp)
  added <- c(".pred_class", ".score", ".pred_0", ".pred_1")
  expect_named(augment(perceptron(x, mtcars$am)), c("x1", "x2", ".class", added))
  large <- perceptron(1:1e5, rep(0:1, 5e4), epochs = 1)
  expect_error(augment(large), "give `data` or `newdata`")
  expect_error(augment(large, Matrix::Diagonal(1)), "dense matrix")
})
