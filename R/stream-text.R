# Text files as runs of whole records. Every reader of a text format stands on this.

# Text is read in blocks of this size, which is also the size of a chunk unless `rows` is given.
text_block_bytes <- 2^23
longest_record_bytes <- 2^26

# `records(count)` reads until `count` records are waiting, or a block's worth for NULL, and gives
# how many of them to take: 0 at the end of the file. They wait in `buffer`.
open_text <- function(path, quoted, encoding, call) {
  buffer <- record_buffer_new(quoted, longest_record_bytes)
  is_utf8 <- encoding == "UTF-8"
  connection <- if (is_utf8) gzfile(path, "rb") else gzfile(path, "rt", encoding = encoding)
  read_block <- if (is_utf8 && !is_compressed(path)) {
    plain_reader(path, buffer, call)
  } else {
    connection_reader(connection, path, encoding, buffer, call)
  }
  at_end <- FALSE
  records <- function(count) {
    repeat {
      waiting <- record_buffer_size(buffer)
      filled <- waiting$bytes >= text_block_bytes / 2
      if (at_end || (if (is.null(count)) filled else waiting$records >= count)) {
        return(min(count, waiting$records))
      }
      at_end <<- read_block() == 0
    }
  }
  close_text <- function() {
    record_buffer_release(buffer)
    close(connection)
  }
  list(buffer = buffer, records = records, close = close_text)
}

# On opening, file() turns into the kind of connection that undoes a file's compression.
is_compressed <- function(path) {
  connection <- file(path, "rt")
  on.exit(close(connection))
  summary(connection)$class != "file"
}

# A reader appends a block to the buffer at each call, and returns its size. This one leaves no
# garbage for R to collect.
plain_reader <- function(path, buffer, call) {
  offset <- 0
  size <- min(text_block_bytes, file.size(path) + 1)
  function() {
    read <- check_lines(record_buffer_read(buffer, enc2native(path), offset, size), path, call)
    offset <<- offset + read$bytes
    read$bytes
  }
}

connection_reader <- function(connection, path, encoding, buffer, call) {
  bytes_read <- 0
  last_byte <- raw()
  function() {
    block <- withCallingHandlers(
      if (encoding == "UTF-8") readBin(connection, "raw", 2^20) else recoded_block(connection),
      warning = function(cause) {
        cli_abort("Can't read {.file {path}} as {encoding} text.", parent = cause, call = call)
      }
    )
    if (length(block) == 0 && is_cut_short(path, bytes_read, last_byte)) {
      cli_abort("{.file {path}} is cut short: its compressed data has no end.", call = call)
    }
    bytes_read <<- bytes_read + length(block)
    last_byte <<- block[length(block)]
    check_lines(record_buffer_append(buffer, block), path, call)
    length(block)
  }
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
    # A gzip file ends with the length of its last member, which is usually its only one. Otherwise
    # the length must be possible, at up to four bytes a character, and the last line whole.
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
