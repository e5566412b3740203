skip_if_not_installed("future")
skip_without_csv()

data <- withr::with_seed(1, stream_table(50000, n_classes = 3))

local_shards <- function(data, n = 4, env = parent.frame()) {
  parts <- split(data, seq_len(nrow(data)) %% n)
  lapply(parts, function(rows) csv_chunks(local_csv_file(rows, env)))
}

local_plan <- function(strategy, env = parent.frame()) {
  skip_on_cran()
  previous <- future::plan(strategy, workers = 2)
  withr::defer(future::plan(previous), env)
}

mix <- function(sources, ..., formula = y ~ .) {
  withr::local_options(cli.progress_show_after = Inf)
  withr::with_seed(2, perceptron_mix(sources, formula, epochs = 3, ...))
}

test_that("mixing matches a plain reference", {
  rows <- data[1:90, c("a", "b")]
  sign <- ifelse(data$y[1:90] == "a", -1, 1)
  parts <- list(1:20, 21:90)
  weights <- summed <- numeric(3)
  for (round in 1:3) {
    ends <- lapply(parts, function(part) {
      for (i in part) {
        x <- c(1, rows$a[i], rows$b[i])
        if (sign[i] * sum(weights * x) <= 0) weights <- weights + sign[i] * x
        summed <<- summed + weights
      }
      weights * length(part) / 90
    })
    weights <- ends[[1]] + ends[[2]]
  }
  fit <- function(combine) {
    sources <- lapply(parts, function(part) pieces_of(rows[part, ], y = sign[part]))
    mix(sources, formula = NULL, combine = combine, shuffle = FALSE, standardize = FALSE)
  }
  expect_equal(as.vector(fit("last")$coefficients), weights)
  expect_equal(as.vector(fit("average")$coefficients), summed / 270)
})

test_that("levels, classes and scaling come from all the shards", {
  fit <- mix(list(pieces_of(data[1:30, ]), pieces_of(data[-(1:30), 4:1], 49970)))
  whole <- perceptron(y ~ ., data, epochs = 3)
  parts <- c("scaling", "blueprint", "classes", "nobs")
  expect_equal(fit[parts], whole[parts])
  expect_equal(sum(diag(fit$confusion)), sum(predict(fit, data) == data$y))
})

test_that("four shards on two processes match one process, and nearly the fit in memory", {
  shards <- local_shards(data)
  alone <- mix(shards)
  local_plan(future::multisession)
  expect_identical(mix(shards), alone)
  accuracy <- function(fit) mean(predict(fit, data) == data$y)
  expect_gt(accuracy(alone), accuracy(perceptron(y ~ ., data, epochs = 3)) - 0.01)
})

test_that("a function source takes its global variables to the worker", {
  assign(".rows_per_shard", 50, globalenv())
  withr::defer(rm(".rows_per_shard", envir = globalenv()))
  simulate <- local(envir = new.env(parent = globalenv()), function() {
    is_done <- FALSE
    function() {
      x <- matrix(stats::rnorm(2 * .rows_per_shard), ncol = 2)
      on.exit(is_done <<- TRUE)
      if (!is_done) list(x = x, y = x[, 1] > 0)
    }
  })
  alone <- mix(list(simulate(), simulate()), formula = NULL)
  local_plan(future::multisession)
  expect_identical(coef(mix(list(simulate(), simulate()), formula = NULL)), coef(alone))
  expect_equal(alone$nobs, 100)
})

test_that("a lost worker names its shard, and the run resumes to the same model", {
  shards <- local_shards(data, 2)
  unbroken <- mix(shards, validation = 0.1)
  folder <- withr::local_tempdir()
  local_plan(future::multisession)
  # The worker that takes the second part of the third round dies.
  dies <- quote(if (job$epoch == 3 && shard$index == 2) tools::pskill(Sys.getpid()))
  suppressMessages(trace("learn_task", dies, where = perceptron_mix, print = FALSE))
  error <- expect_error(
    mix(list(shards[[1]], west = shards[[2]]), cache_dir = folder, validation = 0.1),
    "shard 2 \\(west\\) was lost",
    class = "perceptron_shard_error"
  )
  suppressMessages(untrace("learn_task", where = perceptron_mix))
  expect_length(dir(folder), 0)
  expect_equal(error$fit$epochs, 2)
  expect_gt(mean(predict(error$fit, data) == data$y), 0.7)

  future::plan(future::sequential)
  parts <- c("coefficients", "history", "confusion")
  expect_identical(mix(shards, resume = error$fit, validation = 0.1)[parts], unbroken[parts])
  expect_refusal(mix(shards, resume = error$fit, l2 = 0.001), "same shards with the same options")
})

test_that("workers that cannot see the cache read the shards themselves, to the same model", {
  shards <- local_shards(data, 3)
  shared <- mix(shards)
  local_plan(future::multisession)
  blind <- quote(shard$folder <- file.path("elsewhere", "perceptron-unseen", shard$index))
  suppressMessages(trace("run_shard", blind, where = perceptron_mix, print = FALSE))
  withr::defer(suppressMessages(untrace("run_shard", where = perceptron_mix)))
  expect_identical(mix(shards), shared)
})

test_that("shards split by class come within a point of the fit in memory", {
  by_class <- lapply(split(data, data$y), function(rows) pieces_of(rows, nrow(rows)))
  accuracy <- function(fit) mean(predict(fit, data) == data$y)
  expect_gt(accuracy(mix(by_class)), accuracy(perceptron(y ~ ., data, epochs = 3)) - 0.01)
})

test_that("shards that do not belong together are named", {
  two <- function(other, ...) mix(list(pieces_of(data, 50000), pieces_of(other, nrow(other))), ...)
  expect_refusal(two(data[-1]), "Shards 1 and 2", "`a`")
  expect_refusal(two(transform(data, b = "text")), "Shards 1 and 2", "`b`")
  expect_refusal(two(data[1:99, ], formula = y ~ scale(a)), "depends on which rows")
  broken <- libsvm_chunks(local_text_file(c("1 1:1", "1 x")))
  expect_refusal(mix(list(broken), formula = NULL), "stopped in shard 1", "Line 2 of")
  expect_refusal(perceptron_mix(broken), "must be a list with a source for each shard")
})
