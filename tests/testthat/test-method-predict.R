test_that("a threshold gives the positive class from that probability up", {
  data <- mixed_table()
  data$y <- ifelse(data$a + sin(1:60) > 0.5, "yes", "no")
  for (positive in c("yes", "no")) {
    fit <- perceptron(y ~ a + colour, data, probability = TRUE, positive = positive)
    p <- predict(fit, data, type = "prob")[, positive]
    for (threshold in c(0, 0.2, p[7], 1)) {
      classes <- predict(fit, data, threshold = threshold)
      expect_identical(classes == positive, p >= threshold)
      expect_identical(predict(fit, threshold = threshold), classes)
      expect_identical(augment(fit, data, threshold = threshold)$.pred_class, classes)
    }
  }
  expect_identical(is.na(predict(fit, rbind(data[1, ], NA), threshold = 0.2)), c(FALSE, TRUE))
  chunks <- list(data[1:20, ], data[21:60, ], NULL)
  source <- function() {
    on.exit(chunks <<- chunks[-1])
    chunks[[1]]
  }
  expect_identical(predict(fit, source, threshold = 0.9), predict(fit, data, threshold = 0.9))
})

test_that("a threshold that cannot apply is refused", {
  fit <- perceptron(am ~ wt, mtcars, probability = TRUE)
  expect_error(predict(fit, mtcars, threshold = 20), "at most 1, not 20")
  expect_error(predict(fit, mtcars, "prob", threshold = 0.2), "chooses classes")
  expect_error(augment(fit, mtcars, treshold = 0.2), "no argument `treshold`")
  expect_error(predict(textbook_perceptron(am ~ wt, mtcars), threshold = 0.2), "probability = TRUE")
  expect_error(predict(perceptron(Species ~ ., iris), threshold = 0.2), "this one has 3")
})

test_that("probabilities follow the documented formulas", {
  many <- perceptron(Species ~ ., iris, probability = TRUE)
  link <- many$calibration$parameters
  scores <- cbind(1, as.matrix(iris[1:4])) %*% coef(many)
  odds <- exp(link[1] * scores + rep(link[-1], each = 150))
  expect_equal(predict(many, iris, type = "prob"), odds / rowSums(odds))
  two <- perceptron(am ~ wt, mtcars, probability = TRUE, positive = 0)
  link <- two$calibration$parameters
  expected <- plogis(link[1] * predict(two, mtcars, type = "score") + link[2] - link[3])
  expect_equal(predict(two, mtcars, type = "prob")[, "0"], expected)
})
