# A model's inputs as expressions in the data's columns. A numeric input is a list of `columns`. A
# categorical one has the `conditions` of its levels, and the `shares` of them that stand in for any
# other value. Both say whether each of their columns `is_missing`.
sql_inputs <- function(blueprint, table, dialect, once, call) {
  context <- list(blueprint = blueprint, dialect = dialect, call = call)
  trained <- column_types(blueprint)
  stored <- vapply(names(trained), function(name) {
    stored_type(table[[name]], trained[[name]], c(context, label = name))
  }, "")
  read <- function(type, name) once(call(sql_readers[[type]], as.name(name)), "column")
  context$columns <- Map(read, stored, names(stored))
  context$examples <- sql_examples[replace(stored, trained == "logical", "logical")]
  names(context$examples) <- names(stored)
  context$env <- formula_env(blueprint)
  calls <- input_calls(blueprint)
  gaps <- number_gaps(blueprint)
  records <- input_records(blueprint)
  Map(function(record, label, j) {
    context$label <- label
    # An infinite input gives no score, and so does a missing one unless it is filled in.
    is_missing_too <- is.null(dialect$infinity) && is.null(gaps) && is.null(record$levels)
    context$infinity <- if (is.null(dialect) || is_missing_too) NA_real_ else Inf
    expression <- calls[[label]] %||% as.name(label)
    if (record$type == "text") {
      abort_untranslatable(context, "It is a text column.")
    }
    if (!is.null(record$levels)) {
      return(sql_category(expression, record, context, once))
    }
    columns <- lapply(sql_columns(expression, record$names, context), once, "input")
    list(
      columns = if (is.null(gaps)) columns else Map(sql_fill, columns, gaps$fill[gaps$input == j]),
      is_missing = lapply(columns, same_in_sql("is.na"))
    )
  }, records, names(records), seq_along(records))
}

# With `impute = TRUE`, a missing number is filled in, but an infinite one is not.
sql_fill <- function(x, fill) {
  spliced(dplyr::case_when(is.na(x) ~ fill, abs(x) < Inf ~ x))
}

sql_columns <- function(expression, suffixes, context) {
  is_numbered <- length(suffixes) == 1L || identical(suffixes, as.character(seq_along(suffixes)))
  if (rlang::is_call(expression, "poly") && is_numbered) {
    return(sql_polynomials(expression, length(suffixes), context))
  }
  if (length(suffixes) > 1L) {
    abort_untranslatable(context, "It is a matrix of {length(suffixes)} columns.")
  }
  list(sql_call(expression, context))
}

# The three-term recurrence by which poly() evaluates its orthogonal polynomials on new data.
sql_polynomials <- function(expression, degree, context) {
  arguments <- as.list(match.call(stats::poly, expression))
  x <- sql_call(arguments$x, within_call(expression, context))
  learnt <- arguments[["coefs"]]
  if (is.null(learnt)) {
    return(lapply(seq_len(degree), sql_power, a = x))
  }
  polynomials <- list(0, 1)
  for (k in seq_len(degree)) {
    polynomials[[k + 2L]] <- bquote((
      (.(x) - .(learnt$alpha[k])) * .(polynomials[[k + 1L]]) -
        .(learnt$norm2[k + 1L] / learnt$norm2[k]) * .(polynomials[[k]])
    ))
  }
  Map(sql_divide, polynomials[-(1:2)], sqrt(learnt$norm2[-(1:2)]))
}

# Calls such as factor(x) are passed over, because the levels can be matched to `x` itself.
sql_category <- function(expression, record, context, once) {
  makers <- c("factor", "as.factor", "ordered", "as.ordered", "relevel", "as.character")
  is_imputed <- imputes(context$blueprint)
  # With imputation, a value that `levels` leaves out would be missing in R, but unseen here.
  keeps_values <- rlang::is_call(expression, makers, n = 1L) || !is_imputed &&
    rlang::is_call(expression, makers, n = 2L) && all(names(expression) %in% c("", "levels", "ref"))
  if (keeps_values) {
    return(sql_category(expression[[2L]], record, context, once))
  }
  value <- if (is.name(expression)) {
    context$columns[[rlang::as_string(expression)]]
  } else {
    once(sql_call(expression, context), "input")
  }
  list(
    conditions = sql_matches(value, example_of(expression, context), record$levels, context),
    is_missing = list(call("is.na", value)), shares = if (is_imputed) level_shares(record)
  )
}
