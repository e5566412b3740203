test_that("copies of a row give what weights give, and no false confidence", {
  withr::local_seed(1)
  x <- matrix(rnorm(200 * 200), 200)
  y <- runif(200) < 0.2
  rows <- c(1:200, rep(which(y), 3))
  new <- matrix(rnorm(500 * 200), 500)
  copied <- withr::with_seed(2, perceptron(x[rows, ], y[rows]))
  weighted <- withr::with_seed(2, perceptron(x, y, weights = 1 + 3 * y))
  expect_lt(mean(abs(chance_of(copied, new) - chance_of(weighted, new))), 0.05)
  expect_lt(mean(abs(chance_of(copied, new) - mean(y[rows]))), 0.15)
})

test_that("copies share a fold in large data too, with or without a rule", {
  withr::local_seed(2)
  x <- Matrix::rsparsematrix(5000, 20000, 0.001)
  rows <- rep(1:5000, 5)
  y <- runif(5000) < 0.5
  for (rule in list(NULL, rule_online())) {
    fit <- perceptron(x[rows, ], y[rows], rule, epochs = 3, probability = TRUE)
    expect_lt(fit$report$auc, 0.6)
    expect_lt(mean(abs(chance_of(fit, Matrix::rsparsematrix(500, 20000, 0.001)) - 0.5)), 0.06)
  }
})

test_that("counts, shares and repeated rows all give glm()'s probabilities", {
  tables <- list(as.data.frame(Titanic), as.data.frame(UCBAdmissions)[c(2, 3, 1, 4)])
  for (table in tables) {
    withr::local_seed(5)
    names(table)[ncol(table) - 1] <- "y"
    expected <- unname(fitted(glm(y ~ . - Freq, binomial, table, weights = Freq)))
    fits <- list(
      perceptron(y ~ . - Freq, table[rep(rownames(table), table$Freq), ]),
      perceptron(y ~ . - Freq, table, weights = Freq),
      perceptron(y ~ . - Freq, table, weights = Freq / sum(Freq)),
      perceptron(y ~ . - Freq, table, weights = Freq * 1e6)
    )
    for (fit in fits) {
      expect_lt(weighted.mean(abs(chance_of(fit, table) - expected), table$Freq), 0.025)
      # The smallest cells hold a few people, and their probabilities vary with the folds.
      expect_lt(max(abs(chance_of(fit, table) - chance_of(fits[[1]], table))), 0.1)
    }
  }
})

test_that("equal rows of a few factors are different cases, even if they all agree", {
  withr::local_seed(3)
  data <- data.frame(level = factor(sample(100, 2000, TRUE)))
  data$y <- as.integer(data$level) %% 2 == 0
  expect_gt(min(abs(chance_of(perceptron(y ~ level, data), data) - !data$y)), 0.9)
})

# Each person's rows are alike and have one label, which says nothing about another person.
visits <- function(n_people, n_each) {
  person <- rep(seq_len(n_people), n_each)
  x <- matrix(rnorm(n_people * 60), n_people)[person, ] + rnorm(length(person) * 60) / 10
  data.frame(x, person = paste0("p", person), y = (runif(n_people) < 0.5)[person])
}

test_that("the rows of a group are left out together", {
  withr::local_seed(4)
  data <- visits(160, 4)
  expect_gt(perceptron(y ~ . - person, data)$report$auc, 0.75)
  expect_lt(perceptron(y ~ ., data, groups = person)$report$auc, 0.65)
  held <- perceptron(y ~ ., data, groups = person, validation = 0.3, rule = rule_online())
  expect_true(all(table(data$person[handle_object(held$held_out)$rows]) == 4))
  expect_error(perceptron(y ~ a, data.frame(a = 1:4, y = 0:1), groups = c(1, 1, NA, 2)), "groups")
})

test_that("large data leaves out the same groups in memory and in a stream", {
  data <- withr::with_seed(5, visits(420, 50))[c(1:10, 61:62)]
  fit <- function(how, rows) how(rows, formula = y ~ ., groups = person, shuffle = FALSE)
  in_memory <- fit(function(rows, ...) perceptron(data = rows, ...), data)
  streamed <- fit(perceptron_stream, pieces_of(data, c(5000, nrow(data))))
  expect_true(all(table(data$person[handle_object(streamed$held_out)$rows]) == 50))
  expect_equal(coef(streamed), coef(in_memory), tolerance = 1e-4)
  expect_equal(streamed$report, in_memory$report, tolerance = 1e-4)
})

test_that("a stream of copies takes `validation`, as rows in memory do", {
  rows <- withr::with_seed(8, logistic_rows(200))
  copied <- c(1:200, 1:80)
  x <- rows$x[copied, ]
  y <- rows$y[copied]
  in_memory <- perceptron(x, y, validation = 0.2, shuffle = FALSE)
  streamed <- perceptron_stream(pieces_of(x, y = y), validation = 0.2, shuffle = FALSE)
  parts <- c("coefficients", "confusion", "report")
  expect_equal(streamed[parts], in_memory[parts])
})

test_that("folds have the classes' shares, and keep units whole", {
  withr::local_seed(6)
  units <- sample(100, 300, TRUE)
  codes <- 1L + (units <= 20)
  folds <- deal_folds(units, codes, 1)
  expect_setequal(unlist(folds), 1:300)
  expect_identical(anyDuplicated(unlist(lapply(folds, function(rows) unique(units[rows])))), 0L)
  expect_lte(diff(range(vapply(folds, function(rows) sum(unique(units[rows]) <= 20), 1))), 1)
})

test_that("a row's keys depend on its values, and not on their storage", {
  x <- withr::with_seed(7, noisy_problem(500)$x)
  keys <- function(x) rowSums(half_keys(x, list(runtime = new_runtime()), NULL))
  for (form in list(in_sparse_form(x), in_sparse_form(x, "RsparseMatrix"), as.data.frame(x))) {
    expect_identical(keys(form), keys(x))
  }
  expect_identical(duplicated(keys(x)), c(duplicated(x)))
})
