test_that("an epoch's loads hold every row once", {
  set.seed(1)
  for (case in 1:50) {
    n_rows <- sample(2000, 1)
    load_rows <- sample(20:600, 1)
    plan <- plan_loads(n_rows, load_rows, case)
    rows <- lapply(seq_len(plan$n_loads), function(index) {
      runs <- load_runs(plan, index)
      sequence(runs$counts, runs$firsts + 1)
    })
    expect_true(all(lengths(rows) %in% seq_len(load_rows)))
    expect_identical(sort(unlist(rows)), seq_len(n_rows))
  }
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
  for (append in list(append_features, append_table)) {
    expect_refusal(append(cache, diag(2), 1:2, NULL, NULL), "temporary cache", "No space left")
  }
})

test_that("a cache that loses its rows is an error", {
  cache <- append_features(new_cache(withr::local_tempdir()), diag(50), rep(1L, 50), NULL, NULL)
  cache$spare <- new.env()
  lose_values <- function(...) unlink(file.path(cache$folder, "examples.values"))
  layout <- list(load_bytes = 1000)
  expect_error(fold_loads(cache, layout, NULL, lose_values, call = NULL), "files deleted")
})
