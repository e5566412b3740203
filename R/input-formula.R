encode_formula <- function(formula, data, na.action = stats::na.omit, levels = NULL,
                           call = caller_env()) {
  read <- read_formula(formula, if (!missing(data)) data, call)
  blueprint <- new_blueprint(names(read$predictors))
  blueprint$response <- expression_label(formula[[2L]])
  blueprint$formula <- read$record

  rows <- drop_incomplete(read, blueprint$response, na.action, call)
  blueprint$excluded <- rows$excluded
  predictors <- if (is.null(rows$kept)) read$predictors else take_rows(read$predictors, rows$kept)
  n_rows <- NROW(rows$y)
  encoded <- learn_encoding(blueprint, rows$inputs, n_rows, levels, "data", call, read$layout)
  list(
    x = encoded$x, y = rows$y, blueprint = encoded$blueprint,
    predictors = new_table(predictors, n_rows), kept = rows$kept,
    dropped = read$n_rows - n_rows, intercept = read$layout$intercept
  )
}

encode_response <- function(blueprint, data, call = caller_env()) {
  record <- blueprint$formula
  data <- formula_data(data, call)
  absent <- setdiff(record$response_variables, names(data))
  if (length(absent) > 0L) {
    cli_abort("The data lacks the response column {.var {absent[1]}}.", call = call)
  }
  columns <- .subset(data, record$response_variables)
  evaluate_input(record$written[[2L]], columns, restore_scope(record$scope), nrow(data), call)
}

# Evaluates a formula on its data. The `record` is what a blueprint keeps of it:
#
#   written             the formula as a bare call
#   labels, computed    the name of every input, and the calls behind those that are not columns
#   kinds, factors      the kind of each column that those calls read, and the factors, emptied
#   results             the calls' values, emptied
#   response_variables  the columns that the left side reads
#   scope               see capture_scope()
read_formula <- function(formula, data, call) {
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    cli_abort("{.arg formula} must have a response on its left, as in {.code y ~ x}.", call = call)
  }
  env <- environment(formula) %||% globalenv()
  data <- formula_data(data, call)
  outside <- names_outside(formula, names(data), env, call)
  layout <- read_terms(formula, names(data), call)
  computed <- layout$computed
  left <- free_names(list(formula[[2L]]))
  right <- free_names(computed)

  # Tables can be very wide, so all but a few steps look only at the names that the formula has.
  mentioned <- .subset(data, names(data) %in% all.vars(formula))
  in_reach <- if (is.call(formula[[2L]])) data else mentioned
  y <- evaluate_input(formula[[2L]], in_reach, env, if (length(data)) nrow(data), call)
  n_rows <- NROW(y)
  bare <- outside[outside %in% layout$labels]
  outside <- intersect(c(bare, right$variables, left$variables), outside)
  workspace <- workspace_columns(outside, bare, env, n_rows, call)
  mentioned <- c(mentioned, workspace)
  is_used <- names(mentioned) %in% c(layout$labels, right$variables, left$variables)
  check_distinct(names(mentioned)[is_used], "data", call)
  needs <- list(
    functions = union(left$functions, right$functions),
    variables = setdiff(c(right$variables, left$variables), names(mentioned))
  )
  scope <- capture_scope(needs, env, call)
  read_by_calls <- mentioned[intersect(right$variables, names(mentioned))]
  learnt <- learn_computed(computed, read_by_calls, restore_scope(scope), n_rows, call)
  record <- list(
    written = as.call(as.list(unclass(formula))), labels = layout$labels,
    computed = learnt$calls, kinds = vapply(read_by_calls, input_kind, ""),
    factors = take_rows(Filter(is.factor, read_by_calls), 0L),
    results = take_rows(learnt$values, 0L),
    response_variables = intersect(left$variables, names(mentioned)), scope = scope
  )
  columns <- if (length(workspace) > 0L) c(table_columns(data), workspace) else data
  predictors <- .subset(columns, formula_variables(layout, names(read_by_calls)))
  inputs <- if (length(computed) > 0L) c(learnt$values, predictors)[layout$labels] else predictors
  list(
    y = y, n_rows = n_rows, inputs = inputs, layout = layout, predictors = predictors,
    record = record
  )
}

# The raw columns behind the inputs, in the order in which the formula names them.
formula_variables <- function(layout, read_by_calls) {
  if (length(layout$computed) == 0L) {
    return(layout$labels)
  }
  variables <- as.list(layout$labels)
  variables[match(names(layout$computed), layout$labels)] <- lapply(layout$computed, function(x) {
    intersect(all.vars(x), read_by_calls)
  })
  unique(unlist(variables))
}

formula_data <- function(data, call) {
  if (is.null(data)) {
    return(new_table(stats::setNames(list(), character()), 0L))
  }
  if (is.matrix(data)) {
    data <- as.data.frame(data)
  } else if (rlang::is_bare_list(data)) {
    data <- list_as_table(data, "data", call)
  } else if (!is.data.frame(data)) {
    cli_abort(c(
      "{.arg data} must be a data frame, not {describe(data)}.",
      i = if (isS4(data)) "Give a sparse matrix without a formula: {.code perceptron(x, y)}."
    ), call = call)
  }
  if (nrow(data) == 0L) {
    cli_abort("{.arg data} has no rows.", call = call)
  }
  new_table(table_columns(data), nrow(data), complete_names(names(data), length(data)))
}

# The names in the formula that the workspace supplies.
names_outside <- function(formula, data_names, env, call) {
  mentioned <- all.vars(formula)
  if ("." %in% mentioned) {
    if (length(data_names) == 0L) {
      cli_abort("A {.code .} in {.arg formula} needs {.arg data}.", call = call)
    }
    check_distinct(data_names, "data", call)
  }
  outside <- mentioned[mentioned != "." & !mentioned %in% data_names]
  if (length(outside) > 0L) {
    outside <- intersect(outside, free_names(as.list(formula)[-1L])$variables)
  }
  for (name in outside) {
    if (!exists(name, env)) {
      abort_absent_variable(name, call)
    }
  }
  outside
}

abort_absent_variable <- function(name, call) {
  cli_abort("{.arg formula} uses {.var {name}}, which is not a column of {.arg data}.", call = call)
}

# A workspace object with a value per row is a variable like any column, so new data must bring
# its own. Anything else is a constant.
workspace_columns <- function(names, bare, env, n_rows, call) {
  objects <- mget(names, env, ifnotfound = list(NULL), inherits = TRUE)
  per_row <- vapply(objects, function(x) !is.function(x) && NROW(x) == n_rows, NA)
  for (name in names[!per_row & names %in% bare]) {
    abort_absent_variable(name, call)
  }
  for (name in names[per_row & vapply(objects, is.data.frame, NA)]) {
    cli_abort(c(
      "{.arg formula} reaches into the data frame {.var {name}}, which new data could not replace.",
      i = "Name the columns alone, and give the data frame as {.arg data}."
    ), call = call)
  }
  objects[per_row]
}

drop_incomplete <- function(read, response, na_action, call) {
  incomplete <- c(anyNA(read$y), are_incomplete(read$inputs))
  if (!any(incomplete) || is.null(na_action)) {
    return(read[c("y", "inputs")])
  }
  frame <- c(stats::setNames(list(read$y), response), read$inputs)
  n_rows <- read$n_rows
  first <- which(incomplete)[1L]
  refuse <- function(problem, parent = NULL) {
    row <- (which(is.na(frame[[first]]))[1L] - 1L) %% n_rows + 1L
    where <- "The first missing value is in row {row} of {.var {names(frame)[first]}}."
    cli_abort(c(problem, i = where), parent = parent, call = call)
  }
  complete <- rlang::try_fetch(
    match.fun(na_action)(new_table(frame, n_rows)),
    error = function(error) refuse("{.arg na.action} did not accept {.arg data}.", error)
  )
  if (nrow(complete) == 0L) {
    refuse("Every row of {.arg data} has a missing value.")
  }
  omitted <- attr(complete, "na.action")
  list(
    y = .subset2(complete, 1L), inputs = .subset(complete, -1L),
    kept = if (nrow(complete) < n_rows) as.integer(attr(complete, "row.names")),
    excluded = if (inherits(omitted, "exclude")) unname(omitted)
  )
}
