# The draft for a formula. `data` is a table of the first rows, and `dot` the columns that a dot may
# stand for. The draft's `formula` has:
#
#   written         the formula as a bare call
#   computed        the calls behind the inputs that are not columns, by their labels
#   response        the name or call that gives the labels, and the `label_columns` that it reads
#   scope           see capture_scope()
#   needs_all_rows  whether the response depends on other rows, so that no more can be added
#   as_text         the factors that calls may be given as strings; NULL until probe_formula()
formula_draft <- function(formula, data, dot, impute, call) {
  env <- environment(formula)
  columns <- intersect(all.vars(formula), names(data))
  inlined <- function(x) inline_values(x, env, columns, value_keeper(data, call))
  response <- if (is.call(formula[[2L]])) inlined(formula[[2L]]) else formula[[2L]]
  label <- deparse1(if (is.name(response)) response else formula[[2L]])
  if ("." %in% all.vars(formula)) {
    check_distinct(names(data), "data", call)
  }
  read <- read_terms(formula[[3L]], setdiff(dot, all.vars(response)), call)
  computed <- lapply(read$computed, inlined)
  calls <- c(stats::setNames(list(response), label), computed)
  needs <- if (is.call(response) || length(computed) > 0L) free_names(calls)
  bare <- c(if (is.name(response)) label, read$bare)
  nowhere <- Filter(function(name) !exists(name, env), needs$variables)
  unknown <- setdiff(c(bare, nowhere), c(names(data), ".", ".x"))
  if (length(unknown) > 0L) {
    cli_abort("The formula uses {.var {unknown[1]}}, which is not a column.", call = call)
  }
  columns <- intersect(needs$variables %||% label, names(data))
  reads <- lapply(calls, function(x) intersect(all.vars(x), columns))
  check_terms(read$labels, response, reads, call)
  scope <- if (!is.null(needs)) {
    needs$variables <- setdiff(needs$variables, columns)
    capture_scope(needs, env, value_keeper(data, call))
  }
  variables <- replace(as.list(read$labels), match(names(computed), read$labels), reads[-1L])
  new_draft(
    unique(unlist(variables)),
    formula = list(
      written = as.call(as.list(formula)), computed = computed, response = response,
      label_columns = reads[[1L]], scope = scope, needs_all_rows = FALSE, as_text = NULL
    ),
    response = label, inputs = read$labels, terms = read$terms, intercept = read$intercept,
    imputes = impute
  )
}

# `reads` has the columns that the `response` reads, and then those of each computed input.
check_terms <- function(inputs, response, reads, call) {
  if (all(inputs == ".")) {
    cli_abort("{.arg formula} must have at least one predictor.", call = call)
  }
  fixed <- names(reads)[lengths(reads) == 0L]
  if (length(fixed) > 0L) {
    cli_abort(c(
      "{.code {fixed[1]}} uses no column of {.arg data}, or reaches into another data frame, so new
       data could not replace it.",
      i = "Name the columns alone, and give their data frame as {.arg data}."
    ), call = call)
  }
  # A rule such as `a > b ~ a + b` is a fair thing to learn, but a copy of the labels is not.
  is_copy <- !is.call(response) ||
    grepl("^(as[._].*|factor|ordered|I)$", response[1L]) && is.name(response[[2L]])
  label <- names(reads)[1L]
  if (any(c(label, if (is_copy) reads[[1L]]) %in% c(inputs, unlist(reads[-1L])))) {
    cli_abort("{.arg formula} has its response {.var {label}} as a predictor too.", call = call)
  }
}

is_formula_text <- function(x) {
  rlang::is_string(x) && rlang::is_call(tryCatch(str2lang(x), error = identity), "~")
}

# A string is read where the user's call was made, as if the formula stood there.
as_formula <- function(formula, call) {
  if (is_formula_text(formula)) {
    formula <- eval(str2lang(formula), do.call(parent.frame, list(), envir = call))
  }
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    cli_abort("{.arg formula} must have a response on its left, as in {.code y ~ x}.", call = call)
  }
  eval(bare_formula(formula), environment(formula) %||% globalenv())
}

bare_formula <- function(formula) {
  parts <- as.list(unclass(formula))
  is_long <- length(all.names(formula)) > longest_sum
  without_source(as.call(if (is_long) lapply(parts, regrouped) else parts))
}

formula_data <- function(data, call) {
  if (is.matrix(data)) {
    data <- as.data.frame(read_column(data))
  } else if (rlang::is_bare_list(data)) {
    data <- list_as_table(data, "data", call)
  } else if (!is.data.frame(data)) {
    cli_abort(c(
      "{.arg data} must be a data frame, not {describe(data)}.",
      i = if (is_chunk_source(data)) {
        "To train on chunks, use {.fn perceptron_stream}."
      } else if (isS4(data)) {
        "Give a sparse matrix without a formula: {.code perceptron(x, y)}."
      }
    ), call = call)
  }
  if (nrow(data) == 0L) {
    cli_abort("{.arg data} has no rows.", call = call)
  }
  new_table(data, nrow(data), complete_names(names(data), length(data)))
}

# A workspace vector with a value per row is a column like any other, so new data must bring its
# own. `outside` are the formula's names that `data` lacks.
with_workspace_columns <- function(data, formula, outside) {
  objects <- mget(outside, environment(formula), ifnotfound = list(NULL), inherits = TRUE)
  objects <- Filter(function(x) column_type(x) != "other", objects)
  sizes <- vapply(objects, NROW, 1L)
  n_rows <- nrow(data) %||% max(0L, sizes[names(sizes) %in% all.vars(formula[[2L]])])
  new_table(c(data, objects[sizes == n_rows]), n_rows)
}

encode_response <- function(blueprint, data, call = caller_env()) {
  formula <- blueprint$formula
  y <- named_columns(formula_data(data, call), formula$label_columns, "data", call, "response ")
  if (is.call(formula$response)) {
    y <- replay_calls(blueprint, list(formula$response), y, "data", call)[[1L]]
  }
  label_vector(y, NROW(y), blueprint$response, call)
}
