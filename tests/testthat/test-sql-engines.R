# Where databases differ from R, and from each other.

plain_rows <- function(n = 40) {
  data.frame(a = rnorm(n), flag = rep_len(c(TRUE, FALSE, FALSE), n), y = rep_len(c("no", "yes"), n))
}

test_on_engines("a logical is a number or a category, however it is stored", function(engine) {
  rows <- transform(plain_rows(), word = factor(flag), digit = factor(flag + 0), one = flag + 0)
  rows$flag[1:3] <- rows$a[3:5] <- NA
  fit <- sql_fit(y ~ a + I(flag * 2) + I((a > 0) + flag) + word + digit + one, rows, impute = TRUE)
  expect_same_in_sql(engine, fit, rows)
  others <- transform(rows, flag = flag + 0L, word = one == 1, digit = one, one = one == 1)
  if (engine$name %in% c("DuckDB", "PostgreSQL")) others$digit <- others$one
  expect_same_in_sql(engine, fit, rows, table_in(engine, others))
})

test_on_engines("text equals only the very same text", function(engine) {
  rows <- plain_rows()
  rows$word <- rep_len(c("a", "A", "b", "b ", "x\\", "\\n", "\u00e9", "e", "\u6771\u4eac"), 40)
  rows$y <- rep_len(c("yes", "Yes", "no\\"), 40)
  fit <- sql_fit(y ~ word + nchar(word) + I(substr(word, 1, 1) == "a"), rows, probability = TRUE)
  rows$word[1] <- "B"
  loose <- switch(engine$name, SQLite = , sqlite3 = , DuckDB = c(word = "TEXT COLLATE NOCASE"))
  table <- table_in(engine, rows, loose)
  expect_same_in_sql(engine, fit, rows, table)
  # A later step must not confuse the columns of "yes" and "Yes".
  query <- augment(fit, table)
  scores <- predict(fit, rows[-1, ], "score")
  for (k in 1:3) {
    column <- as.name(grep("^.score", colnames(query), value = TRUE)[k])
    found <- dplyr::pull(dplyr::filter(query, !!column > 0), "id")
    expect_setequal(found, which(scores[, k] > 0) + 1)
  }
})

test_on_engines("numbers keep all their digits, whatever `OutDec` is", function(engine) {
  rows <- transform(plain_rows(41), k = rep_len(1:9, 41), tenths = (1:41) / 10)
  rows <- transform(rows, tens = 10^k, twos = 2^(k + 25))
  breaks <- quantile(rows$a)
  formula <- y ~ factor(k * 0.1) + cut(a, breaks, include.lowest = TRUE) + I(tenths %% 0.1) +
    I(tenths %/% 0.1) + log(tenths) + floor(log10(tens)) + ceiling(log2(twos))
  table <- table_in(engine, rows)
  expect_same_in_sql(engine, sql_fit(formula, rows), rows, table)
  withr::local_options(OutDec = ",")
  fit <- sql_fit(y ~ a + factor(k * 0.1), rows, probability = TRUE)
  expect_same_in_sql(engine, fit, rows, table)
})

test_on_engines("exp() of 1,000 and pmax() of 12 columns work", function(engine) {
  rows <- data.frame(plain_rows(), matrix(rnorm(40 * 12), 40))
  largest <- as.call(c(quote(pmax), lapply(paste0("X", 1:12), as.name)))
  fit <- sql_fit(eval(bquote(y ~ exp(a) + I(3^a) + tanh(a) + .(largest))), rows)
  rows$a[1:2] <- c(1000, -1000)
  rows$X7[3] <- NA
  table <- table_in(engine, rows)
  expect_same_in_sql(engine, fit, rows, table)
  expect_lt(nchar(dbplyr::sql_render(augment(fit, table))), 8000)
})

test_on_engines("what is infinite is not taken as missing, or is refused", function(engine) {
  rows <- transform(plain_rows(), a = abs(a))
  fits <- list(
    sql_fit(y ~ log(a) + I(1 / a > 2), rows, impute = TRUE), sql_fit(y ~ I(1 / (1 + exp(a))), rows)
  )
  rows$a[1:3] <- c(0, -1, 1000)
  table <- table_in(engine, rows)
  expect_same_in_sql(engine, fits[[1]], rows, table)
  if (engine$name == "MariaDB") {
    expect_error(augment(fits[[2]], table), "I(1/(1 + exp(a)))` cannot be written", fixed = TRUE)
  } else {
    expect_same_in_sql(engine, fits[[2]], rows, table)
  }
})

test_on_engines("dates work, and a column of another type is refused", function(engine) {
  rows <- transform(plain_rows(), day = as.Date("1969-12-20") + 1:40, end = as.Date("2020-01-01"))
  fit <- sql_fit(y ~ a + day + I(end - day) + I(day > as.Date("1970-01-09")), rows)
  rows$day[2] <- NA
  expect_same_in_sql(engine, fit, rows)
  expect_error(augment(fit, table_in(engine, transform(rows, a = "1"))), "`a` of `data` must be")
  as_text <- table_in(engine, transform(rows, day = format(day)))
  if (engine$name %in% c("SQLite", "sqlite3")) {
    expect_same_in_sql(engine, fit, rows, as_text)
  } else {
    expect_error(augment(fit, as_text), "`day` of `data` must be Date")
  }
})

test_on_engines("NaN is missing", on = c("DuckDB", "PostgreSQL"), function(engine) {
  rows <- plain_rows()
  rows$a[1:3] <- NA
  table <- table_in(engine, rows)
  update <- paste("UPDATE", dbplyr::remote_name(table), "SET a = 'NaN' WHERE id < 3")
  DBI::dbExecute(engine$connection, update)
  for (impute in c(TRUE, FALSE)) {
    expect_same_in_sql(engine, sql_fit(y ~ a + I(a > 0), rows, impute = impute), rows, table)
  }
})

test_on_engines("text among numbers is missing", on = c("SQLite", "sqlite3"), function(engine) {
  rows <- plain_rows()
  table <- table_in(engine, rows)
  update <- paste("UPDATE", dbplyr::remote_name(table), "SET a = '12 kg' WHERE id = 1")
  DBI::dbExecute(engine$connection, update)
  fit <- sql_fit(y ~ a, rows)
  found <- run_query(engine, dplyr::select(augment(fit, table), "id", ".score"))
  expect_equal(found$.score, replace(predict(fit, rows, "score"), 1, NA), tolerance = 1e-9)
})

test_on_engines("REAL, CHAR and an enum that lacks a level", on = "PostgreSQL", function(engine) {
  rows <- transform(plain_rows(), dose = (1:4) / 10, mood = c("sad", "ok"), code = c("a ", "bc"))
  rows$mood[40] <- "glad"
  fit <- sql_fit(y ~ dose + factor(dose) + cut(dose, c(0, 0.1, 0.3, 1)) + mood + code, rows)
  DBI::dbExecute(engine$connection, "CREATE TYPE pg_temp.mood AS ENUM ('sad', 'ok')")
  types <- c(dose = "REAL", mood = "pg_temp.mood", code = "CHAR(2)")
  expect_same_in_sql(engine, fit, rows[-40, ], table_in(engine, rows[-40, ], types))
})

test_on_engines("each score is computed once, in doubles", on = "PostgreSQL", function(engine) {
  rows <- data.frame(matrix(rnorm(40 * 20), 40), y = letters[1:4])
  fit <- sql_fit(y ~ ., rows, probability = TRUE)
  fit$coefficients["X20", 4] <- 0.123046875
  sql <- dbplyr::sql_render(augment(fit, table_in(engine, rows)))
  plan <- DBI::dbGetQuery(engine$connection, paste("EXPLAIN VERBOSE", sql))[[1]]
  expect_false(any(grepl("numeric", plan)))
  expect_identical(max(lengths(regmatches(plan, gregexpr("0.123046875", plan)))), 1L)
})

test_on_engines("a model may have more columns than a subquery computes", function(engine) {
  rows <- data.frame(plain_rows(), matrix(rnorm(40 * (most_sql_columns + 5)), 40))
  rows[1, ncol(rows)] <- NA
  expect_same_in_sql(engine, sql_fit(y ~ ., rows, impute = TRUE), rows)
})

test_that("a database that is not tested gets dbplyr's own translation", {
  skip_if_not_installed("dbplyr")
  withr::local_seed(1)
  rows <- transform(plain_rows(), day = as.Date("2020-01-01") + 1:40)
  table <- dbplyr::lazy_frame(rows, con = dbplyr::simulate_mssql())
  sql <- dbplyr::sql_render(augment(sql_fit(y ~ log(abs(a)), rows), table))
  expect_match(sql, "AS FLOAT")
  expect_error(augment(sql_fit(y ~ day, rows), table), "`day` cannot be written in SQL")
})
