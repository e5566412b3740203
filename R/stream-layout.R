# Adds the next shard's survey to `a`, that of the shards before it. Other workers are still busy,
# so an error is returned, and settle_survey() raises it once they have finished.
join_surveys <- function(a, b, reading, call) {
  if (inherits(a, "error")) {
    return(a)
  }
  local_threads(reading$threads, call)
  tryCatch(error = identity, {
    check_same_form(a, b, length(a$rows) + 1L, call)
    a$tally <- merge_row_tallies(a$tally, aligned_tally(a$blueprint, b), a$blueprint, call)
    a$classes <- merge_tallies(a$classes, b$classes)
    a$rows <- c(a$rows, b$rows)
    a$dropped <- a$dropped + b$dropped
    a
  })
}

# From the survey of all shards to the one encoding that they share. If `reading` continues a
# model, `old_positions` is as for learn_blueprint().
settle_survey <- function(survey, reading, zero_based, options, call) {
  if (inherits(survey, "error")) {
    rlang::cnd_signal(survey)
  }
  local_threads(reading$threads, call)
  blueprint <- survey$blueprint
  tally <- survey$tally
  if (survey$kind == "ragged") {
    blueprint <- with_index_base(blueprint, tally$width, zero_based, call)
  }
  learnt <- learn_blueprint(blueprint, tally, "source", call)

  classes <- survey$classes
  if (is.null(reading$blueprint)) {
    learnt$blueprint$outcome <- outcome_of(classes$order, classes$ordered)
  } else {
    options <- reading
  }
  seen <- tally_levels(classes)
  labels <- encode_labels(
    factor(seen, seen), length(seen), options$classes, options$positive,
    blueprint$response %||% "source", call
  )
  counts <- classes$counts[match(labels$classes, classes$values)]
  c(learnt, list(
    labels = labels[c("classes", "positive")],
    counts = stats::setNames(replace(counts, is.na(counts), 0), labels$classes),
    rows = survey$rows, dropped = survey$dropped,
    intercept = blueprint$draft$intercept %||% TRUE
  ))
}

# Each shard may have its columns in its own order.
aligned_tally <- function(blueprint, survey) {
  tally <- survey$tally
  if (!is.null(tally$kinds)) {
    positions <- match(input_labels(blueprint), input_labels(survey$blueprint))
    parts <- c("kinds", "inputs")
    tally[parts] <- lapply(tally[parts], `[`, positions)
  }
  tally
}

check_same_form <- function(first, other, index, call) {
  a <- first$blueprint
  b <- other$blueprint
  differing <- c(setdiff(a$variables, b$variables), setdiff(b$variables, a$variables))
  differing <- c(differing, names(which(first$types != other$types[names(first$types)])))
  if (first$kind != other$kind || length(differing) > 0 || a$width != b$width) {
    cli_abort(c(
      "Shards 1 and {index} must have the same columns, of the same types.",
      x = if (length(differing) > 0) "They differ in {.var {differing[1]}}."
    ), call = call)
  }
  if (first$kind == "matrix" && !identical(a$variables, b$variables)) {
    cli_abort("Shards 1 and {index} must have their columns in the same order.", call = call)
  }
  check_same_terms(first$learnt, other$learnt, call)
}

# LIBSVM rows are as wide as their largest index, and only a model without names can widen.
with_index_base <- function(blueprint, width, zero_based, call) {
  if (is.null(blueprint$draft)) {
    check_same_base(blueprint, list(zero_based = zero_based), call)
    is_plain <- is.null(blueprint$formula %||% blueprint$design)
    if (!is_plain || !is.null(blueprint$variables) && width > blueprint$width) {
      cli_abort("LIBSVM rows have no names, and this model needs named columns.", call = call)
    }
    return(blueprint)
  }
  if (width == 0) {
    cli_abort("The source has labels but no features.", call = call)
  }
  blueprint$zero_based <- zero_based
  blueprint
}
