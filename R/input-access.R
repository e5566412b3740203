# What the rest of the package may ask of a blueprint. No other file reads its lists.

# The record of a raw column or of a computed input: see R/input-columns.R.
column_record <- function(blueprint, name) column_records(blueprint, name)[[1L]]

column_types <- function(blueprint, names = variable_names(blueprint)) {
  vapply(column_records(blueprint, names), `[[`, "", "type")
}

input_records <- function(blueprint) column_records(blueprint, input_labels(blueprint))

variable_names <- function(blueprint) blueprint$variables %||% input_labels(blueprint)

# The columns of a matrix without names are called after their positions, when someone asks.
input_labels <- function(blueprint, positions = NULL) {
  blueprint$inputs[positions %||% TRUE] %||%
    sprintf("x%d", (positions %||% seq_len(blueprint$width)) - isTRUE(blueprint$zero_based))
}

# The calls behind the computed inputs, by their labels, and where to evaluate them.
input_calls <- function(blueprint) as.list(blueprint$formula$computed)

formula_env <- function(blueprint) restore_scope(blueprint$formula$scope)

formula_call <- function(blueprint) blueprint$formula$written

response_name <- function(blueprint) blueprint$response

imputes <- function(blueprint) blueprint$imputes

was_continued <- function(blueprint) blueprint$continued

reads_in_place <- function(blueprint) blueprint$plain

term_inputs <- function(blueprint) blueprint$terms

# For each input of term `k`, the levels, columns or words that have features.
term_positions <- function(blueprint, k) blueprint$coded[[k]] %||% list(1L)

term_widths <- function(blueprint) {
  expanded <- which(lengths(blueprint$coded) > 0L)
  widths <- vapply(blueprint$coded[expanded], function(coded) prod(lengths(coded)), 1)
  replace(rep(1, length(blueprint$terms)), expanded, widths)
}

# A curve has a feature for each piece: see R/input-curves.R.
feature_count <- function(blueprint) {
  blueprint$n_features + sum(lengths(blueprint$curves$bends) - 2L)
}

has_text <- function(blueprint) length(blueprint$texts$label) > 0L

# For each text, its coding and the positions of its features.
text_codings <- function(blueprint) lapply(blueprint$records[blueprint$texts$label], `[[`, "words")

text_columns <- function(blueprint) {
  first <- blueprint$texts$first
  if (has_curves(blueprint)) {
    first <- match(first, feature_ramps(blueprint)$source)
  }
  Map(seq.int, as.integer(first), length.out = blueprint$texts$width %||% integer())
}

# A model with text keeps no string for each feature, because a million of them take longer to make,
# save and load than to learn. Nor does a matrix without names. This is NULL for those two.
stored_names <- function(blueprint) {
  if (!has_text(blueprint)) if (has_curves(blueprint)) ramp_names(blueprint) else blueprint$columns
}

feature_names <- function(blueprint, positions = NULL) {
  if (has_curves(blueprint)) {
    ramp_names(blueprint, positions)
  } else if (has_text(blueprint)) {
    names_with_words(blueprint, positions %||% seq_len(blueprint$n_features))
  } else {
    blueprint$columns[positions %||% TRUE] %||% input_labels(blueprint, positions)
  }
}
