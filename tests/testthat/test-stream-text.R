compressed <- function(lines, open) {
  path <- withr::local_tempfile()
  connection <- open(path, "wb")
  writeLines(lines, connection)
  close(connection)
  readBin(path, "raw", file.size(path))
}

labels_of <- function(bytes) {
  unlist(lapply(read_chunks(libsvm_chunks(local_text_file(bytes))), `[[`, "y"))
}

test_that("compressed files are read whole, or refused when cut short", {
  lines <- paste(1:30000, "1:1")
  for (open in list(gzfile, bzfile, xzfile)) {
    bytes <- compressed(lines, open)
    expect_equal(labels_of(bytes), 1:30000)
    expect_refusal(labels_of(bytes[seq_len(length(bytes) / 2)]), "cut short|Can't read")
  }
  expect_equal(labels_of(c(compressed(lines, gzfile), compressed("7", gzfile))), c(1:30000, 7))
})

test_that("records and their lines do not depend on where blocks end", {
  bytes <- charToRaw("\ufeffa,b\r\n\r\n\"x\r\n\"\"y\n\",5\" pipe\r1,\"\"\n  \nlast")
  for (size in c(1:4, 100)) {
    buffer <- record_buffer_new(TRUE, 100)
    for (block in c(split(bytes, (seq_along(bytes) - 1) %/% size), list(raw()))) {
      record_buffer_append(buffer, block)
    }
    expect_identical(record_buffer_peek(buffer, 10), list(
      text = c("a,b", "\"x\r\n\"\"y\n\",5\" pipe", "1,\"\"", "last"), lines = c(1, 3, 6, 8)
    ))
  }
})

test_that("an endless row and binary data are refused", {
  fault <- record_buffer_append(record_buffer_new(TRUE, 10), charToRaw("a\n\"b\nc\nd\ne\nf\ng\n"))
  expect_identical(fault$line, 2)
  expect_match(fault$problem, "quote left open")
  expect_refusal(labels_of(as.raw(c(49, 10, 49, 0, 10))), "Line 2 of", "zero byte")
})
