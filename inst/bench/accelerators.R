# Times each accelerator on and off, at each vector width, on a workload that suits it.
#
#   Rscript inst/bench/accelerators.R [NAME ...]
#
# Needs the R packages data.table and mlbench. It prints the table of CONTRIBUTING.md.

library(myPerceptron)
options(cli.progress_show_after = Inf)
here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in list.files(file.path(here, "lib"), "[.]R$", full.names = TRUE)) source(file)

original <- function(data, epochs) function() train_quietly(data, epochs)

averaged <- function(data) function() perceptron(data$x, data$y, rule_online(), epochs = 10)

voting <- function(data, epochs) {
  fit <- perceptron(data$x, data$y, combine = "vote", epochs = epochs)
  function() predict(fit, data$x[1:1000, ])
}

random_classes <- function(data, n) replace(data, "y", list(sample(n, length(data$y), TRUE)))

workloads <- alist(
  float_filter = list("Averaged fit, 20,000 x 500", averaged(dense_data(2e4, 500))),
  window_scan = list("Original rule, 10,000 x 2", original(dense_data(1e4, 2), 1000)),
  row_skipper = list("The same, 200,000 x 20, no noise", original(dense_data(2e5, 20, 0), 500)),
  margin_cache = list("The same, Sonar", original(mlbench_data("Sonar", "Class"), 276347)),
  lookahead = list("The same, 100,000 x 500", original(dense_data(1e5, 500), 10)),
  product_table = list("A vote's predictions, 300 columns", voting(dense_data(3000, 300, 0.2), 10)),
  lazy_votes = list("The same, 200 classes", voting(random_classes(dense_data(3000, 10), 200), 3))
)

gain <- function(name, call, bits) {
  options(myPerceptron.vector_bits = bits)
  seconds <- replicate(5, vapply(list(name, character()), function(off) {
    myPerceptron:::core_accelerators(off)
    measure(call)$seconds
  }, 0))
  min(seconds[1, ]) / min(seconds[2, ])
}

cat("| Accelerator | Workload | 512 bits | 256 bits | 128 bits |\n|---|---|---|---|---|\n")
chosen <- commandArgs(trailingOnly = TRUE)
for (name in if (length(chosen) > 0L) chosen else names(workloads)) {
  workload <- eval(workloads[[name]])
  gains <- vapply(c(512, 256, 128), gain, 0, name = name, call = workload[[2]])
  cells <- c(sprintf("`%s`", name), workload[[1]], signif(gains, 3))
  cat("|", paste(cells, collapse = " | "), "|\n")
}
