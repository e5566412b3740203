# From the surveys of all shards to the one encoding that they share.

merge_surveys <- function(surveys, reading, zero_based, options, call) {
  for (i in seq_along(surveys)[-1]) {
    check_same_form(surveys[[1]], surveys[[i]], i, call)
  }
  gather <- function(part) lapply(surveys, `[[`, part)
  tally <- Reduce(merge_tallies, gather("classes"))
  levels <- Reduce(function(a, b) merge_levels(a, b, call), gather("levels"))
  first <- surveys[[1]]
  blueprint <- switch(first$form$kind,
    ragged = ragged_blueprint(max(unlist(gather("width"))), zero_based, call),
    matrix = first$form$blueprint,
    table = table_blueprint(first, reading$formula, lapply(levels, tally_levels), call)
  )
  seen <- tally_levels(tally)
  labels <- encode_labels(
    factor(seen, seen), length(seen), options$classes, options$positive,
    blueprint$response %||% "source", call
  )
  counts <- tally$counts[match(labels$classes, tally$values)]
  list(
    blueprint = blueprint, labels = labels[c("classes", "positive")],
    counts = stats::setNames(replace(counts, is.na(counts), 0), labels$classes),
    rows = unlist(gather("rows")), dropped = sum(unlist(gather("dropped"))),
    intercept = first$form$terms$layout$intercept %||% TRUE
  )
}

check_same_form <- function(first, other, index, call) {
  columns <- function(survey) survey$form$used %||% survey$form$blueprint$columns
  differing <- c(setdiff(columns(first), columns(other)), setdiff(columns(other), columns(first)))
  differing <- c(differing, names(which(first$types != other$types[names(first$types)])))
  if (first$form$kind != other$form$kind || length(differing) > 0) {
    cli_abort(c(
      "Shards 1 and {index} must have the same columns, of the same types.",
      x = if (length(differing) > 0) "They differ in {.var {differing[1]}}."
    ), call = call)
  }
  if (first$form$kind == "matrix" && !identical(columns(first), columns(other))) {
    cli_abort("Shards 1 and {index} must have their columns in the same order.", call = call)
  }
  check_same_terms(first$form$terms$record, other$form$terms$record, call)
}

ragged_blueprint <- function(width, zero_based, call) {
  if (width == 0) {
    cli_abort("The source has labels but no features.", call = call)
  }
  columns <- paste0("x", seq_len(width) - as.integer(zero_based))
  blueprint <- new_blueprint(columns, named = FALSE, sparse = TRUE)
  blueprint$zero_based <- zero_based
  blueprint
}

# The design needs the inputs' types and levels, but none of their rows.
table_blueprint <- function(survey, formula, levels, call) {
  terms <- survey$form$terms
  blueprint <- new_blueprint(terms$variables %||% survey$form$used)
  if (!is.null(formula)) {
    blueprint$response <- expression_label(formula[[2]])
    blueprint$formula <- terms$record
  }
  learn_encoding(blueprint, survey$inputs, 0L, levels, "source", call, terms$layout)$blueprint
}
