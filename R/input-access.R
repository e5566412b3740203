# What the rest of the package may ask of a blueprint. No other file reads its lists.

# The record of a raw column, or of an input that the formula computes, by its name or label.
column_record <- function(blueprint, name) {
  j <- match(name, input_labels(blueprint))
  kind <- if (!is.na(j)) blueprint$design$kinds[j]
  prototype <- blueprint$prototypes[[name]]
  levels <- if (identical(kind, "categorical")) blueprint$design$suffixes[[j]]
  type <- if (!is.null(prototype)) class(prototype)[1L] else kind %||% "numeric"
  if (type == "categorical") type <- if (all(levels %in% c(TRUE, FALSE, NA))) "logical" else "character"
  list(
    type = if (identical(kind, "text")) "text" else type, levels = levels,
    names = if (identical(kind, "numeric")) blueprint$design$suffixes[[j]] else "",
    unit = attr(prototype, "units") %||% "", zone = attr(prototype, "tzone"),
    factor = blueprint$formula$factors[[name]],
    words = if (identical(kind, "text")) input_coding(blueprint$design, j)
  )
}

column_types <- function(blueprint, names = variable_names(blueprint)) {
  vapply(names, function(name) column_record(blueprint, name)$type, "")
}

level_shares <- function(record) as.double(is.na(record$levels))

call_levels <- function(record) {
  trained <- record$factor
  if (!is.null(trained)) {
    size <- attr(trained, "size") %||% nlevels(trained)
    replace(rep(NA_character_, size), attr(trained, "positions") %||% seq_len(size), levels(trained))
  }
}

empty_column <- function(record) {
  switch(record$type,
    Date = .Date(numeric()),
    POSIXct = .POSIXct(numeric(), record$zone),
    difftime = .difftime(numeric(), record$unit),
    logical = logical(),
    numeric = numeric(),
    character()
  )
}

input_calls <- function(blueprint) as.list(blueprint$formula$computed)

formula_env <- function(blueprint) restore_scope(blueprint$formula$scope)

term_inputs <- function(blueprint) blueprint$design$terms %||% seq_along(input_labels(blueprint))

term_widths <- function(blueprint) {
  if (is.null(blueprint$design)) rep(1L, blueprint$width) else term_layout(blueprint$design)$widths
}

term_positions <- function(blueprint, k) {
  design <- blueprint$design
  if (is.null(design)) list(1L) else Map(coded_positions, list(design), design$terms[[k]], design$full[[k]])
}

number_gaps <- function(blueprint) {
  design <- blueprint$design
  is_number <- design$kinds %in% number_kinds
  inputs <- if (is.null(design)) seq_len(blueprint$width) else rep(which(is_number), lengths(design$suffixes[is_number]))
  if (imputes(blueprint)) {
    list(input = inputs, fill = blueprint$imputation$centres, flagged = blueprint$imputation$flagged)
  }
}

imputes <- function(blueprint) !is.null(blueprint$imputation)

response_name <- function(blueprint) blueprint$response

written_formula <- function(blueprint) blueprint$formula$written

was_continued <- function(blueprint) blueprint$continued

has_feature_names <- function(blueprint) !is.null(blueprint$columns)
