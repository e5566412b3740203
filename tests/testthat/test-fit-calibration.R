softmax_of <- function(scores, codes, weights = rep(1, length(codes)), past = list()) {
  core_calibrate(list(scores = scores, codes = codes, weights = weights), past, 0, TRUE)
}

test_that("two-class calibration is logistic regression, with a little less certainty", {
  withr::local_seed(1)
  scores <- rnorm(300, sd = 40)
  y <- runif(300) < plogis(scores / 20 - 1)
  doubt <- 2 / (min(table(y)) + 2)
  expected <- unname(coef(glm((1 - doubt) * y + doubt * mean(y) ~ scores, quasibinomial)))
  parameters <- softmax_of(cbind(0, scores), y + 1L)$parameters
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
  expect_lt(mean(abs(predict(fit, matrix(rnorm(40000), 100), "prob") - 0.5)), 0.1)
})

test_that("folds change neither the model nor, through threads, each other", {
  problem <- withr::with_seed(5, noisy_problem(300, n_classes = 3))
  variants <- list(list(), list(combine = "vote"), list(combine = "best"), list(validation = 0.2))
  for (variant in variants) {
    fit <- function(...) do.call(seeded_fit, c(list(problem, rule_online(), ...), variant))
    expected <- fit(probability = TRUE, threads = 1)
    expect_identical(expected$state, fit()$state)
    for_each_machine(function() {
      expect_equal(fit(probability = TRUE)$calibration, expected$calibration, tolerance = 0)
    })
  }
})

test_that("a fold's scores are those of a fit without its rows", {
  problem <- withr::with_seed(6, noisy_problem(n_classes = 3, zeros = 0))
  fit <- ordered_fit(problem, probability = TRUE)
  held <- deal_folds(1:60, as.integer(problem$y), 0)[[2]]
  rest <- ordered_fit(list(x = problem$x[-held, ], y = problem$y[-held]))
  logits <- log(handle_object(fit$held_out)$probabilities[held, ])
  scores <- predict(rest, problem$x[held, ], "score")
  expect_equal(cor(logits[, 1] - logits[, 3], scores[, 1] - scores[, 3]), 1)
})

test_that("the predicted class is the most probable one, unless classes are weighted", {
  withr::local_seed(8)
  x <- matrix(rnorm(1200), 400)
  variants <- list(
    list(), list(combine = "last"), list(combine = "best"), list(combine = "vote"),
    list(kernel = kernel_rbf()), list(intercept = FALSE), list(standardize = FALSE)
  )
  disagreement <- function(fit) {
    mean(as.integer(predict(fit, x)) != max.col(predict(fit, x, "prob"), "first"))
  }
  for (breaks in list(1, c(0, 1.5))) {
    y <- findInterval(x[, 1] + rnorm(400), breaks)
    for (variant in variants) {
      fit <- do.call(perceptron, c(list(x, y, probability = TRUE, epochs = 5), variant))
      expect_identical(disagreement(fit), 0)
      if (is.null(variant$kernel)) {
        expect_identical(disagreement(partial_fit(fit, x[1:50, ], y[1:50])), 0)
      }
    }
    expect_gt(disagreement(perceptron(x, y, probability = TRUE, class_weights = "balanced")), 0.05)
  }
})

test_that("a handful of rows gets modest probabilities", {
  fit <- withr::with_seed(1, perceptron(1:4, c("a", "a", "b", "b"), probability = TRUE))
  expect_identical(as.character(predict(fit, matrix(1:4))), c("a", "a", "b", "b"))
  expect_lt(max(predict(fit, matrix(1:4), "prob")), 0.95)
})

test_that("a memory stands for the rows that it came from", {
  withr::local_seed(9)
  scores <- cbind(0, rnorm(8000))
  codes <- 1L + (runif(8000) < plogis(2 * scores[, 2] - rep(c(1, 1.4), c(6000, 2000))))
  past <- softmax_of(scores[1:6000, ], codes[1:6000])
  both <- softmax_of(scores[-(1:6000), ], codes[-(1:6000)], past = past)
  whole <- softmax_of(scores, codes)
  slope_and_offset <- function(memory) c(memory$parameters[1], diff(memory$parameters[-1]))
  expect_equal(slope_and_offset(both), slope_and_offset(whole), tolerance = 0.01)
  expect_equal(both$curvature, whole$curvature, tolerance = 0.02)
})

test_that("probabilities remember the same past as the weights, and forget with them", {
  withr::local_seed(10)
  rows <- function(n, base) {
    x <- matrix(rnorm(2 * n), n)
    list(x = x, y = runif(n) < plogis(x[, 1] + base))
  }
  old <- rows(50000, -2)
  kept <- forgetful <- first <- perceptron(old$x, old$y, probability = TRUE)
  for (day in 1:10) {
    new <- rows(200, 0)
    kept <- partial_fit(kept, new$x, new$y)
    forgetful <- partial_fit(forgetful, new$x, new$y, forget = 0.7)
  }
  mean_chance <- function(fit) mean(predict(fit, old$x, "prob")[, 2])
  expect_equal(mean_chance(kept), (50000 * mean(old$y) + 1000) / 52000, tolerance = 0.1)
  expect_gt(mean_chance(forgetful), 0.42)
  expect_identical(lengths(kept$calibration$memory), lengths(first$calibration$memory))
})

test_that("many-class calibration minimises the plain cross-entropy", {
  withr::local_seed(7)
  scores <- matrix(rnorm(4 * 6000), ncol = 4) + 100
  codes <- max.col(scores + rnorm(24000) + rep(c(1, 0, 0, -1), each = 6000))
  weights <- runif(6000)
  doubt <- 2 / (6000 - max(tabulate(codes)) + 2)
  shares <- c(rowsum(weights, codes)) / sum(weights)
  targets <- (1 - doubt) * (col(scores) == codes) + doubt * shares[col(scores)]
  loss <- function(p) {
    logits <- p[1] * (scores - 100) + rep(p[-1], each = 6000)
    -sum(weights * targets * (logits - log(rowSums(exp(logits))))) / sum(weights)
  }
  least <- stats::optim(c(1, 0, 0, 0, 0), loss, method = "BFGS")$value
  expect_equal(loss(softmax_of(scores, codes, weights)$parameters), least, tolerance = 1e-5)
})
