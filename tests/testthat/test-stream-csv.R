skip_without_csv()

clean <- withr::with_seed(1, stream_table(130))
names(clean)[1] <- "gr\u00f6\u00dfe"
clean$colour[clean$colour == "red"] <- "ros\u00e9"

as_lines <- function(data = clean, sep = ",", dec = ".", quote = "") {
  cells <- lapply(data, function(x) if (is.numeric(x)) sub(".", dec, x, fixed = TRUE) else x)
  cells <- Map(function(name, x) paste0(quote, c(name, x), quote), names(data), cells)
  do.call(paste, c(unname(cells), sep = sep))
}

test_that("a file as people save it gives the clean file's rows", {
  lines <- as_lines()
  forms <- list(
    comma = lines, semicolon = as_lines(sep = ";", dec = ","), tab = as_lines(sep = "\t"),
    space = as_lines(sep = " "), padded = as_lines(sep = ", "), quoted = as_lines(quote = "\""),
    quoted_semicolon = as_lines(sep = ";", dec = ",", quote = "\""),
    byte_order_mark = c(paste0("\ufeff", lines[1]), lines[-1]), crlf = paste0(lines, "\r"),
    cr = paste(lines, collapse = "\r"), blank_rows = c("", lines[1:3], "", " ", lines[-(1:3)], ""),
    title = c("Survey, spring", "", lines), spreadsheet_title = c("Survey,,,", ",,,", lines),
    write_csv = paste0(c("\"\"", seq_len(130)), ",", lines),
    pandas = paste0(c("", seq_len(130)), ",", lines),
    short_header = c(lines[1], paste0("row", seq_len(130), ",", lines[-1])),
    trailing_separator = paste0(lines, ","), aligned = paste0(" ", as_lines(sep = "   ")),
    padded_quotes = as_lines(sep = ", ", quote = "\""), excel_line = c("sep=,", lines),
    far_down = c(character(150), lines), longer_header = c(paste0(lines[1], ","), lines[-1])
  )
  for (form in names(forms)) {
    source <- csv_chunks(local_text_file(forms[[form]]), rows = 43)
    expect_equal(read_table(source, "y"), clean, label = form)
  }
})

test_that("quotes may hold separators, quotes and line breaks", {
  data <- data.frame(note = rep(c("a,b", "two\n\nlines", "say \"hi\"", NA), 40), y = 1:160 / 2)
  path <- local_csv_file(data)
  expect_identical(read_table(csv_chunks(path, rows = 7)), data)
  expect_match(read_chunks(csv_chunks(path))[[1]]$place(3), "^Line 6 ")
})

test_that("a block may end anywhere within a quoted cell", {
  data <- data.frame(
    note = rep(c("a,b", strrep("long\n\n", 40), "say \"hi\"\n", "\n1,2"), 5), y = 1:20 / 2
  )
  lines <- 2 + cumsum(c(0, rep(c(1, 81, 2, 2), 5)))[1:20]
  for (bytes in c(50, 333)) {
    local_small_blocks(bytes)
    path <- local_csv_file(data)
    expect_identical(read_table(csv_chunks(path)), data)
    # The line breaks count even in a column that is not used.
    places <- character()
    keep <- function(chunk) places <<- c(places, chunk$place(seq_len(nrow(chunk$x))))
    each_chunk(csv_chunks(path), list(columns = "y", all = FALSE), 1, keep, NULL)
    expect_identical(sub(" of .*", "", places), paste("Line", lines))
  }
})

test_that("a quote within an unquoted cell is text", {
  cells <- c("pipe 5 \" wide", "5\"", "a \"b\" c", "x; \"y", "6' 2\"")
  for (sep in c(",", "\t")) {
    path <- local_text_file(paste(c("item", cells), c("y", 1:5), sep = sep))
    expect_identical(read_table(csv_chunks(path), "y")$item, cells)
  }
})

test_that("write.table()'s backslashes are read, early or late, and others are left alone", {
  local_small_blocks()
  path <- withr::local_tempfile()
  for (cell in c("say \"hi\"", "\"", "5\", wide", "a\" \"b", "\"a\"\nb")) {
    for (row in c(2, 150)) {
      data <- data.frame(note = replace(rep("C:\\new", 150), row, cell), y = 1:150 / 2)
      write.table(data, path, sep = if (row == 2) " " else ",")
      expect_identical(read_table(csv_chunks(path), "y"), data)
    }
  }
  data <- data.frame(folder = c("C:\\", "a\\\"b", " padded "), y = 1:3 / 2)
  expect_identical(read_table(csv_chunks(local_csv_file(data))), data)
  broken <- local_text_file(c(readLines(local_csv_file(data)), "1,2,3"))
  expect_refusal(read_table(csv_chunks(broken)), "Line 5 of", "3 columns")
})

test_that("between spaces, a date and a time are two columns if the header says so", {
  path <- local_text_file(c("day clock y", "2024-01-05 10:00:00 a ", "2024-01-06 11:00:00 b"))
  expect_identical(read_table(csv_chunks(path), "y")$clock, c("10:00:00", "11:00:00"))
})

test_that("a stray quote never joins two rows", {
  lines <- replace(as_lines(), c(20, 25), "1,2,\"red,a")
  expect_refusal(read_table(csv_chunks(local_text_file(lines))), "Line 20 of", "`quote")
  local_small_blocks()
  expect_refusal(read_table(csv_chunks(local_text_file(lines[-25]))), "Line 20 of", "not closed")
})

test_that("a setting is taken as people write it, or is named as the cause", {
  path <- local_text_file(c("n, y", "1.5, a", " ?, ?", "-9,b", "5000000000,b"))
  for (na in list(c(" ?", "-9"), c("?", "-9 "))) {
    expected <- data.frame(n = c(1.5, NA, NA, 5e9), y = c("a", NA, "b", "b"))
    expect_identical(read_table(csv_chunks(path, na = na)), expected)
  }
  late <- c(1:2000, 5e9, 0.5, -Inf, NaN)
  path <- local_text_file(c("n,y", paste0(c(1:2000, "5000000000", ".5", "-inf", "NaN"), ",a")))
  expect_identical(read_table(csv_chunks(path))$n, late)
  path <- local_text_file(c(charToRaw("y\na\nros"), as.raw(c(0xe9, 10))))
  for (encoding in c("Latin-1", "latin1", "ISO-8859-1", "windows-1252")) {
    expect_identical(read_table(csv_chunks(path, encoding = encoding))$y, c("a", "ros\u00e9"))
  }
  expect_refusal(read_table(csv_chunks(path, encoding = "utf8")), "Line 3 of", "not UTF-8")
  expect_refusal(read_table(csv_chunks(path, encoding = "ASCII")), "Line 3 of", "`encoding`")
  expect_refusal(csv_chunks(path, encoding = "Elvish"), "`encoding` must be", "Elvish")
  expect_refusal(csv_chunks(path, tz = "Tokyo"), "`tz` must be")
  expect_refusal(csv_chunks(path, types = "Date"), "named by column")
  expect_refusal(csv_chunks(path, types = c(y = "date")), "`types` must be", "Date")
})

test_that("a real column called V1 is told from row names", {
  data <- data.frame(V1 = c(1.5, 2.5), y = c("a", "b"))
  path <- withr::local_tempfile()
  for (write in list(write.csv, write.table)) {
    for (row_names in c(TRUE, FALSE)) {
      write(data, path, row.names = row_names)
      expect_identical(read_table(csv_chunks(path)), data)
    }
  }
  posted <- system.file("extdata", "sample_perceptron.csv", package = "myPerceptron")
  expect_equal(read_table(csv_chunks(posted)), read.csv(posted), ignore_attr = "row.names")
})

test_that("arguments settle what the text cannot", {
  path <- local_text_file(c("my data", "01,?,a", "02,3,b"))
  source <- csv_chunks(path, header = c("zip", "n", "y"), skip = 1, na = "?", categorical = "zip")
  expect_identical(
    read_table(source), data.frame(zip = c("01", "02"), n = c(NA, 3), y = c("a", "b"))
  )
  expect_named(read_table(csv_chunks(path, header = FALSE, skip = 1)), c("V1", "V2", "V3"))
  expect_refusal(read_table(csv_chunks(path, header = "a", skip = 1)), "1 name, but .* 3 columns")
})

test_that("another encoding is named, and then read", {
  skip_if_not(l10n_info()[["UTF-8"]])
  text <- paste0(as_lines(), "\n", collapse = "")
  for (encoding in c("CP1252", "UTF-16")) {
    path <- local_text_file(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]])
    expect_refusal(read_table(csv_chunks(path)), "Line 1 of", "`encoding`")
    expect_equal(read_table(csv_chunks(path, encoding = encoding)), clean)
  }
})

test_that("a malformed line is reported with its file and line, wherever it is", {
  for (bad in c("1,2", "1,2,red,a,5,6", "1,2,\"red,a")) {
    for (line in c(2, 3, 50, 120, 131)) {
      path <- local_text_file(replace(as_lines(), line, bad))
      expect_refusal(
        read_table(csv_chunks(path, rows = 60), "y"), paste("Line", line, "of"), basename(path)
      )
    }
  }
})

test_that("an ambiguous or missing header is refused with the cause", {
  lines <- as_lines()
  trailing <- local_text_file(c(lines[1], paste0(lines[-1], ",")))
  expect_refusal(read_table(csv_chunks(trailing), "y"), "one name fewer", "`header`")
  amounts <- local_text_file(c("n\ty", "999\ta", "1,234\tb", "5,678\tb"))
  expect_refusal(read_table(csv_chunks(amounts)), "Line 3 of", "thousands", "`dec`")
  expect_identical(read_table(csv_chunks(amounts, dec = ","))$n, c(999, 1.234, 5.678))
  expect_refusal(read_table(csv_chunks(local_text_file(lines[-1])), "y"), "lacks the column `y`")
  expect_refusal(read_table(csv_chunks(local_text_file(lines), categorical = "z")), "column `z`")
})

test_that("a path is only ever a path", {
  expect_refusal(read_table(csv_chunks("echo {1 + 1}")), "echo \\{1 \\+ 1\\}", "not a file")
  expect_refusal(csv_chunks(iris), "`paths` must be", "data frame")
  expect_output(print(csv_chunks(c("a.csv", "b.csv"))), "2 delimited files")
})

test_that("text that starts like a bzip2 file is text", {
  expect_named(read_table(csv_chunks(local_text_file(c("BZh9,y", "1,a")))), c("BZh9", "y"))
})

test_that("tab-separated texts with no quoting are read as they are, early or late", {
  local_small_blocks(2000)
  odd <- list(
    c("\"Jaws\" is fine", "so \"\"very\"\" good"), c("\"never closed", "plain"),
    c("\"a \\\"b\" c", "\""), c("gr\\\"un", "so \"\"very\"\" good")
  )
  for (texts in odd) {
    for (rows in list(c(1, 5), c(390, 400))) {
      data <- data.frame(label = c("a", "b"), text = replace(rep("it, too", 400), rows, texts))
      path <- local_text_file(c("label\ttext", paste0(data$label, "\t", data$text)))
      expect_identical(read_table(csv_chunks(path), "label"), data)
    }
  }
})

test_that("quotes that could enclose a cell or start a text need `quote`", {
  texts <- c("\"first", "second", "third\"")
  for (sep in c("\t", ",")) {
    path <- local_text_file(paste(c("y", "a", "b", "a"), c("text", texts), sep = sep))
    expect_refusal(read_table(csv_chunks(path)), "Line 2 of", "`quote = \"\"`")
    expect_identical(read_table(csv_chunks(path, quote = ""))$text, texts)
    expect_identical(nrow(read_table(csv_chunks(path, quote = "\""))), 1L)
  }
  path <- local_text_file(c("'y','text'", "a,'it''s, \"so'"))
  expect_identical(read_table(csv_chunks(path, quote = "'"))$text, "it's, \"so")
  expect_refusal(csv_chunks(path, quote = "`"), "`quote` must be")
})

test_that("a block that ends within a quoted text does not show a lack of quoting", {
  local_small_blocks()
  path <- local_text_file(c("text", "a", paste0("\"", strrep("line\n", 300), "\""), "b"))
  expect_refusal(read_table(csv_chunks(path)), "Line 3 of", "could also be rows")
  expect_identical(nrow(read_table(csv_chunks(path, quote = "\""))), 3L)
})

test_that("a forked process can read a file after its parent has", {
  skip_on_os("windows")
  skip_on_cran()
  source <- csv_chunks(local_text_file(c("x,y", strrep("1.2345678,2.3456789\n", 2e5), "1,2")))
  n_rows <- nrow(read_table(source))
  job <- parallel::mcparallel(nrow(read_table(source)))
  found <- parallel::mccollect(job, wait = FALSE, timeout = 60)
  if (is.null(found)) tools::pskill(job$pid, tools::SIGKILL)
  expect_identical(found[[1]], n_rows)
})

test_that("random cells are read back, and a row of another width is refused by its line", {
  set.seed(1)
  pieces <- c("a", "b c", "\"", ",", ";", "\t", "\n", " ", "\\n", "'", "#", "\u00e9", "")
  for (i in seq_len(40)) {
    local_small_blocks(sample(c(200, 2^23), 1))
    sep <- sample(c(",", ";", "\t", "|"), 1)
    width <- sample(2:4, 1)
    cells <- replicate(12 * width, paste(sample(pieces, 3, TRUE), collapse = ""))
    cells <- matrix(cells, ncol = width)
    quoted <- sprintf("\"%s\"", gsub("\"", "\"\"", cells))
    needs_quotes <- grepl("^ | $|[\",;\t\n]", cells) | runif(length(cells)) < 0.2
    rows <- apply(ifelse(array(needs_quotes, dim(cells)), quoted, cells), 1, paste, collapse = sep)
    read <- function(rows) {
      names <- letters[seq_len(width)]
      path <- local_text_file(c(paste(names, collapse = sep), rows))
      read_table(csv_chunks(path, sep = sep, quote = "\"", na = "NA", categorical = names), names)
    }
    expect_identical(unname(as.matrix(read(rows))), cells)
    at <- sample(2:12, 1)
    odd <- sample(c(paste0(rows[at], sep), paste0(rows[at], sep, "x"), sprintf("\"x%sy\"", sep)), 1)
    line <- 1 + at + sum(nchar(gsub("[^\n]", "", rows[seq_len(at - 1)])))
    expect_refusal(read(replace(rows, at, odd)), paste("Line", line, "of"), "columns")
  }
})
