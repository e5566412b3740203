# Curves beside the straight line, an RBF SVM and a forest: Rscript inst/bench/curves.R [file]
#
# Each learner has its defaults and the same three folds, of tables that were never used to choose
# a setting. The peers are slow, so their figures are kept in `file` if one is given.
# Needs the packages ranger, e1071, ISLR, modeldata, kernlab, survival and MASS.

library(myPerceptron)
for (file in c("accuracy-data.R", "accuracy-measures.R")) {
  source(system.file("bench", file, package = "myPerceptron", mustWork = TRUE))
}
options(myPerceptron.threads = 1, cli.progress_show_after = Inf)

# Seconds of processor time. A quick call is repeated, as the clock counts only milliseconds.
seconds <- function(action, repeats = 1) {
  sum(system.time(for (i in seq_len(repeats)) action(), gcFirst = FALSE)[1:2]) / repeats
}

# Without `impute`, a row with a level that training did not see would have no prediction.
ours <- function(curves) {
  list(
    fit = function(table) perceptron(y ~ ., table, curves = curves, impute = TRUE),
    repeats = 20,
    predict = function(fit, table) as.matrix(predict(fit, table, type = "prob"))
  )
}

peers <- list(
  svm = list(
    fit = function(table) {
      x <- design_matrix(table)
      e1071::svm(x, table$y, scale = apply(x, 2, stats::sd) > 0, probability = TRUE)
    },
    predict = function(fit, table) {
      attr(predict(fit, design_matrix(table), probability = TRUE), "probabilities")[, fit$levels]
    }
  ),
  ranger = list(
    fit = function(table) ranger::ranger(y ~ ., table, probability = TRUE, num.threads = 1),
    predict = function(fit, table) predict(fit, table, num.threads = 1)$predictions
  )
)

measure <- function(table, learner) {
  set.seed(1)
  folds <- split(order(table$y, stats::runif(nrow(table))), seq_len(nrow(table)) %% 3)
  rowMeans(vapply(folds, function(test) {
    fit <- NULL
    train <- table[-test, ]
    new <- table[test, ]
    fitting <- seconds(function() fit <<- learner$fit(train))
    predicting <- seconds(function() learner$predict(fit, new), max(learner$repeats, 1))
    c(auc = area_under_curve(learner$predict(fit, new), new$y), fit = fitting, predict = predicting)
  }, numeric(3)))
}

tables <- unseen_tables()
measure_all <- function(learner) t(vapply(tables, measure, numeric(3), learner))
file <- c(commandArgs(TRUE), tempfile())[1]
if (!file.exists(file)) saveRDS(lapply(peers, measure_all), file)
figures <- c(lapply(list(line = ours(FALSE), curves = ours(TRUE)), measure_all), readRDS(file))

auc <- vapply(figures, function(figure) figure[, "auc"], numeric(length(tables)))
is_binary <- vapply(tables, function(table) nlevels(table$y) == 2, NA)
print(round(rbind(auc, `Mean of two classes` = colMeans(auc[is_binary, ])), 4))
cat("\nTimes faster than ranger, with 2,000 training rows or more:\n")
faster <- (figures$ranger / figures$curves)[vapply(tables, nrow, 1) >= 3000, c("fit", "predict")]
print(round(rbind(faster, Median = apply(faster, 2, stats::median)), 1))

cat("\nSeconds to fit 20 columns:\n")
for (n_rows in c(2.5e5, 1e6)) {
  x <- matrix(stats::rnorm(n_rows * 20), n_rows)
  y <- stats::runif(n_rows) < stats::plogis(x[, 1]^2 + sin(2 * x[, 2]) + x[, 3] - 1)
  times <- lapply(c(line = FALSE, curves = TRUE), function(curves) {
    seconds(function() perceptron(x, y, curves = curves))
  })
  print(round(c(rows = n_rows, unlist(times)), 2))
}
