# Times myPerceptron beside scikit-learn, mlpack, Vowpal Wabbit, e1071 and plain R loops.
#
#   Rscript inst/bench/speed.R [options]
#
#   --quick        a fifth of the rows and two rounds: about a minute
#   --only=REGEX   the workloads whose id matches, such as --only='^train|grid'
#   --shape=0.8    scale rows and columns
#   --rounds=5     rounds of ours and the peers in turn; the best time of each counts
#   --bits=512,256 the vector widths to time, of those that the processor has
#   --alone        time only myPerceptron
#   --csv=FILE     also write the results; vignettes/speed.csv feeds the speed page
#   --peers=DIR    the peers' conda environment (or MYPERCEPTRON_PEERS); micromamba makes it
#   --fashion=DIR  the Fashion-MNIST files, as in Debian's dataset-fashion-mnist
#
# Needs the R packages data.table, e1071, jsonlite, mlbench and processx. Exits with status 1 if a
# workload fails or the two sides did different work.

library(myPerceptron)
options(cli.progress_show_after = Inf)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in list.files(file.path(here, "lib"), "[.]R$", full.names = TRUE)) source(file)

peers_home <- file.path(tools::R_user_dir("myPerceptron", "cache"), "peers")
options <- parse_options(list(
  quick = FALSE, only = "", shape = 1, rounds = 0L, alone = FALSE, csv = "", bits = "512,256,128",
  peers = Sys.getenv("MYPERCEPTRON_PEERS", peers_home),
  fashion = "/usr/share/datasets/fashion-mnist"
))
if (options$rounds == 0L) options$rounds <- if (options$quick) 2L else 5L

widths <- Filter(
  function(bits) myPerceptron:::core_vector_bits(list(vector_bits = bits)) == bits,
  as.numeric(strsplit(options$bits, ",")[[1L]])
)

# The best outcome of ours at each width, then of ours on one thread, and of each peer. A peer far
# behind the fastest leaves after one round.
race <- function(contest, ask, rounds) {
  repeats <- if (is.null(contest$repeats)) 1L else contest$repeats
  runner <- function(bits, threads = NULL) {
    function(ask) {
      base::options(myPerceptron.vector_bits = bits, myPerceptron.threads = threads)
      measure(contest$ours, repeats)
    }
  }
  ours <- c(Map(runner, widths), runner(widths[1L], threads = 1))
  runners <- c(ours, contest$peers)
  own <- seq_along(ours)
  best <- lapply(runners, function(run) list(seconds = Inf))
  running <- seq_along(runners)
  for (round in seq_len(rounds)) {
    # Whatever follows a peer finds the memory cold, so our widths take turns to go first.
    for (i in c((own + round) %% length(own) + 1L, setdiff(running, own))) {
      outcome <- runners[[i]](ask)
      peak_bytes <- max(outcome$peak_bytes, best[[i]]$peak_bytes)
      if (outcome$seconds < best[[i]]$seconds) best[[i]] <- outcome
      best[[i]]$peak_bytes <- peak_bytes
    }
    seconds <- vapply(best[-own], `[[`, 0, "seconds")
    running <- c(own, length(own) + which(seconds < 1.5 * min(seconds, Inf)))
  }
  list(ours = best[seq_along(widths)], alone = best[[max(own)]], peers = best[-own][order(seconds)])
}

run_workload <- function(workload, ask, bandwidth) {
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  contest <- workload$prepare(folder)
  if (options$alone) contest$peers <- NULL else if (!is.null(contest$data)) {
    send_data(ask, contest$data)
  }
  best <- race(contest, ask, options$rounds)
  agrees <- vapply(best$peers, function(peer) {
    contest$same_work(best$ours[[1L]]$value, peer$value)
  }, NA)
  peer_seconds <- c(vapply(best$peers, `[[`, 0, "seconds"), NA)[[1L]]
  seconds <- vapply(best$ours, `[[`, 0, "seconds")
  data.frame(
    id = workload$id, job = workload$job, shape = contest$shape, epochs = c(contest$epochs, NA)[1L],
    bits = widths, peer = c(names(best$peers), NA)[1L], seconds, peer_seconds,
    one_thread_seconds = ifelse(widths == widths[1L], best$alone$seconds, NA),
    ratio = peer_seconds / seconds, target = rep_len(workload$target, 2L)[1L + (widths == 128)],
    bandwidth_share = c(contest$bytes, NA)[1L] / seconds / bandwidth,
    peak_mb = vapply(best$ours, `[[`, 0, "peak_bytes") / 1e6, same_work = all(agrees),
    row.names = NULL
  )
}

print_rows <- function(rows) {
  is_below <- !is.na(rows$ratio < rows$target) & rows$ratio < rows$target
  verdict <- ifelse(rows$same_work, ifelse(is_below, "below target", ""), "DIFFERENT WORK")
  cat(sep = "", sprintf(
    "%-12s %4d %9.3g %9.3g %-13s %7.2f %6g %9.0f %7.0f  %s\n", rows$id, rows$bits, rows$seconds,
    rows$peer_seconds, rows$peer, rows$ratio, rows$target, 100 * rows$bandwidth_share, rows$peak_mb,
    verdict
  ))
  rows
}

ask <- if (!options$alone) start_peers(options$peers, file.path(here, "lib", "peers.py"))
peers <- if (options$alone) list(bandwidth = NA) else ask("describe")
setting <- data.frame(
  machine = describe_machine(), bandwidth_gb = peers$bandwidth / 1e9,
  software = toString(c(paste("R", getRversion()), peers$versions)), rounds = options$rounds
)
cat(sprintf("%s; memory reads at %.0f GB/s\n%s\n\n", setting$machine, setting$bandwidth_gb,
            setting$software))
cat("workload     bits   ours, s   peer, s fastest peer    ratio target % of GB/s peak MB\n")

chosen <- Filter(
  function(workload) grepl(options$only, workload$id),
  workloads(options$shape, share = if (options$quick) 0.2 else 1, options$fashion)
)
if (length(chosen) == 0L) stop("No workload matches --only=", options$only, call. = FALSE)
results <- do.call(rbind, lapply(chosen, function(workload) {
  tryCatch(print_rows(run_workload(workload, ask, peers$bandwidth)), error = function(error) {
    cat(sprintf("%-12s FAILED: %s\n", workload$id, conditionMessage(error)))
  })
}))

if (nzchar(options$csv)) {
  table <- rapply(cbind(results, setting), signif, "numeric", how = "replace", digits = 3L)
  utils::write.csv(table, options$csv, row.names = FALSE)
}
quit(status = as.integer(length(unique(results$id)) < length(chosen) || !all(results$same_work)))
