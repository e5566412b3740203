# A gate on the defaults, over real tables. inst/bench/accuracy.R has the full comparison.

# Each row's probability of the rarest class, from a fit to the other two thirds of the rows.
cross_validated <- function(table, response) {
  y <- table[[response]]
  rare <- names(which.min(table(y)))
  folds <- split(order(y, runif(length(y))), seq_along(y) %% 3)
  chances <- numeric(length(y))
  for (rows in folds) {
    fit <- perceptron(reformulate(".", response), table[-rows, ], impute = TRUE)
    chances[rows] <- predict(fit, table[rows, ], "prob")[, rare]
  }
  list(chances = chances, is_rare = y == rare)
}

# The least AUC and the most log loss are those of cv.glmnet()'s ridge, less a margin for chance.
gates <- list(
  Caravan = list("ISLR", "Purchase", auc = 0.72, log_loss = 0.213),
  lending_club = list("modeldata", "Class", auc = 0.73, log_loss = 0.194),
  attrition = list("modeldata", "Attrition", auc = 0.815, log_loss = 0.345),
  mlc_churn = list("modeldata", "churn", auc = 0.805, log_loss = 0.333),
  credit_data = list("modeldata", "Status", auc = 0.825, log_loss = 0.45),
  Sonar = list("mlbench", "Class", auc = 0.81, log_loss = 0.55),
  hpc_data = list("modeldata", "class", auc = 0.9, log_loss = 0.135)
)

for (name in names(gates)) {
  test_that(paste("the defaults rank", name, "well, with calibrated probabilities"), {
    gate <- gates[[name]]
    skip_if_not_installed(gate[[1]])
    withr::local_seed(1)
    table <- get(utils::data(list = name, package = gate[[1]], envir = environment()))
    result <- suppressMessages(cross_validated(table, gate[[2]]))
    chances <- pmin(pmax(result$chances, 1e-9), 1 - 1e-9)
    expect_gt(plain_auc(chances, result$is_rare), gate$auc)
    expect_lt(-mean(log(ifelse(result$is_rare, chances, 1 - chances))), gate$log_loss)
    expect_equal(sum(chances), sum(result$is_rare), tolerance = 0.03)
    slope <- coef(glm(result$is_rare ~ qlogis(chances), binomial))[[2]]
    expect_equal(slope, 1, tolerance = 0.25)
  })
}
