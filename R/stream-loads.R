# An epoch reads the cache in loads, each small enough for memory.
#
# To shuffle without rewriting the cache, it is seen as equal stretches. Every load takes a run of
# rows from each stretch, starting each epoch from a new point in it, and advance() shuffles the
# load. So each load is a fair sample even of a file sorted by class. None of this depends on how
# the source was cut into chunks.
most_stretches <- 128

count_loads <- function(cache, load_bytes) {
  min(ceiling(cache$bytes / load_bytes), cache$rows)
}

# Each call to advance() copies the weights, so a large model needs large loads.
load_bytes <- function(n_weights) {
  option_count("myPerceptron.stream_bytes") %||% min(max(2^24, 32 * n_weights), 2^30)
}

# Workers draw nothing from R's generator, so that a model does not depend on where they run.
# This is Park and Miller's, which is exact in doubles.
uniform_numbers <- function(count, seed) {
  modulus <- 2^31 - 1
  step <- function(state, ...) (48271 * state) %% modulus
  Reduce(step, seq_len(count), step(1 + seed %% (modulus - 1)), accumulate = TRUE)[-1] / modulus
}

# The runs of load `index`: their first rows, from 0, and their lengths. `turns` has a number from
# 0 to below 1 for each stretch; a single 0 gives the rows in order.
load_runs <- function(index, n_loads, n_rows, turns) {
  bounds <- floor(n_rows * seq(0, length(turns)) / length(turns))
  starts <- bounds[-length(bounds)]
  sizes <- diff(bounds)
  done <- floor(sizes * (index - 1) / n_loads)
  counts <- floor(sizes * index / n_loads) - done
  from <- (done + floor(turns * sizes)) %% sizes
  before_end <- pmin(counts, sizes - from)
  runs <- list(firsts = c(starts + from, starts), counts = c(before_end, counts - before_end))
  lapply(runs, `[`, runs$counts > 0)
}

# Folds `visit(value, examples, index, n_loads)` over the loads: shuffled if there is a `seed`.
# `examples` is what advance() takes, with the rows' own weights and their `positions` in the cache.
fold_loads <- function(cache, layout, value, visit, seed = NULL, call) {
  n_loads <- count_loads(cache, layout$load_bytes)
  n_stretches <- min(most_stretches, cache$rows %/% n_loads)
  turns <- if (is.null(seed) || n_loads == 1) 0 else uniform_numbers(n_stretches, seed)
  for (index in seq_len(n_loads)) {
    runs <- load_runs(index, n_loads, cache$rows, turns)
    value <- visit(value, read_load(cache, runs, layout, call), index, n_loads)
  }
  value
}

read_load <- function(cache, runs, layout, call) {
  load <- with_core_errors(call = call, row_file_read(
    file.path(cache$folder, "examples"), runs$firsts, runs$counts, cache$sparse,
    new_runtime(layout$threads)
  ))
  list(
    x = if (cache$sparse) new_sparse_rows(load, layout$width) else load$values,
    codes = cache$codes[load$labels], positive = layout$positive,
    weights = if (cache$has_weights) load$weights,
    positions = function() rep(runs$firsts, runs$counts) + sequence(runs$counts)
  )
}

# Rows are set aside by their position. Multiples of an irrational number spread evenly over any
# run of rows, so a share is fair to every class of a sorted or a periodic file.
is_held_out <- function(positions, share) {
  (positions * (sqrt(5) - 1) / 2) %% 1 < share
}

is_in_fold <- function(positions, fold) {
  floor((positions * sqrt(2)) %% 1 / fold$share) == fold$index - 1
}
