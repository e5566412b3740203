# How accuracy.R measures a learner. A learner is a function of training predictors, their labels
# and test predictors, which returns a matrix of probabilities with a column per class.

# The test rows of each split, with the classes in their shares. Every learner sees the same ones.
test_rows <- function(y) {
  set.seed(1)
  n_folds <- if (length(y) > 1000) 3 else 5
  n_repeats <- if (length(y) > 400) 1 else 3
  one_repeat <- function() split(order(y, stats::runif(length(y))), seq_along(y) %% n_folds)
  unlist(replicate(n_repeats, one_repeat(), simplify = FALSE), recursive = FALSE)
}

# With more than two classes, the mean of each class's area against the rest.
area_under_curve <- function(probabilities, y) {
  mean(vapply(seq_len(nlevels(y)), function(k) {
    is_class <- as.integer(y) == k
    (mean(rank(probabilities[, k])[is_class]) - (sum(is_class) + 1) / 2) / sum(!is_class)
  }, 1))
}

measures <- function(probabilities, y) {
  of_truth <- probabilities[cbind(seq_along(y), as.integer(y))]
  c(
    auc = area_under_curve(probabilities, y),
    log_loss = -mean(log(pmax(of_truth, 1e-15))),
    accuracy = mean(max.col(probabilities, "first") == as.integer(y)),
    # The rarest class's predicted total, over its true one.
    total = sum(probabilities[, which.min(table(y))]) / min(table(y))
  )
}

design_matrix <- function(table) {
  unname(stats::model.matrix(y ~ ., table)[, -1])
}

cross_validate <- function(table, learner) {
  x <- design_matrix(table)
  y <- table$y
  rowMeans(vapply(test_rows(y), function(test) {
    measures(learner(x[-test, ], y[-test], x[test, ]), y[test])
  }, numeric(4)))
}

fit_glmnet <- function(x, y, alpha) {
  family <- if (nlevels(y) == 2) "binomial" else "multinomial"
  suppressWarnings(glmnet::cv.glmnet(x, y, family = family, alpha = alpha, nfolds = 5))
}

# Ridge has `alpha = 0` and the lasso 1. lambda.min predicts better than the default, lambda.1se.
glmnet_learner <- function(alpha) {
  function(x, y, new_x) {
    fitted <- drop(predict(fit_glmnet(x, y, alpha), new_x, s = "lambda.min", type = "response"))
    if (is.matrix(fitted)) fitted else cbind(1 - fitted, fitted)
  }
}

perceptron_learner <- function(x, y, new_x) {
  predict(perceptron(x, y), new_x, type = "prob")
}

# How many times faster than ridge a default fit to the whole table is. Each side's time is the
# median of several calls, because one garbage collection can take longer than many fits.
times_faster <- function(table) {
  x <- design_matrix(table)
  seconds <- function(fit) {
    stats::median(replicate(5L, {
      start <- Sys.time()
      fit()
      as.double(Sys.time() - start, units = "secs")
    }))
  }
  ours <- seconds(function() perceptron(x, table$y))
  c(faster = seconds(function() fit_glmnet(x, table$y, 0)) / ours)
}
