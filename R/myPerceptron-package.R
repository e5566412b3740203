#' Fast, exact perceptrons
#'
#' A perceptron learns to sort examples into classes. It gives each example a score, which is a
#' weighted sum of its features, and changes the weights each time it gets an example wrong. This
#' package has perceptrons for teaching, with tables and pictures of every step, and fast ones for
#' real data.
#'
#' The fast code never changes a decision. Whenever rounding could matter, it computes the score as
#' R's `sum()` does. So a result does not depend on the processor's vector width or on the number
#' of threads.
#'
#' # Where to start
#'
#' | To | Use | Read |
#' | --- | --- | --- |
#' | Work with plain weight vectors | [myPerceptron.train()] | `vignette("myPerceptron")` |
#' | Teach | [textbook_perceptron()], [replay()], [separability()] | `vignette("teaching")` |
#' | Classify tables or text | [perceptron()] | `vignette("real-data")` |
#' | Go beyond memory | [perceptron_stream()], [perceptron_mix()] | `vignette("large-data")` |
#'
#' # Options
#'
#' * `myPerceptron.threads`: a whole number of threads, for calls that are not given `threads`.
#'   Its default is described under "Threads".
#' * `myPerceptron.vector_bits`: 128, 256 or 512, the widest vectors to use. The default is the
#'   widest that the processor has. Processors other than x86-64 use 128.
#'
#' # Threads
#'
#' By default a call uses the cores that R is allowed, up to 8:
#'
#' * [parallelly::availableCores()] counts them, once in each session. It follows the CPU affinity
#'   on Linux, a container's quota, and job schedulers such as Slurm.
#' * The environment variable `OMP_THREAD_LIMIT` and the option `mc.cores` lower the number.
#' * A parallel worker uses one thread, because other workers use the other cores. This covers
#'   [parallel::mclapply()], socket clusters, future and mirai.
#'
#' Threads share the reading, scaling and copying of data, prediction, kernels, and the runs of a
#' cross-validation. A large default fit of shuffled rows trains parts of them side by side. With a
#' `rule` of your own, the updates of a linear model come one after another, mostly on one core.
#'
#' The argument `threads` and the option `myPerceptron.threads` replace this default. Under
#' `R CMD check` there are never more than 2 threads.
#'
#' # Limits
#'
#' Input past a limit is refused with a message that says what to change. A dense matrix may have
#' more than 2^31 cells. The limits of files, pictures and [separability()] are on their own pages.
#'
#' | What | Limit |
#' | --- | --- |
#' | Classes | 10,000 |
#' | Weights: columns times classes | 100 million |
#' | Epochs of a model | 100 million |
#' | Data kept by a trace | 1 million values |
#' | Table of steps | 100 million cells |
#' | Grid | 500 million cells |
#' | Rows of a kernel model | 1 million, and 100 million rows times classes |
#' | Kernel or voted model, checked as it grows | 30 million updates, 250 million stored values |
#'
#' # Saved models
#'
#' A model is plain data, which [saveRDS()] stores without its training rows: see
#' [perceptron_input]. Its `format` element is the version of its layout.
#' Later releases open every earlier format; a newer one gets an error.
#'
#' @useDynLib myPerceptron, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% caller_env current_env
#' @importFrom cli cli_abort cli_warn
"_PACKAGE"
