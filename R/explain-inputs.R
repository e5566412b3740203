# What explanations need to know about a model's inputs. A term is an input or an interaction of
# inputs, and has one feature or several, such as a factor's indicators.

# A list of the `term` that each feature belongs to, whether each term `has_levels`, and a function
# that gives the `labels` of some terms. With `by_word`, each word of a text is a term of its own.
model_terms <- function(blueprint, by_word = FALSE) {
  design <- blueprint$design
  # A key is the position of a term in the design, or minus that of a feature that stands alone.
  keys <- if (is.null(design)) {
    flagged <- blueprint$imputation$flagged
    -c(seq_len(feature_count(blueprint) - length(flagged)), flagged)
  } else {
    design_keys(blueprint, by_word)
  }
  distinct <- unique(keys)
  has_levels <- vapply(design$terms, function(term) "categorical" %in% design$kinds[term], NA)
  list(
    term = match(keys, distinct), has_levels = distinct %in% which(has_levels),
    labels = function(terms = seq_along(distinct)) key_labels(blueprint, distinct[terms])
  )
}

design_keys <- function(blueprint, by_word) {
  design <- blueprint$design
  keys <- rep(seq_along(design$terms), term_layout(design)$widths)
  # The indicator of a missing number belongs with that number, if the number is a term by itself.
  is_number <- design$kinds %in% number_kinds
  inputs <- rep(which(is_number), lengths(design$suffixes[is_number]))[blueprint$imputation$flagged]
  keys <- c(keys, match(inputs, replace(first_inputs(design), lengths(design$terms) > 1L, NA)))
  alone <- c(which(is.na(keys)), if (by_word) text_columns(blueprint))
  replace(keys, alone, -alone)
}

key_labels <- function(blueprint, keys) {
  labels <- character(length(keys))
  labels[keys < 0L] <- feature_names(blueprint, -keys[keys < 0L])
  if (any(keys > 0L)) {
    inputs <- input_labels(blueprint)
    by_term <- vapply(blueprint$design$terms, function(js) paste(inputs[js], collapse = ":"), "")
    labels[keys > 0L] <- by_term[keys[keys > 0L]]
  }
  labels
}

# For each term of the formula, the names of the data's columns that it reads.
term_variables <- function(blueprint) {
  inputs <- input_labels(blueprint)
  variables <- as.list(inputs)
  computed <- blueprint$formula$computed
  variables[match(names(computed), inputs)] <- lapply(computed, all.vars)
  terms <- blueprint$design$terms
  if (is.null(terms)) variables else lapply(terms, function(term) unlist(variables[term]))
}

check_linear <- function(fit, wanted, call) {
  if (!is.null(fit$coefficients)) {
    return(invisible())
  }
  cli_abort(c(
    if (is.null(fit$settings$kernel)) {
      "A voted perceptron has no {wanted}: many weight vectors vote on each row."
    } else {
      "A kernel perceptron has no {wanted}: it scores a row by its likeness to training rows."
    },
    i = "{.code predict(fit, newdata, type = \"score\")} gives its scores.",
    i = "For {wanted}, fit with {.code combine = \"average\"} and no kernel."
  ), call = call)
}
