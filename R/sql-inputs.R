# A model's inputs as expressions in the data's columns. A numeric input is a list of `columns`. A
# categorical one has the `conditions` of its levels, and the `shares` of them that stand in for any
# other value.
sql_inputs <- function(blueprint, call) {
  kinds <- column_types(blueprint)
  kinds[kinds %in% c("character", "factor", "ordered")] <- "categorical"
  kinds[kinds %in% c("logical", "integer", "empty")] <- "numeric"
  context <- list(blueprint = blueprint, kinds = kinds, env = formula_env(blueprint), call = call)
  lapply(input_labels(blueprint), function(label) {
    context$label <- label
    record <- column_record(blueprint, label)
    expression <- input_calls(blueprint)[[label]] %||% as.name(label)
    if (!is.null(record$levels)) {
      shares <- if (imputes(blueprint)) level_shares(record)
      return(list(conditions = sql_conditions(expression, record$levels, context), shares = shares))
    }
    if (!record$type %in% c("numeric", "logical", "integer", "empty")) {
      abort_untranslatable(context, "It is a {record$type} column.")
    }
    list(columns = sql_columns(expression, record$names, context))
  })
}

# With `impute = TRUE`, a missing number is filled in.
sql_imputed <- function(inputs, gaps) {
  fill <- function(column, value) call("ifelse", call("is.na", column), value, column)
  for (j in intersect(gaps$input, which(lengths(lapply(inputs, `[[`, "columns")) > 0L))) {
    inputs[[j]]$columns <- Map(fill, inputs[[j]]$columns, gaps$fill[gaps$input == j])
  }
  inputs
}

# The model's last features, which say whether an input was missing.
sql_indicators <- function(inputs, gaps) {
  lapply(gaps$flagged, function(k) {
    input <- inputs[[gaps$input[k]]]
    column <- input$columns[[k - match(gaps$input[k], gaps$input) + 1L]]
    as_sql_number(call("is.na", column %||% input$conditions[[1L]][[2L]]))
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
  list(as_sql_number(if (is.name(expression)) expression else sql_call(expression, context)))
}

# The three-term recurrence by which poly() evaluates its orthogonal polynomials on new data.
sql_polynomials <- function(expression, degree, context) {
  arguments <- as.list(match.call(stats::poly, expression))
  x <- as_sql_number(sql_call(arguments$x, context))
  learnt <- arguments[["coefs"]]
  if (is.null(learnt)) {
    return(lapply(seq_len(degree), function(power) call("^", x, as.double(power))))
  }
  polynomials <- list(0, 1)
  for (k in seq_len(degree)) {
    polynomials[[k + 2L]] <- bquote((
      (.(x) - .(learnt$alpha[k])) * .(polynomials[[k + 1L]]) -
        .(learnt$norm2[k + 1L] / learnt$norm2[k]) * .(polynomials[[k]])
    ))
  }
  Map(function(polynomial, squared_norm) {
    bquote((.(polynomial) / .(sqrt(squared_norm))))
  }, polynomials[-(1:2)], learnt$norm2[-(1:2)])
}

sql_conditions <- function(expression, levels, context) {
  source <- factor_source(expression)
  kinds <- context$kinds[intersect(all.vars(source), names(context$kinds))]
  is_category <- is.name(source) && kinds == "categorical"
  value <- if (is_category) source else sql_call(source, context)
  numbers <- suppressWarnings(as.double(levels))
  is_made_of_numbers <- !identical(source, expression) && all(kinds == "numeric") &&
    identical(is.na(numbers), is.na(levels))
  if (all(levels %in% c("FALSE", "TRUE", NA))) {
    levels <- as.logical(levels)
  } else if (is_made_of_numbers) {
    levels <- numbers
  }
  lapply(levels, function(level) {
    if (is.na(level)) call("is.na", value) else call("==", value, level)
  })
}

# A factor's levels are the values that it was made from, unless it was given labels.
factor_source <- function(expression) {
  makers <- c("factor", "as.factor", "ordered", "as.ordered", "relevel", "as.character")
  keeps_values <- rlang::is_call(expression, makers) && length(expression) <= 3L &&
    all(names(expression) %in% c("", "levels", "ref"))
  if (keeps_values) factor_source(expression[[2L]]) else expression
}

abort_untranslatable <- function(context, reason, env = caller_env()) {
  reason <- cli::format_inline(reason, .envir = env)
  cli_abort(c(
    "{.code {cut_short(context$label)}} cannot be written in SQL.", x = "{reason}",
    i = "Compute plain columns from it, both for training and in the database."
  ), call = context$call)
}
