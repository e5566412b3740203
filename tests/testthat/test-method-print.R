and_gate <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1), y = c(0, 0, 0, 1))
xor_gate <- transform(and_gate, y = c(0, 1, 1, 0))

printed <- function(x) {
  gsub(" +", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

test_that("the printout has the classes, settings, reason and error", {
  expect_identical(utils::capture.output(textbook_perceptron(y ~ ., rbind(and_gate, NA))), c(
    "Perceptron",
    '  Classes:        "0", "1"; positive is "1"',
    "  Data:           4 rows, 2 features; 1 row dropped for missing values",
    "  Rule:           online (rate = 1, margin = 0, ties = update)",
    "  Weights:        the last",
    "  Result:         Converged after 9 epochs and 18 updates.",
    "  Training error: 0% (0 of 4 rows)",
    "Coefficients:",
    "(Intercept)           a           b ",
    "         -4           3           2 "
  ))
})

test_that("the printout follows the settings", {
  withr::local_seed(1)
  show <- function(...) printed(perceptron(Species ~ ., iris, ...))
  expect_match(show(rule = rule_batch(2, 10), l2 = 0.01), "batch .rate = 2.*size = 10, l2 = 0.01")
  expect_match(show(rule = rule_passive_aggressive(3)), "passive-aggressive .cost = 3, type = 1")
  expect_match(show(kernel = kernel_rbf(0.5), combine = "vote"), "0.5., \\d+ support rows.*voted")
  expect_match(show(combine = "best", probability = TRUE), "pocket.*calibrated")
  early <- perceptron(matrix(rnorm(8000), 400), rep(0:1, 200), rule_online(), validation = 0.5)
  expect_match(printed(early), paste("as of epoch", early$kept_epoch, ".*Held-out error stopped"))
  expect_match(printed(textbook_perceptron(y ~ ., xor_gate)), "Returned to earlier weights")
  expect_match(printed(perceptron(1:26, paste0("{", letters, "}"))), '"\\{f\\}" .and 20 more')
})

test_that("the error is that of the weights returned, and epochs say nothing of separability", {
  withr::local_seed(1)
  fit <- perceptron(Species ~ ., iris, rule = rule_online(margin = 1), epochs = 2)
  wrong <- sum(predict(fit, iris) != iris$Species)
  expect_match(printed(fit), "without converging after 2 epochs")
  expect_match(printed(fit), paste0("\\(", wrong, " of 150 rows"))
  expect_false(grepl("separable", printed(summary(fit))))
  expect_equal(summary(fit)$confusion, table(truth = iris$Species, predicted = predict(fit, iris)))
})

test_that("a summary stays one screen long, and copes with no coefficients", {
  withr::local_seed(1)
  for (shape in list(c(2, 3), c(2, 100), c(6, 6), c(7, 40), c(400, 5))) {
    for (padding in c("", strrep("\u9577", 100))) {
      x <- matrix(rnorm(800 * shape[2]), 800, dimnames = list(NULL, paste0(1:shape[2], padding)))
      y <- paste0(rep_len(1:shape[1], 800), padding)
      fit <- perceptron(x + 9 * rep_len(1:shape[1], 800), y, epochs = 1)
      lines <- utils::capture.output(summary(fit))
      expect_lte(length(lines), 42)
      expect_lte(max(nchar(lines[-2], "width")), 100)
      expect_match(lines[grep("Most important", lines) + 1], substr(var_imp(fit)$term[1], 1, 9))
    }
  }
  truth <- rep(letters, 4)
  fit <- perceptron(diag(26)[rep(c(1, 1, 3:26), 4), ], truth)
  expect_match(printed(summary(fit)), "Commonest mistakes.* (a taken for b|b taken for a) [2-4]")
  expect_null(summary(perceptron(y ~ ., xor_gate, kernel = kernel_rbf()))$coefficients)
})

test_that("a textbook summary sets the updates beside Novikoff's bound", {
  skip_if_not_installed("nnls")
  expect_match(printed(summary(textbook_perceptron(y ~ ., and_gate))), "made: 18. .* bound: 51 ")
  expect_match(printed(summary(textbook_perceptron(y ~ ., and_gate, epochs = 1))), "are separable")
  expect_match(printed(summary(textbook_perceptron(y ~ ., xor_gate))), "not linearly separable")
  expect_false(summary(textbook_perceptron(y ~ . - 1, and_gate))$separability$separable)
})

test_that("the bound is left out wherever the theorem does not apply", {
  departures <- list(
    list(start = c(1, 2, 3)), list(weights = 1:4), list(class_weights = "balanced"),
    list(l1 = 0.01), list(l2 = 0.01), list(standardize = TRUE), list(kernel = kernel_rbf()),
    list(rule = rule_online(margin = 1)), list(rule = rule_batch()), list(classes = 0:2),
    list(rule = rule_passive_aggressive()), list(validation = 0.25)
  )
  fits <- lapply(departures, function(x) do.call(textbook_perceptron, c(list(y ~ ., and_gate), x)))
  continued <- partial_fit(textbook_perceptron(y ~ ., and_gate, epochs = 1), and_gate)
  for (fit in c(fits, list(continued))) {
    expect_false(grepl("Novikoff|separable", printed(summary(fit))))
  }
})

test_that("data with too many columns to scale is not called standardised", {
  x <- Matrix::sparseMatrix(1:30, rep(1:6, 5), x = 1:30)
  expect_output(print(perceptron(x, rep(1:2, 15))), "(standardised)", fixed = TRUE)
  local_internal("most_summarised_columns", 5)
  expect_false(any(grepl("standardised", utils::capture.output(perceptron(x, rep(1:2, 15))))))
})
