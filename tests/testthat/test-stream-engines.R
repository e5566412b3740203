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
  expect_refusal(perceptron_stream(result, y ~ .), "already taken", "only once")
  DBI::dbClearResult(result)
  result <- DBI::dbSendQuery(database, "SELECT * FROM data")
  expect_refusal(perceptron_stream(result, y ~ mistyped), "mistyped")
  expect_refusal(perceptron_stream(result, y ~ a), "already taken")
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

test_that("a stream or a function is never taken up halfway without a word", {
  skip_if_not_installed("nanoarrow")
  stream <- nanoarrow::basic_array_stream(unname(split(data, seq_len(2500) > 700)))
  chunks <- pieces_of(data, c(700, 2500))
  for (source in list(stream, chunks)) expect_refusal(perceptron_stream(source, y ~ z), "`z`")
  expect_refusal(perceptron_stream(stream, y ~ a), "already taken")
  expect_warning(perceptron_stream(chunks, y ~ a), "stopped before its end")
  environment(chunks)$done <- 0
  expect_silent(perceptron_stream(chunks, y ~ a))
  expect_refusal(perceptron_stream(chunks, y ~ a), "no rows", "only once")
})

test_that("Arrow columns that are not used are not converted, and IDs are passed on as text", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow")
  table <- arrow::arrow_table(data[1:4, c("a", "y")])
  ids <- list(raw(16), as.raw(1:16), NULL, as.raw(240:255))
  table$uuid <- arrow::Array$create(ids, arrow::fixed_size_binary(16))
  big <- c("0", "18446744073709551615", NA, "7")
  table$big <- arrow::Array$create(big)$cast(arrow::uint64())
  at <- rep("2024-01-01 10:00:00.123456789", 4)
  table$at <- arrow::Array$create(at)$cast(arrow::timestamp("ns"))
  fit <- perceptron(y ~ a, data)
  expect_identical(expect_silent(predict(fit, table)), predict(fit, data[1:4, ]))
  expect_equal(nobs(expect_silent(partial_fit(fit, table))), 2504)
  scored <- expect_silent(augment(fit, table[2:4, ]))
  expect_identical(scored$big, big[2:4])
  expect_identical(scored$uuid, c(
    "01020304-0506-0708-090a-0b0c0d0e0f10", NA, "f0f1f2f3-f4f5-f6f7-f8f9-fafbfcfdfeff"
  ))
})

test_that("Arrow's times with no zone are local, as a delimited file's are", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow")
  withr::local_timezone("America/New_York")
  rows <- data.frame(time = as.POSIXct("2024-03-09 20:00") + 3600 * 1:12, y = rep(1:2, each = 6))
  fit <- perceptron(y ~ time, rows)
  clock <- function(text) {
    arrow::arrow_table(time = arrow::Array$create(text)$cast(arrow::timestamp("us")))
  }
  for (source in list(clock(format(rows$time)), arrow::arrow_table(rows))) {
    expect_equal(predict(fit, source, "score"), predict(fit, rows, "score"))
  }
  expect_refusal(predict(fit, clock("2024-03-10 02:30:00")), "`time`", "skipped")
})

test_that("an Arrow query keeps the order of its data, or is not for predict()", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow")
  skip_if_not_installed("dplyr")
  folder <- withr::local_tempdir()
  for (k in 0:4) {
    arrow::write_parquet(data[500 * k + 1:500, ], file.path(folder, k), chunk_size = 50)
  }
  fit <- perceptron(y ~ a + b, data)
  query <- dplyr::filter(arrow::open_dataset(folder), a > 50)
  rows <- data[data$a > 50, ]
  expect_identical(predict(fit, query, "score"), predict(fit, rows, "score"))
  sorted <- predict(fit, rows[order(rows$a, rows$b), ], "score")
  expect_identical(predict(fit, dplyr::arrange(query, a, b), "score"), sorted)
  means <- dplyr::summarise(dplyr::group_by(query, colour), a = mean(a), b = mean(b))
  expect_refusal(predict(fit, means), "no fixed order", "augment")
  expect_setequal(augment(fit, means)$colour, rows$colour)
})

expect_nothing_to_do <- function(open) {
  fit <- perceptron(y ~ a + colour, data)
  expect_identical(predict(fit, open()), predict(fit, data)[0])
  expect_identical(dim(augment(fit, open())), dim(augment(fit, data)[0, ]))
  expect_identical(coef(partial_fit(fit, open())), coef(fit))
  expect_length(readLines(augment(fit, open(), into = withr::local_tempfile())), 1)
}

test_that("an empty query gives an empty result, or the same model", {
  skip_if_not_installed("RSQLite")
  database <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), ":memory:"))
  DBI::dbWriteTable(database, "data", data)
  result <- NULL
  withr::defer(DBI::dbClearResult(result))
  expect_nothing_to_do(function() {
    if (!is.null(result)) DBI::dbClearResult(result)
    result <<- DBI::dbSendQuery(database, "SELECT * FROM data WHERE a < 0")
  })
})

test_that("so does an empty Arrow query", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow")
  skip_if_not_installed("dplyr")
  expect_nothing_to_do(function() dplyr::filter(arrow::arrow_table(data), a < 0))
})
