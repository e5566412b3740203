# R's functions in terms of the few that every database has, and agrees on. Outside its domain a
# function gives a missing value or `.infinity`, as in R, where a database might stop with an error.

# These names stand in the templates, and R never evaluates them.
utils::globalVariables(c(".infinity", "defined"))

# The `template` with the calling function's variables written into it.
spliced <- function(template) {
  do.call(substitute, list(substitute(template), lapply(as.list(caller_env()), as_sql_number)))
}

# Not every database counts TRUE as 1, so a logical is a number except where it is tested.
as_sql_number <- function(x) {
  if (rlang::is_call(x, c(sql_comparisons, "&", "|", "!", "is.na"))) {
    return(call("ifelse", x, 1, 0))
  }
  if (is.logical(x) || is.integer(x)) as.double(x) else x
}

as_condition <- function(x) {
  is_flag <- rlang::is_call(x, "ifelse") && identical(as.list(x)[3:4], list(1, 0))
  call("(", if (is_flag) x[[2L]] else call("!=", as_sql_number(x), 0))
}

sql_comparisons <- c("==", "!=", "<", "<=", ">", ">=")

same_in_sql <- function(name, as = as_sql_number) {
  force(name)
  function(...) as.call(c(as.name(name), lapply(unname(list(...)), as)))
}

# The value of the first true condition, or a missing value if there is none.
first_true <- function(conditions, values) {
  cases <- Map(function(condition, value) call("~", condition, value), conditions, values)
  rlang::call2("case_when", !!!unname(cases), .ns = "dplyr")
}

sql_divide <- function(a, b) {
  if (is.numeric(b) && isTRUE(b != 0)) {
    return(spliced((as.numeric(a) / b)))
  }
  spliced(ifelse(b == 0, ifelse(a == 0, NA, sign(a) * .infinity), defined(as.numeric(a) / b)))
}

# R takes whole divisors from `a` with extra precision, so 1 %% 0.1 is nearly 0.1. Doubles do the
# same if the divisor is split into two halves, whose products are exact (Dekker's method).
sql_modulo <- function(a, b, quotient = FALSE) {
  if (!is.numeric(b) || !is.finite(b) || b == 0) {
    return(NULL)
  }
  high <- b * (2^27 + 1) - (b * (2^27 + 1) - b)
  times <- spliced(floor(as.numeric(a) / b))
  rest <- spliced((a - times * high - times * (b - high)))
  if (quotient) {
    return(spliced(ifelse(abs(a) < Inf, times + floor(rest / b), a * sign(b))))
  }
  spliced(ifelse(abs(a) < Inf, rest - b * floor(rest / b), NA))
}

# exp() overflows above the first number. Below the second, a product with it could underflow.
sql_exp <- function(x) {
  spliced(ifelse(x > 709.782712893384, .infinity, ifelse(x < -700, 0, exp(x))))
}

sql_power <- function(a, b) {
  if (is.numeric(b) && isTRUE(b > 0)) {
    return(if (b %% 1 == 0) spliced(a^b) else spliced(ifelse(a >= 0, a^b, NA)))
  }
  size <- spliced(b * log(abs(a)) / log(2))
  spliced(dplyr::case_when(
    a == 1 | b == 0 ~ 1, a < 0 & b != floor(b) | is.na(b) ~ NA_real_,
    a == 0 ~ ifelse(b < 0, .infinity, 0),
    size >= 1024 ~ sign(a)^b * .infinity, size < -1000 ~ 0, TRUE ~ a^b
  ))
}

# LOG() has the base 10 in the sqlite3 program and e in RSQLite, but a ratio is the same in both.
sql_log <- function(x, base = exp(1)) {
  value <- spliced((log(x) / log(base)))
  if (!is.numeric(base)) {
    return(NULL)
  }
  # R's log2() and log10() are exact for a whole power, which matters to floor().
  if (base %in% c(2, 10)) {
    value <- spliced(ifelse(base^floor(value + 0.5) == x, floor(value + 0.5), value))
  }
  pole <- if (base > 1) quote((-.infinity)) else quote(.infinity)
  spliced(dplyr::case_when(x > 0 ~ value, x == 0 ~ pole))
}

# Databases disagree on whether LEAST() and GREATEST() ignore a missing value.
sql_extreme <- function(name) {
  function(..., na.rm = FALSE) {
    values <- lapply(unname(list(...)), as_sql_number)
    gaps <- lapply(Filter(is.language, values), function(x) call("is.na", x))
    if (length(values) > 1L && !na.rm) {
      call("ifelse", Reduce(same_in_sql("|", identity), gaps), NA, rlang::call2(name, !!!values))
    }
  }
}

sql_cut <- function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, ...) {
  breaks <- sort(as.double(breaks))
  n <- length(breaks) - 1L
  labels <- levels(cut(numeric(), breaks, labels, include.lowest, right, ...)) %||% (1:n + 0)
  above <- rep(if (right) ">" else ">=", n)
  below <- rep(if (right) "<=" else "<", n)
  if (include.lowest) {
    above[1L] <- ">="
    below[n] <- "<="
  }
  first_true(lapply(seq_len(n), function(k) {
    call("&", call(above[k], x, breaks[k]), call(below[k], x, breaks[k + 1L]))
  }), labels)
}

sql_arithmetic <- function(name) {
  function(...) call("defined", same_in_sql(name)(...))
}

sql_wave <- function(name) {
  function(x) call("ifelse", spliced(abs(x) < Inf), call(name, x), NA)
}

sql_truncate <- function(x) spliced(sign(x) * floor(abs(x)))

sql_if_else <- function(test, yes, no) {
  call("ifelse", as_condition(test), as_sql_number(yes), as_sql_number(no))
}

# Each takes a call's rewritten arguments, and gives a new call, or NULL if there is none.
sql_rewrites <- c(
  sapply(c(sql_comparisons, "is.na", "abs", "sign", "floor", "atan"), same_in_sql),
  sapply(c("&", "|", "!"), same_in_sql, as_condition),
  sapply(c("+", "-", "*"), sql_arithmetic),
  sapply(c("sin", "cos", "tan"), sql_wave),
  sapply(c("I", "(", "as.numeric", "as.double"), function(name) function(x) x),
  `/` = sql_divide, `%%` = sql_modulo, `%/%` = function(a, b) sql_modulo(a, b, quotient = TRUE),
  `^` = sql_power, exp = sql_exp, log = sql_log, cut = sql_cut, ifelse = sql_if_else,
  pmin = sql_extreme("pmin"), pmax = sql_extreme("pmax"),
  as.integer = sql_truncate, trunc = sql_truncate,
  log2 = function(x) sql_log(x, 2),
  log10 = function(x) sql_log(x, 10),
  log1p = function(x) sql_log(spliced((x + 1))),
  sqrt = function(x) spliced(ifelse(x >= 0, sqrt(x), NA)),
  ceiling = function(x) spliced(0 - floor(-x)),
  tanh = function(x) spliced(ifelse(abs(x) > 20, sign(x), 1 - 2 / (exp(2 * x) + 1))),
  atan2 = function(y, x) spliced(atan2(y, x)),
  # R rounds a half to the even number.
  round = function(x, digits = 0) {
    if (identical(as.double(digits), 0)) {
      spliced(ifelse(abs(x) < Inf & x - floor(x) == 0.5, 2 * floor(x / 2 + 0.5), floor(x + 0.5)))
    }
  },
  # Training wrote its centre and scale into the call. FALSE is left where it had none.
  scale = function(x, center, scale) spliced((x - center) / ifelse(scale == 0, 1, scale)),
  `%in%` = function(x, table) {
    if (is.atomic(table) && !anyNA(table)) spliced(!is.na(x) & x %in% table)
  },
  xor = function(x, y) spliced(sign(abs(x)) != sign(abs(y))),
  as.logical = function(x) spliced(x != 0),
  if_else = function(condition, true, false) sql_if_else(condition, true, false),
  coalesce = function(x, y) spliced(ifelse(is.na(x), y, x)),
  between = function(x, left, right) spliced(x >= left & x <= right),
  na_if = function(x, y) spliced(ifelse(x == y & !is.na(y), NA, x)),
  nchar = function(x) spliced(nchar(x)),
  nzchar = function(x) spliced(is.na(x) | x != ""),
  substr = function(x, start, stop) {
    if (is.numeric(c(start, stop)) && start >= 1 && stop >= start) {
      call("substr", x, as.integer(start), as.integer(min(stop, 1e9)))
    }
  }
)
