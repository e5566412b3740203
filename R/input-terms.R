# Reads a formula's right side into the `labels` of its inputs, the calls behind those that are
# `computed`, and the `terms` and `full` of a design, which are NULL when each input is simply its
# own term.
read_terms <- function(formula, data_names, call) {
  runs <- column_runs(formula, data_names)
  stand_ins <- vapply(runs, `[`, "", 1L)
  template <- new_table(stats::setNames(rep(list(logical()), length(runs)), stand_ins), 0L)
  parsed <- stats::terms(formula, data = template, allowDotAsName = length(runs) == 0L)
  check_terms(parsed, call)
  coding <- attr(parsed, "factors")
  used <- rowSums(coding) > 0L
  coding <- unname(coding[used, , drop = FALSE])
  variables <- as.list(attr(parsed, "variables"))[-1L][used]
  labels <- vapply(variables, expression_label, "")
  run <- match(labels, stand_ins)
  members <- replace(as.list(labels), !is.na(run), runs[run[!is.na(run)]])
  has_products <- any(attr(parsed, "order") > 1L)
  in_order <- if (has_products) seq_along(labels) else row(coding)[coding > 0L]
  is_computed <- is.na(run) & !vapply(variables, is.name, NA)
  layout <- list(
    intercept = attr(parsed, "intercept") == 1L, labels = unlist(members[in_order]),
    computed = stats::setNames(variables, labels)[in_order[is_computed[in_order]]]
  )
  c(layout, if (has_products) spell_out_terms(coding, lengths(members)))
}

# terms() takes quadratic time in the columns that `.` stands for. Where `.` is only added, each
# run of columns that the formula does not mention is shown to it as one.
column_runs <- function(formula, data_names) {
  mentioned <- all.vars(formula)
  if (!"." %in% mentioned) {
    return(list())
  }
  if (!dot_is_only_added(formula[[3L]])) {
    return(as.list(data_names))
  }
  alone <- data_names %in% mentioned
  firsts <- which(alone | c(TRUE, alone[-length(alone)]))
  Map(function(first, last) data_names[first:last], firsts, c(firsts[-1L] - 1L, length(alone)))
}

dot_is_only_added <- function(side) {
  if (!is.call(side) || !"." %in% all.vars(side)) {
    return(TRUE)
  }
  rlang::is_call(side, c("+", "-", "(")) && all(vapply(as.list(side)[-1L], dot_is_only_added, NA))
}

spell_out_terms <- function(coding, run_lengths) {
  ends <- cumsum(run_lengths)
  terms <- full <- vector("list", ncol(coding))
  for (k in seq_len(ncol(coding))) {
    rows <- which(coding[, k] > 0L)
    terms[[k]] <- if (length(rows) > 1L) {
      list(ends[rows])
    } else {
      as.list(seq.int(to = ends[rows], length.out = run_lengths[rows]))
    }
    full[[k]] <- rep(list(coding[rows, k] == 2L), length(terms[[k]]))
  }
  list(terms = lapply(do.call(c, terms), as.integer), full = do.call(c, full))
}

check_terms <- function(parsed, call) {
  variables <- as.list(attr(parsed, "variables"))[-1L]
  if (any(vapply(variables, rlang::is_call, NA, name = "offset"))) {
    cli_abort(c(
      "{.arg formula} cannot hold {.fn offset}: a perceptron learns a weight for every term.",
      i = "Remove the term, or use it as an ordinary predictor."
    ), call = call)
  }
  if (length(attr(parsed, "term.labels")) == 0L) {
    cli_abort("{.arg formula} must have at least one predictor.", call = call)
  }
  if (any(attr(parsed, "factors")[1L, ] > 0L)) {
    response <- expression_label(variables[[1L]])
    cli_abort("{.arg formula} has its response {.var {response}} as a predictor too.", call = call)
  }
}

expression_label <- function(expression) {
  if (is.name(expression)) as.character(expression) else deparse1(expression)
}
