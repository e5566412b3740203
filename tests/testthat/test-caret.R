test_that("caret::train() tunes the model and predicts with it", {
  withr::local_envvar(TZ = "UTC")
  skip_if_not_installed("caret")
  withr::local_seed(1)
  for (search in c("grid", "random")) {
    control <- caret::trainControl("cv", number = 2, classProbs = TRUE, search = search)
    trained <- suppressPackageStartupMessages(caret::train(
      Species ~ ., iris,
      method = perceptron_caret(), trControl = control, tuneLength = 2, l2 = 1e-5
    ))
    fit <- trained$finalModel
    expect_gt(max(trained$results$Accuracy), 0.85)
    expect_identical(fit$settings$rule$margin, trained$bestTune$margin)
    expect_identical(fit$settings$l2, 1e-5)
    expect_identical(predict(trained, iris), predict(fit, iris))
    expect_equal(predict(trained, iris, type = "prob")$setosa, predict(fit, iris, "prob")[, 1])
  }
})
