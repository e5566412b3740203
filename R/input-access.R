# What the rest of the package may ask of a blueprint. No other file reads its lists.

# The record of a raw column or of a computed input: see R/input-columns.R.
column_record <- function(blueprint, name) column_records(blueprint, name)[[1L]]

column_types <- function(blueprint, names = variable_names(blueprint)) {
  vapply(column_records(blueprint, names), `[[`, "", "type")
}

input_records <- function(blueprint) column_records(blueprint, input_labels(blueprint))

variable_names <- function(blueprint, positions = NULL) {
  names_at(blueprint$variables, blueprint, positions)
}

input_labels <- function(blueprint, positions = NULL) {
  names_at(blueprint$inputs, blueprint, positions)
}

# The columns of a matrix without names are called after their positions, when someone asks.
names_at <- function(names, blueprint, positions) {
  if (!is.null(names)) {
    return(if (is.null(positions)) names else names[positions])
  }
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

# The coding of each text, and the positions of all their features.
text_codings <- function(blueprint) lapply(blueprint$records[blueprint$texts$label], `[[`, "words")

text_columns <- function(blueprint) {
  first <- blueprint$texts$first
  if (has_curves(blueprint)) {
    first <- match(first, feature_ramps(blueprint)$source)
  }
  sequence(as.integer(blueprint$texts$width), as.integer(first))
}

# A model with text keeps no string for each feature, because a million of them take longer to make,
# save and load than to learn. Their names are made when they are asked for.
has_feature_names <- function(blueprint) {
  !is.null(blueprint$columns) || has_curves(blueprint) && !has_text(blueprint)
}

feature_names <- function(blueprint, positions = NULL) {
  if (has_curves(blueprint)) {
    ramps <- lapply(feature_ramps(blueprint), `[`, positions %||% TRUE)
    names <- feature_names(straightened(blueprint), ramps$source)
    pieces <- sprintf("%s[%.12g,%.12g]", names, ramps$lower, ramps$upper)
    return(ifelse(ramps$lower > -Inf, pieces, names))
  }
  if (!has_text(blueprint)) {
    return(names_at(blueprint$columns, blueprint, positions))
  }
  positions <- positions %||% seq_len(blueprint$n_features)
  texts <- blueprint$texts
  words_before <- cumsum(c(0, texts$width))[findInterval(positions, texts$first) + 1L]
  names <- blueprint$other_columns[pmax.int(positions - words_before, 1)]
  for (k in seq_along(texts$label)) {
    places <- as.integer(positions - texts$first[k] + 1)
    own <- which(places >= 1L & places <= texts$width[k])
    vocabulary <- text_codings(blueprint)[[k]]$vocabulary
    terms <- with_core_errors(core_spellings(vocabulary, places[own]), call = NULL)
    is_unclear <- length(texts$label) > 1L | terms %in% c("(Intercept)", blueprint$other_columns)
    names[own] <- replace(terms, is_unclear, paste0(text_prefixes(blueprint)[k], terms[is_unclear]))
  }
  names
}

# "title:" for bag_of_words(title), or the whole call if that would not tell the texts apart.
text_prefixes <- function(blueprint) {
  labels <- blueprint$texts$label
  columns <- vapply(labels, function(x) c(all.vars(input_calls(blueprint)[[x]]), x)[1L], "")
  paste0(if (anyDuplicated(columns) > 0L) labels else columns, ":")
}
