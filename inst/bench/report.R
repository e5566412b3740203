# Whether the figures that a model reports are true, and whether its decisions are as cheap as
# glmnet's. It needs glmnet, modeldata and ISLR, and takes about two minutes.
#
#   Rscript inst/bench/report.R [folder]
#
# glmnet's costs are kept in the folder, if one is given, and read from it the next time.
library(myPerceptron)

area_under_curve <- function(scores, is_case) {
  (mean(rank(scores)[is_case]) - (sum(is_case) + 1) / 2) / sum(!is_case)
}

# Each of the `n` cases gives `repeats` rows, which differ by noise of this `spread`.
kinds <- data.frame(
  row.names = c("small", "wide", "imbalanced", "copies", "groups"),
  n = c(60, 100, 1000, 150, 80), p = c(8, 300, 20, 20, 20), base = c(0, 0, -3.5, 0, 0),
  repeats = c(1, 1, 1, 3, 5), spread = c(0, 0, 0, 0, 0.3)
)

simulate_rows <- function(kind, strength, n = kind$n, repeats = kind$repeats) {
  x <- matrix(stats::rnorm(n * kind$p), n)
  y <- stats::runif(n) < stats::plogis(kind$base + strength * rowSums(x[, 1:4]) / 2)
  case <- rep(seq_len(n), repeats)
  noise <- stats::rnorm(n * repeats * kind$p, sd = kind$spread)
  list(x = x[case, ] + noise, y = y[case], case = case)
}

judge_report <- function(kind, strength) {
  train <- simulate_rows(kind, strength)
  test <- simulate_rows(kind, strength, n = 2000, repeats = 1)
  fit <- perceptron(train$x, train$y, groups = if (kind$spread > 0) train$case)
  reported <- glance(fit)$held_out_auc
  true <- area_under_curve(predict(fit, test$x, "score"), test$y)
  says <- function(words) grepl(words, paste(utils::capture.output(fit), collapse = " "))
  c(
    reported = reported, true = true, distance = abs(reported - true),
    called_good = says("clearly better"), called_useless = says("no better")
  )
}

set.seed(1)
for (strength in c(2, 0)) {
  cat("\nAUC of 40 tables of each kind,", if (strength == 0) "all noise\n" else "with signal\n")
  means <- t(vapply(rownames(kinds), FUN.VALUE = numeric(5), function(name) {
    rowMeans(replicate(40, judge_report(kinds[name, ], strength)))
  }))
  print(round(rbind(means, all = colMeans(means)), 3))
}

tables <- list(
  Caravan = list(Purchase ~ ., ISLR::Caravan, "Yes"),
  lending_club = list(Class ~ ., modeldata::lending_club, "bad"),
  attrition = list(Attrition ~ ., modeldata::attrition, "Yes"),
  mlc_churn = list(churn ~ ., modeldata::mlc_churn, "yes")
)

# Each gives the rows of `new_x` to flag, where a missed case costs ten false alarms.
flag_by_perceptron <- function(x, y, new_x) {
  predict(perceptron(x, y, class_weights = c("TRUE" = 10)), new_x) == "TRUE"
}

flag_by_glmnet <- function(x, y, new_x) {
  fit <- glmnet::cv.glmnet(x, y, family = "binomial", nfolds = 5)
  predict(fit, new_x, s = "lambda.min", type = "response")[, 1] >= 1 / 11
}

# The cost for each row, by 3-fold cross-validation, repeated twice.
mean_cost <- function(table, flag) {
  x <- stats::model.matrix(table[[1]], table[[2]])[, -1]
  y <- table[[2]][[all.vars(table[[1]])[1]]] == table[[3]]
  set.seed(1)
  folds <- replicate(2, split(order(y, stats::runif(length(y))), seq_along(y) %% 3))
  mean(vapply(folds, FUN.VALUE = 1, function(test) {
    is_flagged <- flag(x[-test, ], y[-test], x[test, ])
    mean(10 * (y[test] & !is_flagged) + (!y[test] & is_flagged))
  }))
}

cache <- file.path(c(commandArgs(TRUE), tempdir())[1], "report-glmnet.rds")
if (!file.exists(cache)) {
  saveRDS(vapply(tables, mean_cost, 1, flag_by_glmnet), cache)
}
costs <- vapply(tables, mean_cost, 1, flag_by_perceptron)
costs <- cbind(perceptron = costs, lasso = readRDS(cache))
costs <- rbind(costs, all = colMeans(costs))
cat("\nMean cost out of sample\n")
print(round(cbind(costs, ratio = costs[, 1] / costs[, 2]), 3))
