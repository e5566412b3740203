# Each call would run for a minute or more. The deadline only tells a hang from an answer, unless
# MYPERCEPTRON_INTERRUPT_SECONDS tightens it on a quiet machine.
deadline_ms <- 1000 * as.numeric(Sys.getenv("MYPERCEPTRON_INTERRUPT_SECONDS", "20"))

local_session <- function(frame = parent.frame()) {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$kill(), frame)
  session$run(eval, list(envir = globalenv(), quote({
    library(myPerceptron)
    loadNamespace("Matrix")
    options(myPerceptron.threads = 2)
    set.seed(1)
    x <- matrix(rnorm(6e4 * 10), ncol = 10)
    y <- sample(2, nrow(x), replace = TRUE)
    # A default fit stops when it no longer gains, but this rule never ends on noise.
    rule <- rule_online()
    NULL
  })))
  session
}

expect_interrupts <- function(session, call, setup = NULL, after_ms = 150) {
  started <- withr::local_tempfile()
  session$call(function(call, setup, started) {
    eval(setup, globalenv())
    traces <- function() list(dir("/proc/self/task"), dir(tempdir()), getAllConnections())
    before <- traces()
    interrupted <- tryCatch({
      file.create(started)
      eval(call, globalenv())
      FALSE
    }, interrupt = function(condition) TRUE)
    list(interrupted = interrupted, left_behind = unlist(Map(setdiff, traces(), before), FALSE))
  }, list(substitute(call), substitute(setup), started))
  while (!file.exists(started) && session$poll_process(10) == "timeout") next
  session$poll_process(after_ms)
  session$interrupt()
  label <- deparse1(substitute(call))
  if (session$poll_process(deadline_ms) != "ready") stop(label, " did not answer an interrupt")
  answer <- session$read()
  expected <- list(interrupted = TRUE, left_behind = character())
  expect_identical(answer$error %||% answer$result, expected, label = label)
}

test_that("an interrupt stops every kind of training, and leaves no thread or file", {
  session <- local_session()
  expect_interrupts(session, myPerceptron.train(x, y, its = 1e9))
  expect_interrupts(session, myPerceptron.train(cbind(c(0, 0, 1, 1)), c(1, 2, 1, 2), its = 1e12))
  expect_interrupts(session, perceptron(x, y, rule = rule, epochs = 1e6))
  expect_interrupts(session, perceptron(x, y + 1:4, rule = rule, epochs = 1e6, combine = "best"))
  expect_interrupts(session, perceptron(x, y, epochs = 1e6, rule = rule_batch()))
  expect_interrupts(session, perceptron(x, y, rule = rule, epochs = 1e6, probability = TRUE))
  expect_interrupts(session, textbook_perceptron(x, y, epochs = 1e6))
  expect_interrupts(session, perceptron(x, y, rule = rule, epochs = 1e3, kernel = kernel_rbf()))
  expect_interrupts(
    session, perceptron(sparse, y, rule = rule, epochs = 1e6),
    sparse <- methods::as(x, "CsparseMatrix")
  )
  expect_interrupts(session, partial_fit(fit, x, y, epochs = 1e6), fit <- perceptron(x, y, rule))
})

test_that("an interrupt stops long predictions", {
  session <- local_session()
  expect_interrupts(session, predict(fit, many), {
    many <- cbind(runif(4e6))
    fit <- perceptron(x[, 1], y, combine = "vote", epochs = 3)
  })
  expect_interrupts(
    session, predict(fit, many),
    fit <- perceptron(x[1:1e4, 1], y[1:1e4], kernel = kernel_rbf(), combine = "vote", epochs = 3)
  )
})

test_that("an interrupt stops streams and shards, and removes their caches", {
  skip_if_not_installed("future")
  session <- local_session()
  expect_interrupts(session, perceptron_stream(endless), endless <- function() list(x = x, y = y))
  expect_interrupts(session, perceptron_stream(source, rule = rule, epochs = 1e6), {
    path <- tempfile()
    writeLines(sprintf("%d 1:%f 2:%f", y, x[, 1], x[, 2]), path)
    source <- libsvm_chunks(path)
  })
  expect_interrupts(
    session, perceptron_mix(list(source, source), rule = rule, epochs = 1e6),
    loadNamespace("future")
  )
})

test_that("an interrupt stops the test of separability", {
  skip_if_not_installed("nnls")
  session <- local_session()
  # Late enough to land inside the solver. The first use of callr makes files of its own.
  expect_interrupts(session, separability(wide, y[1:4000]), after_ms = 4000, setup = {
    wide <- matrix(rnorm(4000 * 1990), 4000)
    callr::r(function() NULL)
  })
})
