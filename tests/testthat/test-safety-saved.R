# tools/saved-models.R makes one file for each model format.

test_that("the present format has its saved models", {
  expect_true(file.exists(test_path("fixtures", sprintf("models-format-%d.rds", model_format))))
})

for (path in list.files(test_path("fixtures"), "^models-format-", full.names = TRUE)) {
  test_that(paste("the models of", basename(path), "predict as they did, print and go on"), {
    models <- readRDS(path)
    for (kind in names(models)) {
      saved <- models[[kind]]
      for (type in names(saved$predictions)) {
        predicted <- predict(saved$fit, saved$newdata, type)
        expect_equal(predicted, saved$predictions[[type]], info = kind)
      }
      expect_output(print(summary(saved$fit)), "versicolor", info = kind)
      if (is.null(saved$fit$settings$kernel)) {
        continued <- partial_fit(saved$fit, saved$newdata, saved$y)
        expect_equal(nobs(continued), nobs(saved$fit) + length(saved$y), info = kind)
      }
    }
  })
}
