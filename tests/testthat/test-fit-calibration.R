test_that("two-class calibration is logistic regression on Platt's targets", {
  withr::local_seed(1)
  scores <- rnorm(300, sd = 40)
  codes <- 1L + (runif(300) < plogis(scores / 20 - 1))
  targets <- ifelse(codes == 2, 1 - 1 / (sum(codes == 2) + 2), 1 / (sum(codes == 1) + 2))
  expected <- unname(coef(glm(targets ~ scores, quasibinomial)))
  parameters <- calibrate(cbind(0, scores), codes)$parameters
  expect_equal(c(parameters[3] - parameters[2], parameters[1]), expected, tolerance = 1e-3)
})

test_that("probabilities recover the truth for many classes, and for either positive class", {
  withr::local_seed(2)
  x <- matrix(rnorm(6000), 3000)
  truth <- prop.table(exp(cbind(0, 2 * x[, 1] - 1, 2 * x[, 2])), 1)
  y <- apply(truth, 1, function(p) sample(3, 1, prob = p))
  probabilities <- predict(perceptron(x, y, probability = TRUE), rbind(x, NA), "prob")
  expect_lt(mean(abs(probabilities[1:3000, ] - truth)), 0.03)
  expect_identical(probabilities[3001, ], c("1" = NA_real_, "2" = NA, "3" = NA))
  fit <- perceptron(x, y == 2, probability = TRUE, positive = FALSE)
  expect_gt(cor(predict(fit, x, "prob")[, "TRUE"], truth[, 2]), 0.9)
})

test_that("every form of data gives the same probabilities", {
  problem <- withr::with_seed(4, noisy_problem())
  x <- problem$x
  forms <- list(x, as.data.frame(x), in_sparse_form(x), in_sparse_form(x, "RsparseMatrix"))
  probabilities <- lapply(forms, function(form) {
    fit <- seeded_fit(list(x = form, y = problem$y), probability = TRUE, standardize = FALSE)
    predict(fit, x, "prob")
  })
  expect_identical(probabilities[-1], probabilities[c(1, 1, 1)])
})

test_that("a model that memorises noise does not claim to know", {
  withr::local_seed(3)
  x <- matrix(rnorm(200 * 400), 200)
  fit <- perceptron(x, rep(0:1, 100), probability = TRUE)
  expect_identical(sum(diag(fit$confusion)), 200L)
  expect_lt(mean(abs(predict(fit, matrix(rnorm(40000), 100), "prob") - 0.5)), 0.1)
  expect_error(predict(perceptron(x, rep(0:1, 100)), x, "prob"), "probability = TRUE")
})
