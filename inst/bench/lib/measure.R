# Resident memory in bytes: "VmRSS" is the present size and "VmHWM" the peak. NA outside Linux.
resident_bytes <- function(pid, field) {
  status <- file.path("/proc", pid, "status")
  if (!file.exists(status)) {
    return(NA_real_)
  }
  1024 * as.numeric(gsub("\\D", "", grep(field, readLines(status), value = TRUE)))
}

# Adds to the list that `run()` returns how far process `pid` grew while it ran.
with_peak_memory <- function(pid, run) {
  reset <- file.path("/proc", pid, "clear_refs")
  if (file.exists(reset)) cat("5", file = reset)
  before <- resident_bytes(pid, "VmRSS")
  outcome <- run()
  outcome$peak_bytes <- max(0, resident_bytes(pid, "VmHWM") - before)
  outcome
}

# Seconds per call and value of `call()`. Repeat calls that are too short for the clock.
time_call <- function(call, repeats = 1L) {
  start <- Sys.time()
  for (i in seq_len(repeats)) value <- call()
  list(seconds = as.numeric(Sys.time() - start, units = "secs") / repeats, value = value)
}

# The same with peak memory, from a freshly collected heap.
measure <- function(call, repeats = 1L) {
  gc()
  with_peak_memory(Sys.getpid(), function() time_call(call, repeats))
}

describe_machine <- function() {
  info <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo") else character()
  field <- function(name) sub(".*: ", "", grep(name, info, value = TRUE)[1L])
  flags <- strsplit(field("^flags"), " ")[[1L]]
  vectors <- c(avx512f = "AVX-512", avx2 = "AVX2")
  toString(stats::na.omit(c(
    field("^model name"), paste(parallel::detectCores(), "cores"),
    vectors[names(vectors) %in% flags][1L], R.version$platform
  )))
}
