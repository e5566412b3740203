# A model's inputs as expressions in the data's columns. A numeric input is a list of `columns`. A
# categorical one has the `conditions` of its levels, and the `shares` of them that stand in for any
# other value.
sql_inputs <- function(blueprint, table, dialect, once, call) {
  context <- list(
    blueprint = blueprint, env = formula_env(blueprint), call = call, dialect = dialect,
    variables = sql_variables(blueprint, table, dialect, once, call)
  )
  calls <- input_calls(blueprint)
  Map(function(record, label) {
    context$label <- label
    # An infinite input gives no score, and so does a missing one unless it is filled in.
    is_missing_too <- is.null(dialect$infinity) && !imputes(blueprint) && is.null(record$levels)
    context$infinity <- if (is.null(dialect) || is_missing_too) NA_real_ else Inf
    expression <- calls[[label]] %||% as.name(label)
    if (record$type == "text") {
      abort_untranslatable(context, "It is a text column.")
    }
    if (is.null(record$levels)) {
      return(list(columns = lapply(sql_columns(expression, record$names, context), once, "input")))
    }
    category <- sql_category(expression, context, once)
    list(
      conditions = sql_matches(category$value, category$example, record$levels, context),
      is_missing = call("is.na", category$value),
      shares = if (imputes(blueprint)) level_shares(record)
    )
  }, input_records(blueprint), input_labels(blueprint))
}

# With `impute = TRUE`, a missing number is filled in, but an infinite one is not.
sql_imputed <- function(inputs, gaps) {
  for (j in intersect(gaps$input, which(lengths(lapply(inputs, `[[`, "columns")) > 0L))) {
    inputs[[j]]$columns <- Map(function(x, fill) {
      spliced(dplyr::case_when(is.na(x) ~ fill, abs(x) < Inf ~ x))
    }, inputs[[j]]$columns, gaps$fill[gaps$input == j])
  }
  inputs
}

# The model's last features, which say whether an input was missing.
sql_indicators <- function(inputs, gaps) {
  lapply(gaps$flagged, function(k) {
    input <- inputs[[gaps$input[k]]]
    column <- input$columns[[k - match(gaps$input[k], gaps$input) + 1L]]
    as_sql_number(if (is.null(column)) input$is_missing else call("is.na", column))
  })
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

# The `value` that a category's levels are made from, and an `example` of its type.
sql_category <- function(expression, context, once) {
  if (is.name(expression)) {
    name <- rlang::as_string(expression)
    variables <- context$variables
    return(list(value = variables$values[[name]], example = variables$stored[[name]]))
  }
  makers <- c("factor", "as.factor", "ordered", "as.ordered", "relevel", "as.character")
  # With imputation, a value that `levels` leaves out would be missing in R, but unseen here.
  most_arguments <- if (imputes(context$blueprint)) 1L else 2L
  keeps_values <- rlang::is_call(expression, makers) && length(expression) <= most_arguments + 1L &&
    all(names(expression) %in% c("", "levels", "ref"))
  if (keeps_values) {
    return(sql_category(expression[[2L]], context, once))
  }
  value <- once(sql_call(expression, context), "input")
  list(value = value, example = example_of(expression, context))
}
