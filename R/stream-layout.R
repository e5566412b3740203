# Adds the next shard's survey to `a`, that of the shards before it. Other workers are still busy,
# so an error is returned, and settle_survey() raises it once they have finished.
join_surveys <- function(a, b, reading, call) {
  if (inherits(a, "error")) {
    return(a)
  }
  local_threads(reading$threads, call)
  refuse <- function(error) {
    cli_abort("Shards 1 and {length(a$rows) + 1} must be alike.", parent = error, call = call)
  }
  tryCatch(error = identity, withCallingHandlers(error = refuse, {
    check_same_columns(a, b, call)
    a$tally <- merge_row_tallies(a$tally, b$tally, a$plan, call)
    a$classes <- sum_tally(merge_tallies(a$classes, b$classes))
    a$rows <- c(a$rows, b$rows)
    a$dropped <- a$dropped + b$dropped
    a
  }))
}

# Only tables may have their columns in an order of their own.
check_same_columns <- function(first, other, call) {
  a <- first$plan$variables
  b <- other$plan$variables
  differing <- c(setdiff(a, b), setdiff(b, a))
  is_alike <- first$kind == other$kind && first$plan$width == other$plan$width
  if (!is_alike || length(differing) > 0 || first$kind == "matrix" && !identical(a, b)) {
    cli_abort(c(
      "They must have the same columns, and matrices must have them in the same order.",
      x = if (length(differing) > 0) "They differ in {.var {differing[1]}}."
    ), call = call)
  }
}

# From the survey of all shards to the one encoding that they share.
settle_survey <- function(survey, reading, zero_based, options, call) {
  if (inherits(survey, "error")) {
    rlang::cnd_signal(survey)
  }
  local_threads(reading$threads, call)
  plan <- survey$plan
  if (survey$kind == "ragged") {
    plan <- ragged_plan(plan, survey$tally$width, zero_based, call)
  }
  classes <- survey$classes
  outcome <- list(levels = classes$order, ordered = classes$ordered)
  blueprint <- learn_blueprint(plan, survey$tally, outcome, "source", call)
  given <- if (is_draft(plan)) options else reading
  labels <- settle_labels(classes, given$classes, given$positive, plan$response %||% "source", call)
  counts <- classes$counts[match(labels$classes, classes$values)]
  list(
    blueprint = blueprint, old_positions = old_positions(reading$blueprint, blueprint),
    labels = labels, counts = stats::setNames(replace(counts, is.na(counts), 0), labels$classes),
    rows = survey$rows, dropped = survey$dropped, intercept = plan$intercept
  )
}

# LIBSVM rows are as wide as their largest index, and only a model without names can widen.
ragged_plan <- function(plan, width, zero_based, call) {
  check_ragged(plan, zero_based, fits = is.null(plan$variables) || width <= plan$width, call)
  if (max(width, plan$width) == 0) {
    cli_abort("The source has labels but no features.", call = call)
  }
  if (is_draft(plan)) {
    plan$zero_based <- zero_based
  }
  if (width > plan$width) widened(plan, NULL, width) else plan
}

check_ragged <- function(plan, zero_based, fits, call) {
  if (isTRUE(plan$zero_based != zero_based)) {
    cli_abort(
      "The model was fitted with {.code zero_based = {plan$zero_based}}, unlike these rows.",
      call = call
    )
  }
  if (!fits || !plan$plain || !is.null(plan$formula)) {
    cli_abort("LIBSVM rows have no names, and this model needs named columns.", call = call)
  }
}
