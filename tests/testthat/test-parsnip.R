skip_if_not_installed("parsnip", "1.3.0")

test_that("a parsnip fit is the direct fit with the same arguments", {
  margin <- 2
  specification <- perceptron_model(epochs = 4, margin = margin, penalty = 1e-3)
  fit <- withr::with_seed(1, parsnip::fit(specification, Species ~ ., iris))
  direct <- withr::with_seed(1, perceptron(
    Species ~ ., iris,
    epochs = 4, rule = rule_online(margin = 2), l2 = 1e-3, probability = TRUE
  ))
  expect_equal(coef(fit$fit), coef(direct))
  expect_equal(tidy(fit), tidy(direct))
  expect_identical(predict(fit, iris)$.pred_class, predict(direct, iris))
  expect_equal(predict(fit, iris, "prob")$.pred_setosa, predict(direct, iris, "prob")[, 1])
  expect_equal(predict(fit, iris, "raw"), predict(direct, iris, "score"))
})

test_that("updates, kernels and engine arguments reach perceptron()", {
  specification <- update(perceptron_model(epochs = 2), rbf_sigma = 0.3)
  specification <- parsnip::set_engine(specification, "myPerceptron", probability = FALSE)
  fit <- parsnip::fit(specification, Species ~ ., iris)$fit
  expect_identical(fit$settings$kernel$gamma, 0.3)
  expect_false(fit$settings$probability)
  both <- parsnip::set_engine(perceptron_model(margin = 1), "myPerceptron", rule = rule_batch(1))
  expect_error(parsnip::translate(both), "not both")
})

test_that("case weights and sparse matrices reach perceptron()", {
  x <- Matrix::Matrix(as.matrix(iris[1:4]), sparse = TRUE)
  weights <- rep(1:3, 50)
  specification <- parsnip::set_engine(perceptron_model(), "myPerceptron", shuffle = FALSE)
  fit <- parsnip::fit_xy(specification, x, iris$Species, parsnip::importance_weights(weights))
  direct <- perceptron(x, iris$Species, weights = weights, shuffle = FALSE, probability = TRUE)
  expect_equal(coef(fit$fit), coef(direct))
  expect_identical(predict(fit, x)$.pred_class, predict(direct, x))
})

test_that("a workflow tunes every argument under tune_grid()", {
  for (package in c("rsample", "tune", "workflows")) skip_if_not_installed(package)
  withr::local_seed(1)
  tune <- parsnip::tune
  folds <- rsample::vfold_cv(iris, 2, strata = "Species")
  specifications <- list(
    perceptron_model(epochs = tune(), penalty = tune(), l1 = tune()),
    perceptron_model(margin = tune(), penalty = tune()),
    perceptron_model(rbf_sigma = tune())
  )
  for (specification in specifications) {
    workflow <- workflows::workflow(Species ~ ., specification)
    tuned <- tune::tune_grid(workflow, folds, grid = 3)
    expect_gt(tune::show_best(tuned, metric = "roc_auc")$mean[1], 0.95)
    best <- tune::finalize_workflow(workflow, tune::select_best(tuned, metric = "accuracy"))
    expect_gt(mean(predict(parsnip::fit(best, iris), iris)$.pred_class == iris$Species), 0.9)
  }
})

test_that("an untuned specification is the default model", {
  fit <- withr::with_seed(1, parsnip::fit(perceptron_model(), Species ~ ., iris))$fit
  direct <- withr::with_seed(1, perceptron(Species ~ ., iris, probability = TRUE))
  expect_equal(coef(fit), coef(direct))
  specification <- update(perceptron_model(), l1 = 0.01)
  expect_identical(parsnip::fit(specification, Species ~ ., iris)$fit$settings$l1, 0.01)
})

test_that("augment() works without probabilities", {
  specification <- parsnip::set_engine(perceptron_model(), "myPerceptron", probability = FALSE)
  fit <- parsnip::fit(specification, Species ~ ., iris)
  expect_named(augment(fit, iris), c(".pred_class", names(iris)))
})

test_that("four rows can be fitted", {
  data <- data.frame(a = c(1, 2, 8, 9), y = factor(c("no", "no", "yes", "yes")))
  table <- augment(parsnip::fit(perceptron_model(), y ~ a, data), data)
  expect_identical(table$.pred_class, data$y)
  expect_identical(table$.pred_yes > 0.5, data$y == "yes")
})

test_that("with impute = TRUE, a workflow keeps its incomplete rows", {
  skip_if_not_installed("workflows")
  data <- transform(mixed_table(), y = factor(y), a = replace(a, 3, NA))
  specification <- parsnip::set_engine(perceptron_model(), "myPerceptron", impute = TRUE)
  fit <- parsnip::fit(workflows::workflow(y ~ a + b, specification), data)
  expect_equal(glance(fit)$nobs, 60)
  expect_false(anyNA(predict(fit, data)))
})

test_that("a workflow drops the incomplete rows that parsnip::fit() drops", {
  skip_if_not_installed("workflows")
  data <- transform(mixed_table(), y = factor(y))
  data$a[3] <- data$colour[5] <- data$y[8] <- NA
  direct <- withr::with_seed(1, parsnip::fit(perceptron_model(), y ~ a + colour, data))
  workflow <- workflows::workflow(y ~ a + colour, perceptron_model())
  fit <- withr::with_seed(1, parsnip::fit(workflow, data))
  expect_equal(tidy(fit), tidy(direct))
  expect_identical(predict(fit, data), predict(direct, data))
  expect_identical(which(is.na(predict(fit, data)$.pred_class)), c(3L, 5L))

  x <- Matrix::Matrix(cbind(a = data$a, b = data$b), sparse = TRUE)
  fit <- parsnip::fit_xy(perceptron_model(), x, data$y, parsnip::importance_weights(data$count))
  expect_equal(nobs(fit$fit), 58)
})

test_that("a formula's incomplete rows are dropped with their case weights", {
  data <- transform(airquality, hot = factor(Temp > 80))
  fit <- function(data) {
    specification <- parsnip::set_engine(perceptron_model(), "myPerceptron", shuffle = FALSE)
    weights <- parsnip::frequency_weights(data$Day)
    parsnip::fit(specification, hot ~ Ozone + Wind, data, case_weights = weights)$fit
  }
  expect_identical(coef(fit(data)), coef(fit(data[!is.na(data$Ozone), c(1, 3, 6, 7)])))
})
