skip_without_csv <- function() {
  skip_if_not_installed("data.table", "1.14.8")
  skip_if_not_installed("readr", "2.1.0")
}

# Writes text byte for byte to a file that goes when the calling test ends.
local_text_file <- function(lines, eol = "\n", env = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = env)
  writeBin(if (is.raw(lines)) lines else charToRaw(paste0(lines, eol, collapse = "")), path)
  path
}

local_csv_file <- function(data, env = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = env)
  utils::write.csv(data, path, row.names = FALSE)
  path
}

libsvm_lines <- function(x, y) {
  entries <- apply(x, 1, function(row) {
    paste(sprintf("%d:%.17g", which(row != 0), row[row != 0]), collapse = " ")
  })
  paste(y, entries)
}

read_chunks <- function(source, columns = character(), threads = 2) {
  chunks <- list()
  keep <- function(chunk) {
    if (isTRUE(chunk$ragged)) {
      entries <- seq_len(max(chunk$x@p))
      chunk$x@j <- chunk$x@j[entries]
      chunk$x@x <- chunk$x@x[entries]
    }
    chunks[[length(chunks) + 1]] <<- chunk
  }
  wanted <- list(columns = columns, required = columns)
  each_chunk(as_source(source, "source"), wanted, threads, keep, NULL)
  chunks
}

read_table <- function(source, columns = character()) {
  do.call(rbind, lapply(read_chunks(source, columns), `[[`, "x"))
}

# A function source that gives `data` in consecutive pieces, the last rows of which are `ends`.
pieces_of <- function(data, ends = c(seq_len(nrow(data) %/% 40) * 40, nrow(data)), y = NULL) {
  force(ends)
  force(y)
  done <- 0
  function() {
    if (done == nrow(data)) {
      return(NULL)
    }
    rows <- seq(done + 1, min(ends[ends > done]))
    done <<- max(rows)
    x <- data[rows, , drop = FALSE]
    if (is.null(y)) x else list(x = x, y = y[rows])
  }
}

# Numbers, a factor whose rarest level comes last, and labels that a plane nearly separates.
stream_table <- function(n = 240, n_classes = 2) {
  data <- data.frame(
    a = round(stats::rnorm(n, 50, 10), 3), b = round(stats::runif(n), 3),
    colour = c(sample(c("red", "green"), n - 3, replace = TRUE), rep("blue", 3))
  )
  score <- (data$a - 50) / 10 + 3 * data$b + (data$colour == "red") + stats::rnorm(n, sd = 0.4)
  data$y <- letters[ceiling(n_classes * rank(score) / n)]
  data
}

# Makes a load of the cache so small that a test's rows fill several.
local_small_loads <- function(bytes = 2000, env = parent.frame()) {
  withr::local_options(myPerceptron.stream_bytes = bytes, .local_envir = env)
}

# Makes a block of text so small that a test's file fills several.
local_small_blocks <- function(bytes = 400, env = parent.frame()) {
  local_internal("text_block_bytes", bytes, env)
}

local_internal <- function(name, value, env = parent.frame()) {
  home <- asNamespace("myPerceptron")
  if (!rlang::env_has(home, name)) home <- parent.env(home)
  rlang::env_binding_unlock(home, name)
  rlang::local_bindings(!!name := value, .env = home, .frame = env)
}

# Messages are wrapped to the console's width.
expect_refusal <- function(code, ...) {
  message <- gsub("\\s+", " ", conditionMessage(expect_error(code)))
  for (pattern in c(...)) expect_match(message, pattern)
}
