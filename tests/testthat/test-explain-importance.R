planted_table <- function(n = 2000, n_noise = 20) {
  data <- data.frame(noise = matrix(rnorm(n * n_noise), n) * rep(10^(1:n_noise - 10), each = n))
  data$strong <- rnorm(n, 5e4, 1e4)
  data$weak <- rnorm(n, sd = 1e-3)
  data$group <- factor(sample(c("a", "b", "c"), n, TRUE))
  data$decoy <- factor(sample(letters[1:8], n, TRUE, prob = 2^-(1:8)))
  signal <- 3e-4 * (data$strong - 5e4) + 1e3 * data$weak + c(-2.5, 0, 2.5)[data$group]
  data$y <- signal + rlogis(n) > 0
  data
}

importance_of <- function(fit, ...) {
  table <- var_imp(fit, ...)
  stats::setNames(table$importance, table$term)
}

test_that("importance finds planted signals among noise, whatever their units", {
  withr::local_seed(1)
  data <- planted_table()
  found <- importance_of(withr::with_seed(1, perceptron(y ~ ., data)))
  expect_named(found[1:3], c("strong", "group", "weak"))
  expect_lt(found[[4]], found[[3]] / 2)
  converted <- transform(data, strong = strong / 1024, weak = weak * 1.8e3 + 32)
  fit <- withr::with_seed(1, perceptron(y ~ ., converted))
  expect_equal(importance_of(fit)[names(found)], found, tolerance = 0.02)
})

test_that("importance is the standard deviation of a term over the training rows", {
  data <- mixed_table(500)
  spread <- function(terms) sqrt(colMeans(scale(terms, scale = FALSE)^2))
  for (standardize in c(TRUE, FALSE)) {
    fit <- perceptron(y ~ b + colour * town + flag + day, data, standardize = standardize)
    expected <- spread(predict(fit, data, type = "terms"))
    expect_equal(importance_of(fit), sort(expected, decreasing = TRUE), tolerance = 1e-3)
  }
  fit <- perceptron(town ~ b + colour, data)
  terms <- predict(fit, data, type = "terms")
  mean_class <- Reduce(`+`, terms) / 4
  expected <- sqrt(rowMeans(sapply(terms, function(values) spread(values - mean_class)^2)))
  expect_equal(importance_of(fit)[names(expected)], expected, tolerance = 1e-3)
})

test_that("a stray outlier does not make a noise column important", {
  withr::local_seed(1)
  data <- planted_table(n_noise = 10)
  data$rare <- rnorm(2000) * (runif(2000) < 0.1)
  data$noise.10[7] <- data$rare[9] <- 999999
  fit <- perceptron(y ~ ., data)
  expect_setequal(var_imp(fit)$term[1:3], c("strong", "group", "weak"))
  expect_setequal(var_imp(fit, data)$term[1:3], c("strong", "group", "weak"))
})

test_that("saved, streamed and continued models know their importances", {
  withr::local_seed(1)
  data <- planted_table(n_noise = 3)
  chunks <- split(data, rep(1:4, each = 500))
  left <- chunks
  source <- function() {
    on.exit(left <<- left[-1])
    if (length(left) > 0) left[[1]]
  }
  fits <- list(
    perceptron(y ~ ., data), perceptron_stream(source, y ~ .),
    Reduce(partial_fit, chunks[-1], perceptron(y ~ ., chunks[[1]]))
  )
  for (fit in fits) {
    saved <- unserialize(serialize(fit, NULL))
    expect_setequal(var_imp(saved)$term[1:3], c("strong", "group", "weak"))
    expect_equal(var_imp(saved)[1:3, ], var_imp(fit, data)[1:3, ], tolerance = 0.02)
  }
})

test_that("models of format 1 are explained", {
  for (case in readRDS(test_path("fixtures", "models-format-1.rds"))) {
    if (!is.null(case$fit$coefficients)) {
      expect_terms_add_up(case$fit, case$newdata)
      expect_true(all(is.finite(var_imp(case$fit, case$newdata)$importance)))
    }
  }
})

test_that("other rows can stand in for the training rows", {
  data <- mixed_table()
  fit <- perceptron(y ~ a + colour, data, l1 = 0)
  expect_equal(var_imp(fit, rbind(data, NA)), var_imp(fit))
  doubled <- importance_of(fit, transform(data, a = 2 * a))
  expect_equal(doubled[["a"]], 2 * importance_of(fit)[["a"]])
  expect_error(var_imp(fit, data[1, ]), "two or more complete rows")
})

test_that("a column is as important as the best term that reads it", {
  fit <- perceptron(y ~ a + I(a * b) + colour:count, mixed_table())
  terms <- importance_of(fit)
  expect_identical(variable_importance(fit), c(
    a = max(terms[c("a", "I(a * b)")]), b = terms[["I(a * b)"]],
    colour = terms[["colour:count"]], count = terms[["colour:count"]]
  ))
  expect_null(variable_importance(perceptron(am ~ wt, mtcars, combine = "vote")))
})

test_that("the picture has a bar as long as each importance, the longest at the top", {
  fit <- perceptron(am ~ ., mtcars)
  picture <- importance_picture(fit, list(top = 4))
  bars <- picture$layers[[1]]$data
  lengths <- tapply(bars$x, picture$y$levels[round(bars$y)], max)
  expect_equal(c(lengths[rev(picture$y$levels)]), importance_of(fit)[1:4])
})

test_that("ggplot2 draws the bars without a warning", {
  skip_if_not_installed("ggplot2")
  fit <- perceptron(am ~ wt + hp, mtcars)
  expect_silent(bars <- ggplot2::layer_data(ggplot2::autoplot(fit, "importance")))
  expect_equal(max(bars$x), var_imp(fit)$importance[1])
})
