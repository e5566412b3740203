# Rewrites a call from a formula so that its SQL means what it means in R. `context` has:
#
#   columns      the raw columns as doubles or exact text, and `examples` of their types in R
#   infinity     what an infinite result is written as here, or NULL if nothing would be right
#   blueprint, env, dialect, label, call
#
# A factor may be read only while `comparing` it for equality, because SQL does not know its order.
sql_call <- function(expression, context, comparing = FALSE) {
  if (!any(all.vars(expression) %in% names(context$columns))) {
    return(sql_constant(example_of(expression, context), context))
  }
  if (is.name(expression)) {
    return(sql_column(rlang::as_string(expression), context, comparing))
  }
  name <- rlang::call_name(expression) %||% "function"
  home <- environment(get0(name, context$env, mode = "function") %||% sum) %||% .BaseNamespaceEnv
  if (!isNamespace(home) || !name %in% names(sql_rewrites)) {
    abort_untranslatable(context, "SQL has no function that is sure to match {.fn {name}}.")
  }
  comparing <- name %in% c("==", "!=", "%in%", "is.na", if (comparing) "(")
  written <- as.list(expression)[-1L]
  arguments <- lapply(written, sql_call, within_call(expression, context), comparing)
  check_sql_types(name, lapply(written, example_of, context), context)
  # A rewrite fails on an argument that it does not have.
  result <- tryCatch(do.call(sql_rewrites[[name]], arguments, TRUE), error = function(e) NULL) %||%
    abort_untranslatable(context, "With these arguments, SQL's {.fn {name}} differs from R's.")
  result <- with_infinity(as_sql_number(result), context)
  # An integer that is too large is missing in R.
  if (name %in% c("*", "as.integer") && is.integer(example_of(expression, context))) {
    result <- bquote(ifelse(abs(.(result)) <= .(.Machine$integer.max + 0), .(result), NA))
  }
  if (rlang::is_call(result, names(sql_operators))) call("(", result) else result
}

example_of <- function(expression, context) {
  suppressWarnings(eval(expression, context$examples, context$env))
}

sql_constant <- function(value, context) {
  if (inherits(value, c("difftime", "POSIXt"))) {
    abort_untranslatable(context, "It computes with a time.")
  }
  if (inherits(value, "Date")) as.double(value) else as.vector(value)
}

sql_column <- function(name, context, comparing) {
  value <- context$columns[[name]]
  levels <- setdiff(call_levels(column_record(context$blueprint, name)), NA)
  if (length(levels) == 0L) {
    return(value)
  }
  if (!comparing) {
    abort_untranslatable(context, "It computes with the factor {.var {name}}.")
  }
  # As in predict(), a level that training did not see is a missing value.
  first_true(sql_matches(value, context$examples[[name]], levels, context), levels)
}

# Databases sort text, and convert between text, numbers and dates, by other rules than R's.
check_sql_types <- function(name, examples, context) {
  is_text <- vapply(examples, column_type, "") == "character"
  is_compared <- !vapply(examples, is_empty_column, NA)
  is_safe <- switch(name,
    `==` = , `!=` = , `%in%` = , coalesce = , na_if = length(unique(is_text[is_compared])) < 2L,
    ifelse = , if_else = length(unique(is_text[-1L][is_compared[-1L]])) < 2L && !is_text[1L],
    nchar = , nzchar = , substr = is_text[1L],
    I = , `(` = , is.na = TRUE,
    cut = !inherits(examples[[1L]], "Date"),
    !any(is_text)
  )
  if (!is_safe) {
    abort_untranslatable(context, "A database does not sort or convert text or dates as R does.")
  }
}

# The context of a call's arguments. Where a database has no infinity, the largest double serves in
# a comparison, and a missing value serves if it is sure to end as a missing score.
within_call <- function(expression, context) {
  name <- rlang::call_name(expression)
  keeps_infinity <- grepl("^([-+*]|log.*|sqrt|scale|poly|floor|ceiling|round)$", name) ||
    name %in% c("/", "^") && is.numeric(expression[[3L]])
  if (is.null(context$dialect) || !is.null(context$dialect$infinity)) {
    return(context)
  }
  if (name %in% c(sql_comparisons, "cut", "is.na")) {
    context$infinity <- Inf
  } else if (!name %in% c("I", "(", "abs") && !(keeps_infinity && anyNA(context$infinity))) {
    is_kept <- name %in% c("pmin", "pmax", "ifelse") && identical(context$infinity, Inf)
    context["infinity"] <- list(if (is_kept) Inf)
  }
  context
}

with_infinity <- function(expression, context) {
  if (is.null(context$infinity) && ".infinity" %in% all.vars(expression)) {
    abort_untranslatable(context, "A part of it can be infinite, which this database cannot hold.")
  }
  do.call(substitute, list(expression, list(.infinity = context$infinity)))
}

abort_untranslatable <- function(context, reason, env = caller_env()) {
  reason <- cli::format_inline(reason, .envir = env)
  cli_abort(c(
    "{.code {cut_short(context$label)}} cannot be written in SQL.", x = "{reason}",
    i = "Compute plain columns from it, both for training and in the database."
  ), class = "perceptron_no_sql", term = context$label, call = context$call)
}
