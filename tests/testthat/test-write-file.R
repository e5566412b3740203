# Runs `code` in an R process that cannot make a file larger than `blocks` of 512 bytes. Its writes
# fail as they do on a full disk.
with_file_limit <- function(blocks, code) {
  script <- withr::local_tempfile()
  writeLines(c(deparse(call(".libPaths", .libPaths())), deparse(code)), script)
  rscript <- shQuote(file.path(R.home("bin"), "Rscript"))
  command <- sprintf("trap '' XFSZ; ulimit -f %d; exec %s %s", blocks, rscript, shQuote(script))
  system2("sh", c("-c", shQuote(command)), stdout = TRUE)
}

test_that("a write that fails at any point leaves the old file, for each kind of file", {
  skip_on_os("windows")
  skip_on_cran()
  folder <- withr::local_tempdir()
  outcomes <- with_file_limit(16, bquote({
    set.seed(1)
    limit <- 16 * 512
    noise <- as.raw(sample(0:255, 40 * limit, replace = TRUE))
    for (open in c("file", "gzfile", "bzfile", "xzfile")) {
      ending <- c(file = "csv", gzfile = "gz", bzfile = "bz2", xzfile = "xz")[[open]]
      path <- file.path(.(folder), paste0("scores.", ending))
      # Most sizes are near the limit, so that the failure also falls within a format's last bytes.
      for (size in c(100, limit + seq(-560, 8, by = 5), sample(39 * limit, 5) + limit)) {
        writeLines("older", path)
        write <- function(put) lapply(split(noise[1:size], 1:size > size / 3), put)
        failed <- inherits(try(myPerceptron:::write_whole(path, write, NULL), TRUE), "try-error")
        connection <- get(if (failed) "file" else open)(path, "rb")
        expected <- if (failed) charToRaw("older\n") else noise[1:size]
        is_right <- identical(readBin(connection, "raw", length(noise)), expected)
        close(connection)
        writeLines(paste(ending, if (!is_right) "lost" else if (failed) "kept" else "replaced"))
      }
    }
  }))
  endings <- c("csv", "gz", "bz2", "xz")
  expect_setequal(outcomes, outer(endings, c("kept", "replaced"), paste))
  expect_setequal(list.files(folder, all.files = TRUE, no.. = TRUE), paste0("scores.", endings))
})

test_that("a file is never more open than the one that it replaces", {
  skip_on_os("windows")
  folder <- withr::local_tempdir()
  path <- file.path(folder, "scores.csv")
  files <- function() dir(folder, all.files = TRUE, full.names = TRUE, no.. = TRUE)
  modes <- function() format(file.mode(files()))
  usual <- Sys.umask("022")
  withr::defer(Sys.umask(usual))
  write_whole(path, function(put) put(as.raw(1)), NULL)
  expect_identical(modes(), "644")
  Sys.chmod(path, "640")
  write_whole(path, function(put) expect_setequal(modes(), c("600", "640")), NULL)
  expect_identical(modes(), "640")
  expect_identical(format(Sys.umask()), "22")
})

test_that("a link is written through, and a read-only file is refused", {
  skip_on_os("windows")
  path <- local_text_file("older")
  link <- withr::local_tempfile()
  file.symlink(path, link)
  write_whole(writable_path(link, "file", NULL), function(put) put(charToRaw("newer\n")), NULL)
  expect_identical(readLines(path), "newer")
  Sys.chmod(path, "444")
  skip_if(file.access(path, 2) == 0, "This user may write to any file")
  expect_refusal(writable_path(path, "file", NULL), "`file`", "read-only")
})
