# The one pass over a source. It writes the rows to `folder` and returns a survey of them:
#
#   rows, dropped    how many were kept, and how many had a missing value
#   classes, levels  tallies of the labels and of each categorical input
#   form             what the chunks look like; `kind` is "table", "matrix" or "ragged"
#   types            the type of each column of a table
#   inputs           a table's inputs, with no rows
#   width            the widest ragged chunk
#   cache            see new_cache()
#
# `reading` holds the `formula` and its `wanted` columns, the `weights` expression,
# `drops_missing`, the declared `classes` and `threads`.
survey_source <- function(source, reading, folder, report, call) {
  survey <- list(rows = 0, dropped = 0, width = 0, levels = list(), cache = new_cache(folder))
  each_chunk(source, reading$wanted, reading$threads, function(chunk) {
    survey <<- within_chunk(add_chunk(survey, chunk, reading, call), chunk, call)
    report(survey$rows)
  }, call)
  if (survey$rows == 0) {
    abort_empty_source(source, call, survey$dropped, names(which(is.na(survey$types))))
  }
  survey
}

add_chunk <- function(survey, chunk, reading, call) {
  if (is.null(reading$formula) == is.null(chunk$y)) {
    cli_abort(c(
      "The labels must come from either {.arg formula} or the chunk's {.code y}.",
      i = "Tables take a formula, such as {.code class ~ .}; LIBSVM files and
           {.code list(x = , y = )} chunks take none."
    ), call = call)
  }
  if (!is.null(reading$formula)) {
    chunk$x <- formula_data(chunk$x, call)
  }
  kind <- if (is.data.frame(chunk$x)) "table" else if (isTRUE(chunk$ragged)) "ragged" else "matrix"
  if (kind != (survey$form$kind %||% kind)) {
    cli_abort("The chunks must all be data frames, or all be matrices.", call = call)
  }
  add <- switch(kind, table = add_table, matrix = add_matrix, ragged = add_ragged)
  add(survey, chunk, reading, call)
}

add_ragged <- function(survey, chunk, reading, call) {
  survey$form <- list(kind = "ragged")
  survey$width <- max(survey$width, ncol(chunk$x))
  add_rows(survey, chunk, chunk$x, chunk$y, seq_len(nrow(chunk$x)), reading, append_features, call)
}

add_matrix <- function(survey, chunk, reading, call) {
  survey$form <- survey$form %||%
    list(kind = "matrix", blueprint = encode_predictors(chunk$x, call = call)$blueprint)
  x <- encode_new(survey$form$blueprint, chunk$x, "x", call)
  rows <- seq_len(nrow(x))
  check_finite_chunk(x, chunk, rows, call)
  add_rows(survey, chunk, x, chunk$y, rows, reading, append_features, call)
}

# A table can be encoded only once all its levels are known, so for now it is kept as it is.
add_table <- function(survey, chunk, reading, call) {
  formula <- reading$formula
  n_rows <- nrow(chunk$x)
  survey$form <- survey$form %||% table_form(names(chunk$x), formula, call)
  settled <- names(which(survey$types == "categorical"))
  columns <- resolve_text(used_columns(chunk$x, survey$form, call), settled, chunk, call)
  chunk$x <- new_table(replace(table_columns(chunk$x), names(columns), columns), n_rows)
  survey$types <- check_types(survey$types, columns, chunk, call)
  values <- list(y = chunk$y, predictors = columns, inputs = columns)
  if (!is.null(formula)) {
    survey$form$terms <- survey$form$terms %||%
      learn_formula(formula, table_columns(chunk$x), n_rows, call)
    values <- apply_formula(formula, survey$form$terms, columns, n_rows, call)
  }
  y <- label_vector(values$y, n_rows, "y", call)
  frame <- c(stats::setNames(list(y), expression_label(formula[[2]] %||% quote(y))), values$inputs)
  rows <- complete_rows(frame, chunk, reading$drops_missing && !is.null(formula), call)
  survey$dropped <- survey$dropped + n_rows - length(rows)
  if (length(rows) == 0) {
    return(survey)
  }
  keep <- function(columns) if (length(rows) == n_rows) columns else take_rows(columns, rows)
  survey <- add_inputs(survey, keep(values$inputs), chunk, rows, call)
  predictors <- new_table(keep(values$predictors), length(rows))
  add_rows(survey, chunk, predictors, y[rows], rows, reading, append_table, call)
}

table_form <- function(names, formula, call) {
  check_distinct(names, "source", call)
  list(
    kind = "table", used = if (is.null(formula)) names else formula_columns(formula, names, call),
    all = if (is.null(formula) || "." %in% all.vars(formula)) names
  )
}

used_columns <- function(x, form, call) {
  extra <- if (!is.null(form$all)) setdiff(names(x), form$all)
  absent <- setdiff(form$used, names(x))
  if (length(c(extra, absent)) > 0) {
    cli_abort(
      "It {if (length(absent) > 0) 'lacks' else 'has'} the column {.var {c(absent, extra)[1]}},
       unlike the first chunk.",
      call = call
    )
  }
  .subset(x, locate_columns(form$used, names(x), "source", call))
}

add_inputs <- function(survey, inputs, chunk, rows, call) {
  survey$inputs <- survey$inputs %||% take_rows(inputs, 0)
  numbers <- inputs[vapply(inputs, is.double, NA) & are_plain_numbers(inputs)]
  if (length(numbers) > 0) {
    check_finite_chunk(new_table(numbers, length(rows)), chunk, rows, call)
  }
  categories <- Filter(function(input) is.factor(input) || is.character(input), inputs)
  survey$levels <- merge_levels(survey$levels, lapply(categories, new_tally), call)
  survey
}

# `x` and `y` hold the chunk's `rows`. A label is stored as its position in the tally.
add_rows <- function(survey, chunk, x, y, rows, reading, append, call) {
  y <- label_vector(y, length(rows), "y", call)
  tally <- new_tally(y)
  check_labels(y, tally, reading$classes, chunk, rows, call)
  survey$classes <- merge_tallies(survey$classes, tally)
  if (length(survey$classes$values) > most_levels) {
    cli_abort("There are over {show_count(most_levels)} classes. Are they Ids?", call = call)
  }
  labels <- match(tally$values, survey$classes$values)[tally$codes]
  weights <- chunk_weights(chunk, rows, reading, call)
  survey$cache <- append(survey$cache, x, labels, weights, call)
  survey$rows <- survey$rows + length(rows)
  survey
}

check_labels <- function(y, tally, declared, chunk, rows, call) {
  refuse <- function(is_bad, problem, hint = NULL) {
    if (any(is_bad)) {
      row <- which(is_bad)[1]
      abort_row(chunk, rows[row], problem(quote_text(y[row])), hint, call)
    }
  }
  refuse(is.na(y), function(label) "has no label.")
  if (is.double(y)) {
    refuse(
      is.infinite(y) | y != trunc(y), function(label) paste0("has the label ", label, "."),
      "A perceptron predicts a class, not a quantity. Numeric labels must be whole numbers."
    )
  }
  if (is.atomic(declared) && !is.null(declared)) {
    refuse(
      !(tally$values %in% label_text(declared))[tally$codes],
      function(label) paste0("has the undeclared class ", label, "."), "Add it to `classes`."
    )
  }
}

# NULL when there are none.
chunk_weights <- function(chunk, rows, reading, call) {
  weights <- chunk$weights
  if (!is.null(reading$weights)) {
    weights <- eval(reading$weights, chunk$x, environment(reading$formula))
  }
  if (is.null(weights)) {
    return(NULL)
  }
  check_weight_count(weights, nrow(chunk$x), call)
  weights <- weights[rows]
  numbers <- suppressWarnings(as.numeric(weights))
  is_fine <- is.finite(numbers) & numbers >= 0
  if (!all(is_fine)) {
    row <- which(!is_fine)[1]
    problem <- sprintf("has the weight %s.", quote_text(weights[row]))
    abort_row(chunk, rows[row], problem, "A weight must be a number, 0 or more.", call)
  }
  non_negative_vector(weights, "weights", call)
}
