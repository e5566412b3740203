# What could crash or hang R is tried in a child process, which is given `seconds` to answer.
in_child <- function(job, ..., seconds = 120) {
  skip_if_not_installed("callr")
  callr::r(function(job, cap_memory, ...) {
    library(myPerceptron)
    loadNamespace("Matrix")
    options(cli.condition_width = Inf)
    assign("cap_memory", cap_memory, globalenv())
    job(...)
  }, list(portable(job), portable(cap_memory), ...), timeout = seconds)
}

portable <- function(fun) {
  environment(fun) <- globalenv()
  fun
}

# Lets this process map only `megabytes` more than it has now.
cap_memory <- function(megabytes) {
  gc()
  mapped <- grep("VmSize", readLines("/proc/self/status"), value = TRUE)
  bytes <- 1024 * as.numeric(gsub("\\D", "", mapped)) + 1e6 * megabytes
  stopifnot(system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f:", bytes))) == 0L)
}

skip_unless_memory_caps <- function() {
  skip_on_cran()
  skip_if_not(nzchar(Sys.which("prlimit")), "prlimit is needed to cap memory")
  skip_if(nzchar(Sys.getenv("ASAN_OPTIONS")), "the address sanitizer cannot run under a cap")
}
