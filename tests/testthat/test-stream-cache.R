test_that("an epoch's loads hold every row of every shard once", {
  set.seed(1)
  for (case in 1:60) {
    sizes <- sample(sample(c(3, 600), 1), sample(4, 1), TRUE)
    layout <- list(starts = cumsum(c(0, sizes)), load_rows = sample(c(1, 20:600), 1))
    layout$parts <- if (case > 10) sample(length(sizes), 1) else length(sizes)
    rows <- unlist(recursive = FALSE, lapply(seq_len(layout$parts), function(shard) {
      plan <- plan_loads(layout, shard, if (case > 10) case)
      lapply(plan$loads, function(index) {
        runs <- runs_by_shard(plan$runs(index), layout$starts)
        expect_true(all(runs$count > 0 & runs$first + runs$count <= sizes[runs$shard]))
        sequence(runs$count, layout$starts[runs$shard] + runs$first + 1)
      })
    }))
    expect_true(all(lengths(rows) %in% seq_len(layout$load_rows + 128)))
    expect_identical(sort(unlist(rows)), seq_len(sum(sizes)))
  }
})

test_that("a cache gives back the rows that are asked for, from dense and sparse shards alike", {
  skip_if_not_installed("future")
  problem <- withr::with_seed(1, noisy_problem())
  parts <- list(list(x = problem$x[1:25, ]), list(x = in_sparse_form(problem$x[-(1:25), ])))
  sources <- Map(function(part, rows) {
    as_source(pieces_of(part$x, y = problem$y[rows]), "source", NULL)
  }, parts, list(1:25, 26:60))
  options <- stream_options(call = NULL)
  reading <- new_reading(NULL, list(weights = NULL), na.omit, options, NULL)
  shards <- new_shards(sources, reading, withr::local_tempdir())
  on_shards <- shard_runner(shards, environment(), function(shard, error) stop(error))
  data <- rows_in_cache(on_shards, sources, reading, options, NULL)
  for (rows in list(c(2, 3, 9), c(1, 24:27, 60), 1:60)) {
    taken <- data$take(rows)
    expect_equal(unname(as.matrix(taken$x)), problem$x[rows, ])
    expect_identical(taken$codes, as.integer(problem$y)[rows])
  }
  fit <- train_model(data, prepare_fit(data, options, NULL), NULL)
  expect_equal(sum(diag(fit$confusion)), sum(predict(fit, problem$x) == problem$y))
})

test_that("the cache goes after success, an error and an interrupt", {
  folder <- withr::local_tempdir()
  ending_in <- function(end) {
    next_chunk <- pieces_of(iris)
    function() {
      next_chunk() %||% {
        expect_gt(length(list.files(folder, recursive = TRUE)), 0)
        end()
      }
    }
  }
  fit <- function(end) perceptron_stream(ending_in(end), Species ~ ., cache_dir = folder)
  expect_s3_class(fit(function() NULL), "perceptron")
  expect_error(fit(function() stop("cable cut")), "cable cut")
  expect_true(tryCatch(fit(rlang::interrupt), interrupt = function(condition) TRUE))
  expect_length(dir(folder), 0)
})

test_that("a file is closed after an error", {
  before <- nrow(showConnections())
  expect_error(perceptron_stream(libsvm_chunks(local_text_file("1 x"))), "index:value")
  expect_identical(nrow(showConnections()), before)
})

test_that("a full disk and a missing folder are reported plainly", {
  expect_refusal(
    perceptron_stream(pieces_of(iris), Species ~ ., cache_dir = tempfile()), "`cache_dir`"
  )
  skip_if_not(file.exists("/dev/full"))
  cache <- new_cache(withr::local_tempdir())
  file.symlink("/dev/full", file.path(cache$folder, c("examples.values", "table-1")))
  examples <- list(x = diag(2), labels = 1:2)
  for (append in list(append_features, append_table)) {
    expect_refusal(append(cache, examples, NULL), "temporary cache", "No space left")
  }
})

test_that("a cache that loses its rows is an error", {
  examples <- list(x = diag(50), labels = rep(1L, 50))
  cache <- append_features(new_cache(withr::local_tempdir()), examples, NULL)
  unlink(file.path(cache$folder, "examples.values"))
  runs <- list(stem = cache_stem(cache$folder), sparse = FALSE, first = 0, count = 50)
  read <- function() core_read_load(core_new_load(), runs, list(width = 50), new_runtime())
  expect_error(read(), "files deleted")
})

test_that("a model with one very large index keeps its few weights through every copy", {
  index <- 3e5
  path <- local_text_file(sprintf(c("1 1:1 %d:2", "-1 2:1 %d:-1"), c(index, index - 513)))
  x <- Matrix::sparseMatrix(c(1, 1, 2, 2), c(1, index, 2, index - 513), x = c(1, 2, 1, -1))
  local_internal("large_state", 1e5)
  settings <- list(rule = rule_online(margin = 9), epochs = 3, standardize = FALSE, shuffle = FALSE)
  streamed <- do.call(perceptron_stream, c(list(libsvm_chunks(path)), settings))
  used <- c(1, 2, index - 513, index)
  narrow <- do.call(perceptron, c(list(as.matrix(x[, used]), c(1, -1)), settings))
  expected <- replace(numeric(index + 1), c(1, used + 1), coef(narrow))
  expect_identical(unname(coef(streamed)), expected)
})
