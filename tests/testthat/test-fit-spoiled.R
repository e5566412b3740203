# A clean table of a few measurements, a count that is mostly zero and an indicator, with a share
# of its rows for testing. Column 1 matters most.
clean_table <- function(n_classes, n = 1500) {
  x <- cbind(
    matrix(rnorm(8 * n), 2 * n) %*% diag(10^runif(4, -1, 2)) + 50,
    rbinom(2 * n, 1, 0.15) * runif(2 * n, 10, 50), rbinom(2 * n, 1, 0.1)
  )
  effects <- matrix(rnorm(6 * n_classes), 6)
  effects[1, ] <- seq(-3, 3, length.out = n_classes)
  y <- factor(max.col(scale(x) %*% effects + rnorm(2 * n * n_classes, sd = 0.5)))
  list(x = x[1:n, ], y = y[1:n], new_x = x[-(1:n), ], new_y = y[-(1:n)])
}

table_accuracy <- function(table, ...) {
  fit <- perceptron(table$x, table$y, weights = table$weights, ...)
  mean(predict(fit, table$new_x) == table$new_y)
}

with_values <- function(table, n_rows, column, value) {
  table$x[sample(nrow(table$x), n_rows), column] <- value
  table
}

with_columns <- function(table, make) {
  table$x <- cbind(table$x, make(nrow(table$x)))
  table$new_x <- cbind(table$new_x, make(nrow(table$new_x)))
  table
}

spoilers <- list(
  "one outlier" = function(table) with_values(table, 1, 1, 999999),
  "one outlier in each column" = function(table) {
    Reduce(function(table, column) with_values(table, 1, column, -1e12), 1:6, table)
  },
  "2% sentinels" = function(table) with_values(table, 30, 1, -9999),
  "2% sentinels in a lesser column" = function(table) with_values(table, 30, sample(2:4, 1), 9e6),
  "10% sentinels" = function(table) with_values(table, 150, 1, -99999),
  "30% sentinels" = function(table) with_values(table, 0.3 * nrow(table$x), 1, -9999),
  "sentinels in a mostly zero column" = function(table) with_values(table, 30, 5, 99999),
  "an outlier of weight 0" = function(table) {
    table$x[1, 1] <- 999999
    c(table, list(weights = c(0, rep(1, nrow(table$x) - 1))))
  },
  "a log-normal column" = function(table) with_columns(table, function(n) rlnorm(n, sdlog = 3)),
  "rounding noise" = function(table) {
    table <- with_columns(table, function(n) sample(c(0.3, 0.1 + 0.2), n, TRUE))
    table$new_x[, 7] <- 0.3001
    table
  },
  "irrelevant columns" = function(table) with_columns(table, function(n) matrix(rnorm(30 * n), n)),
  "sparse storage" = function(table) replace(table, "x", list(in_sparse_form(table$x)))
)

test_that("no way of spoiling a clean table costs more than two points", {
  for (seed in 1:6) {
    withr::local_seed(seed)
    table <- clean_table(2 + seed %/% 5)
    probability <- seed %% 2 == 0
    clean <- table_accuracy(table, probability = probability)
    for (way in names(spoilers)) {
      spoiled <- table_accuracy(spoilers[[way]](table), probability = probability)
      expect_lt(clean - spoiled, 0.02, label = paste("The loss from", way, "with seed", seed))
    }
  }
})

test_that("dense and sparse storage give the same model from the same seed", {
  for (way in setdiff(names(spoilers), "sparse storage")) {
    table <- withr::with_seed(1, spoilers[[way]](clean_table(2, 300)))
    # Here 0 is an outlier, and a sparse matrix does not store it.
    table$x[, 2] <- replace(table$x[, 2] + 1e5, 1:3, 0)
    forms <- list(table$x, in_sparse_form(table$x), in_sparse_form(table$x, "RsparseMatrix"))
    models <- lapply(forms, function(x) {
      coef(withr::with_seed(2, perceptron(x, table$y, weights = table$weights)))
    })
    expect_equal(models[-1], models[c(1, 1)], tolerance = 1e-6, label = way)
  }
})

test_that("outliers do not break a rule of the user's own, a kernel or a vote", {
  withr::local_seed(7)
  table <- clean_table(2, 600)
  spoiled <- with_values(table, 12, 1, -9999)
  variants <- list(
    list(rule = rule_online()), list(kernel = kernel_rbf()), list(combine = "vote", epochs = 5)
  )
  for (variant in variants) {
    accuracy <- function(table) do.call(table_accuracy, c(list(table), variant))
    expect_lt(accuracy(table) - accuracy(spoiled), 0.03)
  }
})

test_that("a heavy-tailed column that decides the class is learnt as well as by glm()", {
  withr::local_seed(8)
  data <- data.frame(a = rlnorm(6000, sdlog = 3), b = rnorm(6000))
  data$y <- log(data$a) + rnorm(6000, sd = 0.5) > 0
  train <- data[1:2000, ]
  peer <- predict(suppressWarnings(glm(y ~ ., binomial, train)), data) > 0
  expect_gt(mean(predict(perceptron(y ~ ., train), data) == data$y), mean(peer == data$y) - 0.02)
})

test_that("far values that tell the class are not treated as outliers", {
  withr::local_seed(9)
  data <- data.frame(a = rnorm(2000), b = rnorm(2000))
  is_coded <- runif(2000) < 0.15
  data$y <- is_coded | data$b > 0.5
  data$a[is_coded] <- 999
  data$y[which(is_coded)[1:15]] <- FALSE
  fit <- perceptron(y ~ ., data)
  expect_gt(mean(predict(fit, data) == data$y), 0.95)
})

test_that("an unshuffled stream of a spoiled table gives the fit in memory", {
  local_small_loads()
  table <- withr::with_seed(10, with_values(clean_table(2, 300), 6, 1, -9999))
  fit <- function(how, ...) how(..., shuffle = FALSE, epochs = 3, probability = TRUE)
  streamed <- fit(perceptron_stream, pieces_of(table$x, y = table$y))
  expect_true(is.finite(streamed$scaling$limits[1]))
  expect_equal(coef(streamed), coef(fit(perceptron, table$x, table$y)), tolerance = 1e-6)
})

test_that("codes in a small table are left out, though a trial on so few rows is in doubt", {
  losses <- vapply(1:10, function(seed) {
    withr::local_seed(seed)
    table <- clean_table(2, 1000)
    table[c("x", "y")] <- list(table$x[1:60, ], table$y[1:60])
    spoiled <- Reduce(function(table, column) with_values(table, 2, column, -999999), 1:4, table)
    table_accuracy(table) - table_accuracy(spoiled)
  }, 1)
  expect_lt(mean(losses), 0.03)
})
