# Accuracy with default settings: Rscript inst/bench/accuracy.R [part ...]
#
# The parts are targets, others, probability, letters and fashion; all run if none is named.
# Needs the packages mlbench, modeldata, kernlab, MASS, rpart and nnet. Fashion-MNIST is read from
# the folder in FASHION_MNIST, by default that of Debian's dataset-fashion-mnist.
# The exit status is 1 if a figure misses its target.

library(myPerceptron)
source(system.file("bench", "accuracy-data.R", package = "myPerceptron", mustWork = TRUE))

# The mean of `measure(train, test)` over repeated 5-fold splits of the complete rows.
# The splits are drawn first, so every learner sees the same ones.
cross_validate <- function(table, measure) {
  table <- droplevels(stats::na.omit(table))
  set.seed(1)
  repeats <- if (nrow(table) > 2000) 2 else 10
  splits <- replicate(repeats, sample(rep_len(1:5, nrow(table))), simplify = FALSE)
  mean(vapply(splits, function(fold) {
    mean(vapply(1:5, function(k) measure(table[fold != k, ], table[fold == k, ]), 1))
  }, 1))
}

# A row with a level that training never saw has no prediction, and counts as wrong.
share_right <- function(predicted, truth) {
  sum(as.character(predicted) == truth, na.rm = TRUE) / length(truth)
}

perceptron_accuracy <- function(train, test, ...) {
  fit <- perceptron(y ~ ., train, ...)
  share_right(suppressWarnings(predict(fit, test), classes = "perceptron_unseen_level"), test$y)
}

# With two classes, multinom() is logistic regression. Scaling only helps it to converge.
logistic_accuracy <- function(train, test) {
  x <- stats::model.matrix(y ~ ., rbind(train, test))[, -1]
  both <- data.frame(y = c(train$y, test$y), x = I(scale(x)))
  in_train <- seq_len(nrow(train))
  fit <- nnet::multinom(y ~ x, droplevels(both[in_train, ]), MaxNWts = 1e4, trace = FALSE)
  share_right(predict(fit, both[-in_train, ]), test$y)
}

log_loss <- function(probability, is_positive) {
  -mean(log(ifelse(is_positive, probability, 1 - probability)))
}

report <- function(figure, value, target, met = value >= target) {
  cat(sprintf("%-50s %7.4f  target %6.3f  %s\n", figure, value, target, ifelse(met, "", "MISSED")),
    sep = ""
  )
  all(met)
}

measure_targets <- function() {
  accuracy <- vapply(target_tables(), cross_validate, 1, perceptron_accuracy)
  report(names(accuracy), accuracy, c(0.74, 0.76, 0.865, 0.95, 0.77))
}

measure_others <- function() {
  tables <- other_tables()
  accuracy <- data.frame(
    perceptron = vapply(tables, cross_validate, 1, perceptron_accuracy),
    logistic = vapply(tables, cross_validate, 1, logistic_accuracy)
  )
  lead <- accuracy$perceptron - accuracy$logistic
  print(round(cbind(accuracy, lead), 4))
  figures <- paste(c("Mean", "Worst"), "lead over logistic regression")
  report(figures, c(mean(lead), min(lead)), c(-0.01, -0.03))
}

measure_probability <- function() {
  pima <- target_tables()$PimaIndiansDiabetes
  ours <- cross_validate(pima, function(train, test) {
    fit <- perceptron(y ~ ., train, probability = TRUE)
    log_loss(predict(fit, test, type = "prob")[, "pos"], test$y == "pos")
  })
  logistic <- cross_validate(pima, function(train, test) {
    fit <- stats::glm(y ~ ., stats::binomial(), train)
    log_loss(predict(fit, test, type = "response"), test$y == "pos")
  })
  figure <- sprintf("Pima log loss, %.4f over glm()'s %.4f", ours, logistic)
  report(figure, ours / logistic, 1.08, met = ours / logistic <= 1.08)
}

measure_letters <- function() {
  table <- target_tables()$LetterRecognition
  set.seed(1)
  accuracy <- perceptron_accuracy(table[1:16000, ], table[-(1:16000), ], kernel = kernel_rbf())
  report("LetterRecognition, kernel_rbf(), last 4,000 rows", accuracy, 0.96)
}

measure_fashion <- function() {
  folder <- Sys.getenv("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")
  train <- fashion_mnist("train", folder)
  test <- fashion_mnist("t10k", folder)
  accuracy <- function(...) {
    set.seed(1)
    share_right(predict(perceptron(train$x, train$y, ...), test$x), test$y)
  }
  linear <- report("Fashion-MNIST", accuracy(), 0.84)
  report("Fashion-MNIST, kernel_rbf()", accuracy(kernel = kernel_rbf()), 0.89) && linear
}

parts <- list(
  targets = measure_targets, others = measure_others, probability = measure_probability,
  letters = measure_letters, fashion = measure_fashion
)
chosen <- commandArgs(trailingOnly = TRUE)
chosen <- if (length(chosen)) match.arg(chosen, names(parts), several.ok = TRUE) else names(parts)
met <- vapply(parts[chosen], function(measure) measure(), NA)
quit(status = as.integer(!all(met)))
