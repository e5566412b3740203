withr::local_envvar(TZ = "UTC")
skip_if_not_installed("caret")

train_iris <- function(..., method = perceptron_caret()) {
  suppressPackageStartupMessages(caret::train(Species ~ ., iris, method = method, ...))
}

test_that("caret::train() tunes the model and predicts with it", {
  withr::local_seed(1)
  for (search in c("grid", "random")) {
    control <- caret::trainControl("cv", number = 2, classProbs = TRUE, search = search)
    trained <- train_iris(trControl = control, tuneLength = 2, l2 = 1e-5)
    fit <- trained$finalModel
    expect_gt(max(trained$results$Accuracy), 0.85)
    expect_identical(sum(trained$results$l1 == -1), 1L)
    expect_true(is_default(fit$settings))
    expect_identical(fit$settings$l2, 1e-5)
    expect_identical(predict(trained, iris), predict(fit, iris))
    expect_equal(predict(trained, iris, type = "prob")$setosa, predict(fit, iris, "prob")[, 1])
  }
  expect_equal(caret::varImp(trained, scale = FALSE)$importance$Overall, var_imp(fit)$importance)
})

test_that("an untuned model has the defaults", {
  control <- caret::trainControl("none")
  fit <- train_iris(trControl = control, shuffle = FALSE, rule = NULL)$finalModel
  expect_equal(coef(fit), coef(perceptron(Species ~ ., iris, shuffle = FALSE)))
})

test_that("tuned values, a rule and probability reach perceptron()", {
  settings <- function(grid, ...) {
    train_iris(
      trControl = caret::trainControl("none"), tuneGrid = as.data.frame(grid), ...,
      method = perceptron_caret(names(grid))
    )$finalModel$settings
  }
  tuned <- settings(list(epochs = 3, margin = 2, l1 = 0.01), rule = rule_batch(size = 10))
  expect_identical(tuned$rule, rule_batch(size = 10, margin = 2))
  expect_identical(tuned[c("epochs", "l1")], list(epochs = 3, l1 = 0.01))
  expect_true(settings(list(epochs = 3), probability = TRUE)$probability)
  for (rule in list(rule_passive_aggressive(), rule_online(margin = 1))) {
    expect_identical(settings(list(margin = 2), rule = rule)$rule, rule)
  }
})
