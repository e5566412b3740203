# Reads a compressed file to its true end, or refuses it.

# The first bytes of each format, in hexadecimal, by the name of R's connection for it. R itself
# would take any text that starts with BZh for bzip2.
compression_marks <- c(
  gzfile = "^1f8b", bzfile = "^425a683.(314159265359|177245385090)", xzfile = "^fd377a585a",
  zstdfile = "^28b52ffd"
)

# NULL for a file that is not compressed.
compression_of <- function(path, call) {
  start <- paste(readBin(path, "raw", 10), collapse = "")
  kind <- Find(function(kind) grepl(compression_marks[[kind]], start), names(compression_marks))
  if (identical(kind, "zstdfile") && !exists(kind, baseenv())) {
    cli_abort("{.file {path}} is compressed with zstd, which this R cannot read.", call = call)
  }
  kind
}

# R's decompressors stop without a word where a file is cut off, and bzip2's also where a checksum
# fails. But each reads on from one compressed stream into the next. So a copy of the file gets one
# more stream, which comes out only if all before it reached their ends and passed their checksums.
#
# Returns a function that gives the next block, which is empty at the end, until `frame` ends.
local_decompressor <- function(path, kind, call, frame = caller_env()) {
  marker <- charToRaw("end of the file")
  copy <- tempfile("perceptron-")
  on_exit_from(frame, function() unlink(copy))
  if (!file.copy(path, copy, copy.mode = FALSE)) {
    cli_abort("Can't copy {.file {path}} to {.fn tempdir}, to check that it is whole.", call = call)
  }
  connection <- get(kind, baseenv())(copy, "ab")
  writeBin(marker, connection)
  close(connection)
  connection <- gzfile(copy, "rb")
  on_exit_from(frame, function() close(connection))
  refuse <- function(cause = NULL) {
    cli_abort("{.file {path}} is cut short or damaged.", parent = cause, call = call)
  }
  total <- 0
  held <- NULL
  function() {
    size <- length(marker) + text_block_bytes / 2
    bytes <- tryCatch(readBin(connection, "raw", size), warning = identity, error = identity)
    if (!is.raw(bytes)) refuse(bytes)
    total <<- total + length(bytes)
    block <- c(held, bytes)
    # The last bytes are held back, since they may be the marker.
    held <<- utils::tail(block, length(marker))
    if (length(block) > length(marker) || identical(block, marker)) {
      return(`length<-`(block, length(block) - length(marker)))
    }
    held <<- marker
    if (kind == "gzfile" && is_padded_gzip(path, total)) block else refuse()
  }
}

# Tools that write whole blocks add zeros, and R stops at those, before the marker. A gzip stream
# ends with the size of its text, in four bytes, so that size must be the last thing before them.
is_padded_gzip <- function(path, text_size) {
  most_padding <- 2^20
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  seek(connection, max(0, file.size(path) - most_padding))
  ending <- readBin(connection, "raw", most_padding)
  size <- as.raw(text_size %/% 256^(0:3) %% 256)
  end <- max(0, which(ending != 0)) + 4 - max(0, which(size != 0))
  end >= 4 && end < length(ending) && identical(ending[end - 3:0], size)
}

decompressed_size <- function(path, kind, call) {
  unpack <- local_decompressor(path, kind, call)
  size <- 0
  while (length(block <- unpack()) > 0) size <- size + length(block)
  size
}
