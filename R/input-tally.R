# Tallies sum up rows without keeping them, so that those of chunks and shards can be merged.

# Of the rows from read_rows():
#
#   rows               their number
#   kinds, inputs      for a table, each input's kind, and its kind's tally unless it is plain
#                      numbers. The kind is NA while a column is empty
#   sample             with imputation, that of the numeric inputs: see R/input-sample.R
#   factors            the tally of each factor that a call reads
#   prototypes, units  see new_blueprint()
tally_rows <- function(rows, arg, call, rows_before = 0) {
  blueprint <- rows$blueprint
  factors <- Filter(is.factor, table_columns(rows$sources))
  tally <- list(rows = nrow(rows$inputs), factors = lapply(factors, new_tally))
  if (is.data.frame(rows$inputs)) {
    inputs <- table_columns(rows$inputs)
    kinds <- tally$kinds <- input_kinds(blueprint, inputs, arg, call)
    tally$inputs <- vector("list", length(inputs))
    for (j in which(!is.na(kinds) & !(kinds == "numeric" & are_plain_numbers(inputs)))) {
      input <- input_of(blueprint, names(inputs)[j], kinds[j], arg, call)
      input$learnt <- blueprint$design$learnt[[j]]
      input$suffixes <- blueprint$design$suffixes[[j]]
      check_kind(inputs[[j]], input)
      tally$inputs[j] <- list(kind_methods(kinds[j])$tally(inputs[[j]], input))
    }
    columns <- table_columns(rows$predictors)
    columns <- columns[!are_plain_numbers(columns) | are_logical_vectors(columns)]
    columns <- Filter(Negate(is_empty_column), columns)
    tally$prototypes <- Filter(Negate(is.null), lapply(columns, prototype_of))
    tally$units <- Filter(nzchar, lapply(columns, unit_of))
  }
  if (!is.null(blueprint$imputation)) {
    tally$sample <- sample_inputs(rows$inputs, tally$kinds, rows_before)
  }
  tally
}

input_kinds <- function(blueprint, inputs, arg, call) {
  if (is.null(blueprint$draft)) {
    return(blueprint$design$kinds %||% rep("numeric", length(inputs)))
  }
  is_plain <- are_plain_numbers(inputs)
  kinds <- rep("numeric", length(inputs))
  kinds[!is_plain] <- vapply(inputs[!is_plain], input_kind, "")
  if (anyNA(kinds)) {
    j <- which(is.na(kinds))[1L]
    cli_abort(c(
      "Column {.var {names(inputs)[j]}} of {.arg {arg}} is {describe(inputs[[j]])}.",
      i = "Predictors must be numbers, logicals, factors, text, dates or numeric matrices."
    ), call = call)
  }
  logicals <- which(are_logical_vectors(inputs))
  kinds[logicals] <- if (is.null(blueprint$formula)) "numeric" else "categorical"
  replace(kinds, logicals[vapply(inputs[logicals], is_empty_column, NA)], NA)
}

# `a` may be NULL.
merge_row_tallies <- function(a, b, blueprint, call) {
  if (is.null(a)) {
    return(b)
  }
  labels <- if (!is.null(a$kinds)) input_labels(blueprint)
  for (j in which(a$kinds != b$kinds)) {
    cli_abort("{.var {labels[j]}} is {a$kinds[j]} at first, and then {b$kinds[j]}.", call = call)
  }
  for (j in which(lengths(b$inputs) > 0L)) {
    input <- input_of(blueprint, labels[j], b$kinds[j], "source", call)
    merge <- if (is.null(a$inputs[[j]])) function(a, b, input) b else kind_methods(input$kind)$merge
    a$inputs[[j]] <- merge(a$inputs[[j]], b$inputs[[j]], input)
  }
  a$kinds[is.na(a$kinds)] <- b$kinds[is.na(a$kinds)]
  a$rows <- as.double(a$rows) + b$rows
  a$width <- if (!is.null(a$width)) max(a$width, b$width)
  a$factors[names(b$factors)] <- Map(merge_tallies, a$factors[names(b$factors)], b$factors)
  a$sample <- merge_samples(a$sample, b$sample)
  for (part in c("prototypes", "units")) {
    a[[part]] <- c(a[[part]], b[[part]][setdiff(names(b[[part]]), names(a[[part]]))])
  }
  a
}

export_tally <- function(tally, blueprint, call) {
  for (j in which(lengths(tally$inputs) > 0L)) {
    export <- kind_methods(tally$kinds[j])$export
    if (!is.null(export)) {
      input <- input_of(blueprint, input_labels(blueprint)[j], tally$kinds[j], "source", call)
      tally$inputs[[j]] <- export(tally$inputs[[j]], input)
    }
  }
  tally
}

# The tally of a class or a factor:
#
#   values   as text, in order of first appearance, so that a value's position never changes
#   counts   the rows with each
#   order    the longest set of factor levels seen, and whether they are `ordered`
#   is_text  whether they came as text, which sorts "10" before "9"
#   codes    each row's value; a merged tally has none
new_tally <- function(x) {
  found <- categorise(x)
  list(
    values = label_text(found$values), counts = tabulate(found$codes, length(found$values)),
    order = levels(x), ordered = is.ordered(x), is_text = is.character(x), codes = found$codes
  )
}

# `a` may be NULL.
merge_tallies <- function(a, b) {
  values <- union(a$values, b$values)
  counts <- c(a$counts, numeric(length(values) - length(a$values)))
  positions <- match(b$values, values)
  counts[positions] <- counts[positions] + b$counts
  list(
    values = values, counts = counts, is_text = isTRUE(a$is_text) || b$is_text,
    order = if (length(b$order) > length(a$order)) b$order else a$order,
    ordered = b$ordered, declared = a$declared %||% b$declared
  )
}

# The order that factor() would give on all the rows.
tally_levels <- function(tally) {
  values <- tally$values
  if (all(values %in% tally$order)) {
    return(intersect(tally$order, values))
  }
  numbers <- suppressWarnings(as.numeric(values))
  if (tally$is_text || anyNA(numbers)) sort(values) else values[order(numbers)]
}
