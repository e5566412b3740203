# Inputs that a formula computes, such as log(a) or poly(a, 2).

has_computed_inputs <- function(record) {
  length(record$computed) > 0L
}

evaluate_input <- function(expression, columns, env, n_rows, call) {
  value <- rlang::try_fetch(eval(expression, columns, env), error = function(error) {
    cli_abort("Cannot compute {.code {expression_label(expression)}}.", parent = error, call = call)
  })
  if (is.function(value)) {
    abort_absent_variable(expression_label(expression), call)
  }
  if (!is.null(n_rows) && NROW(value) != n_rows) {
    cli_abort(
      "{.code {expression_label(expression)}} has {NROW(value)} value{?s} for {n_rows} row{?s}.",
      call = call
    )
  }
  value
}

# makepredictcall() writes what poly(), scale() or a spline learnt into its call.
learn_computed <- function(calls, columns, env, n_rows, call) {
  values <- lapply(calls, evaluate_input, columns, env, n_rows, call)
  calls <- Map(stats::makepredictcall, values, calls)
  for (label in names(calls)) {
    if (depends_on_other_rows(calls[[label]], values[[label]], columns, env)) {
      cli_abort(c(
        "{.code {label}} depends on other rows, so it would mean something else in new data.",
        i = "Use {.fn scale} or fixed numbers, or compute it beforehand as a column of {.arg data}."
      ), call = call)
    }
  }
  list(calls = calls, values = values)
}

# Catches the likes of I(a - mean(a)) and cut(a, 3): the rows with the lowest and the highest
# value must each get that value again when taken alone (twice, as poly() misreads single rows).
depends_on_other_rows <- function(expression, value, columns, env) {
  if (!is.atomic(value)) {
    return(FALSE)
  }
  key <- if (is.character(value)) categorise(value)$codes else as.double(value)
  key <- key[seq_len(NROW(value))]
  comparable <- function(x) if (is.factor(x)) as.character(x) else as.vector(x)
  changes_alone <- function(row) {
    rows <- c(row, row)
    expected <- comparable(take_rows(list(value), rows)[[1L]])
    # A call that fails on part of the data gives no wrong answer: it fails in predict() too.
    alone <- tryCatch(
      suppressWarnings(eval(expression, take_rows(columns, rows), env)),
      error = function(error) expected
    )
    !isTRUE(all.equal(expected, comparable(alone)))
  }
  any(vapply(c(which.min(key), which.max(key)), changes_alone, NA))
}

replay_inputs <- function(record, columns, n_rows, arg, call) {
  if (!has_computed_inputs(record)) {
    return(columns)
  }
  read <- names(record$kinds)
  sources <- Map(function(x, kind, name) {
    conform_source(x, kind, record$factors[[name]], name, arg, call)
  }, columns[read], record$kinds, read)
  # poly(a, b) would take a lone value of `b` for its degree.
  if (n_rows == 1L) {
    sources <- take_rows(sources, c(1L, 1L))
  }
  env <- restore_scope(record$scope)
  values <- Map(function(expression, result) {
    replay_call(expression, result, sources, env, call)
  }, record$computed, record$results)
  c(if (n_rows == 1L) take_rows(values, 1L) else values, columns)[record$labels]
}

# Calls such as as.integer(grade) and I(a > 2) must see the codes and types of training.
conform_source <- function(x, kind, trained, name, arg, call) {
  if (is.factor(trained)) {
    codes <- level_codes(x, kind, levels(trained), name, arg, call)
    return(structure(codes, levels = levels(trained), class = class(trained)))
  }
  if (identical(kind, "categorical")) {
    return(as.character(x))
  }
  if (!identical(input_kind(x), kind) && !all(is.na(x))) {
    abort_changed_kind(x, kind, name, arg, call)
  }
  x
}

# Splines fail when no value is known, but those rows are due an NA like any other.
replay_call <- function(expression, result, sources, env, call) {
  n_rows <- NROW(sources[[1L]])
  rlang::try_fetch(evaluate_input(expression, sources, env, n_rows, call), error = function(error) {
    own <- sources[names(sources) %in% all.vars(expression)]
    if (!any(vapply(own, function(x) all(is.na(x)), NA))) {
      return(rlang::zap())
    }
    take_rows(list(result), rep(NA_integer_, n_rows))[[1L]]
  })
}
