# Accuracy with default settings: Rscript inst/bench/accuracy.R [part ...]
#
# The parts are unseen, choosing, classics and fashion; all run if none is named. The first two are
# the tables in accuracy-data.R, beside 5-fold cv.glmnet().
# Needs the packages glmnet, mlbench, modeldata, ISLR, kernlab, caret, survival, MASS and rpart.
# Fashion-MNIST is read from the folder in FASHION_MNIST, by default that of Debian's
# dataset-fashion-mnist. The exit status is 1 if a figure misses its target.

library(myPerceptron)
for (file in c("accuracy-data.R", "accuracy-measures.R")) {
  source(system.file("bench", file, package = "myPerceptron", mustWork = TRUE))
}

report <- function(figure, value, target, met = value >= target) {
  cat(sprintf("%-50s %7.4f  target %6.3f  %s\n", figure, value, target, ifelse(met, "", "MISSED")),
    sep = ""
  )
  all(met)
}

# Prints each table's figures, and returns them with a row per table.
compare_with_glmnet <- function(tables) {
  learners <- list(ours = perceptron_learner, ridge = glmnet_learner(0), lasso = glmnet_learner(1))
  figures <- as.data.frame(t(vapply(tables, function(table) {
    c(unlist(lapply(learners, cross_validate, table = table)), times_faster(table))
  }, numeric(13))))
  print(round(figures, 3))
  print(round(colMeans(figures), 4))
  figures
}

measure_unseen <- function() {
  figures <- compare_with_glmnet(unseen_tables())
  leads <- figures$ours.auc - figures[c("ridge.auc", "lasso.auc")]
  log_loss <- mean(figures$ours.log_loss) / mean(figures$ridge.log_loss)
  error <- mean(abs(figures$ours.total - 1))
  all(
    report(paste("Mean lead in AUC over", c("ridge", "the lasso")), colMeans(leads), 0),
    report("Worst lead in AUC over either", min(leads), -0.025),
    report("Mean log loss over ridge's", log_loss, 1, met = log_loss <= 1),
    report("Mean error in the rarest class's total", error, 0.03, met = error <= 0.03),
    report("Times faster than ridge: median", stats::median(figures$faster), 20),
    report("Times faster than ridge: least", min(figures$faster), 10)
  )
}

measure_choosing <- function() {
  figures <- compare_with_glmnet(c(choosing_tables(), more_choosing_tables()))
  report("AUC on lending_club", figures["lending_club", 1], 0.745)
}

# A row with a level that training never saw has no prediction, and counts as wrong.
accuracy <- function(train, test, ...) {
  fit <- perceptron(y ~ ., train, ...)
  predicted <- suppressWarnings(predict(fit, test), classes = "perceptron_unseen_level")
  sum(as.character(predicted) == test$y, na.rm = TRUE) / nrow(test)
}

# The mean over repeated 5-fold splits.
repeated_accuracy <- function(table) {
  set.seed(1)
  repeats <- if (nrow(table) > 2000) 2 else 10
  splits <- replicate(repeats, sample(rep_len(1:5, nrow(table))), simplify = FALSE)
  mean(vapply(splits, function(fold) {
    mean(vapply(1:5, function(k) accuracy(table[fold != k, ], table[fold == k, ]), 1))
  }, 1))
}

measure_classics <- function() {
  tables <- list(
    Sonar = package_table("mlbench", "Sonar", Class),
    Ionosphere = package_table("mlbench", "Ionosphere", Class),
    BreastCancer = package_table("mlbench", "BreastCancer", Class, "Id"),
    LetterRecognition = package_table("mlbench", "LetterRecognition", lettr, rows = 20000)
  )
  linear <- vapply(tables, repeated_accuracy, 1)
  letters <- tables$LetterRecognition
  set.seed(1)
  curved <- accuracy(letters[1:16000, ], letters[-(1:16000), ], kernel = kernel_rbf())
  all(
    report(names(linear), linear, c(0.74, 0.865, 0.95, 0.77)),
    report("LetterRecognition, kernel_rbf(), last 4,000 rows", curved, 0.96)
  )
}

measure_fashion <- function() {
  folder <- Sys.getenv("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")
  train <- fashion_mnist("train", folder)
  test <- fashion_mnist("t10k", folder)
  accuracy <- function(...) {
    set.seed(1)
    mean(predict(perceptron(train$x, train$y, ...), test$x) == test$y)
  }
  linear <- report("Fashion-MNIST", accuracy(), 0.84)
  report("Fashion-MNIST, kernel_rbf()", accuracy(kernel = kernel_rbf()), 0.89) && linear
}

parts <- list(
  unseen = measure_unseen, choosing = measure_choosing, classics = measure_classics,
  fashion = measure_fashion
)
chosen <- commandArgs(trailingOnly = TRUE)
chosen <- if (length(chosen)) match.arg(chosen, names(parts), several.ok = TRUE) else names(parts)
met <- vapply(parts[chosen], function(measure) measure(), NA)
quit(status = as.integer(!all(met)))
