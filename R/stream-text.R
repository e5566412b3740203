# Text files as runs of whole records. Every reader of a text format stands on this.

# Text is read in blocks of this size, which is also the size of a chunk unless `rows` is given.
text_block_bytes <- 2^23
longest_record_bytes <- 2^26

# `records(count)` reads until `count` records are waiting, or a block's worth for NULL, and gives
# how many of them to take: 0 at the end of the file. They wait in `buffer`.
open_text <- function(path, quoted, encoding, call) {
  is_utf8 <- identical(encoding, "UTF-8")
  connection <- if (is_utf8) gzfile(path, "rb") else gzfile(path, "rt", encoding = encoding)
  buffer <- record_buffer_new(quoted, longest_record_bytes)
  bytes_read <- 0
  last_byte <- raw()
  at_end <- FALSE

  read_block <- function() {
    block <- withCallingHandlers(
      if (is_utf8) readBin(connection, "raw", block_size()) else recoded_block(connection),
      warning = function(cause) {
        cli_abort("Can't read {.file {path}} as {encoding} text.", parent = cause, call = call)
      }
    )
    at_end <<- length(block) == 0
    if (at_end && is_cut_short(path, bytes_read, last_byte)) {
      cli_abort("{.file {path}} is cut short: its compressed data has no end.", call = call)
    }
    bytes_read <<- bytes_read + length(block)
    last_byte <<- block[length(block)]
    check_lines(record_buffer_append(buffer, block), path, call)
  }
  # Small files are common, and readBin() allocates all it is asked for.
  block_size <- function() min(text_block_bytes, max(2^16, bytes_read, file.size(path)))

  records <- function(count) {
    repeat {
      waiting <- record_buffer_size(buffer)
      filled <- waiting$bytes >= text_block_bytes / 2
      if (at_end || (if (is.null(count)) filled else waiting$records >= count)) {
        return(min(count, waiting$records))
      }
      read_block()
    }
  }
  close_text <- function() {
    record_buffer_release(buffer)
    close(connection)
  }
  list(buffer = buffer, records = records, close = close_text)
}

recoded_block <- function(connection) {
  lines <- readLines(connection, 1000, warn = FALSE)
  charToRaw(enc2utf8(paste0(lines, "\n", collapse = "", recycle0 = TRUE)))
}

# R's connections stop without a word where a gzip or bzip2 file was cut off.
is_cut_short <- function(path, bytes_read, last_byte) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  magic <- paste(readBin(connection, "raw", 4), collapse = "")
  seek(connection, max(0, file.size(path) - 11))
  ending <- readBin(connection, "raw", 11)
  if (startsWith(magic, "1f8b")) {
    # A gzip file ends with the length of its last member, which is usually its only one.
    stated <- sum(as.integer(utils::tail(ending, 4)) * 256^(0:3))
    ends_a_line <- identical(last_byte, charToRaw("\n"))
    return(stated != bytes_read %% 2^32 && !(stated <= 4 * bytes_read && ends_a_line))
  }
  as_bits <- function(bytes) paste(as.integer(rawToBits(rev(bytes))), collapse = "")
  bzip2_end <- as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90))
  grepl("^425a683[1-9]", magic) && !grepl(as_bits(bzip2_end), as_bits(ending), fixed = TRUE)
}

# The parsers in C++ return a fault in the text as `list(line, problem)`.
check_lines <- function(result, path, call) {
  if (!is.null(result$problem)) {
    abort_line(path, result$line, result$problem, call = call)
  }
  result
}

abort_line <- function(path, line, problem, hint = NULL, call) {
  abort_row(list(place = line_places(path, line)), 1, problem, hint, call)
}

line_places <- function(path, lines) {
  force(path)
  force(lines)
  function(row) sprintf("Line %.0f of %s", lines[row], encodeString(path, quote = "'"))
}
