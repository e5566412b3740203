# Where the features of each term are, and what they are called.

max_encoded_columns <- 1e7

# A blueprint is a `plan` that has learnt from rows, with what follows from that:
#
#   coded       for each term, see term_positions(); NULL if it is one column of plain numbers
#   sparse      whether the features are mostly zeros, and so are built as a sparse matrix
#   texts       for each text: its `label`, its `first` feature and its `width`
#   columns     the names of the features other than words, or NULL for a matrix without names
#   n_features  their number, words included, before any curves
new_blueprint <- function(plan, call = NULL) {
  recorded <- plan$records[names(plan$records) %in% plan$inputs]
  plan$plain <- !is.list(plan$terms) && length(plan$formula$computed) == 0L &&
    all(vapply(recorded, is_number, NA))
  plan[c("coded", "sparse", "texts", "columns", "n_features")] <-
    list(NULL, FALSE, NULL, plan$inputs, length(plan$terms))
  blueprint <- if (plan$plain) plan else lay_out_terms(plan, call)
  flagged <- plan$imputation$flagged
  if (length(flagged) > 0L) {
    flags <- paste0("is.na(", number_names(plan)[flagged], ")")
    blueprint$columns <- make.unique(c(blueprint$columns %||% input_labels(plan), flags))
    blueprint$n_features <- blueprint$n_features + length(flagged)
  }
  blueprint
}

is_number <- function(record) {
  record$type %in% c("numeric", "logical", "empty") && !is_category(record) &&
    record$unit == "" && length(record$names) == 1L
}

lay_out_terms <- function(blueprint, call) {
  records <- input_records(blueprint)
  blueprint$coded <- code_terms(blueprint, records)
  widths <- term_widths(blueprint)
  if (sum(widths) > max_encoded_columns) {
    cli_abort(c(
      "The predictors expand to {show_count(sum(widths))} columns; the limit is
       {show_count(max_encoded_columns)}.",
      i = "Drop an interaction between factors with many levels, or merge rare levels."
    ), call = call)
  }
  texts <- which(column_types(blueprint, blueprint$inputs)[first_inputs(blueprint)] == "text")
  count_values <- function(j, positions) if (is_category(records[[j]])) 1 else length(positions)
  n_values <- sum(unlist(map_terms(blueprint, count_values, `*`, rep(1, length(records)))))
  blueprint$sparse <- length(texts) > 0L || sum(widths) >= max(100, 5 * n_values)
  blueprint$texts <- list(
    label = names(texts), first = (cumsum(widths) - widths + 1)[texts], width = widths[texts]
  )
  blueprint$columns <- term_names(blueprint, records)
  blueprint$n_features <- as.integer(sum(widths))
  blueprint
}

first_inputs <- function(blueprint) {
  sizes <- lengths(blueprint$terms)
  unlist(blueprint$terms)[cumsum(sizes) - sizes + 1L]
}

# For each term and input, whether the first level has a feature too. As in model.matrix(), a
# factor in an interaction keeps all its levels unless an earlier term holds the rest of that
# interaction; and without an intercept, so does the first factor of all.
full_coding <- function(plan, call) {
  terms <- plan$terms
  records <- input_records(plan)
  products <- which(lengths(terms) > 1L)
  texts <- names(which(column_types(plan, plan$inputs)[unlist(terms[products])] == "text"))
  if (length(texts) > 0L) {
    cli_abort("{.code {texts[1]}} cannot be part of an interaction.", call = call)
  }
  n_levels <- lengths(lapply(records, `[[`, "levels"))
  holders <- split(rep(seq_along(terms), lengths(terms)), unlist(terms))
  full <- rep(list(FALSE), length(terms))
  full[products] <- lapply(products, function(k) {
    vapply(seq_along(terms[[k]]), function(i) {
      n_levels[[terms[[k]][i]]] > 0L && Reduce(intersect, holders[terms[[k]][-i]])[1L] == k
    }, NA)
  })
  first <- if (!plan$intercept) Position(function(term) any(n_levels[term] > 1L), terms) else NA
  if (!is.na(first)) {
    full[[first]][which(n_levels[terms[[first]]] > 1L)[1L]] <- TRUE
  }
  full
}

# A factor with a single level gets a column of zeros (level 2 never occurs), so that it keeps a
# place among the weights.
code_terms <- function(blueprint, records) {
  positions <- function(record, full) {
    n <- length(record$levels %||% record$words$suffixes %||% record$names)
    if (is_category(record) && !full) seq.int(2L, max(n, 2L)) else seq_len(n)
  }
  terms <- blueprint$terms
  is_recorded <- blueprint$inputs %in% names(blueprint$records)
  expanded <- which(lengths(terms) > 1L | is_recorded[first_inputs(blueprint)])
  replace(vector("list", length(terms)), expanded, lapply(expanded, function(k) {
    unname(Map(positions, records[terms[[k]]], blueprint$full[[k]] %||% FALSE))
  }))
}

# For each term, `piece(j, positions)` of each of its inputs, multiplied out. Wide tables are mostly
# plain numbers, so the result for each input that is such a term is given in `as_it_is`.
map_terms <- function(blueprint, piece, multiply, as_it_is) {
  results <- as.list(as_it_is)[first_inputs(blueprint)]
  for (k in which(lengths(blueprint$coded) > 0L)) {
    results[[k]] <- Reduce(multiply, Map(piece, blueprint$terms[[k]], blueprint$coded[[k]]))
  }
  results
}

term_names <- function(blueprint, records) {
  labels <- blueprint$inputs
  name <- function(j, positions) {
    suffixes <- records[[j]]$levels %||% records[[j]]$names
    is_text <- records[[j]]$type == "text"
    if (is_text) character() else paste0(labels[j], suffixes[pmin.int(positions, length(suffixes))])
  }
  join <- function(a, b) paste(a, rep(b, each = length(a)), sep = ":")
  by_term <- map_terms(blueprint, name, join, labels)
  names <- unlist(by_term, use.names = FALSE)
  distinct_names(names, keep = names == rep(labels[first_inputs(blueprint)], lengths(by_term)))
}

# Where each feature of the `old` blueprint is in the `new`, or NULL if none was added. New levels
# and words follow the old ones within each input, and new indicators follow the old.
old_positions <- function(old, new) {
  if (is_draft(old) || old$n_features == new$n_features) {
    return(NULL)
  }
  if (has_curves(old)) {
    source <- feature_ramps(old)$source
    moved <- old_positions(straightened(old), straightened(new))[source]
    return(match(moved, feature_ramps(new)$source) + seq_along(source) - first_equal(source))
  }
  starts <- cumsum(c(0, term_widths(new)))
  positions <- starts[seq_along(old$terms)] + 1
  for (k in which(lengths(new$coded) > 0L)) {
    # The features of a term form a grid, and the old ones are in its corner.
    grid <- array((starts[k] + 1):starts[k + 1L], lengths(new$coded[[k]]))
    positions <- as.list(positions)
    positions[[k]] <- do.call(`[`, c(list(grid), lapply(term_positions(old, k), seq_along)))
  }
  as.integer(c(unlist(positions), starts[length(starts)] + seq_along(old$imputation$flagged)))
}
