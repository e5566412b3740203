skip_without_csv()

read_column <- function(cells, ..., sep = ",") {
  path <- local_text_file(paste(c("x", cells), c("y", rep("a", length(cells))), sep = sep))
  read_table(csv_chunks(path, ...), "y")$x
}

random_frame <- function(n, zone) {
  some <- function(values) replace(sample(values, n, TRUE), runif(n) < 0.03, NA)
  data <- data.frame(
    amount = some(round(rnorm(n, 0, 500), 2)), count = some(0:120),
    day = as.Date("2023-12-01") + some(0:400),
    # Some fall on midnight, and none on the hour that a change of the clocks repeats.
    time = as.POSIXct("2024-02-20", zone) + some(c(0, 86400, sample(5e6, n))),
    abroad = as.POSIXct("2024-03-25", "Europe/Paris") + some(sample(1e6, n)),
    flag = some(c(TRUE, FALSE)), letter = some(c("T", "F")), zip = some(c("007", "07", "7", "120")),
    note = some(c("say \"hi\"", "a, b; c", "5\" pipe", "it's", "two\nlines", "C:\\new")),
    city = some(c("\u6771\u4eac", "\u5927\u962a \u5e02", "\uff7b\uff6f\uff8e\uff9f\uff9b"))
  )
  labels <- sample(list(c("true", "false"), c("01", "1", "2"), c(10, 9), c(TRUE, FALSE)), 1)[[1]]
  data$y <- sample(labels, n, TRUE)
  data[c(sample(10), 11)]
}

test_that("a file gives the model and the predictions of its data frame, at any chunk size", {
  skip_if_not(l10n_info()[["UTF-8"]])
  set.seed(1)
  path <- withr::local_tempfile()
  writers <- list(write.csv, write.csv2, function(...) write.table(..., sep = "\t"), write.table)
  zones <- c("UTC", "America/New_York", "Asia/Tokyo")
  for (i in seq_len(12)) {
    zone <- zones[1 + i %% 3]
    withr::local_timezone(zone)
    local_small_blocks(sample(c(6000, 2^23), 1))
    data <- random_frame(sample(80:160, 1), zone)
    do.call(writers[[1 + i %% 4]], list(data, path, row.names = runif(1) < 0.5))
    fit <- perceptron(y ~ ., data, rule = rule_online(), shuffle = FALSE, epochs = 2)
    rows <- sample(list(NULL, 17, 50), 1)[[1]]
    source <- csv_chunks(path, rows, tz = c(abroad = "Europe/Paris"))
    streamed <- perceptron_stream(source, y ~ ., rule = rule_online(), shuffle = FALSE, epochs = 2)
    expect_equal(coef(streamed), coef(fit))
    expect_equal(predict(fit, csv_chunks(path, rows), "score"), predict(fit, data, "score"))
    expect_equal(predict(streamed, data, "score"), predict(fit, data, "score"))
  }
})

test_that("dates are read however they are written, or refused with the setting", {
  withr::local_locale(c(LC_TIME = "C"))
  days <- as.Date("2024-01-05") + c(0, 14, 125, 160, NA, 250)
  clear <- c(
    "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y",
    "%B %d, %Y", "%d %B %Y", "%A, %B %d, %Y", "%b %d %Y", "%d%b%Y", "%Y-%b-%d", "%d. %m. %Y"
  )
  for (format in clear) {
    cells <- format(days, format)
    expect_identical(read_column(cells, sep = ";"), days, label = format)
    unpadded <- gsub("\\b0(\\d)\\b", "\\1", cells)
    expect_identical(read_column(unpadded, sep = ";"), days, label = format)
  }
  expect_identical(read_column(c("2024\u5e741\u67085\u65e5", "NA")), days[c(1, 5)])
  expect_identical(read_column(c("5th Jan 2024", "11 Sept. 2024")), days[c(1, 6)])
  for (format in c("%d/%m/%y", "%y-%m-%d", "%d-%b-%y", "%m/%d/%y")) {
    expect_refusal(read_column(format(days, format)), "Line 2 of", "column `x`", "`date_format`")
    expect_identical(read_column(format(days, format), date_format = format), days)
  }
  expect_identical(read_column(format(days, "%Y%m%d"), date_format = c(x = "%Y%m%d")), days)
  expect_identical(read_column(format(days), date_format = "%d/%m/%Y"), days)
  expect_refusal(read_column(c("01/02/2024", "03/04/2024")), "column `x`", "`date_format`")
  expect_identical(read_column("05/01/2024", date_format = "%d/%m/%Y"), days[1])
  expect_refusal(read_column("01/19/2024", date_format = "%d/%m/%Y"), "Line 2 of", "`date_format`")
  others <- c(
    "5 Okt 2024", "19-Jul", "Fri Jul 19 12:30:00 2024", "19/07/2024 14.30.00", "20240719T1430",
    "\u4ee4\u548c6\u5e747\u670819\u65e5"
  )
  for (other in others) expect_refusal(read_column(other), "Line 2 of", "`date_format`")
  codes <- c("SKU-12-34", "20-41-77", "12 Main 34", "2024-07", "14:30")
  for (code in codes) expect_identical(read_column(code), code)
  for (stray in c("Total", "2024-02-30", "1/19/2024", "2024-01-02", "45310", "########")) {
    cells <- c("19/01/2024", "20/01/2024", "21/01/2024", stray)
    expect_refusal(read_column(cells), "Line 5 of", stray, "holds dates")
  }
  expect_identical(read_column("2024-01-05", categorical = "x"), "2024-01-05")
})

test_that("a time is in its own zone, or in the one that is set, or in the session's", {
  withr::local_timezone("America/New_York")
  seconds <- function(...) as.double(read_column(...))
  noon <- as.double(as.POSIXct("2024-07-19 12:30", "America/New_York"))
  forms <- c(
    "2024-07-19 12:30", "2024-07-19T12:30:00.000", "7/19/2024 12:30 PM", "2024-07-19T16:30:00Z",
    "2024-07-20 01:30:00+09:00", "19 Jul 2024 09:30:00 -0700", "2024-07-19 16:30:00 UTC"
  )
  for (form in forms) expect_identical(seconds(form), noon, label = form)
  expect_identical(seconds(c("2024-07-19", forms[1:2], forms[4])), noon - c(45000, 0, 0, 0))
  expect_identical(seconds(forms[1], tz = "UTC"), noon - 4 * 3600)
  expect_refusal(seconds(c(forms[1], "2024-03-10 02:30")), "Line 3 of", "`tz`")
  expect_refusal(seconds("2024-07-19 12:30 CEST"), "Line 2 of")
})

test_that("labels, letters and codes are text as written", {
  for (labels in list(c("true", "false"), c("T", "F"), c("1", "2", "other"), c("007", "7"))) {
    path <- local_csv_file(data.frame(x = 1:12, y = labels))
    expect_identical(perceptron_stream(csv_chunks(path), y ~ x)$classes, sort(labels))
  }
  path <- local_csv_file(data.frame(x = 1:12, y = c("true", "false")))
  fit <- perceptron_stream(csv_chunks(path), y ~ x, positive = "true")
  expect_identical(fit$positive, "true")
  codes <- c(rep(c("12345", "54321"), 600), "01234")
  expect_identical(read_column(codes), codes)
  expect_identical(read_column(c("07", "11"), types = c(x = "numeric")), c(7, 11))
  local_small_blocks(4000)
  expect_refusal(read_column(codes), "Line 1202 of", "`categorical`")
})

test_that("a model reads a file as the types that it was trained on", {
  withr::local_timezone("UTC")
  data <- data.frame(
    code = c("10", "2024-01-05"), hour = c(7, 11, 9), flag = c(TRUE, FALSE, FALSE, TRUE),
    day = as.Date("2024-01-20") + 1:12, time = as.POSIXct("2024-01-01", "Asia/Tokyo") + 3600 * 1:12,
    y = c("01", "1", "1")
  )
  fit <- perceptron(y ~ ., data)
  data <- data[c(1, 3, 5), ]
  written <- transform(data, hour = sprintf("%02d", hour), day = format(day, "%d/%m/%Y"))
  for (flag in list(tolower(data$flag), as.integer(data$flag))) {
    source <- csv_chunks(local_csv_file(replace(written, "flag", list(flag))))
    expect_identical(predict(fit, source, "score"), predict(fit, data, "score"))
  }
  serial <- csv_chunks(local_csv_file(transform(data, day = 45312)))
  expect_refusal(predict(fit, serial), "Line 2 of", "column `day`", "`date_format`")
})

test_that("more rows for a model have their labels read as its classes", {
  fit <- perceptron(y ~ x, data.frame(x = 1:6, y = c("1.0", "2", "other")))
  source <- csv_chunks(local_text_file(c("x,w,y", "07,2,1.0", "08,1,2")))
  rows <- data.frame(x = c(7, 8), w = c(2, 1), y = c("1.0", "2"))
  continued <- function(x) withr::with_seed(1, coef(partial_fit(fit, x, weights = w)))
  expect_identical(continued(source), continued(pieces_of(rows)))
})

test_that("an empty cell is a missing number or date, whatever `na` is", {
  expect_identical(read_column(c("", "?", "1"), na = "?"), c(NA, NA, 1))
  expect_identical(read_column(c("", "2024/01/05"), na = "?"), as.Date(c(NA, "2024-01-05")))
  expect_identical(read_column(c("", "a"), na = "?"), c("", "a"))
})

test_that("the column of a bag of words is text", {
  skip_if_not_installed("stringi")
  data <- data.frame(note = c("10", "2024-01-05", "7", "7.50", "fine"), y = rep(c("a", "b"), 5))
  fit <- perceptron(y ~ bag_of_words(note), data, shuffle = FALSE, epochs = 2)
  source <- csv_chunks(local_csv_file(data))
  streamed <- perceptron_stream(source, y ~ bag_of_words(note), shuffle = FALSE, epochs = 2)
  expect_equal(predict(streamed, source, "score"), predict(fit, data, "score"))
})

test_that("a word among numbers gives the same refusal at any chunk size", {
  numbers <- as.character(1:300 / 4)
  columns <- list(
    replace(numbers, 1:120, "NULL"), replace(numbers, 1:270, "?"), replace(numbers, 300, "-"),
    replace(numbers, 1:200, c("n/a", "#DIV/0!")), c(rep("NULL", 1500), numbers)
  )
  for (cells in columns) {
    path <- local_csv_file(data.frame(x = cells, y = c("a", "b")))
    refusals <- lapply(list(NULL, 7, 120, 1e4), function(rows) {
      conditionMessage(expect_error(perceptron_stream(csv_chunks(path, rows), y ~ x), "`na`"))
    })
    expect_length(unique(refusals), 1)
  }
  local_small_blocks(2000)
  expect_refusal(read_column(columns[[5]]), "Line 1502 of", "only one word")
})

test_that("between semicolons, a point that may separate thousands needs `dec`", {
  expect_refusal(read_column(c("800", "1.200"), sep = ";"), "Line 3", "thousands", "dec")
  expect_refusal(read_column(c(rep(8:12, 300), "1.200"), sep = ";"), "Line 1502", "thousands")
  expect_equal(read_column(c("1.200", "0.5"), sep = ";"), c(1.2, 0.5))
  expect_equal(read_column(c(rep(8:12, 300), "1.25"), sep = ";")[1501], 1.25)
  path <- local_text_file(c("x;y", "1.200;a"))
  expect_equal(read_table(csv_chunks(path, dec = "."), "y")$x, 1.2)
})

test_that("in a file of one column, a blank line is a missing value", {
  for (x in list(c(1.5, NA, 3, NA), c(NA, "a", NA, "two\n\nlines", "b"))) {
    path <- withr::local_tempfile()
    write.csv(data.frame(x), path, row.names = FALSE, na = "")
    expect_identical(read_table(csv_chunks(path), "x")$x, x)
  }
})

test_that("a late number is read to its last digit, and a late word is never a number", {
  last <- function(cell, ...) read_column(c(1:1500 / 4, cell), ...)[1501]
  numbers <- c(
    "00000000000000000042" = 42, "0.0000000000000000123" = 1.23e-17, "1e0005" = 1e5, "\"7\"" = 7,
    "123456789012345678901234567890" = 1.2345678901234568e29, "1e400" = Inf
  )
  for (cell in names(numbers)) expect_equal(log(last(cell)), log(numbers[[cell]]), label = cell)
  for (cell in c("1F3", "1D3", "1L3", "0x1F", "1e", "-", "#N/A", "#DIV/0!", "TRUE", "2024-01-05")) {
    expect_refusal(last(cell), "Line 1502 of", "holds numbers")
  }
  for (mark in c("#N/A", "F", "0", "-999", "9x")) {
    for (cell in c(mark, dQuote(mark, FALSE))) expect_identical(last(cell, na = mark), NA_real_)
  }
})

test_that("the session's zone may be a rule, and a repeated hour is its first", {
  withr::local_timezone("JST-9")
  expect_identical(as.double(read_column("1970-01-01 09:00:05")), 5)
  for (zone in c("America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "UTC")) {
    moments <- .POSIXct(1704067200 + 1801 * 0:17600, zone)
    clock <- as.double(as.POSIXct(format(moments, "%F %T"), "UTC"))
    found <- clock_in_zone(clock, zone)
    expect_identical(format(.POSIXct(found, zone), "%F %T"), format(moments, "%F %T"))
    expect_true(all(found <= moments))
  }
})

test_that("late times may differ from the first ones in stating their zone", {
  withr::local_timezone("America/New_York")
  local_small_blocks(60000)
  forms <- c("2024-07-19 12:30:00", "2024-07-19T16:30:00Z", "2024-07-19 18:30:00+02:00")
  noon <- as.double(as.POSIXct(forms[1]))
  for (order in list(1:3, 3:1)) {
    expect_identical(unique(as.double(read_column(rep(forms[order], each = 2000)))), noon)
  }
  for (stray in c("2024-03-10 02:30:00", "2024-02-30 10:00:00", "2024-07-19 12:30:00 or so")) {
    expect_refusal(read_column(c(rep(forms[1], 1100), stray)), "Line 1102 of", stray)
  }
})
