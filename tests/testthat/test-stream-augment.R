skip_without_csv()

data <- withr::with_seed(1, stream_table(60, n_classes = 3))
fit <- perceptron(y ~ a + b + colour, data, probability = TRUE, epochs = 3)
data$a[7] <- NA
data <- cbind(
  id = sprintf("%020d", 1:60), data, day = "01/02/24", price = c("1.50", "n/a"),
  note = c("say \"hi\", twice", "two\n\nlines", "NA")
)
added <- as.data.frame(augment(fit, data))[-seq_along(data)]
added$.pred_class <- as.character(added$.pred_class)

read_added <- function(path, read = read.csv) {
  read(path, na.strings = "", row.names = NULL)[names(added)]
}

test_that("each row is copied as written, and its predictions follow", {
  output <- withr::local_tempfile()
  local_small_blocks(1000)
  path <- local_csv_file(data)
  expect_identical(expect_invisible(augment(fit, csv_chunks(path, 7), into = output)), output)
  expect_true(all(startsWith(readLines(output), readLines(path))))
  expect_equal(read_added(output), added)

  write.csv2(data, path)
  augment(fit, csv_chunks(path), into = output)
  expect_true(all(startsWith(readLines(output), readLines(path))))
  expect_equal(read_added(output, read.csv2), added)
})

test_that("files of other forms take the first one's, and old predictions are replaced", {
  paths <- c(local_csv_file(data[1:30, ]), withr::local_tempfile())
  write.table(rev(data[31:60, ]), paths[2], sep = "\t", row.names = FALSE)
  output <- withr::local_tempfile(fileext = ".csv.gz")
  augment(fit, csv_chunks(paths), into = output)
  expect_identical(readBin(output, "raw", 2), as.raw(c(0x1f, 0x8b)))
  expect_equal(read_added(output), added)
  as_text <- function(path) read.csv(path, colClasses = "character", na.strings = character())
  expect_identical(as_text(output)[names(data)], as_text(local_csv_file(data)))
  augment(fit, csv_chunks(output), into = paths[1])
  expect_identical(as_text(paths[1]), as_text(output))
  wider <- csv_chunks(c(paths[2], local_csv_file(cbind(data, z = 1))))
  expect_refusal(augment(fit, wider, into = output), "Line 2 of", "column `z`")
  write.csv2(data, paths[1], row.names = FALSE)
  expect_refusal(augment(fit, csv_chunks(paths), into = output), "another decimal mark")
})

test_that("a function gets each chunk, with the columns that the model does not use as text", {
  chunks <- list()
  source <- csv_chunks(local_csv_file(data), rows = 25)
  augment(fit, source, into = function(chunk) chunks[[length(chunks) + 1]] <<- chunk)
  expect_identical(vapply(chunks, nrow, 1L), c(25L, 25L, 10L))
  expect_equal(do.call(rbind, chunks), augment(fit, data))
  skip_if_not_installed("vctrs")
  expect_equal(augment(fit, source), augment(fit, data))
})

test_that("other sources are written as CSV", {
  output <- withr::local_tempfile()
  augment(fit, pieces_of(data), into = output)
  expect_equal(read_added(output), added)
  expect_identical(read.csv(output, colClasses = "character", na.strings = "")$note, data$note)
  expect_refusal(augment(fit, pieces_of(data), into = output), "exists")
  streamed <- readLines(output)
  augment(fit, data, into = output)
  expect_identical(readLines(output), streamed)

  sparse <- libsvm_chunks(local_text_file(c("1 1:1", "-1 2:1")))
  augment(perceptron_stream(sparse), sparse, into = output)
  expect_equal(read.csv(output)[1:2], data.frame(.class = c(1, -1), .pred_class = c(1, -1)))
})

test_that("a time keeps its fraction of a second, and a nested column is refused by name", {
  output <- withr::local_tempfile()
  rows <- data[1:6, c("a", "b", "colour")]
  rows$at <- .POSIXct(c(1704067200 + c(0, 0.25, 0.999, 9.9999999), -0.000001, NA), "Asia/Tokyo")
  rows$scaled <- scale(rows$b)
  rows$wait <- as.difftime(2, units = "hours")
  augment(fit, rows, into = output)
  expect_equal(read.csv(output)$wait, rep(7200, 6))
  expect_equal(read.csv(output)$scaled, c(rows$scaled))
  expect_identical(read.csv(output)$at, c(
    paste0("2024-01-01T00:00:", c("00", "00.25", "00.999", "10"), "Z"),
    "1969-12-31T23:59:59.999999Z", ""
  ))
  for (nested in list(as.list(1:6), rows, diag(6))) {
    rows$extra <- nested
    expect_refusal(augment(fit, rows, into = output), "Column `extra` holds lists")
  }
})

test_that("the output appears only when it is complete", {
  folder <- withr::local_tempdir()
  output <- file.path(folder, "scored.csv")
  writeLines("older", output)
  local_small_blocks(1000)
  data$b[60] <- "?"
  expect_refusal(augment(fit, csv_chunks(local_csv_file(data)), into = output), "column `b`")
  expect_identical(readLines(output), "older")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "scored.csv")
  source <- csv_chunks(output)
  expect_refusal(augment(fit, source, into = folder), "is a folder")
  expect_refusal(augment(fit, source, into = file.path(folder, "no", "a.csv")), "not in a folder")
  expect_refusal(augment(fit, source, into = file.path(folder, "a.parquet")), "give a function")
  expect_refusal(augment(fit, source, into = 1), "a path or a function")
})

test_that("an input is never replaced, by any name", {
  withr::local_dir(withr::local_tempdir())
  write.csv(data, "input.csv")
  before <- readLines("input.csv")
  dir.create("below")
  names <- c("input.csv", "./below/../input.csv", normalizePath("input.csv"))
  if (.Platform$OS.type == "unix") {
    file.symlink(c("input.csv", "."), c("link.csv", "here"))
    names <- c(names, "link.csv", "here/input.csv")
  }
  for (input in names) {
    for (name in names) {
      expect_refusal(augment(fit, csv_chunks(input), into = name), "files to read")
    }
  }
  file.link("input.csv", "twin.csv")
  augment(fit, csv_chunks("input.csv"), into = "twin.csv")
  expect_identical(readLines("input.csv"), before)
})

test_that("the output's name gives its separator", {
  folder <- withr::local_tempdir()
  scored <- function(fit, path, name) augment(fit, csv_chunks(path), into = file.path(folder, name))
  single <- scored(perceptron(y ~ b, data), local_csv_file(data["b"]), "single.csv")
  expect_named(read.csv(single)[1:2], c("b", ".pred_class"))
  tabs <- scored(fit, local_csv_file(data), "tabs.TSV.gz")
  expect_equal(read_added(tabs, read.delim), added)
  expect_equal(read_added(scored(fit, tabs, "commas.csv")), added)
  write.csv2(data, single)
  expect_equal(read_added(scored(fit, single, "semicolons.csv"), read.csv2), added)
})

test_that("texts with no quoting are copied as they are, or get quotes in a CSV", {
  lines <- c("b\tnote", "0.1\t\"Jaws\", twice", "0.9\tsay \"hi")
  source <- csv_chunks(local_text_file(lines))
  fit <- perceptron(y ~ b, data)
  output <- augment(fit, source, into = withr::local_tempfile(fileext = ".tsv"))
  expect_true(all(startsWith(readLines(output), lines)))
  both <- csv_chunks(c(source$paths, local_csv_file(data[c("b", "note")])))
  expect_refusal(augment(fit, both, into = output), "may need quotes")
  output <- augment(fit, source, into = withr::local_tempfile(fileext = ".csv"))
  expect_identical(read.csv(output)$note, c("\"Jaws\", twice", "say \"hi"))
})

test_that("a cell that a spreadsheet could run is written as text", {
  runs <- c("=1+1", "=A1,B1", "+SUM(A1)", "-2+3", "@SUM(1)", "-a|'b'!A0", "+\"a\"&B1", "\t=1")
  stays <- c("-ve", "@name", "-1.5", "-1e-05", "+44 20 7946", "a,=1", "a\n=1", "x=1", "-")
  rows <- data.frame(b = -1e-7, "=note" = c(runs, stays), check.names = FALSE)
  fit <- perceptron(y ~ b, data)
  for (ending in c(".csv", ".tsv")) {
    output <- withr::local_tempfile(fileext = ending)
    read <- function() read.csv(output, sep = output_form(output, NULL)$sep, check.names = FALSE)
    for (source in list(rows, csv_chunks(local_csv_file(rows)))) {
      augment(fit, source, into = output)
      expect_identical(read()[["'=note"]], c(paste0("'", runs), stays))
      expect_identical(read()$b, rows$b)
      augment(fit, source, into = output, escape_formulas = FALSE)
      expect_identical(read()[1:2], rows)
    }
  }
})

test_that("a file with only a header gives an empty result, or the same model", {
  source <- csv_chunks(local_csv_file(data[0, ]))
  expect_identical(predict(fit, source), predict(fit, data)[0])
  expect_named(augment(fit, source), c(names(data), names(added)))
  expect_identical(coef(partial_fit(fit, source)), coef(fit))
  for (ending in c(".csv", ".tsv")) {
    lines <- readLines(augment(fit, source, into = withr::local_tempfile(fileext = ending)))
    expect_identical(strsplit(gsub("\"", "", lines), "[,\t]"), list(c(names(data), names(added))))
  }
  expect_refusal(perceptron_stream(source, y ~ a), "The source has no rows")
  sparse <- perceptron_stream(libsvm_chunks(local_text_file(c("1 1:1", "-1 2:1"))))
  nothing <- libsvm_chunks(local_text_file(raw()))
  expect_length(predict(sparse, nothing), 0)
  expect_identical(coef(partial_fit(sparse, nothing)), coef(sparse))
})
