# Rewrites a call from a formula so that dbplyr's SQL for it means what it means in R. `context` has
# the columns' `kinds`, the term's `label` and the `call` for errors. A factor may be read
# only while `comparing` it for equality, because SQL knows its labels but not their order.
sql_call <- function(expression, context, comparing = FALSE) {
  if (!any(all.vars(expression) %in% names(context$kinds))) {
    value <- eval(expression, context$env)
    return(if (is.factor(value)) as.character(value) else unname(value))
  }
  if (is.name(expression)) {
    return(sql_column(expression, context, comparing))
  }
  name <- rlang::call_name(expression) %||% "function"
  rewrite <- find_rewrite(name, expression[[1L]], context)
  comparing <- name %in% c("==", "!=", "%in%", "is.na", if (comparing) "(")
  arguments <- lapply(as.list(expression)[-1L], sql_call, context, comparing)
  check_use_of_text(name, as.list(expression)[-1L], context)
  result <- do.call(rewrite, arguments, quote = TRUE) %||%
    abort_untranslatable(context, "With these arguments, SQL's {.fn {name}} differs from R's.")
  if (is.name(result) || rlang::is_call(result, "(")) result else call("(", result)
}

# dbplyr knows more functions, but databases give them other meanings. For example, SQL's paste()
# skips a missing value, and SQLite's tolower() changes only the letters of English.
same_in_sql <- c(
  "==", "!=", "<", "<=", ">", ">=", "!", "&", "|", "is.na", "ifelse", "if_else", "coalesce",
  "between", "na_if", "as.numeric", "as.double", "abs", "sign", "floor", "ceiling", "exp", "sin",
  "cos", "tan", "atan", "atan2", "tanh", "nchar", "nzchar", "substr"
)

find_rewrite <- function(name, written, context) {
  home <- environment(get0(name, context$env, mode = "function") %||% sum)
  is_own <- !is.null(home) && !isNamespace(home)
  if (is_own || !name %in% c(names(sql_rewrites), same_in_sql)) {
    abort_untranslatable(context, "SQL has no function that is sure to match {.fn {name}}.")
  }
  sql_rewrites[[name]] %||% function(...) as.call(list(written, ...))
}

# Databases sort text, and convert between text and numbers, by other rules than R's. A made-up row
# shows which of a call's `arguments` are text.
check_use_of_text <- function(name, arguments, context) {
  row <- lapply(context$kinds, function(kind) if (kind == "categorical") "a" else 1)
  is_text <- vapply(arguments, FUN.VALUE = NA, function(argument) {
    value <- suppressWarnings(eval(argument, row, context$env))
    is.character(value) || is.factor(value)
  })
  is_safe <- if (name %in% c("==", "!=", "%in%", "coalesce", "na_if")) {
    all(is_text) || !any(is_text)
  } else if (name %in% c("nchar", "nzchar", "substr")) {
    is_text[1L]
  } else {
    name %in% c("I", "(", "is.na", "ifelse", "if_else", "cut") || !any(is_text)
  }
  if (!is_safe) {
    abort_untranslatable(context, "A database does not sort or convert text as R does.")
  }
}

sql_column <- function(column, context, comparing) {
  name <- as.character(column)
  if (!context$kinds[[name]] %in% c("numeric", "categorical")) {
    abort_untranslatable(context, "{.var {name}} is a column of dates or times.")
  }
  levels <- setdiff(call_levels(column_record(context$blueprint, name)), NA)
  if (length(levels) == 0L) {
    return(column)
  }
  if (!comparing) {
    abort_untranslatable(context, "It computes with the factor {.var {name}}.")
  }
  # As in predict(), a level that training did not see is a missing value.
  first_true(list(call("%in%", column, levels)), list(call("as.character", column)))
}

# SQL divides integers as integers, and not every database counts TRUE as 1.
as_sql_number <- function(x) {
  if (is.language(x)) call("as.numeric", x) else as.double(x)
}

# Outside its domain a function gives a missing value, where a database might stop with an error.
only_where <- function(condition, value) {
  call("ifelse", condition, value, NA_real_)
}

sql_arithmetic <- function(operator) {
  function(...) as.call(c(as.name(operator), lapply(list(...), as_sql_number)))
}

sql_divide <- function(a, b) {
  quotient <- sql_arithmetic("/")(a, b)
  if (is.language(b)) only_where(call("!=", b, 0), quotient) else quotient
}

sql_log <- function(x, base = NULL) {
  natural <- only_where(call(">", x, 0), call("log", as_sql_number(x)))
  if (is.null(base)) natural else call("/", natural, call("log", base))
}

sql_truncate <- function(x) {
  bquote(sign(.(x)) * floor(abs(.(x))), list(x = as_sql_number(x)))
}

# Databases disagree on whether LEAST() and GREATEST() ignore a missing value.
sql_extreme <- function(comparison) {
  function(..., na.rm = FALSE) {
    if (!na.rm) Reduce(function(a, b) call("ifelse", call(comparison, a, b), a, b), list(...))
  }
}

# dbplyr's own cut() spells the labels differently from R's.
sql_cut <- function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, ...) {
  breaks <- sort(breaks)
  n <- length(breaks) - 1L
  labels <- levels(cut(numeric(), breaks, labels, include.lowest, right, ...)) %||% seq_len(n)
  above <- rep(if (right) ">" else ">=", n)
  below <- rep(if (right) "<=" else "<", n)
  if (include.lowest) {
    above[1L] <- ">="
    below[n] <- "<="
  }
  # SQLite has no way to write infinity.
  bound <- function(comparison, at) if (is.finite(at)) call(comparison, x, at) else TRUE
  first_true(lapply(seq_len(n), function(k) {
    call("&", bound(above[k], breaks[k]), bound(below[k], breaks[k + 1L]))
  }), labels)
}

# Each takes a call's rewritten arguments, and gives a new call, or NULL if there is none.
sql_rewrites <- list(
  I = function(x) x,
  `(` = function(x) x,
  `+` = sql_arithmetic("+"),
  `-` = sql_arithmetic("-"),
  `*` = sql_arithmetic("*"),
  `/` = sql_divide,
  `%/%` = function(a, b) call("floor", sql_divide(a, b)),
  `%%` = function(a, b) bquote(.(a) - .(b) * floor(.(sql_divide(a, b)))),
  `^` = function(a, b) {
    power <- sql_arithmetic("^")(a, b)
    if (is.language(b)) {
      return(only_where(bquote(.(a) >= 0 | .(b) == floor(.(b))), power))
    }
    if (b %% 1 != 0) only_where(call(">=", a, 0), power) else power
  },
  `%in%` = function(x, table) {
    if (is.atomic(table) && !anyNA(table)) bquote((!is.na(.(x))) & (.(x) %in% .(table)))
  },
  xor = function(x, y) bquote((.(x) | .(y)) & !(.(x) & .(y))),
  as.logical = function(x) call("!=", as_sql_number(x), 0),
  sqrt = function(x) only_where(call(">=", x, 0), call("sqrt", x)),
  log = sql_log,
  log2 = function(x) sql_log(x, 2),
  log10 = function(x) sql_log(x, 10),
  log1p = function(x) sql_log(call("(", sql_arithmetic("+")(x, 1))),
  as.integer = sql_truncate,
  trunc = sql_truncate,
  # R rounds a half to the even number.
  round = function(x, digits = 0) {
    if (identical(as.double(digits), 0)) {
      bquote(ifelse(.(x) - floor(.(x)) == 0.5, 2 * round(.(x) / 2), round(.(x))))
    }
  },
  cut = sql_cut,
  pmin = sql_extreme("<"),
  pmax = sql_extreme(">"),
  # Training wrote its centre and scale into the call. FALSE is left where it had none.
  scale = function(x, center, scale) {
    bquote((.(as_sql_number(x)) - .(as.double(center))) / .(if (isFALSE(scale)) 1 else scale))
  }
)
