# The same rows must get the same scores, or an error that names a column, however they travel.

column_makers <- list(
  number = function(n) round(rnorm(n), 3),
  count = function(n) sample(0:9, n, TRUE),
  flag = function(n) runif(n) > 0.6,
  town = function(n) sample(c("Ayr", "Bath", "Z\u00fcrich", "Cork"), n, TRUE),
  code = function(n) sample(c("01", "02", "10"), n, TRUE),
  truth = function(n) factor(sample(c("TRUE", "FALSE"), n, TRUE)),
  grade = function(n) ordered(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high")),
  day = function(n) as.Date("2024-01-01") + sample(300, n, TRUE),
  time = function(n) as.POSIXct("2024-01-01", tz = "Asia/Tokyo") + 60 * sample(9999, n, TRUE),
  wait = function(n) as.difftime(sample(48, n, TRUE) + 0, units = "hours")
)

# Files and databases cannot hold these, so most cases go without them.
fragile <- setdiff(names(column_makers), c(
  "number", "count", "flag", "town", "code", "truth", "grade"
))

column_terms <- c(
  number = "I(number^2)", count = "factor(count > 4)", flag = "paste(flag)", town = "nchar(town)",
  code = "code:number", truth = "truth:count", grade = "as.integer(grade)",
  day = "format(day, '%u')", time = "as.numeric(format(time, '%H'))", wait = "I(wait > 24)"
)

# A model, and new rows with gaps and a new level.
random_case <- function(seed) {
  withr::local_seed(seed)
  chances <- ifelse(names(column_makers) %in% fragile, 0.25, 0.6)
  names <- union(c("number", "count"), names(column_makers)[runif(length(chances)) < chances])
  make <- function(n, gappy) {
    rows <- as.data.frame(lapply(column_makers[names], function(make) make(n)))
    rows[gappy] <- lapply(rows[gappy], function(x) replace(x, sample(n, 3), NA))
    cbind(rows, y = sample(if (seed %% 2 == 0) c(FALSE, TRUE) else c("02", "10"), n, TRUE))
  }
  formula <- reformulate(c(".", column_terms[sample(names, 2)]), "y")
  training <- make(80, sample(names, 2))
  new <- make(40, sample(names, 2))
  if ("town" %in% names) new$town[1:2] <- "Perth"
  fit <- perceptron(formula, training, impute = seed %% 3 > 0, epochs = 2, shuffle = FALSE)
  list(fit = fit, new = new, names = names, formula = formula, training = training)
}

# `travel(rows)` gives the rows as they come back: a table or a source.
expect_same_by_route <- function(travel) {
  answered <- vapply(1:12, FUN.VALUE = NA, function(seed) {
    case <- random_case(seed)
    results <- function(rows) {
      continued <- partial_fit(case$fit, rows(), epochs = 1)
      suppressWarnings(list(scores_of(case$fit, rows()), scores_of(continued, case$training)))
    }
    found <- tryCatch(results(function() travel(case$new)), error = conditionMessage)
    if (is.character(found)) {
      expect_match(found, paste0("`", fragile, "`", collapse = "|"), info = seed)
    } else {
      expect_equal(found, results(function() case$new), info = seed)
    }
    !is.character(found)
  })
  expect_gt(sum(answered), 3)
}

test_that("a saved model, and a model from chunks, score as the model in memory does", {
  for (seed in 1:12) {
    case <- random_case(seed)
    scores <- function(fit) suppressWarnings(scores_of(fit, case$new))
    path <- withr::local_tempfile()
    saveRDS(case$fit, path)
    expect_identical(scores(readRDS(path)), scores(case$fit))
    streamed <- perceptron_stream(
      pieces_of(case$training, c(1, 30, 80)), case$formula,
      impute = imputes(case$fit$blueprint), epochs = 2, shuffle = FALSE
    )
    expect_equal(scores(streamed), scores(case$fit), info = seed)
  }
})

test_that("rows that were written as text and guessed by read.csv() score the same", {
  expect_same_by_route(function(rows) {
    utils::read.csv(local_csv_file(rows), encoding = "UTF-8", na.strings = c("", "NA"))
  })
})

test_that("rows from a CSV file score the same", {
  skip_without_csv()
  test <- environment()
  expect_same_by_route(function(rows) csv_chunks(local_csv_file(rows, test), rows = 15))
})

test_that("rows from a Parquet file score the same", {
  skip_if_not_installed("arrow")
  skip_if_not_installed("nanoarrow", "0.9.0")
  path <- withr::local_tempfile(fileext = ".parquet")
  expect_same_by_route(function(rows) {
    arrow::write_parquet(rows, path)
    arrow::read_parquet(path, as_data_frame = FALSE, mmap = FALSE)
  })
})

test_that("rows from SQLite score the same", {
  skip_if_not_installed("RSQLite")
  connection <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(connection))
  expect_same_by_route(function(rows) {
    DBI::dbWriteTable(connection, "rows", rows, overwrite = TRUE)
    DBI::dbReadTable(connection, "rows")
  })
})

test_that("a level that looks missing or padded keeps its score in a CSV file", {
  skip_without_csv()
  path <- withr::local_tempfile()
  for (odd in c("NA", "", "a ", " a")) {
    rows <- data.frame(v = c(odd, "a", "b"), size = c(1:59, NA), y = c(TRUE, FALSE, FALSE))
    fit <- perceptron(y ~ v + size, rows, impute = TRUE)
    for (quote in c(TRUE, FALSE)) {
      utils::write.csv(rows, path, quote = quote, row.names = FALSE)
      expect_equal(scores_of(fit, csv_chunks(path)), scores_of(fit, rows), info = odd)
    }
  }
})

test_that("SQLite's dates are read in a stream as in a query, and other forms are refused", {
  skip_if_not_installed("RSQLite")
  skip_if_not_installed("dbplyr")
  connection <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(connection))
  rows <- data.frame(day = as.Date("2024-01-01") + c(1:39, NA), flag = 1:2 > 1, y = 1:40 > 20)
  fit <- perceptron(y ~ day + flag, rows, impute = TRUE)
  streamed <- function() {
    result <- DBI::dbSendQuery(connection, "SELECT * FROM t")
    on.exit(DBI::dbClearResult(result))
    scores_of(fit, result)
  }
  queried <- function() dplyr::collect(augment(fit, dplyr::tbl(connection, "t")))$.score
  for (stored in list(rows$day, format(rows$day))) {
    DBI::dbWriteTable(connection, "t", replace(rows, "day", list(stored)), overwrite = TRUE)
    expect_equal(streamed(), scores_of(fit, rows))
    expect_equal(queried(), predict(fit, rows, "score"))
  }
  for (stored in list(as.POSIXct(rows$day), format(rows$day, "%d-%m-%Y"), 20240101 + 1:40)) {
    DBI::dbWriteTable(connection, "t", replace(rows, "day", list(stored)), overwrite = TRUE)
    expect_error(streamed(), "`day` must hold dates")
    expect_error(queried(), "`day` must hold dates")
  }
  DBI::dbWriteTable(connection, "t", transform(rows, flag = paste(flag)), overwrite = TRUE)
  expect_error(queried(), "`flag` of `data` must be logical")
})
