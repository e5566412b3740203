# Text classification from raw strings, with no settings, beside scikit-learn and fastText.
#
#   Rscript inst/bench/text.R --data=DIR [options]
#
#   --data=DIR     holds NAME_train.tsv and NAME_test.tsv for each set, which may end in .xz: UTF-8,
#                  with the columns `label` and `text` and no quoting. See lib/text-nltk.py
#   --only=REGEX   the sets whose name matches
#   --seeds=5      fits of ours; the mean accuracy and the best time count. A peer runs once
#   --with=LIST    the peers: fastText, and scikit-learn's words, characters and both
#   --batches      instead, 100 rows and then 90 partial_fit() calls of 10, beside one fit of those
#   --alone        run only myPerceptron
#   --peers=DIR    the peers' conda environment (or MYPERCEPTRON_PEERS); micromamba makes it
#
# Needs the R packages jsonlite, processx and stringi. Times are in seconds, and `one_ms` is the
# milliseconds to predict one short string.

library(myPerceptron)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in list.files(file.path(here, "lib"), "[.]R$", full.names = TRUE)) source(file)

peers_home <- file.path(tools::R_user_dir("myPerceptron", "cache"), "peers")
options <- parse_options(list(
  data = ".", only = "", seeds = 5L, alone = FALSE, batches = FALSE,
  with = "words,characters,both,fastText",
  peers = Sys.getenv("MYPERCEPTRON_PEERS", peers_home)
))

run_ours <- function(paths) {
  train <- read_text_set(paths[1L])
  test <- read_text_set(paths[2L])
  short <- substr(test$text[1L], 1L, 60L)
  runs <- vapply(seq_len(options$seeds), FUN.VALUE = double(5L), function(seed) {
    set.seed(seed)
    fit <- measure(function() perceptron(label ~ bag_of_words(text), train))
    predicted <- measure(function() predict(fit$value, test))
    one <- time_call(function() predict(fit$value, short), repeats = 200L)
    c(
      accuracy = mean(predicted$value == test$label), fit = fit$seconds,
      predict = predicted$seconds, one_ms = 1000 * one$seconds, peak_mb = fit$peak_bytes / 1e6
    )
  })
  times <- apply(runs[2:4, , drop = FALSE], 1L, min)
  c(accuracy = mean(runs[1L, ]), times, peak_mb = max(runs[5L, ]))
}

# `saved` goes through a file between the calls, which forgets the counts of rare terms.
run_batches <- function(paths) {
  train <- read_text_set(paths[1L])
  test <- read_text_set(paths[2L])
  start <- function(rows) {
    perceptron(label ~ bag_of_words(text), rows, classes = sort(unique(train$label)))
  }
  after_saving <- function(fit, rows) partial_fit(unserialize(serialize(fit, NULL)), rows)
  rowMeans(vapply(seq_len(options$seeds), FUN.VALUE = double(3L), function(seed) {
    set.seed(seed)
    rows <- train[sample(nrow(train), 1000L), ]
    first <- start(rows[1:100, ])
    batches <- split(rows[-(1:100), ], rep(1:90, each = 10L))
    fits <- list(
      one_fit = start(rows), batches = Reduce(partial_fit, batches, first),
      saved = Reduce(after_saving, batches, first)
    )
    vapply(fits, function(fit) mean(predict(fit, test) == test$label), 1)
  }))
}

run_peer <- function(peer, paths) {
  script <- file.path(here, "lib", "text-peers.py")
  python <- peer_python(options$peers)
  output <- processx::run(python, c(script, peer, paths), env = peer_variables())
  c(unlist(jsonlite::fromJSON(output$stdout)), one_ms = NA, peak_mb = NA)
}

files <- grep(options$only, list.files(options$data, "_train[.]tsv([.]xz)?$"), value = TRUE)
if (length(files) == 0L) stop("No NAME_train.tsv in --data matches.", call. = FALSE)
cat(describe_machine(), "\n")
for (file in files) {
  paths <- file.path(options$data, c(file, sub("_train[.]tsv", "_test.tsv", file)))
  cat("\n", sub("_train[.]tsv.*", "", file), "\n", sep = "")
  if (options$batches) {
    print(round(run_batches(paths), 4L))
    next
  }
  peers <- if (!options$alone) strsplit(options$with, ",")[[1L]]
  results <- list(myPerceptron = run_ours(paths))
  results[peers] <- lapply(peers, run_peer, paths)
  print(round(do.call(rbind, results), 4L), na.print = "")
}
