# Inputs that a formula computes, such as log(a) or poly(a, 2).

# The values of some of a model's `calls` for the `raw` columns of rows to predict.
replay_calls <- function(blueprint, calls, raw, arg, call) {
  sources <- call_sources(blueprint, calls, raw, arg, call, keeps_unseen = FALSE)
  lapply(calls, evaluate_input, sources, formula_env(blueprint), call)
}

# The `raw` columns that `calls` read, as they were in training.
call_sources <- function(plan, calls, raw, arg, call, keeps_unseen) {
  raw <- .subset(raw, intersect(unlist(lapply(calls, all.vars)), names(raw)))
  Map(function(x, given, record, name) {
    trained <- record$factor
    # haven::as_factor() needs the labels, so those columns lose only their missing codes.
    if (inherits(given, "haven_labelled")) {
      return(replace(given, is.na(x), NA))
    }
    if (is.null(trained)) {
      return(if (is_category(record)) as.vector(as.character(x), record$type) else x)
    }
    if (nlevels(given) == trained$size && identical(levels(given)[trained$codes], trained$levels)) {
      return(structure(given, class = trained$class))
    }
    x <- as_known_levels(x, trained$levels)
    if (!keeps_unseen) {
      x <- without_unseen(x, length(trained$levels), name, arg, warns = !plan$imputes)
    }
    codes <- c(trained$codes, trained$size + seq_len(nlevels(x) - length(trained$codes)))
    levels <- sprintf("<unused level %d>", seq_len(max(codes, trained$size)))
    structure(codes[x], levels = replace(levels, codes, levels(x)), class = trained$class)
  }, conform_columns(plan, raw, arg, call), raw, column_records(plan, names(raw)), names(raw))
}

# The levels of a factor that rows use or the code names, with their `codes` among all `size` of
# them. The others may be a list of people, which a model should not carry about.
used_codes <- function(x, named) {
  codes <- which(tabulate(x, nlevels(x)) > 0L | levels(x) %in% named | is.ordered(x))
  list(levels = levels(x)[codes], codes = codes, size = nlevels(x), class = class(x))
}

# The level of each code, or NA if it was not in use. NULL unless calls see the column as a factor.
call_levels <- function(record) {
  trained <- record$factor
  if (!is.null(trained)) replace(rep(NA_character_, trained$size), trained$codes, trained$levels)
}

# Runs the calls on rows that will be trained on, once. It sets in `rows`:
#
#   inputs, y  with those that are computed
#   records    of the raw columns too
#   forms      what each chunk must share, by label: the calls, with what they learnt written into
#              them, and the levels, units and zones that they saw
learn_calls <- function(rows, arg, call) {
  plan <- rows$plan
  formula <- plan$formula
  has_response <- !is.null(rows$label_columns) && is.call(formula$response)
  response <- if (has_response) stats::setNames(list(formula$response), plan$response)
  raw <- c(rows$predictors, if (has_response) rows$label_columns)
  calls <- c(formula$computed, response)
  sources <- call_sources(plan, calls, raw, arg, call, keeps_unseen = TRUE)
  env <- formula_env(plan)
  results <- lapply(calls, learn_call, sources, env, call, learns = is_draft(plan))
  if (is.null(formula$as_text)) {
    rows$plan$formula <- formula <- probe_formula(formula, results, sources, env, call)
  }
  calls <- lapply(results, `[[`, "call")
  values <- lapply(results, `[[`, "value")
  rows$y <- if (has_response) values[[plan$response]] else rows$y
  columns <- c(values[names(formula$computed)], raw[!duplicated(names(raw))])
  rows$inputs <- new_table(columns[plan$inputs], nrow(rows$predictors))
  rows$records <- seen_records(plan, columns, arg, call)
  read <- setdiff(unlist(lapply(Filter(is.call, calls), all.vars)), formula$as_text)
  sources <- sources[names(sources) %in% read]
  for (name in names(Filter(is.factor, sources))) {
    named <- c(rows$records[[name]]$factor$levels, unlist(constants_in(c(calls, formula$scope))))
    rows$records[[name]]$factor <- used_codes(sources[[name]], named)
  }
  forms <- lapply(sources, function(x) c(levels(x), attr(x, "units"), attr(x, "tzone")))
  rows$forms <- c(calls, Filter(length, forms))
  rows
}

# Returns the `value`, and the `call` with what it learnt from these rows written into it.
learn_call <- function(expression, sources, env, call, learns = TRUE) {
  if (!learns) {
    return(list(value = evaluate_input(expression, sources, env, call), call = expression))
  }
  sources <- own_sources(expression, sources)
  # poly() refuses missing values until it has learnt from the others.
  if (rlang::is_call(expression, "poly") && any(vapply(sources, anyNA, NA))) {
    known <- take_rows(sources, which(do.call(stats::complete.cases, unname(sources))))
    expression <- learn_call(expression, known, env, call)$call
  }
  value <- evaluate_input(expression, sources, env, call)
  # These change only the order of the levels, which the record keeps.
  while (rlang::is_call(expression, c("relevel", "reorder"))) {
    expression <- expression[[2L]]
  }
  if (rlang::is_call(expression, c("factor", "ordered")) && !is.null(expression$labels)) {
    expression <- match.call(factor, expression)
    expression$levels <- expression$levels %||% levels(factor(eval(expression$x, sources, env)))
  }
  if (is.call(expression)) {
    expression <- stats::makepredictcall(value, expression)
  }
  list(value = value, call = expression)
}

own_sources <- function(expression, sources) {
  sources[intersect(all.vars(expression), names(sources))]
}

evaluate_input <- function(expression, sources, env, call) {
  own <- own_sources(expression, sources)
  n_rows <- NROW(own[[1L]])
  # poly(a, b) would take a lone value of `b` for its degree.
  if (n_rows == 1L) {
    return(slice_of(evaluate_input(expression, take_rows(own, c(1L, 1L)), env, call), 1L))
  }
  value <- rlang::try_fetch(eval(expression, own, env), error = function(error) {
    # Splines fail when no value is known, but those rows are due an NA like any other.
    if (any(vapply(own, function(x) all(is.na(x)), NA))) {
      return(rep(NA, n_rows))
    }
    cli_abort("Cannot compute {.code {deparse1(expression)}}.", parent = error, call = call)
  })
  if (NROW(value) != n_rows) {
    cli_abort(
      "{.code {deparse1(expression)}} has {NROW(value)} value{?s} for {n_rows} row{?s}.",
      call = call
    )
  }
  value
}
