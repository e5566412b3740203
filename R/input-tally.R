# Tallies sum up rows without keeping them, so that those of chunks and shards can be merged.

# Adds to the rows from read_rows() their `tally`, and makes factors of their categories:
#
#   rows, width    how many rows and variables there are
#   records        see seen_records()
#   forms          see learn_calls()
#   levels, words  the tally of each categorical input, and of each text
#   sample         with imputation: see R/input-sample.R
tally_rows <- function(rows, arg, call, rows_before = 0) {
  plan <- rows$plan
  tally <- list(
    rows = nrow(rows$inputs), width = ncol(rows$predictors), records = as.list(rows$records),
    forms = rows$forms, levels = list(), words = list(), sample = NULL
  )
  records <- rows$records[names(rows$records) %in% plan$inputs]
  if (length(records) > 0L) {
    inputs <- table_columns(rows$inputs)
    tally$levels <- lapply(inputs[names(Filter(is_category, records))], new_tally)
    inputs[names(tally$levels)] <- lapply(tally$levels, function(x) as_classes(x$codes, x$values))
    for (label in names(Filter(function(record) record$type == "text", records))) {
      tally$words[[label]] <- tally_text(inputs[[label]], text_input(plan, label, arg, call))
    }
    rows$inputs <- new_table(inputs, tally$rows)
  }
  if (plan$imputes) {
    tally$sample <- new_sample(input_numbers(rows$inputs, names(tally$words)), rows_before)
  }
  rows$tally <- tally
  rows
}

# The rows of `a` came first. It may be NULL, and is spent.
merge_row_tallies <- function(a, b, plan, call) {
  if (is.null(a)) {
    return(b)
  }
  check_same_forms(a$forms, b$forms, call)
  names <- union(names(a$records), names(b$records))
  first <- column_records(a, names)
  a$records <- Map(merge_records, first, column_records(b, names), names, list(call))
  a$levels[names(b$levels)] <- Map(merge_tallies, a$levels[names(b$levels)], b$levels)
  a$words[names(b$words)] <- Map(merge_text, a$words[names(b$words)], b$words)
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
  tally <- sum_tally(tally)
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
