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

test_that("a preprocessor that would lose each new text is refused", {
  skip_if_not_installed("tune")
  flow <- workflows::add_model(workflows::workflow(), perceptron_model(), formula = formula)
  recipe <- recipes::recipe(label ~ text, reviews)
  expect_error(parsnip::fit(workflows::add_recipe(flow, recipe), reviews), "column of strings")
  expect_error(parsnip::fit(workflows::add_formula(flow, label ~ text), reviews), "of strings")
  blueprint <- hardhat::default_recipe_blueprint(strings_as_factors = FALSE)
  fit <- parsnip::fit(workflows::add_recipe(flow, recipe, blueprint = blueprint), reviews)
  new <- data.frame(text = c("good1 good2", "bad1 bad2"))
  expect_equal(as.character(predict(fit, new)$.pred_class), c("good", "bad"))
  marked <- transform(reviews[1:2], text = bag_of_words(text))
  fit <- parsnip::fit(perceptron_model(), label ~ ., marked)
  expect_equal(as.character(predict(fit, new)$.pred_class), c("good", "bad"))
})
