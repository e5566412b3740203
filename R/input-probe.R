# A row's features must not depend on the rows that come with it, as those of I(a - mean(a)) and
# cut(a, 3) do. No one can tell that from a call's text, so each call is tried on other rows,
# once for a model. A try that fails proves nothing, and counts against the call.

probed_rows <- 200L

# `results` are from learn_call(). Returns the formula with its `needs_all_rows` and `as_text`.
probe_formula <- function(formula, results, sources, env, call) {
  results <- Filter(function(result) is.call(result$call), results)
  across <- names(results)[!vapply(results, is_row_wise, NA, sources, env)]
  check_row_wise(intersect(across, names(formula$computed)), call)
  # A fit in memory computes all its labels at once, so they may be such as `a > median(a)`.
  formula$needs_all_rows <- length(across) > 0L
  formula$as_text <- as.character(Filter(x = names(Filter(is.factor, sources)), function(name) {
    readers <- Filter(function(result) name %in% all.vars(result$call), results)
    !is.ordered(sources[[name]]) && all(vapply(readers, ignores_codes, NA, name, sources, env))
  }))
  formula
}

check_row_wise <- function(labels, call) {
  if (length(labels) > 0L) {
    cli_abort(c(
      "{.code {labels[1]}} depends on other rows, so it would mean something else in new data.",
      i = "Use {.fn scale} alone or fixed numbers, or compute it beforehand as a column."
    ), call = call)
  }
}

is_row_wise <- function(result, sources, env) {
  sources <- own_sources(result$call, sources)
  agrees <- function(rows, columns, value) {
    gives(result$call, take_rows(columns, rows), env, slice_of(value, rows))
  }
  telling <- unique(c(1L, unlist(lapply(c(list(result$value), sources), telling_rows))))
  sample <- union(telling, rows_to_try(result$value))
  if (!all(vapply(c(list(sample), telling), agrees, NA, sources, result$value))) {
    return(FALSE)
  }
  # Other rows may have values that these lack. A call that refuses one gives no wrong answer.
  for (odd in with_odd_values(take_rows(sources, rep_len(sample, probed_rows)))) {
    together <- try_input(result$call, odd, env)
    if (!inherits(together, "error") && !agrees(probed_rows, odd, together)) {
      return(FALSE)
    }
  }
  TRUE
}

rows_to_try <- function(x) {
  unique(round(seq(NROW(x), 1, length.out = probed_rows)))
}

# The rows with the lowest, the highest and a missing value.
telling_rows <- function(x) {
  if (!is.atomic(x)) {
    return(NULL)
  }
  key <- if (is.character(x)) nchar(unclass(x), "bytes") else unclass(x)
  (c(which.min(key), which.max(key), if (anyNA(x)) which.max(is.na(x))) - 1L) %% NROW(x) + 1L
}

# Copies of `columns`, each with one unusual value in its last row.
with_odd_values <- function(columns) {
  unlist(recursive = FALSE, lapply(seq_along(columns), function(j) {
    x <- columns[[j]]
    odd <- switch(column_type(x),
      numeric = if (!is.object(x)) c(0, -999, -1e9, 1e9),
      logical = c(FALSE, TRUE),
      character = if (is.factor(x)) utils::tail(levels(x), 1L) else "zzz",
      Date = ,
      POSIXct = x[1L] + c(-1e4, 1e4)
    )
    lapply(c(as.list(odd), if (is.atomic(x)) NA), function(value) {
      replace(columns, j, list(replace(x, length(x), value)))
    })
  }))
}

# Whether a factor's codes and levels do not matter to the call, as in grepl("Dr", name). The model
# then keeps none of its levels, which may be people's names, and new data may bring any others.
ignores_codes <- function(result, name, sources, env) {
  rows <- rows_to_try(result$value)
  columns <- take_rows(own_sources(result$call, sources), rows)
  x <- columns[[name]]
  all(vapply(list(as.character(x), factor(x, unique(c("<other>", rev(levels(x)))))), function(x) {
    gives(result$call, replace(columns, name, list(x)), env, slice_of(result$value, rows))
  }, NA))
}

try_input <- function(expression, columns, env) {
  tryCatch(suppressWarnings(evaluate_input(expression, columns, env, NULL)), error = identity)
}

gives <- function(expression, columns, env, expected) {
  found <- try_input(expression, columns, env)
  if (inherits(found, "error")) {
    return(FALSE)
  }
  # difftime() chooses its unit from all the rows, but the feature is always in days.
  bare <- function(x) {
    if (inherits(x, "difftime")) x <- number_columns(x)[[1L]]
    if (is.factor(x)) as.character(x) else as.vector(unclass(read_column(x)))
  }
  a <- bare(found)
  b <- bare(expected)
  identical(a, b) || all(is.na(a)) && anyNA(b) || isTRUE(all.equal(a, b))
}
