# Tallies sum up rows without keeping them, so that those of chunks and shards can be merged.

# The records that these columns have in `plan`, or give it if it knows nothing of them yet.
seen_records <- function(plan, columns) {
  columns <- columns[recorded_columns(plan, columns)]
  Map(function(x, known, is_input) {
    if (known$type != "empty") {
      return(known)
    }
    record <- describe_column(x)
    # As in model.matrix(), a formula's logical is a category with both its levels, seen or not.
    levels <- switch(record$type,
      character = character(),
      logical = if (!is.null(plan$formula)) c("FALSE", "TRUE")
    )
    replace(record, "levels", list(if (is_input) levels))
  }, columns, column_records(plan, names(columns)), names(columns) %in% plan$inputs)
}

# Adds to the rows from read_rows() their `tally`, and makes factors of their categories:
#
#   rows, width    how many rows and variables there are
#   records        see seen_records()
#   calls, forms   see learn_calls()
#   levels, words  the tally of each categorical input, and of each text
#   sample         with imputation: see R/input-sample.R
tally_rows <- function(rows, arg, call, rows_before = 0) {
  plan <- rows$plan
  records <- rows$records[names(rows$records) %in% plan$inputs]
  types <- vapply(records, `[[`, "", "type")
  tally <- list(
    rows = nrow(rows$inputs), width = ncol(rows$predictors), records = as.list(rows$records),
    calls = rows$calls, forms = rows$forms, levels = list(), words = list(), sample = NULL
  )
  if (length(records) > 0L) {
    inputs <- table_columns(rows$inputs)
    other <- names(which(types == "other"))[1L]
    if (!is.na(other)) {
      cli_abort(c(
        "Column {.var {other}} of {.arg {arg}} is {describe(inputs[[other]])}.",
        i = "Predictors must be numbers, logicals, factors, text, dates or numeric matrices."
      ), call = call)
    }
    categories <- names(Filter(is_category, records))
    tally$levels <- lapply(inputs[categories], new_tally)
    inputs[categories] <- lapply(tally$levels, function(x) as_classes(x$codes, x$values))
    for (label in names(records)[types == "text"]) {
      input <- text_input(plan, label, arg, call)
      tally$words[[label]] <- tally_text(inputs[[label]], input)
    }
    rows$inputs <- new_table(inputs, tally$rows)
  }
  if (plan$imputes) {
    numbers <- input_numbers(rows$inputs, names(tally$words))
    tally$sample <- new_sample(numbers, rows_before)
  }
  rows$tally <- tally
  rows
}

is_category <- function(record) {
  !is.null(record$levels)
}

# What the functions of R/text-vocabulary.R are told of an input.
text_input <- function(plan, label, arg, call) {
  learnt <- column_record(plan, label)$words
  list(label = label, impute = plan$imputes, learnt = learnt, arg = arg, call = call)
}

# The rows of `a` came first. It may be NULL, and is spent.
merge_row_tallies <- function(a, b, plan, call) {
  if (is.null(a)) {
    return(b)
  }
  check_same_forms(a$forms, b$forms, call)
  names <- union(names(a$records), names(b$records))
  a$records <- Map(
    function(first, later, name) merge_records(first, later, name, call),
    column_records(a, names), column_records(b, names), names
  )
  a$levels[names(b$levels)] <- Map(merge_tallies, a$levels[names(b$levels)], b$levels)
  for (label in names(b$words)) {
    first <- a$words[[label]]
    input <- text_input(plan, label, "source", call)
    later <- b$words[[label]]
    a$words[[label]] <- if (is.null(first)) later else merge_text(first, later, input)
  }
  a$rows <- as.double(a$rows) + b$rows
  a$width <- max(a$width, b$width)
  a["sample"] <- list(merge_samples(a$sample, b$sample))
  a
}

# A column keeps one type through a stream, from the first chunk in which it has a value.
merge_records <- function(a, b, name, call) {
  is_empty <- "empty" %in% c(a$type, b$type)
  if (!identical(a$names, b$names) || !is_empty && type_text(a) != type_text(b)) {
    cli_abort("{.var {name}} is {type_text(a)} at first, and then {type_text(b)}.", call = call)
  }
  if (!is.null(a$factor)) {
    a$factor$codes <- union(a$factor$codes, b$factor$codes)
    a$factor$levels <- union(a$factor$levels, b$factor$levels)
  }
  if (a$type == "empty") b else a
}

check_same_forms <- function(first, later, call) {
  labels <- intersect(names(first), names(later))
  differing <- labels[!as.logical(Map(identical, first[labels], later[labels]))]
  if (length(differing) > 0L) {
    cli_abort(c(
      "{.code {differing[1]}} depends on which rows it is given, so it differs from
       chunk to chunk.",
      i = "Write it with fixed numbers or levels, as in {.code poly(x, 2, raw = TRUE)}.",
      i = "{.fn scale} is not needed: columns are standardised over the whole stream."
    ), call = call)
  }
}

# New levels follow the known ones. With imputation, a missing value is the level NA.
learn_levels <- function(record, tally, label, plan, n_rows, call) {
  if (is.null(tally$codes)) {
    tally <- sum_tally(tally)
  }
  if (is_draft(plan)) {
    check_not_id(tally$counts, label, call)
  }
  # Earlier rows that no level counts came while the column was empty.
  was_empty <- !is_draft(plan) && is.null(record$counts)
  has_gaps <- plan$imputes && sum(tally$counts) < n_rows
  known <- c(if (was_empty) NA, record$levels)
  levels <- as.character(unique(c(known, mark_utf8(tally_levels(tally)), if (has_gaps) NA)))
  counts <- c(if (was_empty) plan$rows, record$counts, numeric(length(levels)))[seq_along(levels)]
  places <- match(mark_utf8(tally$values), levels)
  counts[places] <- counts[places] + tally$counts
  counts[is.na(levels)] <- counts[is.na(levels)] + n_rows - sum(tally$counts)
  replace(record, c("levels", "counts"), list(levels, counts))
}

# The share of rows whose level occurs only once is the chance that a new row's level is unseen.
check_not_id <- function(counts, label, call) {
  if (sum(counts) >= 30 && sum(counts == 1) > 0.8 * sum(counts)) {
    cli_abort(c(
      "{.var {label}} has {show_count(length(counts))} different values in
       {show_count(sum(counts))} rows, so as categories they would say nothing about a new row.",
      id_advice
    ), call = call)
  }
}

id_advice <- c(
  i = "If it identifies rows, leave it out, as in {.code y ~ . - id}.",
  i = "If it is text, use its words, as in {.code y ~ bag_of_words(text)}."
)
