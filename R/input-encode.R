# The one encoder. Every row that is trained on takes the same four steps:
#
#   read_rows()        conforms the variables, computes the inputs, and drops rows that are no use
#   tally_rows()       sums up the inputs: their levels, words and medians
#   learn_blueprint()  turns the tally into a blueprint, or grows a model's own
#   encode_inputs()    turns the inputs into features
#
# A stream takes the first two for each chunk and merges the tallies: see survey_source().

# The rows from read_rows(), with their features `x`, the `blueprint` and its `old_positions`.
encode_rows <- function(plan, x, per_row, na_action, arg, call) {
  check_flag(plan$imputes, "impute", call)
  rows <- read_rows(plan, x, per_row, na_action, arg, call)
  if (nrow(rows$predictors) == 0L) {
    if (is_draft(plan)) abort_all_dropped(rows, arg, call)
    return(c(rows, list(x = matrix(0, 0L, 0L))))
  }
  with_rows_of_data(kept = rows$kept, call = call, {
    rows <- tally_rows(rows, arg, call)
    outcome <- list(levels = levels(rows$y), ordered = is.ordered(rows$y))
    blueprint <- learn_blueprint(rows$plan, rows$tally, outcome, arg, call)
    x <- rows$inputs
    # The core finds a bad value in its own first pass, but could name only a feature.
    is_expanded <- !blueprint$plain || has_curves(blueprint)
    if (is_expanded) {
      check_inputs(rows, arg, call)
    }
    if (is_expanded || blueprint$imputes) {
      x <- if (blueprint$plain) x else with_learnt_levels(blueprint, x, arg, call)
      x <- with_ramps(encode_inputs(blueprint, x, arg, call, rows$tally$words), blueprint)
    }
  })
  positions <- if (!is_draft(plan)) old_positions(plan, blueprint)
  c(rows, list(x = x, blueprint = blueprint, old_positions = positions, intercept = plan$intercept))
}

abort_all_dropped <- function(rows, arg, call) {
  check_some_weight(rows$dropped, call)
  cli_abort(c(
    "Every row of {.arg {arg}} has a missing value.",
    i = "The first is in {.var {rows$incomplete}}. See {.arg impute}."
  ), call = call)
}

# For `inputs` that were read before their levels were learnt. A shard may have its own order.
with_learnt_levels <- function(blueprint, inputs, arg, call) {
  columns <- .subset(inputs, input_labels(blueprint))
  categories <- which(names(columns) %in% names(Filter(is_category, blueprint$records)))
  new_table(conform_columns(blueprint, columns, arg, call, categories), nrow(inputs))
}

# A bare vector of texts is a column of this `name`.
encode_predictors <- function(x, y = NULL, weights = NULL, impute = FALSE, call = caller_env(),
                              groups = NULL, name = "text") {
  type <- if (is.null(dim(x))) column_type(x) else "numeric"
  if (!type %in% c("numeric", "logical", "empty", "other")) {
    x <- new_table(list(x), length(x), if (type == "text") name)
  } else if (!is.data.frame(x)) {
    x <- as_features(x, "x", call)
  }
  per_row <- list(y = y, weights = weights, groups = groups)
  encode_rows(predictors_draft(x, impute, call), x, per_row, NULL, "x", call)
}

# `weights`, `groups` and `subset` may be quosures, which are evaluated in the data.
encode_formula <- function(formula, data = NULL, na.action = stats::na.omit, weights = NULL,
                           impute = FALSE, call = caller_env(), groups = NULL, subset = NULL) {
  formula <- as_formula(formula, call)
  table <- if (!missing(data) && !is.null(data)) formula_data(data, call)
  per_row <- list(weights = weights, groups = groups, subset = subset)
  code <- Filter(Negate(is.null), lapply(per_row, rlang::get_expr))
  per_row <- lapply(per_row[names(code)], rlang::eval_tidy, table)
  if (is.null(table) && "." %in% all.vars(formula)) {
    cli_abort("A {.code .} in {.arg formula} needs {.arg data}.", call = call)
  }
  outside <- setdiff(all.vars(formula), c(names(table), "."))
  columns <- if (length(outside) > 0L) with_workspace_columns(table, formula, outside) else table
  if (!is.null(per_row$subset)) {
    per_row$subset <- subset_rows(per_row$subset, nrow(columns), rownames(data), call)
  }
  dot <- setdiff(names(table), if (!is.null(code$groups)) group_column(code$groups))
  draft <- formula_draft(formula, columns, dot, impute, call)
  encode_rows(draft, columns, per_row, na.action, "data", call)
}

# More rows for a model. `arg` is what messages should call their labels.
encode_chunk <- function(fit, x, y, weights, call) {
  blueprint <- fit$blueprint
  if (is.null(y) && is.null(blueprint$response)) {
    cli_abort("{.arg y} is needed, because the model was fitted without a formula.", call = call)
  }
  per_row <- list(y = y, weights = weights)
  chunk <- encode_rows(blueprint, x, per_row, if (is.null(y)) stats::na.omit, "x", call)
  check_response(chunk, call)
  chunk$arg <- if (is.null(y)) blueprint$response else "y"
  chunk
}

# For `rows` that are only a part of the data.
check_response <- function(rows, call) {
  if (!is.null(rows$label_columns) && rows$plan$formula$needs_all_rows) {
    check_row_wise(rows$plan$response, call)
  }
}

# Rows to predict: none is dropped, and nothing is learnt.
encode_new <- function(blueprint, newdata, arg = "newdata", call = caller_env()) {
  x <- select_variables(blueprint, rows_for(blueprint, newdata, arg, call), arg, call)
  if (is.data.frame(x)) {
    inputs <- table_columns(x)
    calls <- blueprint$formula$computed
    if (length(calls) > 0L) {
      inputs <- c(replay_calls(blueprint, calls, inputs, arg, call), inputs)[blueprint$inputs]
    }
    x <- new_table(known_inputs(blueprint, inputs, arg, call), nrow(x))
  }
  with_ramps(encode_inputs(blueprint, x, arg, call), blueprint)
}

# `call` is the frame of the user's call, whose arguments are `x` and `y`.
fit_predictors <- function(x, y, options, call = caller_env()) {
  rlang::check_required(y, call = call)
  local_threads(options$threads, call)
  encoded <- encode_predictors(
    x, y, options$weights, options$impute %||% FALSE, call, options$groups,
    name = column_in(substitute(x, call)) %||% "text"
  )
  if (is.data.frame(x) || is.matrix(x)) {
    check_labels_apart(encoded, substitute(x, call), substitute(y, call), call)
  }
  fit_encoded(encoded, options, call)
}

fit_formula <- function(formula, data, weights, na.action, options, call = caller_env(),
                        groups = NULL, subset = NULL) {
  local_threads(options$threads, call)
  impute <- options$impute %||% FALSE
  encoded <- encode_formula(formula, data, na.action, weights, impute, call, groups, subset)
  fit_encoded(encoded, options, call)
}

# A column that names the groups says nothing about a new row, so a dot leaves it out.
group_column <- function(groups) {
  if (is.name(groups) || rlang::is_call(groups, c("$", "[["))) column_in(groups)
}

# Until the calling function returns, the encoder's own calls into the core use `threads`.
local_threads <- function(threads, call, frame = caller_env()) {
  if (!is.null(threads)) {
    check_number(threads, min = 1, whole = TRUE, call = call)
    rlang::local_options(myPerceptron.threads = threads, .frame = frame)
  }
}
