# What a plan keeps of a formula:
#
#   written         the formula as a bare call
#   computed        the calls behind the inputs that are not columns, by their labels
#   response        the name or call that gives the labels, and the `label_columns` that it reads
#   scope           see capture_scope()
#   needs_all_rows  whether the response depends on other rows, so that no more can be added
#   as_text         the factors that calls may be given as strings; NULL until probe_formula()
new_formula <- function(written, computed, response, label_columns, scope, needs_all_rows = FALSE) {
  list(
    written = written, computed = computed, response = response, label_columns = label_columns,
    scope = scope, needs_all_rows = needs_all_rows, as_text = NULL
  )
}

# `data` is a table of the first rows, and `dot` the columns that a dot may stand for.
formula_draft <- function(formula, data, dot, impute, call) {
  env <- environment(formula)
  columns <- intersect(all.vars(formula), names(data))
  response <- formula[[2L]]
  if (is.call(response)) {
    response <- inline_values(response, env, names(data), value_keeper(data, call))
  }
  if ("." %in% all.vars(formula)) {
    check_distinct(names(data), "data", call)
    dot <- setdiff(dot, c(all.vars(response), text_variables(formula[[3L]])))
  }
  read <- read_terms(formula[[3L]], dot, call)
  computed <- lapply(read$computed, inline_values, env, columns, value_keeper(data, call))
  calls <- c(list(response), computed)
  has_calls <- is.call(response) || length(computed) > 0L
  needs <- if (has_calls) free_names(calls) else list(variables = all.vars(response))
  outside <- setdiff(needs$variables, names(data))
  bare <- c(if (is.name(response)) as.character(response), names(Filter(is.name, read$variables)))
  nowhere <- Filter(function(name) !exists(name, env), outside)
  unknown <- setdiff(c(bare, nowhere), c(names(data), ".", ".x"))
  if (length(unknown) > 0L) {
    cli_abort("The formula uses {.var {unknown[1]}}, which is not a column.", call = call)
  }
  reads <- lapply(calls, function(x) setdiff(intersect(all.vars(x), needs$variables), outside))
  label <- expression_label(if (is.name(response)) response else formula[[2L]])
  check_terms(read, calls, reads, label, call)
  needs$variables <- outside
  scope <- if (has_calls) capture_scope(needs, env, value_keeper(data, call))
  variables <- replace(as.list(read$labels), match(names(computed), read$labels), reads[-1L])
  new_draft(
    unique(unlist(variables)),
    formula = new_formula(as.call(as.list(formula)), computed, response, reads[[1L]], scope),
    response = label, inputs = read$labels, terms = read$terms, intercept = read$intercept,
    imputes = impute
  )
}

# The columns whose words a formula's right side takes, even if they look like numbers.
text_variables <- function(side) {
  if ("bag_of_words" %in% all.names(side)) {
    marked <- Filter(function(x) rlang::is_call(x, "bag_of_words"), summands(side)$parts)
    unlist(lapply(marked, function(x) all.vars(match.call(bag_of_words, x)$text)))
  }
}

# `calls` are the response and the computed inputs, and `reads` the columns that each reads.
check_terms <- function(read, calls, reads, response, call) {
  if (any(vapply(read$variables, rlang::is_call, NA, name = "offset"))) {
    cli_abort(c(
      "{.arg formula} cannot hold {.fn offset}: a perceptron learns a weight for every term.",
      i = "Remove the term, or use it as an ordinary predictor."
    ), call = call)
  }
  if (length(setdiff(read$labels, ".")) == 0L) {
    cli_abort("{.arg formula} must have at least one predictor.", call = call)
  }
  fixed <- c(response, names(calls)[-1L])[lengths(reads) == 0L]
  if (length(fixed) > 0L) {
    cli_abort(c(
      "{.code {fixed[1]}} uses no column of {.arg data}, or reaches into another data frame, so new
       data could not replace it.",
      i = "Name the columns alone, and give their data frame as {.arg data}."
    ), call = call)
  }
  # A rule such as `a > b ~ a + b` is a fair thing to learn, but a copy of the labels is not.
  is_copy <- !is.call(calls[[1L]]) || grepl("^(as[._].*|factor|ordered|I)$", calls[[1L]][1L]) &&
    is.name(calls[[1L]][[2L]])
  if (any(c(response, if (is_copy) reads[[1L]]) %in% c(read$labels, unlist(reads[-1L])))) {
    cli_abort("{.arg formula} has its response {.var {response}} as a predictor too.", call = call)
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
  if (is.null(data)) {
    return(NULL)
  }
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
  new_table(table_columns(data), nrow(data), complete_names(names(data), length(data)))
}

# A workspace vector with a value per row is a column like any other, so new data must bring its
# own.
with_workspace_columns <- function(data, formula, call) {
  env <- environment(formula)
  outside <- setdiff(all.vars(formula), names(data))
  if (is.null(data) && "." %in% outside) {
    cli_abort("A {.code .} in {.arg formula} needs {.arg data}.", call = call)
  }
  objects <- mget(outside, env, ifnotfound = list(NULL), inherits = TRUE)
  objects <- Filter(function(x) column_type(x) != "other", objects)
  sizes <- vapply(objects, NROW, 1L)
  n_rows <- nrow(data) %||% max(0L, sizes[names(sizes) %in% all.vars(formula[[2L]])])
  new_table(c(table_columns(data), objects[sizes == n_rows]), n_rows)
}

response_columns <- function(plan, data, call) {
  positions <- locate_columns(plan$formula$label_columns, names(data), "data", call, "response ")
  new_table(.subset(data, positions), nrow(data))
}

encode_response <- function(blueprint, data, call = caller_env()) {
  raw <- response_columns(blueprint, formula_data(data, call), call)
  response <- blueprint$formula$response
  y <- if (is.call(response)) replay_calls(blueprint, list(response), raw, "data", call)[[1L]]
  label_vector(y %||% raw, nrow(raw), blueprint$response, call)
}
