# How a call into C++ may use the machine. `progress` is called now and then with the share done.
new_runtime <- function(threads = NULL, progress = NULL) {
  list(
    threads = thread_count(threads),
    vector_bits = option_count("myPerceptron.vector_bits") %||% Inf,
    progress = progress
  )
}

thread_count <- function(threads = NULL) {
  # These two limits are read at every call, because they change: future sets `mc.cores` for the
  # length of each task. strtoi() gives NA, with no warning, for what is not a whole number.
  limits <- strtoi(c(Sys.getenv("OMP_THREAD_LIMIT"), getOption("mc.cores")), 10L)
  threads <- threads %||% option_count("myPerceptron.threads") %||%
    min(process_cores(), limits, 8, na.rm = TRUE)
  if (threads <= 2) {
    return(max(threads, 1))
  }
  is_checking <- any(nzchar(Sys.getenv(c("_R_CHECK_PACKAGE_NAME_", "_R_CHECK_LIMIT_CORES_"))))
  min(threads, if (is_checking) 2 else 256)
}

this_process <- new.env(parent = emptyenv())

# The cores that this process may use. Asking takes milliseconds, so each process asks once.
process_cores <- function() {
  if (!identical(this_process$id, Sys.getpid())) {
    # Without the second option, parallelly does not look for forks under RStudio.
    rlang::local_options(mc.cores = NULL, parallelly.fork.enable = TRUE)
    this_process$cores <- if (is_parallel_worker()) 1 else parallelly::availableCores()[[1L]]
    this_process$id <- Sys.getpid()
  }
  this_process$cores
}

# A fork inherits its parent's id in `this_process`. The workers of a socket cluster and of mirai
# show only in the command that started them.
is_parallel_worker <- function() {
  !is.null(this_process$id) || any(grepl("^MASTER=|^mirai::daemon", commandArgs())) ||
    parallelly::isForkedChild()
}

option_count <- function(name) {
  value <- getOption(name)
  if (!is.null(value)) {
    check_number(value, min = 1, whole = TRUE, arg = paste0("options(", name, ")"), call = NULL)
  }
  value
}

# The bar is made at the first report, so that short fits pay nothing for it.
progress_reporter <- function(name, frame = caller_env()) {
  force(frame)
  bar <- NULL
  function(done) {
    bar <<- bar %||% cli::cli_progress_bar(name, total = 1000, .envir = frame)
    cli::cli_progress_update(id = bar, set = min(floor(1000 * done), 999), .envir = frame)
  }
}

# Evaluates a call into C++, and words its failures. `x` is the features that it reads.
with_core_errors <- function(expr, x = NULL, arg = "x", call = caller_env()) {
  withCallingHandlers(expr, `C++Error` = function(error) {
    switch(class(error)[1L],
      "perceptron::NotFinite" = {
        check_finite(x, arg, call)
        abort_overflow(call)
      },
      "perceptron::Overflow" = abort_overflow(call),
      "perceptron::DamagedModel" = abort_damaged_model(call, conditionMessage(error)),
      "perceptron::DamagedMatrix" = cli_abort(c(
        "{.arg {arg}} is a damaged sparse matrix: its slots do not agree with each other.",
        i = "{.code validObject()} gives the details."
      ), call = call),
      "perceptron::ExpansionTooLarge" = cli_abort(c(
        "The model passed its limit of 30 million stored updates or 250 million stored values.",
        i = "Use fewer {.arg epochs} or rows, or a linear model with {.code combine = \"average\"}."
      ), call = call),
      "std::bad_alloc" = cli_abort("There is not enough memory for this call.", call = call)
    )
  })
}

abort_overflow <- function(call) {
  cli_abort(c(
    "The weights or scores overflow: they are too large for a double.",
    i = "Rescale the data, or use a smaller learning rate."
  ), class = "perceptron_overflow", call = call)
}

abort_damaged_model <- function(call, why = "its parts do not agree with each other") {
  cli_abort(
    "The model is damaged: {why}. Fit it again.",
    class = "perceptron_damaged", call = call
  )
}
