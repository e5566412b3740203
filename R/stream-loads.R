# An epoch reads the cache in loads, each small enough for memory.
#
# To shuffle without rewriting the cache, it is seen as equal stretches. Every load takes a run of
# rows from each stretch, starting each epoch from a new point in it, and advance() shuffles the
# load. So each load is a fair sample even of a file sorted by class. None of this depends on how
# the source was cut into chunks.
most_stretches <- 128

# Each call to advance() copies the weights, so a large model needs large loads.
load_bytes <- function(n_weights) {
  option_count("myPerceptron.stream_bytes") %||% min(2^24 + 100 * n_weights, 2^30)
}

# Workers draw nothing from R's generator, so that a model does not depend on where they run.
# This is Park and Miller's, which is exact in doubles.
uniform_numbers <- function(count, seed) {
  modulus <- 2^31 - 1
  step <- function(state, ...) (48271 * state) %% modulus
  Reduce(step, seq_len(count), step(1 + seed %% (modulus - 1)), accumulate = TRUE)[-1] / modulus
}

# How an epoch walks the cache: each of `n_loads` takes `step` rows from every stretch. Without a
# `seed` there is one stretch, read in order.
plan_loads <- function(n_rows, load_rows, seed = NULL) {
  is_shuffled <- !is.null(seed) && load_rows < n_rows
  n_stretches <- if (is_shuffled) min(most_stretches, load_rows) else 1
  bounds <- floor(n_rows * seq(0, n_stretches) / n_stretches)
  sizes <- diff(bounds)
  step <- load_rows %/% n_stretches
  list(
    starts = bounds[-length(bounds)], sizes = sizes, step = step,
    n_loads = ceiling(max(sizes) / step),
    turns = if (is_shuffled) floor(sizes * uniform_numbers(n_stretches, seed)) else 0
  )
}

# The runs of load `index`: their first rows, from 0, and their lengths.
load_runs <- function(plan, index) {
  done <- plan$step * (index - 1)
  counts <- pmin(plan$step, plan$sizes - done)
  from <- (done + plan$turns) %% plan$sizes
  before_end <- pmin(counts, plan$sizes - from)
  runs <- list(
    firsts = c(plan$starts + from, plan$starts), counts = c(before_end, counts - before_end)
  )
  lapply(runs, `[`, runs$counts > 0)
}

# Folds `visit(value, examples, index, n_loads)` over the loads: shuffled if there is a `seed`.
# `examples` is what advance() takes, with the rows' own weights and their `positions()` in the
# cache. The environment `cache$spare` keeps a load's memory for the next to overwrite, so `visit`
# must not keep `examples$x`.
fold_loads <- function(cache, layout, value, visit, seed = NULL, call) {
  plan <- plan_loads(cache$rows, ceiling(cache$rows * layout$load_bytes / cache$bytes), seed)
  stem <- file.path(cache$folder, "examples")
  runtime <- new_runtime(layout$threads)
  spare <- cache$spare
  for (index in seq_len(plan$n_loads)) {
    runs <- load_runs(plan, index)
    load <- with_core_errors(
      row_file_read(stem, runs$firsts, runs$counts, cache$sparse, spare$load, runtime),
      call = call
    )
    if (length(load$values) >= length(spare$load$values)) {
      spare$load <- load
    }
    examples <- list(
      x = if (cache$sparse) new_sparse_rows(load, layout$width) else load$values,
      codes = cache$codes[load$labels], positive = layout$positive,
      weights = if (cache$has_weights) load$weights,
      positions = function() rep(runs$firsts, runs$counts) + sequence(runs$counts)
    )
    value <- visit(value, examples, index, plan$n_loads)
  }
  value
}

# Rows are set aside by their position. Multiples of an irrational number spread evenly over any
# run of rows, so a share is fair to every class of a sorted or a periodic file.
is_held_out <- function(positions, share) {
  (positions * (sqrt(5) - 1) / 2) %% 1 < share
}

is_in_fold <- function(positions, fold) {
  floor((positions * sqrt(2)) %% 1 / fold$share) == fold$index - 1
}
