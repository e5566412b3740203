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

test_that("a compressed file, cut or damaged anywhere, gives an error or all its rows", {
  set.seed(1)
  labels <- as.double(sample(1500))
  path <- withr::local_tempfile()
  outcome <- function(bytes) {
    writeBin(bytes, path)
    read <- function() unlist(lapply(read_chunks(libsvm_chunks(path)), `[[`, "y"))
    tryCatch(if (identical(read(), labels)) "whole" else "wrong", error = function(error) "error")
  }
  # Wording a thousand errors would take most of the time.
  local_internal("cli_abort", function(...) stop("refused"))
  for (open in list(gzfile, bzfile, xzfile)) {
    bytes <- compressed(paste(labels, "1:1"), open)
    # The header and the trailer are short, so chance alone would miss them.
    places <- c(1:20, length(bytes) - 1:20, sample(length(bytes) - 1, 160))
    flip <- function(at) replace(bytes, at, xor(bytes[at], as.raw(2^sample(0:7, 1))))
    expect_identical(outcome(bytes), "whole")
    expect_setequal(vapply(places, function(at) outcome(bytes[seq_len(at)]), ""), "error")
    expect_false("wrong" %in% vapply(places, function(at) outcome(flip(at)), ""))
  }
})

test_that("a compressed file may have several streams, and a cut at a line's end is found", {
  for (open in list(gzfile, bzfile, xzfile)) {
    first <- compressed(c("1", "2"), open)
    expect_equal(labels_of(c(first, compressed("7", open))), c(1, 2, 7))
    expect_refusal(labels_of(c(first, compressed("7", open)[1:12])), "cut short or damaged")
  }
  stored <- compressed(paste(1:9), function(...) gzfile(..., compression = 0))
  expect_refusal(labels_of(utils::head(stored, -10)), "cut short or damaged")
  expect_length(list.files(tempdir(), "^perceptron-"), 0)
})

test_that("the end of a compressed file is found wherever the last block ends", {
  local_small_blocks(64)
  for (count in 0:50) {
    expect_length(labels_of(compressed(rep("1", count), gzfile)), count)
  }
})

test_that("a file that changes while it is read is refused", {
  local_small_blocks(64)
  changes <- list(
    replaced = function(path) file.rename(local_text_file(rep("2 1:1", 90)), path),
    emptied = file.create, removed = unlink,
    longer = function(path) cat("1 1:1\n", file = path, append = TRUE)
  )
  for (change in changes) {
    path <- local_text_file(rep("1 1:1", 100))
    visit <- function(chunk) change(path)
    expect_refusal(each_chunk(libsvm_chunks(path), NULL, 1, visit, NULL), "changed while")
  }
})

test_that("lines do not depend on where blocks end, in any encoding", {
  text <- "\ufeffa,b\r\n\r\n\"\u65e5\u672c\r1,\"\"\n  \nlast"
  for (encoding in c("UTF-8", "UTF-16LE")) {
    bytes <- iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]
    for (size in c(1:4, 100)) {
      buffer <- record_buffer_new(100, encoding)
      for (block in c(split(bytes, (seq_along(bytes) - 1) %/% size), list(raw()))) {
        record_buffer_append(buffer, block)
      }
      expect_identical(
        record_buffer_text(buffer, 10, ""), "a,b\n\n\"\u65e5\u672c\n1,\"\"\n  \nlast\n"
      )
    }
  }
})

test_that("an endless line and binary data are refused", {
  expect_refusal(labels_of(as.raw(c(49, 10, 49, 0, 10))), "Line 2 of", "zero byte")
  local_internal("longest_record_bytes", 10)
  expect_refusal(labels_of(charToRaw("1\n1 1:1 2:1 3:1")), "Line 2 of", "longer than")
})

test_that("a zstd file is read whole or refused", {
  # One frame that holds the line "7" as it is.
  bytes <- as.raw(c(0x28, 0xb5, 0x2f, 0xfd, 0x20, 0x02, 0x11, 0x00, 0x00, 0x37, 0x0a))
  if (!exists("zstdfile")) {
    expect_error(labels_of(bytes), "zstd")
  } else {
    expect_equal(labels_of(bytes), 7)
    bytes <- compressed(paste(1:3000), get("zstdfile"))
    expect_equal(labels_of(bytes), 1:3000)
    for (size in c(length(bytes) %/% 2, length(bytes) - 1:8)) {
      expect_refusal(labels_of(bytes[seq_len(size)]), "cut short or damaged")
    }
  }
})

test_that("zeros after a gzip file are padding, but not after a part of one", {
  for (count in c(1, 128, 40000)) {
    bytes <- compressed(rep("1", count), gzfile)
    for (zeros in c(1, 512, 10240)) expect_length(labels_of(c(bytes, raw(zeros))), count)
    expect_refusal(labels_of(c(utils::head(bytes, -9), raw(512))), "cut short or damaged")
  }
})
