data <- withr::with_seed(1, stream_table(2500))

# `open()` makes the source anew.
expect_like_frame <- function(open, data) {
  options <- list(rule = rule_online(), shuffle = FALSE, epochs = 2)
  fit <- do.call(perceptron_stream, c(list(pieces_of(data, nrow(data)), y ~ .), options))
  expect_equal(coef(do.call(perceptron_stream, c(list(open(), y ~ .), options))), coef(fit))
  expect_identical(predict(fit, open()), predict(fit, data))
  expect_identical(augment(fit, open())$.score, predict(fit, data, "score"))
  expect_equal(nobs(partial_fit(fit, open())), 2 * nrow(data))
}

test_that("a result from SQLite is a source, once", {
  skip_if_not_installed("RSQLite")
  database <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), ":memory:"))
  DBI::dbWriteTable(database, "data", data)
  result <- NULL
  withr::defer(DBI::dbClearResult(result))
  expect_like_frame(data = data, function() {
    if (!is.null(result)) DBI::dbClearResult(result)
    result <<- DBI::dbSendQuery(database, "SELECT * FROM data")
  })
  expect_refusal(perceptron_stream(result, y ~ .), "no rows", "only once")
  elsewhere <- replace(as_source(result), "process", -1)
  expect_refusal(perceptron_stream(elsewhere, y ~ .), "another process")
})

data$day <- as.Date("2024-01-01") + seq_len(2500) %% 90
data$time <- as.POSIXct("2024-01-01", "UTC") + seq_len(2500) %% 70 * 1000
data$flag <- data$b > 0.5

test_that("results from DuckDB are sources, as rows or as Arrow", {
  skip_if_not_installed("duckdb")
  skip_if_not_installed("nanoarrow")
  database <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  DBI::dbWriteTable(database, "data", data)
  expect_like_frame(function() DBI::dbSendQuery(database, "SELECT * FROM data"), data)
  expect_like_frame(function() DBI::dbSendQueryArrow(database, "SELECT * FROM data"), data)
})

data$y <- factor(data$y, c("b", "a"))

test_that("a nanoarrow stream is a source, and keeps the order of levels", {
  skip_if_not_installed("nanoarrow")
  batches <- unname(split(data, seq_len(2500) > 700))
  expect_like_frame(function() nanoarrow::basic_array_stream(batches), data)
})

test_that("Parquet files are a source, and their long IDs stay whole", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow")
  path <- withr::local_tempfile()
  arrow::write_parquet(data, path, chunk_size = 600)
  expect_like_frame(function() arrow::open_dataset(path), data)
  expect_like_frame(function() arrow::as_record_batch_reader(arrow::arrow_table(data)), data)
  table <- arrow::arrow_table(data[1, ])
  table$id <- arrow::Array$create("9007199254740993")$cast(arrow::int64())
  expect_identical(augment(perceptron(y ~ a, data), table)$id, "9007199254740993")
  table$id <- table$id$cast(arrow::decimal128(38, 2))
  expect_identical(augment(perceptron(y ~ a, data), table)$id, "9007199254740993.00")
})

test_that("an ordered factor in Arrow data keeps its order", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow")
  data$grade <- ordered(rep_len(c("low", "high", "mid"), nrow(data)), c("low", "mid", "high"))
  fit <- perceptron(y ~ I(grade > "low") + b, data, shuffle = FALSE)
  streamed <- perceptron_stream(arrow::arrow_table(data), formula(fit), shuffle = FALSE)
  expect_equal(coef(streamed), coef(fit))
})
