skip_if_not_installed("stringi")
skip_if_not_installed("parsnip", "1.3.0")

reviews <- withr::with_seed(1, transform(random_reviews(90), label = factor(label)))
formula <- label ~ . + bag_of_words(text, ngrams = 1)

test_that("parsnip::fit() gives the model of perceptron(), with weights and missing texts", {
  reviews$text[2] <- NA
  counts <- rep(1:3, 30)
  spec <- parsnip::set_engine(perceptron_model(epochs = 7), "myPerceptron", shuffle = FALSE)
  fit <- parsnip::fit(spec, formula, reviews, case_weights = hardhat::frequency_weights(counts))
  expected <- perceptron(
    formula, reviews,
    weights = counts, epochs = 7, shuffle = FALSE, probability = TRUE
  )
  expect_identical(coef(parsnip::extract_fit_engine(fit)), coef(expected))
  expect_identical(predict(fit, reviews[-1])$.pred_class, unname(predict(expected, reviews)))
  expect_equal(augment(fit, reviews)$.pred_good, unname(predict(expected, reviews, "prob")[, 2]))
  expect_output(print(fit), "parsnip model object")
  expect_error(parsnip::fit(spec, stars ~ bag_of_words(text), reviews), "must be a factor")
})

test_that("a workflow with text is fitted, resampled and tuned", {
  skip_if_not_installed("tune")
  withr::local_seed(1)
  flow <- function(spec) {
    workflows::workflow() |>
      workflows::add_variables(label, c(text, stars)) |>
      workflows::add_model(spec, formula = formula)
  }
  fit <- parsnip::fit(flow(perceptron_model()), reviews)
  new <- random_reviews(50)
  expect_gt(mean(predict(fit, new)$.pred_class == new$label), 0.9)
  tuned <- tune::tune_grid(
    flow(perceptron_model(epochs = tune::tune())), rsample::vfold_cv(reviews, 2),
    grid = data.frame(epochs = c(5, 10))
  )
  metrics <- tune::collect_metrics(tuned)
  expect_gt(min(metrics$mean[metrics$.metric != "brier_class"]), 0.85)
})
