# The one pass over a source. It writes the rows to `folder` and returns a survey of them:
#
#   rows, dropped  how many were kept, and how many had a missing value
#   kind           "table", "matrix" or "ragged"
#   plan           the draft that the first chunk gave, or the model's blueprint
#   header         the columns of the first chunk, if all of them are used
#   empty          the columns that have had no value
#   tally          see tally_rows()
#   classes        the tally of the labels
#   cache          see new_cache()
#
# `reading` holds the `formula` and its `wanted` columns, the `weights` and `groups` expressions,
# `drops_missing`, `impute`, the declared `classes` and `threads`. To continue a model it holds that
# model's `blueprint`: see continued_reading().
survey_source <- function(source, reading, folder, report, call) {
  local_threads(reading$threads, call)
  survey <- list(rows = 0, dropped = 0, cache = new_cache(folder))
  each_chunk(source, reading$wanted, reading$threads, function(chunk) {
    if (nrow(chunk$x) > 0) {
      survey <<- within_chunk(add_chunk(survey, chunk, reading, call), chunk, call)
    }
    report(survey$rows)
  }, call)
  if (survey$rows == 0) {
    rlang::signal("", "perceptron_no_rows", dropped = survey$dropped)
    if (!is.null(survey$kind)) check_some_weight(survey$dropped, call)
    abort_empty_source(source, call, survey$dropped, survey$empty)
  }
  survey$tally$levels <- lapply(survey$tally$levels, sum_tally)
  check_stream_levels(survey, call)
  survey
}

# The encoder counts rows within the chunk, and the chunk knows where each came from.
within_chunk <- function(expr, chunk, call) {
  withCallingHandlers(expr, error = function(error) {
    if (inherits(error, "perceptron_bad_row")) {
      abort_row(chunk, error$row, error$problem, error$hint, call)
    }
    if (!inherits(error, c("perceptron_row_error", "perceptron_limit", "perceptron_cache_error"))) {
      start <- sub("^(.)", "\\L\\1", chunk$place(1), perl = TRUE)
      cli_abort("Reading stopped in the chunk that starts at {start}.", parent = error, call = call)
    }
  })
}

add_chunk <- function(survey, chunk, reading, call) {
  has_formula <- !is.null(reading$formula %||% reading$blueprint$formula)
  if (has_formula == !is.null(chunk$y) && (!has_formula || is.null(reading$blueprint))) {
    cli_abort(c(
      "The labels must come from either {.arg formula} or the chunk's {.code y}.",
      i = "Tables take a formula, such as {.code class ~ .}; LIBSVM files and
           {.code list(x = , y = )} chunks take none."
    ), call = call)
  }
  if (is.null(chunk$y)) {
    chunk$x <- formula_data(chunk$x, call)
  }
  kind <- if (is.data.frame(chunk$x)) "table" else if (isTRUE(chunk$ragged)) "ragged" else "matrix"
  if (is.null(survey$kind)) {
    survey <- start_survey(survey, kind, chunk$x, reading, call)
  }
  if (kind != survey$kind) {
    cli_abort("The chunks must all be data frames, or all be matrices.", call = call)
  }
  extra <- if (!is.null(survey$header)) setdiff(names(chunk$x), survey$header)
  if (length(extra) > 0L) {
    cli_abort("It has the column {.var {extra[1]}}, unlike the first chunk.", call = call)
  }
  add_rows(survey, read_chunk(survey, chunk, reading, call), reading, call)
}

# The first chunk says which columns there are.
start_survey <- function(survey, kind, x, reading, call) {
  formula <- reading$formula
  impute <- reading$impute %||% FALSE
  check_flag(impute, call = call)
  survey$kind <- kind
  survey$plan <- reading$blueprint %||% if (kind == "ragged") {
    new_draft(NULL, named = FALSE, imputes = impute)
  } else if (is.null(formula)) {
    predictors_draft(if (kind == "table") x else as_features(x, "x", call), impute, call)
  } else {
    formula_draft(formula, x, setdiff(names(x), group_column(reading$groups)), impute, call)
  }
  uses_all <- is.null(reading$blueprint) && (is.null(formula) || "." %in% all.vars(formula))
  survey$header <- if (uses_all && kind == "table") names(x)
  survey
}

read_chunk <- function(survey, chunk, reading, call) {
  if (survey$kind == "ragged") {
    x <- chunk$x
    return(list(plan = survey$plan, predictors = x, inputs = x, y = chunk$y, dropped = 0))
  }
  env <- reading$weights_env %||% environment(reading$formula)
  given <- function(name) {
    if (is.null(reading[[name]])) chunk[[name]] else eval(reading[[name]], chunk$x, env)
  }
  per_row <- list(y = chunk$y, weights = given("weights"), groups = given("groups"))
  na_action <- if (is.null(chunk$y) && reading$drops_missing) stats::na.omit
  read_rows(survey$plan, chunk$x, per_row, na_action, "source", call)
}

add_rows <- function(survey, rows, reading, call) {
  check_response(rows, call)
  survey$plan <- rows$plan
  survey$dropped <- survey$dropped + rows$dropped
  empty <- as.character(names(Filter(function(record) record$type == "empty", rows$records)))
  survey$empty <- intersect(survey$empty %||% empty, empty)
  if (nrow(rows$predictors) == 0) {
    return(survey)
  }
  with_rows_of_data(kept = rows$kept, call = call, {
    labels <- tally_labels(rows$y, reading$classes, "source", call)
    if (survey$kind == "ragged") {
      # The reader has checked these values, and its labels are classes whatever their numbers.
      rows$tally <- list(rows = nrow(rows$inputs), width = ncol(rows$inputs), records = list())
      labels$is_number <- FALSE
    } else {
      rows <- tally_rows(rows, "source", call, survey$rows)
      check_inputs(rows, "source", call)
    }
  })
  survey$tally <- merge_row_tallies(survey$tally, rows$tally, survey$plan, call)
  survey$classes <- sum_tally(merge_tallies(survey$classes, labels))
  survey$rows <- survey$tally$rows + 0
  check_stream_levels(survey, call)
  # Inputs can be encoded only once every level and median is known, so until then they wait as
  # they are. A label is stored as its position in the tally.
  waits <- is.data.frame(rows$inputs) || !is.null(rows$tally$sample)
  codes <- match(labels$values, survey$classes$values)[labels$codes]
  examples <- list(x = rows$inputs, labels = codes, weights = rows$weights, groups = rows$groups)
  survey$cache <- (if (waits) append_table else append_features)(survey$cache, examples, call)
  survey
}

most_levels <- 1e5

check_stream_levels <- function(survey, call) {
  if (length(survey$classes$values) > most_levels) {
    cli_abort("There are over {show_count(most_levels)} classes. Are they Ids?", call = call)
  }
  sizes <- vapply(survey$tally$levels, function(x) length(as_pieces(x$values)[[1L]]), 1L)
  if (any(sizes > most_levels)) {
    cli_abort(c(
      "{.var {names(which.max(sizes))}} has more than {show_count(most_levels)} levels, the limit
       for a stream.",
      id_advice
    ), class = "perceptron_limit", call = call)
  }
}
