# The one pass over a source. It writes the rows to `folder` and returns a survey of them:
#
#   rows, dropped  how many were kept, and how many had a missing value
#   kind           "table", "matrix" or "ragged"
#   blueprint      a draft, with what the first chunk taught its calls, or the model's own
#   tally          see tally_rows()
#   classes        the tally of the labels
#   types          the type of each column of a table
#   cache          see new_cache()
#
# `reading` holds the `formula` and its `wanted` columns, the `weights` expression,
# `drops_missing`, `impute`, the declared `classes` and `threads`. To continue a model it holds that
# model's `blueprint`: see continued_reading().
survey_source <- function(source, reading, folder, report, call) {
  local_threads(reading$threads, call)
  survey <- list(rows = 0, dropped = 0, cache = new_cache(folder))
  each_chunk(source, reading$wanted, reading$threads, function(chunk) {
    survey <<- within_chunk(add_chunk(survey, chunk, reading, call), chunk, call)
    report(survey$rows)
  }, call)
  if (survey$rows == 0) {
    if (isTRUE(survey$has_weightless)) check_some_weight(survey$dropped, call)
    abort_empty_source(source, call, survey$dropped, names(which(is.na(survey$types))))
  }
  survey$start <- NULL
  survey
}

# How to read more rows for `fit`. `weights` is an expression in the columns, written in `env`.
continued_reading <- function(fit, weights, threads, env = globalenv()) {
  list(
    blueprint = fit$blueprint, classes = fit$classes, positive = fit$positive, weights = weights,
    weights_env = env, drops_missing = TRUE, threads = threads,
    wanted = wanted_to_continue(fit, weights)
  )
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
  if (kind != (survey$kind %||% kind)) {
    cli_abort("The chunks must all be data frames, or all be matrices.", call = call)
  }
  if (is.null(survey$kind)) {
    survey <- start_survey(survey, kind, chunk$x, reading, call)
  }
  if (kind == "table") {
    survey$types <- check_columns(survey, chunk, call)
  }
  with_places(add_rows(survey, chunk, reading, call), chunk, call)
}

# The first chunk says which columns there are.
start_survey <- function(survey, kind, x, reading, call) {
  formula <- reading$formula
  survey$kind <- kind
  survey$start <- reading$blueprint %||% with_imputation(
    if (kind == "ragged") {
      new_blueprint(NULL, named = FALSE, sparse = TRUE)
    } else if (is.null(formula)) {
      predictors_draft(if (kind == "table") x else as_features(x, "x", call), call)
    } else {
      formula_draft(formula, names(x), call)
    },
    reading$impute %||% FALSE, call
  )
  uses_all <- is.null(reading$blueprint) && (is.null(formula) || "." %in% all.vars(formula))
  survey$header <- if (uses_all && kind == "table") names(x)
  survey
}

# Returns the types of the columns in use.
check_columns <- function(survey, chunk, call) {
  given <- names(chunk$x)
  used <- union(survey$start$variables, survey$start$formula$response_variables)
  extra <- if (!is.null(survey$header)) setdiff(given, survey$header)
  for (name in extra) {
    cli_abort("It has the column {.var {name}}, unlike the first chunk.", call = call)
  }
  columns <- .subset(chunk$x, locate_columns(used, given, "source", call))
  check_types(survey$types, columns, chunk, call)
}

# The encoder counts rows within the chunk, and the chunk knows where each came from.
with_places <- function(expr, chunk, call) {
  withCallingHandlers(expr, perceptron_bad_row = function(error) {
    abort_row(chunk, error$row, error$problem, error$hint, call)
  })
}

add_rows <- function(survey, chunk, reading, call) {
  rows <- read_chunk(survey, chunk, reading, call)
  n_rows <- nrow(rows$predictors)
  survey$dropped <- survey$dropped + rows$dropped
  survey$has_weightless <- isTRUE(survey$has_weightless) || !is.null(rows$weightless)
  if (n_rows == 0) {
    return(survey)
  }
  with_rows_of_data(kept = rows$kept, arg = "source", call = call, {
    labels <- new_tally(rows$y)
    check_labels(categorise(rows$y), declared_labels(reading$classes, call), "source", call)
    tally <- if (survey$kind == "ragged") {
      list(rows = n_rows, width = ncol(chunk$x))
    } else {
      check_inputs(rows, "source", call)
      tally_rows(rows, "source", call, survey$rows)
    }
  })
  survey <- add_blueprint(survey, rows, tally$units, call)
  survey$tally <- merge_row_tallies(survey$tally, tally, rows$blueprint, call)
  survey$classes <- merge_tallies(survey$classes, labels)
  check_stream_levels(survey, call)
  # Rows can be encoded only once every level and median is known, so until then they wait as they
  # are. A label is stored as its position in the tally.
  waits <- is.data.frame(rows$predictors) || !is.null(tally$sample)
  append <- if (waits) append_table else append_features
  codes <- match(labels$values, survey$classes$values)[labels$codes]
  survey$cache <- append(survey$cache, rows$predictors, codes, rows$weights, call)
  survey$rows <- survey$rows + n_rows
  survey
}

read_chunk <- function(survey, chunk, reading, call) {
  if (survey$kind == "ragged") {
    return(list(predictors = chunk$x, y = chunk$y, dropped = 0, blueprint = survey$start))
  }
  weights <- chunk$weights
  if (!is.null(reading$weights)) {
    weights <- eval(reading$weights, chunk$x, reading$weights_env %||% environment(reading$formula))
  }
  na_action <- if (is.null(chunk$y) && reading$drops_missing) stats::na.omit
  read_rows(survey$start, chunk$x, chunk$y, weights, na_action, "source", call)
}

add_blueprint <- function(survey, rows, units, call) {
  blueprint <- rows$blueprint
  if (!is.null(blueprint$draft)) {
    # A call sees a column's levels, units and time zone as the chunk has them.
    forms <- lapply(rows$sources, function(x) c(levels(x), attr(x, "units"), attr(x, "tzone")))
    learnt <- c(blueprint$formula$computed, Filter(length, forms), units)
    learnt[blueprint$response] <- list(blueprint$formula$response)
    check_same_terms(survey$learnt, learnt, call)
    survey$learnt <- survey$learnt %||% learnt
  }
  # A matrix of words may have brought new ones.
  survey$start$variables <- blueprint$variables
  survey$blueprint <- blueprint
  survey
}

most_levels <- 1e5

check_stream_levels <- function(survey, call) {
  if (length(survey$classes$values) > most_levels) {
    cli_abort("There are over {show_count(most_levels)} classes. Are they Ids?", call = call)
  }
  for (j in which(survey$tally$kinds == "categorical")) {
    if (length(survey$tally$inputs[[j]]$values) > most_levels) {
      cli_abort(c(
        "{.var {input_labels(survey$blueprint)[j]}} has more than {show_count(most_levels)} levels,
         the limit for a stream.",
        id_advice
      ), class = "perceptron_limit", call = call)
    }
  }
}
