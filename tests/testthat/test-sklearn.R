# tools/sklearn-fixtures.py writes both fixtures.
sklearn_data <- read.csv(test_path("fixtures", "sklearn-data.csv"))
sklearn_coefficients <- read.csv(test_path("fixtures", "sklearn-coefficients.csv"), row.names = 1)

sklearn_cases <- list(
  plain = list(),
  rate = list(rule = rule_online(rate = 0.3)),
  averaged = list(combine = "average"),
  margin = list(rule = rule_online(rate = 0.1, margin = 1)),
  l2 = list(rule = rule_online(rate = 0.5), l2 = 0.01),
  weights = list(weights = sklearn_data$weight),
  class_weights = list(class_weights = c("0" = 0.7, "1" = 2.3)),
  passive_aggressive_1 = list(rule = rule_passive_aggressive(0.05, type = 1), intercept = FALSE),
  passive_aggressive_2 = list(rule = rule_passive_aggressive(0.05, type = 2), intercept = FALSE)
)

for (case in rownames(sklearn_coefficients)) {
  test_that(paste("coefficients match scikit-learn's:", case), {
    dense <- as.matrix(sklearn_data[1:4])
    expected <- unlist(sklearn_coefficients[case, -1], use.names = FALSE)
    for (x in list(dense, Matrix::Matrix(dense, sparse = TRUE))) {
      arguments <- c(list(x, sklearn_data$y, epochs = 7), sklearn_cases[[case]])
      fit <- do.call(textbook_perceptron, arguments)
      expect_identical(fit$stopped, "epochs")
      expect_lt(max(abs(coef(fit) - expected)), 1e-9)
    }
  })
}
