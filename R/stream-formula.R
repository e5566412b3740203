# A formula applied to one chunk at a time.

# A workspace's functions and small constants travel with the formula; its data does not.
portable_formula <- function(formula, weights, call) {
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    cli_abort("{.arg formula} must have a response on its left, as in {.code y ~ x}.", call = call)
  }
  env <- environment(formula) %||% globalenv()
  needs <- free_names(c(as.list(formula)[-1], if (is.language(weights)) list(weights)))
  columns <- setdiff(needs$variables, ".")
  objects <- mget(columns, env, ifnotfound = list(NULL), inherits = TRUE)
  is_constant <- vapply(objects, function(x) {
    is.function(x) ||
      (!is.null(x) && is_plain_data(x) && utils::object.size(x) <= max_constant_bytes)
  }, NA)
  needs$variables <- columns[is_constant]
  environment(formula) <- restore_scope(capture_scope(needs, env, call))
  required <- union(columns[!is_constant], if (is.name(formula[[2]])) all.vars(formula[[2]]))
  list(formula = formula, wanted = list(columns = columns, required = required))
}

# Which columns the formula reads. `.` stands for those of the first chunk.
formula_columns <- function(formula, names, call) {
  layout <- read_terms(formula, names, call)
  read_by_calls <- lapply(c(formula[[2]], layout$computed), all.vars)
  intersect(names, c(setdiff(layout$labels, names(layout$computed)), unlist(read_by_calls)))
}

# What is fixed by the first chunk. A lone row is doubled, or a constant would pass for a column.
learn_formula <- function(formula, columns, n_rows, call) {
  if (n_rows == 1) {
    columns <- take_rows(columns, c(1, 1))
  }
  read <- read_formula(formula, new_table(columns, max(n_rows, 2)), call)
  variables <- names(read$predictors)
  for (name in setdiff(variables, names(columns))) {
    abort_absent_variable(name, call)
  }
  list(record = read$record, layout = read$layout, variables = variables)
}

# poly(), scale() and splines learn from the rows they are given, and codes from factor levels.
check_same_terms <- function(first, later, call) {
  for (part in c("computed", "factors")) {
    for (label in names(first[[part]])) {
      if (!identical(first[[part]][[label]], later[[part]][[label]])) {
        abort_chunk_dependent(label, call)
      }
    }
  }
}

abort_chunk_dependent <- function(label, call) {
  cli_abort(c(
    "{.code {label}} depends on which rows it is given, so it differs from chunk to chunk.",
    i = "Write it with fixed numbers or levels, as in {.code poly(x, 2, raw = TRUE)}.",
    i = "{.fn scale} is not needed: columns are standardised over the whole stream."
  ), call = call)
}

# The response, the raw predictors and the inputs that the formula makes of them.
apply_formula <- function(formula, form, columns, n_rows, call) {
  record <- form$record
  env <- restore_scope(record$scope)
  predictors <- columns[form$variables]
  if (has_computed_inputs(record)) {
    rows <- if (n_rows == 1) take_rows(predictors, c(1, 1)) else predictors
    written <- form$layout$computed
    check_same_terms(record, list(
      computed = learn_computed(written, rows, env, max(n_rows, 2), call)$calls,
      factors = take_rows(Filter(is.factor, predictors[names(record$factors)]), 0)
    ), call)
  }
  y <- evaluate_input(formula[[2]], columns, env, n_rows, call)
  if (is.call(formula[[2]]) && depends_on_other_rows(formula[[2]], y, columns, env)) {
    abort_chunk_dependent(expression_label(formula[[2]]), call)
  }
  list(
    y = y, predictors = predictors,
    inputs = replay_inputs(record, predictors, n_rows, "source", call)
  )
}

# The rows without a missing value. `frame` holds the response and the inputs.
complete_rows <- function(frame, chunk, drops_missing, call) {
  incomplete <- which(are_incomplete(frame))
  if (length(incomplete) == 0) {
    return(seq_len(nrow(chunk$x)))
  }
  is_complete <- do.call(stats::complete.cases, unname(frame[incomplete]))
  if (!drops_missing) {
    row <- which(!is_complete)[1]
    name <- names(Filter(anyNA, take_rows(frame[incomplete], row)))[1]
    abort_row(chunk, row, sprintf("has a missing value in `%s`.", name), call = call)
  }
  which(is_complete)
}
