# The one way to write a user's file. The bytes go to a new file beside it, which takes its place
# only when it is known to be whole.

# Calls `write(put)`, where `put(bytes)` adds a raw vector to the file. A name that ends in .gz,
# .bz2 or .xz is compressed. `path` must have come from writable_path().
write_whole <- function(path, write, call) {
  refuse <- function(cause = NULL) {
    cli_abort(c(
      "Can't write {.file {path}}, so it is left as it was.",
      i = "The disk may be full, or another program may have the file open."
    ), parent = cause, call = call)
  }
  # R reports most failures of a file with a warning.
  checked <- function(code) withCallingHandlers(code, warning = refuse)
  partial <- tempfile(".perceptron-", dirname(path))
  on.exit(unlink(partial, expand = FALSE))
  kind <- switch(tolower(sub(".*[.]", "", path)), gz = "gzfile", bz2 = "bzfile", xz = "xzfile")
  connection <- checked(open_private(partial, kind %||% "file"))
  size <- 0
  put <- function(bytes) {
    checked(writeBin(bytes, connection))
    size <<- size + length(bytes)
  }
  tryCatch(write(put), finally = try(suppressWarnings(close(connection)), silent = TRUE))
  # The last bytes are written on closing, and a compressor does not say if that fails. So the
  # proof is the size of what the file now holds.
  stored <- if (is.null(kind)) {
    file.size(partial)
  } else {
    tryCatch(decompressed_size(partial, kind, call), error = refuse)
  }
  if (!identical(stored, size)) refuse()
  copy_access(path, partial)
  checked(file.rename(partial, path))
  invisible()
}

# The file that the argument `arg` names, checked before any work is spent on its contents.
writable_path <- function(file, arg, call) {
  # This follows links, which a rename would not.
  path <- if (file.exists(file)) normalizePath(file) else path.expand(file)
  problem <- if (dir.exists(path) || dirname(path) == "/dev") {
    "is a folder or a device"
  } else if (file.access(dirname(path), 2) != 0) {
    "is not in a folder that can be written to"
  } else if (file.exists(path) && file.access(path, 2) != 0) {
    "is read-only"
  }
  if (!is.null(problem)) cli_abort("{.arg {arg}}, {.file {file}}, {problem}.", call = call)
  path
}

open_private <- function(path, kind) {
  usual <- Sys.umask("077")
  on.exit(Sys.umask(usual))
  get(kind, baseenv())(path, "wb")
}

# Gives `new` the permissions of `old`, or the usual ones if there is no such file.
copy_access <- function(old, new) {
  if (!file.exists(old)) {
    return(Sys.chmod(new, "666"))
  }
  mode <- file.mode(old)
  # What the old file allowed its own group must not pass to another group.
  if (!identical(file.info(old)$gid, file.info(new)$gid)) {
    mode <- mode & (as.octmode("707") | 8L * as.integer(mode & "007"))
  }
  Sys.chmod(new, mode, use_umask = FALSE)
}
