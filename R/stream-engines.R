# Query results and Arrow data as sources. Their own packages read them, a batch at a time.
engine_classes <- c(
  "DBIResult", "DBIResultArrow", "nanoarrow_array_stream", "RecordBatchReader", "Dataset",
  "Scanner", "ArrowTabular", "arrow_dplyr_query"
)

read_engine <- function(source, wanted, give, call) {
  if (source$process != Sys.getpid()) {
    cli_abort(c(
      "A DBI result or Arrow data cannot be sent to another process.",
      i = "Give each shard a function that opens its data at the first call."
    ), call = call)
  }
  engine <- source$engine
  if (is_partly_read(engine)) {
    cli_abort(c(
      "Rows were already taken from this result or stream, perhaps by a call that then failed.",
      i = "It can be read only once, so make it anew."
    ), call = call)
  }
  done <- 0
  give_rows <- function(x) {
    give(list(x = x, place = function(row) sprintf("Row %.0f of the source", done + row)))
    done <<- done + nrow(x)
  }
  if (inherits(engine, "DBIResult")) {
    return(read_result(engine, wanted, give_rows, call))
  }
  rlang::check_installed("nanoarrow", "to read Arrow data.", version = "0.9.0", call = call)
  if (inherits(engine, "DBIResultArrow")) {
    # Looked up by name, because DBI before 1.2 has neither this function nor such results.
    engine <- getExportedValue("DBI", "dbFetchArrow")(engine)
  } else if (inherits(engine, "arrow_dplyr_query")) {
    engine <- ordered_query(engine, wanted, call)
  }
  stream <- nanoarrow::as_nanoarrow_array_stream(engine)
  # Arrow's threads read on until the stream is released. The user's own stream stays theirs.
  if (!inherits(source$engine, "nanoarrow_array_stream")) on.exit(stream$release())
  read_batches(stream, wanted, give_rows, call)
}

is_partly_read <- function(engine) {
  is_stream <- inherits(engine, c("nanoarrow_array_stream", "RecordBatchReader"))
  is_result <- inherits(engine, c("DBIResult", "DBIResultArrow"))
  is_stream && was_started(engine, engine) || is_result && DBI::dbGetRowCount(engine) > 0
}

# The first chunk is small, and shows how many rows fit in a block. It may be empty.
read_result <- function(result, wanted, give_rows, call) {
  size <- 1000
  dated <- if (inherits(result, "SQLiteResult")) names(wanted$types)[wanted$types == "Date"]
  repeat {
    rows <- DBI::dbFetch(result, size)
    for (name in intersect(dated, names(rows))) {
      rows[[name]] <- sqlite_dates(rows[[name]], name, call)
    }
    give_rows(rows)
    if (nrow(rows) == 0 || DBI::dbHasCompleted(result)) break
    size <- ceiling(text_block_bytes * nrow(rows) / c(utils::object.size(rows)))
  }
}

# SQLite has no type for dates. A number beyond this is no count of days, but a time or 20240131.
most_sqlite_days <- 1e6

sqlite_dates <- function(x, name, call) {
  days <- suppressWarnings(as.double(x))
  days[which(abs(days) > most_sqlite_days)] <- NA
  written <- which(is.character(x) & has_match("^\\d{4}-\\d\\d-\\d\\d", x))
  days[written] <- as.Date(as.character(x[written]), "%Y-%m-%d")
  odd <- x[is.na(days) & !x %in% c(NA, "")]
  if (length(odd) > 0L) {
    cli_abort(c(
      "Column {.var {name}} must hold dates, as in training, but has {.val {first_few(odd, 1L)}}.",
      i = "In SQLite, a date is text such as \"2024-01-31\", or days since 1970."
    ), call = call)
  }
  .Date(days)
}

# A query gives its batches as its threads finish them. A scan keeps the order of the data, but it
# can only filter rows and compute columns.
ordered_query <- function(query, wanted, call) {
  if (length(query$arrange_vars) > 0) {
    return(query)
  }
  if (!inherits(query$.data, "arrow_dplyr_query")) {
    return(arrow::Scanner$create(query))
  }
  if (!isTRUE(wanted$fits) && !isTRUE(wanted$written) && isTRUE(wanted$model)) {
    cli_abort(c(
      "This Arrow query gives its rows in no fixed order, so predictions would not match them.",
      i = "Use {.fn augment}, which keeps each row with its prediction, or add {.fn arrange}."
    ), call = call)
  }
  query
}

read_batches <- function(stream, wanted, give_rows, call) {
  schema <- stream$get_schema()
  names <- names(schema$children)
  is_used <- is_wanted(names, wanted)
  # A time with no zone is what a local clock showed, except that R's arrow package stores moments.
  is_local <- is.null(schema$metadata$r) & grepl("^ts.:$", lapply(schema$children, `[[`, "format"))
  as_table <- function(batch) {
    columns <- rep(list(rep(NA, batch$length)), length(names))
    for (j in which(is_used | isTRUE(wanted$written))) {
      columns[[j]] <- arrow_column(batch$children[[j]], schema$children[[j]], is_used[j])
    }
    local <- which(is_local & is_used)
    columns[local] <- lapply(local, function(j) local_times(columns[[j]], names[j], wanted, call))
    new_table(columns, batch$length, names)
  }
  while (!is.null(batch <- stream$get_next())) give_rows(as_table(batch))
  # A stream with no rows must still show its columns.
  give_rows(as_table(nanoarrow::nanoarrow_array_init(schema)))
}

# By itself nanoarrow would drop a factor's order of levels, round long IDs, and fail on UUIDs.
arrow_column <- function(array, field, is_used) {
  form <- nanoarrow::nanoarrow_schema_parse(field)
  if (!is_used && form$storage_type %in% c("uint64", "fixed_size_binary")) {
    return(id_text(array, form$fixed_size))
  }
  to <- nanoarrow::infer_nanoarrow_ptype(field)
  if (form$type == "dictionary" && is.character(to)) to <- factor()
  if (!is_used && (form$type == "int64" || isTRUE(form$decimal_precision > 15))) to <- character()
  # It also fails on an ordered factor, so it gets the column without that flag, the lowest bit.
  is_ordered <- field$flags %% 2L
  unordered <- nanoarrow::nanoarrow_schema_modify(field, list(flags = field$flags - is_ordered))
  nanoarrow::nanoarrow_array_set_schema(array, unordered)
  # R's times hold microseconds, so nanoseconds are rounded as a matter of course.
  rounding <- if (identical(form$time_unit, "ns")) "nanoarrow_warning_lossy_conversion" else ""
  column <- suppressWarnings(nanoarrow::convert_array(array, to), classes = rounding)
  if (is_ordered == 1) as.ordered(column) else column
}

# IDs of `width` bytes in hexadecimal or, with no `width`, unsigned 64-bit integers in decimal.
id_text <- function(array, width) {
  rows <- array$offset + seq_len(array$length)
  bytes <- as.raw(array$buffers[[2]])[seq_len((width %||% 8) * max(0, rows))]
  bytes <- matrix(bytes, width %||% 8)[, rows, drop = FALSE]
  text <- if (is.null(width)) {
    wider <- list(length = length(rows), buffers = list(NULL, c(rbind(bytes, bytes & as.raw(0)))))
    empty <- nanoarrow::nanoarrow_array_init(nanoarrow::na_decimal128(20, 0))
    nanoarrow::convert_array(nanoarrow::nanoarrow_array_modify(empty, wider), character())
  } else {
    hex <- do.call(paste0, lapply(seq_len(width), function(k) bytes[k, ]))
    sub("^(.{8})(.{4})(.{4})(.{4})(.{12})$", "\\1-\\2-\\3-\\4-\\5", hex)
  }
  replace(text, which(!nanoarrow::convert_buffer(array$buffers[[1]])[rows]), NA)
}

local_times <- function(clock, name, wanted, call) {
  zone <- time_zone_of(name, NULL, wanted)
  times <- .POSIXct(clock_in_zone(as.double(clock), zone), zone)
  skipped <- clock[is.na(times) & !is.na(clock)]
  if (length(skipped) > 0) {
    cli_abort(c(
      "Column {.var {name}} has the time {format(skipped[1])}, which clocks in {zone} skipped.",
      i = "If its times are from another zone, give the column that zone in Arrow."
    ), call = call)
  }
  times
}
