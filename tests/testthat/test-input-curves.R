test_that("a code such as -9999 gets a piece of its own, and the other values keep their curve", {
  withr::local_seed(1)
  clean <- data.frame(a = rnorm(3000))
  clean$y <- runif(3000) < plogis(2 * sin(2.2 * clean$a) + clean$a^2 - 1)
  expected <- predict(perceptron(y ~ a, clean, curves = TRUE), clean, "prob")
  for (share in c(0.02, 0.2)) {
    for (code in c(-9999, 999)) {
      coded <- transform(clean, a = replace(a, runif(3000) < share, code))
      fit <- perceptron(y ~ a, coded, curves = TRUE)
      bends <- term_bends(fit$blueprint, 1)
      expect_true(code %in% bends)
      expect_equal(range(setdiff(bends, code)), qnorm(c(0.01, 0.99)), tolerance = 0.1)
      expect_lt(mean(abs(predict(fit, clean, "prob") - expected)), 0.03)
    }
  }
})

test_that("a long tail has no codes", {
  expect_length(find_codes(withr::with_seed(1, round(rlnorm(4000, 2, 2)))), 0)
  expect_length(find_codes(rep(5, 100)), 0)
})
