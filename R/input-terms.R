# Multiplies out a formula's right side. stats::terms() takes quadratic time, or overflows the
# stack, on the thousands of terms that a wide table has, so it is given one summand at a time.

most_terms <- 5e4

# Returns the `labels` of the inputs, the calls behind those that are `computed`, the `intercept`,
# and the `terms`: each the positions of its inputs, or NULL when each input is its own term. The
# `bare` names are all those outside calls. `dot` holds the columns that `.` may stand for.
read_terms <- function(side, dot, call) {
  sum <- summands(side)
  dot <- setdiff(dot, unlist(lapply(Filter(is.call, sum$parts), text_variables)))
  parts <- lapply(sum$parts, function(x) {
    if (!is.name(x)) {
      return(multiply_out(x, dot, call))
    }
    labels <- if (x == ".") dot else as.character(x)
    list(labels = labels, terms = labels)
  })
  gather <- function(name) do.call(c, lapply(parts, `[[`, name), quote = TRUE)
  labels <- unique(gather("labels"))
  signs <- rep(sum$signs, lengths(lapply(parts, `[[`, "terms")))
  terms <- add_terms(gather("terms"), signs, labels)
  terms <- terms[order(lengths(terms))]
  has_products <- any(lengths(terms) > 1L)
  used <- if (has_products) sort(unique(unlist(terms))) else unlist(terms)
  calls <- as.list(gather("calls"))
  intercepts <- unlist(Map(function(part, sign) part$intercept == (sign > 0), parts, sum$signs))
  list(
    labels = labels[used], terms = if (has_products) lapply(terms, match, used),
    computed = calls[intersect(labels[used], names(calls))],
    bare = setdiff(labels, names(calls)), intercept = rev(c(TRUE, intercepts))[1L]
  )
}

# Turns the labels of terms into positions. A minus removes a term only from what is to its left.
add_terms <- function(written, signs, labels) {
  terms <- match(unlist(written), labels)
  if (length(terms) > length(written)) {
    owners <- rep(seq_along(written), lengths(written))
    terms <- unname(split(terms[order(owners, terms)], owners))
  }
  removals <- rev(which(signs < 0))
  last_removal <- removals[match(terms, terms[removals])]
  unique(terms[is.na(last_removal) | seq_along(terms) > last_removal])
}

# The columns whose words a formula's right side takes, even if they look like numbers.
text_variables <- function(side) {
  marked <- Filter(function(x) rlang::is_call(x, "bag_of_words"), summands(side)$parts)
  unlist(lapply(marked, function(x) all.vars(match.call(bag_of_words, x)$text)))
}

# The `parts` of a sum and their `signs`. A sum is nested as deep as it is long, hence the loop.
summands <- function(x) {
  parts <- list()
  signs <- numeric()
  while (rlang::is_call(x, c("+", "-", "("))) {
    if (!rlang::is_call(x, "(")) {
      # Brackets matter only if something is taken away inside them.
      inner <- summands(x[[length(x)]])
      added <- if (all(inner$signs > 0)) rev(inner$parts) else list(x[[length(x)]])
      places <- length(parts) + seq_along(added)
      parts[places] <- added
      signs[places] <- if (rlang::is_call(x, "-")) -1 else 1
    }
    x <- if (length(x) == 3L || rlang::is_call(x, "(")) x[[2L]]
  }
  list(parts = rev(c(parts, x)), signs = rev(c(signs, if (!is.null(x)) 1)))
}

# R cannot read back a call that is thousands deep, so a long sum is kept as a sum of shorter ones.
longest_sum <- 400L

regrouped <- function(side) {
  sum <- summands(side)
  if (length(sum$parts) <= longest_sum) {
    return(side)
  }
  starts <- c(TRUE, diff(sum$signs) != 0) | seq_along(sum$signs) %% longest_sum == 0L
  Reduce(init = NULL, x = split(seq_along(starts), cumsum(starts)), function(side, group) {
    inner <- call("(", Reduce(function(a, b) call("+", a, b), sum$parts[group]))
    as.call(c(as.name(if (sum$signs[group[1L]] > 0) "+" else "-"), side, inner))
  })
}

multiply_out <- function(x, dot, call) {
  if (count_terms(x, length(dot)) > most_terms) {
    cli_abort(c(
      "{.arg formula} multiplies out to too many terms; the limit is {show_count(most_terms)}.",
      i = "{.code (a + b + c)^2} has only the pairs, and {.fn kernel_polynomial} needs no terms."
    ), class = "perceptron_limit", call = call)
  }
  columns <- if ("." %in% all.vars(x)) new_table(rep(list(NA), length(dot)), 1L, dot)
  parsed <- stats::terms(eval(call("~", x)), data = columns, allowDotAsName = length(dot) == 0L)
  if (!is.null(attr(parsed, "offset"))) {
    cli_abort(c(
      "{.arg formula} cannot hold {.fn offset}: a perceptron learns a weight for every term.",
      i = "Remove the term, or use it as an ordinary predictor."
    ), call = call)
  }
  variables <- as.list(attr(parsed, "variables"))[-1L]
  names(variables) <- vapply(variables, deparse1, "")
  cells <- which(as.matrix(attr(parsed, "factors")) > 0L, arr.ind = TRUE)
  list(
    labels = names(variables), calls = Filter(is.call, variables),
    terms = unname(split(names(variables)[cells[, 1L]], cells[, 2L])),
    intercept = if (is.numeric(x) || !attr(parsed, "intercept")) attr(parsed, "intercept") == 1L
  )
}

# At least as many as `x` multiplies out to, counted without doing so.
count_terms <- function(x, n_dot) {
  if (!rlang::is_call(x, c("+", "-", "(", "*", ":", "/", "%in%", "^"))) {
    return(if (identical(x, quote(.))) n_dot else 1)
  }
  operator <- as.character(x[[1L]])
  operands <- if (operator %in% c("+", "-", "(")) summands(x)$parts else as.list(x)[-1L]
  n <- vapply(operands, count_terms, 1, n_dot)
  switch(operator,
    "*" = prod(n + 1) - 1,
    ":" = prod(n),
    "^" = sum(choose(n[1L], seq_len(min(n[1L], if (is.numeric(x[[3L]])) x[[3L]])))),
    sum(n)
  )
}
