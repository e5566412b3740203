# Reading one shard into its cache, where its rows are: in this process for a stream, and on a
# worker for a mix. A shard has its `source`, its `index`, its cache's `folder`, and the `reading`
# to use.

survey_task <- function(shard, job, call) {
  folder <- shard$folder
  unlink(folder, recursive = TRUE, expand = FALSE)
  create_cache_folder(dirname(folder), basename(folder), call)
  # So that a function that simulates gives the same rows whenever, and wherever, it is read.
  if (!is.null(shard$seed)) set.seed(shard$seed)
  survey <- survey_source(shard$source, shard$reading, folder, shard$report_rows, call)
  save_object(survey[c("rows", "classes", "cache")], folder, "survey", call)
  if (!isTRUE(shard$stays_here)) {
    local_threads(shard$reading$threads, call)
    survey$tally$words <- lapply(survey$tally$words, export_text)
  }
  survey
}

# Finishes the cache, once the surveys of all the shards have settled `job$encoding`. Returns the
# cache, with each label's class as `codes` and each class's summed weight as `class_weights`.
encode_task <- function(shard, job, call) {
  local_threads(shard$reading$threads, call)
  encoding <- job$encoding
  if (!file.exists(file.path(shard$folder, "survey"))) {
    survey_task(shard, NULL, call)
  }
  survey <- load_object(shard$folder, "survey")
  if (survey$rows != encoding$rows[shard$index]) {
    cli_abort(
      "The source gave {show_count(encoding$rows[shard$index])} rows at first, and now
       {show_count(survey$rows)}.",
      call = call
    )
  }
  # From here on the tables are being used up, so a retry must start again.
  unlink(file.path(shard$folder, "survey"), expand = FALSE)
  cache <- encode_tables(survey$cache, encoding$blueprint, shard$report_share, call)
  cache$codes <- match(survey$classes$values, encoding$classes)
  cache$class_weights <- replace(numeric(length(encoding$classes)), cache$codes, cache$weights)
  save_object(TRUE, shard$folder, "finished", call)
  cache
}

# The folders of the shards with these `indices`. A worker that cannot see the shared folder is sent
# `all` the shards, and reads into a folder of its own any that it needs and has not read yet.
cache_folders <- function(shard, indices, encoding, call) {
  folders <- file.path(dirname(shard$folder), indices)
  for (index in if (!is.null(shard$all)) unique(indices)) {
    other <- utils::modifyList(shard, list(index = index, folder = folders[match(index, indices)]))
    other[c("source", "seed")] <- shard$all[[index]][c("source", "seed")]
    if (!file.exists(file.path(other$folder, "finished"))) {
      encode_task(other, list(encoding = encoding), call)
    }
  }
  folders
}
