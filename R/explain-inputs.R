# What explanations need to know about a model's inputs. A term is an input or an interaction of
# inputs, and has one feature or several, such as a factor's indicators.

# A list of the `term` that each feature belongs to, whether each term `has_levels`, and a function
# that gives the `labels` of some terms. With `by_word`, each word of a text is a term of its own.
model_terms <- function(blueprint, by_word = FALSE) {
  # A key is the position of a term in the formula, or minus that of a feature that stands alone.
  keys <- rep(seq_along(blueprint$terms), term_widths(blueprint))
  # The indicator of a missing number belongs with that number, if the number is a term by itself.
  gaps <- number_gaps(blueprint)
  single <- replace(first_inputs(blueprint), lengths(blueprint$terms) > 1L, NA)
  keys <- c(keys, match(gaps$input[gaps$flagged], single))
  if (has_curves(blueprint)) {
    keys <- keys[feature_ramps(blueprint)$source]
  }
  alone <- c(which(is.na(keys)), if (by_word) unlist(text_columns(blueprint)))
  keys[alone] <- -alone
  distinct <- unique(keys)
  categories <- match(names(Filter(is_category, blueprint$records)), blueprint$inputs)
  owners <- rep(seq_along(blueprint$terms), lengths(blueprint$terms))
  list(
    term = match(keys, distinct),
    has_levels = distinct %in% owners[unlist(blueprint$terms) %in% categories],
    labels = function(terms = seq_along(distinct)) key_labels(blueprint, distinct[terms])
  )
}

key_labels <- function(blueprint, keys) {
  labels <- character(length(keys))
  labels[keys < 0L] <- feature_names(blueprint, -keys[keys < 0L])
  terms <- blueprint$terms[keys[keys > 0L]]
  labels[keys > 0L] <- if (is.list(terms)) {
    vapply(terms, function(inputs) paste(input_labels(blueprint, inputs), collapse = ":"), "")
  } else {
    input_labels(blueprint, terms)
  }
  labels
}

# For each term of the formula, the names of the data's columns that it reads.
term_variables <- function(blueprint) {
  inputs <- input_labels(blueprint)
  calls <- input_calls(blueprint)
  variables <- replace(as.list(inputs), match(names(calls), inputs), lapply(calls, all.vars))
  lapply(blueprint$terms, function(js) unlist(variables[js]))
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
