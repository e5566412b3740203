# The temporary copy of a source, from which every epoch reads. See src/core/data/row_cache.h.
#
#   folder           where its files are
#   tables           how many chunks wait, as they came, to be encoded
#   rows, values     how many have been encoded
#   counts, weights  for each label, its rows and the sum of their weights
#   sparse           whether those rows are sparse
#   has_weights      whether any has a weight of its own
#   has_groups       whether they have groups
new_cache <- function(folder) {
  list(
    folder = folder, tables = 0, rows = 0, values = 0, counts = numeric(), weights = numeric(),
    sparse = NULL, has_weights = FALSE, has_groups = FALSE
  )
}

cache_stem <- function(folder) {
  file.path(folder, "examples")
}

# A new folder in `cache_dir`, which is removed when the function whose frame is `call` ends.
local_cache_folder <- function(cache_dir, call) {
  check_text(cache_dir, single = TRUE, call = call)
  parent <- normalizePath(cache_dir, mustWork = FALSE)
  folder <- create_cache_folder(parent, basename(tempfile("perceptron-")), call)
  on_exit_from(call, function() unlink(folder, recursive = TRUE, expand = FALSE))
  folder
}

on_exit_from <- function(frame, action) {
  do.call(on.exit, list(as.call(list(action)), add = TRUE), envir = frame)
}

create_cache_folder <- function(parent, name, call) {
  folder <- file.path(parent, name)
  if (!dir.create(folder, showWarnings = FALSE, mode = "0700")) {
    abort_cache(parent, "It is not a folder that can be written to", call)
  }
  folder
}

abort_cache <- function(folder, reason, call) {
  cli_abort(c(
    "Can't write the temporary cache in {.file {folder}}: {reason}.",
    i = "Free some disk space, or set {.arg cache_dir} to a folder with more."
  ), class = "perceptron_cache_error", call = call)
}

with_cache_errors <- function(expr, folder, call) {
  withCallingHandlers(expr, `perceptron::DiskError` = function(error) {
    abort_cache(folder, conditionMessage(error), call)
  })
}

save_object <- function(object, folder, name, call) {
  bytes <- serialize(object, NULL, xdr = FALSE)
  with_cache_errors(core_append_bytes(file.path(folder, name), bytes), folder, call)
}

load_object <- function(folder, name) {
  path <- file.path(folder, name)
  unserialize(readBin(path, "raw", file.size(path)))
}

# `examples` are the inputs or features `x`, with their `labels`, `weights` and `groups`.
append_table <- function(cache, examples, call) {
  cache$tables <- cache$tables + 1
  save_object(examples, cache$folder, paste0("table-", cache$tables), call)
  cache
}

# A chunk's factors can expand to a hundred times its size, so it is encoded in parts of this size.
most_encoded_cells <- 2^22

# Each table goes as soon as it is encoded, so the disk holds the data only once.
encode_tables <- function(cache, blueprint, report, call) {
  # To encode any rows takes time for every level, so small tables are joined first.
  n_levels <- sum(lengths(lapply(blueprint$records, `[[`, "levels")))
  batch <- list()
  n_rows <- 0
  for (i in seq_len(cache$tables)) {
    name <- paste0("table-", as.double(i))
    batch[[length(batch) + 1L]] <- examples <- load_object(cache$folder, name)
    unlink(file.path(cache$folder, name), expand = FALSE)
    n_rows <- n_rows + length(examples$labels)
    if (i == cache$tables || n_rows >= n_levels || has_text(blueprint)) {
      cache <- encode_examples(cache, join_examples(batch), blueprint, call)
      batch <- list()
      n_rows <- 0
    }
    report(i / cache$tables)
  }
  cache$tables <- 0
  cache
}

join_examples <- function(batch) {
  if (length(batch) == 1L) {
    return(batch[[1L]])
  }
  join <- function(...) {
    if (any(vapply(list(...), is.factor, NA))) {
      return(unlist(lapply(list(...), as.factor)))
    }
    do.call(rbind, lapply(list(...), function(x) do.call(cbind, number_columns(x))))
  }
  part <- function(name) lapply(batch, `[[`, name)
  labels <- unlist(part("labels"))
  weights <- lapply(batch, function(x) x$weights %||% rep(1, length(x$labels)))
  list(
    x = new_table(do.call(Map, c(join, part("x"))), length(labels)), labels = labels,
    weights = if (any(lengths(part("weights")) > 0L)) unlist(weights),
    groups = do.call(c, part("groups"))
  )
}

encode_examples <- function(cache, examples, blueprint, call) {
  n_rows <- nrow(examples$x)
  width <- if (blueprint$sparse) ncol(examples$x) else feature_count(blueprint)
  step <- if (isS4(examples$x)) n_rows else ceiling(most_encoded_cells / width)
  for (first in seq(1, n_rows, by = step)) {
    rows <- seq(first, min(first + step - 1, n_rows))
    part <- if (step < n_rows) lapply(examples, slice_of, rows) else examples
    x <- if (is.data.frame(part$x)) with_learnt_levels(blueprint, part$x, "source", call)
    part$x <- encode_inputs(blueprint, x %||% part$x, "source", call)
    cache <- append_features(cache, part, call)
  }
  cache
}

# The first chunk decides whether rows are stored sparse or dense.
append_features <- function(cache, examples, call) {
  x <- examples$x
  labels <- examples$labels
  weights <- examples$weights
  cache$sparse <- cache$sparse %||% isS4(x)
  rows <- if (cache$sparse) sparse_by_row(x) else dense_by_row(x)
  n_labels <- max(length(cache$counts), labels)
  padded <- function(values) c(values, numeric(n_labels - length(values)))
  counts <- tabulate(labels, n_labels)
  rows$labels <- labels
  rows$ranks <- core_class_ranks(labels, padded(cache$counts))
  rows$weights <- weights %||% rep(1, length(labels))
  cache$has_groups <- !is.null(examples$groups)
  rows$groups <- if (cache$has_groups) group_keys(examples$groups, call) else 0 * labels
  stem <- cache_stem(cache$folder)
  with_cache_errors(core_append_rows(stem, rows, new_runtime()), cache$folder, call)
  cache$rows <- cache$rows + length(labels)
  cache$values <- cache$values + rows$starts[length(labels) + 1]
  cache$counts <- padded(cache$counts) + counts
  cache$weights <- padded(cache$weights) + class_totals(weights, labels, counts)
  cache$has_weights <- cache$has_weights || !is.null(weights)
  cache
}

sparse_by_row <- function(x) {
  if (!inherits(x, "dgRMatrix")) {
    x <- methods::as(as_dgc(x), "RsparseMatrix")
  }
  list(starts = x@p, columns = x@j, values = x@x)
}

dense_by_row <- function(x) {
  values <- if (is.data.frame(x)) do.call(rbind, unname(table_columns(x))) else t(as.matrix(x))
  list(starts = ncol(x) * (0:nrow(x)), values = as.double(values))
}
