test_that("a forked child can train on threads after its parent has", {
  skip_on_os("windows")
  same <- in_child(function() {
    x <- matrix(rnorm(6e4 * 30), ncol = 30)
    y <- 1 + (x[, 1] > 0)
    scores <- function(seed) {
      set.seed(seed)
      predict(perceptron(x, y, epochs = 2, threads = 2), x, type = "score", threads = 2)
    }
    in_parent <- lapply(1:2, scores)
    identical(parallel::mclapply(1:2, scores, mc.cores = 2), in_parent)
  })
  expect_true(same)
})

test_that("a failure on any thread is an ordinary error, and the next call works", {
  outcome <- in_child(function() {
    x <- matrix(rnorm(6e4 * 30), ncol = 30)
    y <- 1 + (x[, 1] > 0)
    # The cells lie in different threads' shares of the work.
    messages <- vapply(round(seq(1, length(x), length.out = 6)), function(cell) {
      x[cell] <- Inf
      tryCatch(perceptron(x, y, threads = 2), error = conditionMessage)
    }, "")
    list(messages = messages, accuracy = mean(predict(perceptron(x, y, threads = 2), x) == y))
  })
  expect_match(outcome$messages, "must be a finite number")
  expect_gt(outcome$accuracy, 0.98)
})

test_that("R's check gets two threads at most, and the option rules elsewhere", {
  withr::local_options(myPerceptron.threads = 6)
  withr::local_envvar("_R_CHECK_PACKAGE_NAME_" = NA, "_R_CHECK_LIMIT_CORES_" = NA)
  expect_equal(thread_count(), 6)
  expect_equal(thread_count(3), 3)
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  expect_equal(thread_count(), 2)
  expect_equal(thread_count(3), 2)
})
