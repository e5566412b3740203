# Measures what streams and shards promise: memory that does not grow with a file, time that grows
# in step with it, and accuracy and speed from several workers. Fails if a promise is broken.
#
#   Rscript inst/bench/stream-memory.R [--gigabytes=2] [--folder=DIR]
#     [--only=memory,reading,sorted,workers]
#
# Needs callr, data.table, future and readr, Linux for the memory figures, and disk space of about
# 2.5 times `--gigabytes` in `--folder`.
library(myPerceptron)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (part in c("data", "measure", "options")) source(file.path(here, "lib", paste0(part, ".R")))
options <- parse_options(
  list(gigabytes = 2, only = "memory,reading,sorted,workers", folder = tempdir())
)
memory_cap <- 500e6

# Twenty numbers, a factor and a label that a fixed plane gives, with 5% of them flipped.
table_rows <- function(rows, seed) {
  set.seed(seed)
  x <- matrix(round(stats::rnorm(rows * 20), 6), rows)
  region <- sample(5, rows, replace = TRUE)
  side <- (as.vector(x %*% sin(1:20)) + region - 3 > 0) != (stats::runif(rows) < 0.05)
  data.frame(x, region = LETTERS[region], y = c("no", "yes")[1 + side])
}

write_table <- function(table, path, times = 1) {
  for (i in seq_len(times)) data.table::fwrite(table, path, append = i > 1)
  # Otherwise the system writes the file out while the fit is being timed.
  system2("sync")
  path
}

report <- function(what, value, target, is_met) {
  is_met <- isTRUE(is_met)
  cat(sprintf("%-52s %8.3f   %-14s %s\n", what, value, target, if (is_met) "ok" else "MISSED"))
  is_met
}

# A fresh process, so that the peak is the whole of R with this one fit.
fit_alone <- function(path, folder) {
  callr::r(args = list(path, folder, here), function(path, folder, here) {
    source(file.path(here, "lib", "measure.R"))
    library(myPerceptron)
    source <- csv_chunks(path)
    run <- time_call(function() perceptron_stream(source, y ~ ., cache_dir = folder))
    c(seconds = run$seconds, peak = resident_bytes(Sys.getpid(), "VmHWM"), rows = run$value$nobs)
  })
}

check_memory <- function(folder) {
  block <- table_rows(1e5, 1)
  path <- write_table(block, file.path(folder, "rows.csv"))
  blocks <- ceiling(options$gigabytes * 1e8 / file.size(path))
  runs <- lapply(c(blocks, 10 * blocks), function(times) {
    run <- fit_alone(write_table(block, path, times), folder)
    cat(sprintf(
      "%.2f GB, %.0f rows: %.1f s, peak %.0f MB\n",
      file.size(path) / 1e9, run[["rows"]], run[["seconds"]], run[["peak"]] / 1e6
    ))
    run
  })
  growth <- runs[[2]] / runs[[1]]
  peak <- runs[[2]][["peak"]]
  c(
    report("Peak resident memory, MB", peak / 1e6, "under 500", peak < memory_cap),
    report("Ten times the rows: time", growth[["seconds"]], "under 12", growth[["seconds"]] < 12),
    report("Ten times the rows: peak", growth[["peak"]], "under 1.2", growth[["peak"]] < 1.2)
  )
}

# Predicting is one pass that reads and encodes the rows, as a fit's first pass does.
check_reading <- function(folder) {
  rows <- table_rows(2e5, 1)
  path <- write_table(rows, file.path(folder, "rows.csv"))
  fit <- perceptron(y ~ ., rows[1:1000, ])
  seconds <- replicate(7, c(
    time_call(function() predict(fit, csv_chunks(path)))$seconds,
    time_call(function() readr::read_csv(path, show_col_types = FALSE, progress = FALSE))$seconds
  ))
  ratio <- stats::median(seconds[1, ] / seconds[2, ])
  report("One pass, against readr::read_csv()", ratio, "at most 1.5", ratio <= 1.5)
}

check_sorted <- function(folder) {
  training <- table_rows(1e6, 1)
  test <- table_rows(1e5, 2)
  accuracy <- function(fit) mean(predict(fit, test) == test$y)
  in_memory <- accuracy(perceptron(y ~ ., training))
  cat(sprintf("Test accuracy in memory: %.4f\n", in_memory))
  compare <- function(what, fit) {
    report(what, accuracy(fit), "within 0.01", accuracy(fit) > in_memory - 0.01)
  }
  sorted <- write_table(training[order(training$y), ], file.path(folder, "sorted.csv"))
  shards <- lapply(1:4, function(i) {
    csv_chunks(write_table(training[1:4 == i, ], file.path(folder, paste0(i, ".csv"))))
  })
  previous <- future::plan(future::multisession, workers = 2)
  on.exit(future::plan(previous))
  c(
    compare("Sorted by class", perceptron_stream(csv_chunks(sorted), y ~ ., cache_dir = folder)),
    compare("Four shards on two processes", perceptron_mix(shards, y ~ ., cache_dir = folder))
  )
}

check_workers <- function(folder) {
  shards <- lapply(1:4, function(i) {
    path <- file.path(folder, paste0(i, ".csv"))
    csv_chunks(write_table(table_rows(1e5, i), path, ceiling(10 * options$gigabytes)))
  })
  runs <- lapply(1:2, function(workers) {
    # A cluster of one is a real process, whereas multisession would run in this one.
    previous <- future::plan(future::cluster, workers = workers)
    on.exit(future::plan(previous))
    set.seed(1)
    run <- time_call(function() perceptron_mix(shards, y ~ ., cache_dir = folder))
    cat(sprintf("%.0f rows on %d worker(s): %.1f s\n", run$value$nobs, workers, run$seconds))
    run
  })
  gain <- runs[[1]]$seconds / runs[[2]]$seconds
  gap <- max(abs(coef(runs[[1]]$value) - coef(runs[[2]]$value)))
  c(
    report("Two workers against one", gain, "at least 1.6", gain >= 1.6),
    report("Largest difference between their coefficients", gap, "0", gap == 0)
  )
}

run_check <- function(check) {
  folder <- tempfile("stream-memory-", options$folder)
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  check(folder)
}

checks <- list(
  memory = check_memory, reading = check_reading, sorted = check_sorted, workers = check_workers
)
chosen <- match.arg(strsplit(options$only, ",")[[1]], names(checks), several.ok = TRUE)
cat(describe_machine(), "\n")
quit(status = as.integer(!all(unlist(lapply(checks[chosen], run_check)))))
