# A pass reads the cache in loads, each small enough for memory. Nothing here depends on how the
# sources were cut into chunks.

# The shards' `caches` as one run of rows:
#
#   starts           where each shard starts in it, from 0, and then its length
#   codes, ranks     for each label of each shard in turn: its class, and that class's rows in
#                    earlier shards. A shard's first label is at `label_starts` + 1
#   load_rows        the most rows in a load
#   parts            how many tasks share a shuffled epoch
new_layout <- function(caches, width, n_classes, threads) {
  gather <- function(part) unlist(lapply(caches, `[[`, part), use.names = FALSE)
  codes <- gather("codes")
  counts <- gather("counts")
  n_rows <- sum(counts)
  # The weights are copied for each load, so a large model needs large loads.
  load_bytes <- option_count("myPerceptron.stream_bytes") %||%
    min(4e7 + 100 * width * count_units(n_classes), 2^30)
  bytes <- 40 * n_rows + sum(gather("values") * ifelse(gather("sparse"), 12, 8))
  list(
    starts = cumsum(c(0, gather("rows"))), sparse = gather("sparse"), width = width,
    has_weights = any(gather("has_weights")), has_groups = any(gather("has_groups")),
    cells = sum(gather("values")), codes = codes,
    ranks = stats::ave(counts, codes, FUN = cumsum) - counts,
    label_starts = cumsum(c(0L, lengths(lapply(caches, `[[`, "codes")))),
    load_rows = ceiling(n_rows * load_bytes / bytes), threads = threads,
    parts = count_parts(length(caches), n_rows, width)
  )
}

# An epoch moves the mixed weights only as far as one part moves them. If the parts had fewer rows
# than this, or too few to meet the rare columns, the model would fall short of a fit in memory.
count_parts <- function(n_shards, n_rows, n_columns) {
  min(n_shards, max(n_rows %/% max(25000, 2 * n_columns), 1))
}

# The numbers of the `loads` that a shard's task reads, and a function that gives a load's `runs`:
# their `first` rows, from 0, and their `count` of rows.
#
# Without a `seed`, those are the shard's own rows, in order. With one, the rows of all the shards
# are cut into up to 128 stretches, and every load takes a run from each stretch, starting from a
# new point each epoch. So each load is a fair sample, even if files are sorted or split by class.
plan_loads <- function(layout, shard, seed = NULL) {
  n_parts <- if (is.null(seed)) 1 else layout$parts
  range <- if (is.null(seed)) layout$starts[shard + 0:1] else range(layout$starts)
  n_rows <- diff(range)
  n_loads <- min(n_parts * ceiling(n_rows / n_parts / layout$load_rows), n_rows)
  is_mixed <- !is.null(seed) && n_loads > 1
  n_stretches <- if (is_mixed) min(128, n_rows %/% n_loads) else 1
  bounds <- range[1] + floor(n_rows * seq(0, n_stretches) / n_stretches)
  starts <- bounds[-length(bounds)]
  sizes <- diff(bounds)
  # The fractions of multiples of an irrational number are spread evenly, and need no generator.
  turns <- if (is_mixed) floor(sizes * ((seed + seq_along(sizes)^2) * sqrt(2)) %% 1) else 0
  runs <- function(index) {
    done <- floor(sizes * (index - 1) / n_loads)
    count <- floor(sizes * index / n_loads) - done
    from <- (done + turns) %% sizes
    before_end <- pmin(count, sizes - from)
    runs <- list(first = c(starts + from, starts), count = c(before_end, count - before_end))
    lapply(runs, `[`, runs$count > 0)
  }
  list(loads = seq(if (is.null(seed)) 1 else shard, n_loads, by = n_parts), runs = runs)
}

# Cuts runs where one shard ends and the next begins. Their `first` rows then count within `shard`.
runs_by_shard <- function(runs, starts) {
  ends <- runs$first + runs$count
  from <- findInterval(runs$first, starts)
  n_pieces <- findInterval(ends - 1, starts) - from + 1
  shard <- sequence(n_pieces, from)
  first <- pmax(rep(runs$first, n_pieces), starts[shard])
  count <- pmin(rep(ends, n_pieces), starts[shard + 1]) - first
  list(shard = shard, first = first - starts[shard], count = count)
}

# Calls `visit(examples, index)` on each load of a plan. The features `examples$x` lie in memory of
# the core's, which the next load overwrites. A shard that stays in this process keeps that memory
# from one pass to the next, as its `load`.
each_load <- function(shard, job, plan, call, visit) {
  layout <- c(job$layout, has_ranks = !is.null(job$split$held_out))
  pointer <- shard$load %||% local_load(current_env())
  for (index in plan$loads) {
    runs <- runs_by_shard(plan$runs(index), layout$starts)
    runs$stem <- cache_stem(cache_folders(shard, runs$shard, job$encoding, call))
    runs$sparse <- layout$sparse[runs$shard]
    runtime <- new_runtime(layout$threads)
    read <- with_core_errors(core_read_load(pointer, runs, layout, runtime), call = call)
    labels <- rep(layout$label_starts[runs$shard], runs$count) + read$labels
    load <- list(pointer = pointer, dim = c(length(labels), layout$width))
    class(load) <- "perceptron_load"
    visit(index = index, list(
      x = with_ramps(load, job$encoding$blueprint, any(layout$sparse)),
      codes = layout$codes[labels], weights = read$weights, groups = read$groups,
      rows = rep(layout$starts[runs$shard] + runs$first, runs$count) + sequence(runs$count),
      ranks = if (layout$has_ranks) layout$ranks[labels] + read$ranks
    ))
  }
}

# Memory for loads, until the function whose frame is `frame` ends. R's garbage collector does not
# know how large it is, and would be slow to free it.
local_load <- function(frame) {
  pointer <- core_new_load()
  on_exit_from(frame, function() core_free_load(pointer))
  pointer
}

#' @export
dim.perceptron_load <- function(x) {
  x$dim
}
