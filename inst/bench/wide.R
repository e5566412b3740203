# Looks for slow paths: times every export through every kind of input, with every rule, summary
# and penalty, on usual and odd shapes. Prints the widest gaps between a measurement and its limit.
#
#   Rscript inst/bench/wide.R [options]
#
#   --shapes=REGEX --inputs=REGEX --jobs=REGEX   a part of the cases; lib/wide-*.R name them
#   --rounds=2   runs of each case; the best counts
#   --top=40     gaps to print
#   --csv=FILE   also write every measurement
#
# Needs data.table, and the packages that myPerceptron suggests.

library(myPerceptron)
options(cli.progress_show_after = Inf)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in list.files(file.path(here, "lib"), "[.]R$", full.names = TRUE)) source(file)
options <- parse_options(
  list(shapes = "", inputs = "", jobs = "", rounds = 2L, top = 40L, csv = "")
)
large_bytes <- 5e7
longest_case_seconds <- 120
baselines <- c(dense = "matrix", sparse = "dgCMatrix", text = "strings")
grDevices::png(tempfile(), 1000L, 1000L)

matching <- function(items, pattern, always = NULL) {
  items[grepl(pattern, names(items)) | names(items) %in% always]
}

time_case <- function(call, shape, input, job, data_bytes = NA) {
  run <- function() suppressMessages(suppressWarnings(call()))
  setTimeLimit(elapsed = longest_case_seconds)
  on.exit(setTimeLimit())
  # A collection takes longer than most small cases, and their memory is not judged.
  measure_first <- if (isTRUE(data_bytes < large_bytes)) time_call else measure
  best <- tryCatch({
    first <- measure_first(run)
    repeats <- ceiling(0.02 / first$seconds)
    later <- replicate(options$rounds - 1L, time_call(run, repeats)$seconds)
    # A vote keeps the rows that it moved along. They are its result, not a working copy.
    kept <- if (inherits(first$value, "perceptron")) utils::object.size(first$value$expansion)
    peak_bytes <- c(first$peak_bytes, NA)[1L] - sum(as.numeric(kept))
    list(seconds = min(first$seconds, unlist(later)), peak_bytes = peak_bytes)
  }, error = function(error) {
    cat("FAILED", shape, input, job, conditionMessage(error), "\n")
    list(seconds = NA, peak_bytes = NA)
  })
  data.frame(shape, input, job, best, data_bytes)
}

time_shape <- function(make_data, shape) {
  message("Timing ", shape)
  data <- make_data()
  inputs <- matching(wide_inputs(data, tempdir()), options$inputs, baselines)
  do.call(rbind, Map(function(input, name) {
    jobs <- matching(wide_jobs(input, data, tempdir()), options$jobs, c("default", "read"))
    bytes <- as.numeric(utils::object.size(data$x))
    do.call(rbind, Map(time_case, jobs, shape, name, names(jobs), bytes))
  }, inputs, names(inputs)))
}

shapes <- matching(wide_shapes, options$shapes)
singles <- matching(single_jobs(), options$jobs)
times <- do.call(rbind, c(
  Map(time_shape, shapes, names(shapes)),
  Map(function(single, job) time_case(single$call, "own", "own", job), singles, names(singles))
))
if (nzchar(options$csv)) utils::write.csv(times, options$csv, row.names = FALSE)

# The seconds of the case that differs from each measured one as the arguments say.
seconds_with <- function(shape = times$shape, input = times$input, job = times$job) {
  times$seconds[match(paste(shape, input, job), paste(times$shape, times$input, times$job))]
}

gaps_in <- function(measure, value, limit, where) {
  gaps <- data.frame(times[1:4], measure, value, limit, gap = value / limit)
  gaps[where & !is.na(gaps$gap), ]
}

from_singles <- function(field) {
  vapply(times$job, function(job) c(singles[[job]][[field]], NA)[1L], 0)
}

baseline <- baselines[match(sub("-.*", "", times$shape), names(baselines), nomatch = 1L)]
# What a user would do without a stream: read the whole source, and then work in memory.
in_memory <- seconds_with(job = "read") +
  seconds_with(input = baseline, job = ifelse(times$job == "stream", "default", "predict"))
linear_fit <- times$job %in% names(linear_variants(0L))
large <- times$data_bytes > large_bytes & times$shape != "own"
own <- times$shape == "own"
copies <- times$peak_bytes / times$data_bytes
gaps <- rbind(
  gaps_in("time / matrix input", times$seconds / seconds_with(input = baseline),
          ifelse(times$input %in% c("data-frame", "formula"), 1.3, 2),
          times$input != baseline & (large | times$seconds > 0.05)),
  gaps_in("time / in memory", times$seconds / in_memory, 2,
          times$job %in% c("stream", "predict-source") & times$seconds > 0.05),
  gaps_in("time / default fit", times$seconds / seconds_with(job = "default"), 2,
          linear_fit & times$seconds > 0.01),
  gaps_in("time / a tenth of the rows", times$seconds / seconds_with(sub("-x10", "", times$shape)),
          20, endsWith(times$shape, "-x10") & times$seconds > 0.05),
  gaps_in("seconds", times$seconds, 0.005, times$shape == "ten-rows" & linear_fit),
  gaps_in("seconds", times$seconds, from_singles("limit"), own),
  # The allowances beyond one copy and none are for labels, row order and results.
  gaps_in("memory / data", copies, 1.5,
          large & baseline != "strings" & (linear_fit | times$job == "train")),
  gaps_in("memory / data", copies, 0.25,
          large & baseline == "matrix" & times$job %in% c("predict", "scores", "f", "classes")),
  gaps_in("memory / result", times$peak_bytes / from_singles("result_bytes"), 1.1, own)
)
gaps <- gaps[order(-gaps$gap), ]
# One cause shows in many cases: a slow input in every job, and a slow job in every input.
by_input <- c("time / matrix input", "time / in memory", "memory / data")
cause <- ifelse(gaps$measure %in% by_input, gaps$input, gaps$job)
worst <- gaps[!duplicated(paste(gaps$shape, gaps$measure, cause)), ]
print(utils::head(worst, options$top), digits = 3L, row.names = FALSE, width = 120L)
cat(sprintf("%d cases, %d failed; %d of %d limits exceeded\n", nrow(times),
            sum(is.na(times$seconds)), sum(gaps$gap > 1), nrow(gaps)))
quit(status = as.integer(anyNA(times$seconds)))
