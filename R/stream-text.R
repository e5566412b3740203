# Text files as runs of whole lines. The readers of CSV and LIBSVM files both stand on this.

text_block_bytes <- 2^23
longest_record_bytes <- 2^26

# `fill(lines)` reads until that many lines wait in `buffer`, or `bytes` of text if `lines` is NULL.
# It returns how many `records` and `bytes` are waiting, the number of the first `line`, and
# whether the file is `at_end`. The file is closed when `frame` ends.
local_text <- function(path, encoding, call, frame = caller_env()) {
  buffer <- record_buffer_new(longest_record_bytes, encoding)
  on_exit_from(frame, function() record_buffer_release(buffer))
  append_block <- block_reader(path, buffer, frame, call)
  at_end <- FALSE
  fill <- function(lines = NULL, bytes = text_block_bytes / 2) {
    repeat {
      waiting <- record_buffer_size(buffer)
      if (at_end || (if (is.null(lines)) waiting$bytes >= bytes else waiting$records >= lines)) {
        return(c(waiting, at_end = at_end))
      }
      at_end <<- append_block() == 0
    }
  }
  list(buffer = buffer, fill = fill)
}

# A function that appends the next block of the file to the buffer, and returns its size.
block_reader <- function(path, buffer, frame, call) {
  stamp <- function() c(file.size(path), file.mtime(path))
  first_stamp <- stamp()
  check_unchanged <- function() {
    if (!identical(stamp(), first_stamp)) {
      cli_abort("{.file {path}} changed while it was being read.", call = call)
    }
  }
  kind <- compression_of(path, call)
  unpack <- if (!is.null(kind)) local_decompressor(path, kind, call, frame)
  offset <- 0
  size <- min(text_block_bytes, file.size(path) + 1)
  function() {
    check_unchanged()
    added <- if (is.null(unpack)) {
      record_buffer_read(buffer, enc2native(path), offset, size)
    } else {
      record_buffer_append(buffer, unpack())
    }
    check_unchanged()
    offset <<- offset + added
    added
  }
}

# Calls `read(path, ..., call)` for each file. C++ knows the line of a fault, but not its file.
each_file <- function(paths, call, read, ...) {
  # Checked only now, as a worker's files need not exist where the source is made.
  absent <- paths[file.access(paths, 4) != 0 | dir.exists(paths)]
  if (length(absent) > 0) {
    cli_abort("{.file {absent[1]}} is not a file that can be read.", call = call)
  }
  for (path in paths) {
    withCallingHandlers(read(path, ..., call), `perceptron::LineError` = function(error) {
      fault <- conditionMessage(error)
      abort_line(path, as.double(sub(":.*", "", fault)), sub("^\\d+: ", "", fault), call = call)
    })
  }
}

abort_line <- function(path, line, problem, hint = NULL, call) {
  abort_row(list(place = line_places(path, line)), 1, problem, hint, call)
}

line_places <- function(path, lines) {
  force(path)
  force(lines)
  function(row) sprintf("Line %.0f of %s", lines[row], encodeString(path, quote = "'"))
}
