# Query results and Arrow data as sources. Their own packages read them, a batch at a time.
engine_classes <- c(
  "DBIResult", "DBIResultArrow", "nanoarrow_array_stream", "RecordBatchReader", "Dataset",
  "Scanner", "ArrowTabular", "arrow_dplyr_query"
)

open_engine <- function(source, wanted, call) {
  if (source$process != Sys.getpid()) {
    cli_abort(c(
      "A DBI result or Arrow data cannot be sent to another process.",
      i = "Give each shard a function that opens its data at the first call."
    ), call = call)
  }
  engine <- source$engine
  if (inherits(engine, "DBIResult")) {
    return(open_function(result_reader(engine), call))
  }
  rlang::check_installed("nanoarrow", "to read Arrow data.", version = "0.9.0", call = call)
  if (inherits(engine, "DBIResultArrow")) {
    # Looked up by name, because DBI before 1.2 has neither this function nor such results.
    engine <- getExportedValue("DBI", "dbFetchArrow")(engine)
  }
  stream <- nanoarrow::as_nanoarrow_array_stream(engine)
  reader <- open_function(arrow_reader(stream, wanted), call)
  # Arrow's threads read on until the stream is released. The user's own stream stays theirs.
  if (!inherits(source$engine, "nanoarrow_array_stream")) reader$close <- stream$release
  reader
}

# The first chunk is small, and shows how many rows fit in a block.
result_reader <- function(result) {
  size <- 1000
  function() {
    rows <- if (!DBI::dbHasCompleted(result)) DBI::dbFetch(result, size)
    size <<- ceiling(text_block_bytes * NROW(rows) / as.numeric(utils::object.size(rows) + 1))
    if (NROW(rows) > 0) rows
  }
}

# By itself nanoarrow would drop a factor's order of levels, and round long IDs.
arrow_reader <- function(stream, wanted) {
  fields <- stream$get_schema()$children
  forms <- lapply(fields, nanoarrow::nanoarrow_schema_parse)
  types <- vapply(forms, `[[`, "", "type")
  prototype <- nanoarrow::infer_nanoarrow_ptype(stream$get_schema())
  is_text <- vapply(prototype, is.character, NA)
  prototype[types == "dictionary" & is_text] <- list(factor())
  if (isTRUE(wanted$written) && !wanted$all) {
    is_long <- types %in% c("int64", "uint64") |
      vapply(forms, function(form) isTRUE(form$decimal_precision > 15), NA)
    prototype[is_long & !names(fields) %in% wanted$columns] <- list(character())
  }
  function() {
    batch <- stream$get_next()
    if (is.null(batch)) {
      return(NULL)
    }
    new_table(Map(arrow_column, batch$children, fields, prototype), batch$length)
  }
}

# nanoarrow fails on an ordered factor, so it gets the column without that flag, the lowest bit.
arrow_column <- function(array, field, prototype) {
  if (field$flags %% 2L == 0L) {
    return(nanoarrow::convert_array(array, prototype))
  }
  unordered <- nanoarrow::nanoarrow_schema_modify(field, list(flags = field$flags - 1L))
  nanoarrow::nanoarrow_array_set_schema(array, unordered)
  as.ordered(nanoarrow::convert_array(array, prototype))
}
