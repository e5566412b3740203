# A slice is a scatter (see plot-scatter.R) on a plane of predictor space, with these as well:
#
#   axes  one for each of the `features`; with just one, the picture is a number line
#   held  the value of every other one of the `variables`, which `note` puts in words
new_slice <- function(fit, rows, view, call = view$call) {
  variables <- variable_names(fit$blueprint)
  levels <- variable_levels(fit$blueprint)
  typical <- typical_values(rows, levels)
  single <- setdiff(variables, names(typical)[lengths(typical) > 1])
  if (length(single) == 0) {
    cli_abort(c(
      "The matrix {.var {variables[1]}} cannot go on an axis.",
      i = "Fit the model without a formula, so that each column is a variable."
    ), call = call)
  }
  at <- view$at
  free <- setdiff(single, names(at))
  features <- view$features %||% default_axes(fit, rows, free, typical, levels)
  check_choice(features, "features", 1:2, single, "one or two of the model's variables", call)
  holdable <- setdiff(single, features)
  check_choice(rlang::names2(at), "at", length(at), holdable, "variables not on an axis", call)
  others <- setdiff(variables, c(features, names(at)))
  if (is.null(rows) && length(others) > 0) {
    abort_no_rows(others[1], call)
  }
  held <- c(as.list(at), typical[others])
  for (name in c(names(at), others[vapply(typical[others], is_unusable, NA)])) {
    check_held_value(held[[name]], name, levels[[name]], call)
  }

  values <- lapply(features, function(name) {
    variable_values(rows, name) %||% empty_column(column_record(fit$blueprint, name))
  })
  limits <- list(view$xlim, view$ylim)[seq_along(features)]
  axes <- Map(function(...) slice_axis(..., call), features, values, levels[features], limits)
  slice <- list(
    x = axes[[1]], y = c(axes, list(hidden_axis()))[[2]], axes = axes, features = features,
    variables = variables, held = held, note = describe_slice(held, length(at))
  )
  places <- do.call(cbind, Map(axis_positions, values, levels[features]))
  new_scatter(slice, places, as.integer(rows$class), model_class_labels(fit))
}

# Checks that `arg` has one of `sizes` different `names`, which are all `available`.
check_choice <- function(names, arg, sizes, available, wanted, call) {
  is_distinct <- is.character(names) && !anyDuplicated(names)
  if (!is_distinct || !length(names) %in% sizes || !all(names %in% available)) {
    cli_abort(c(
      "{.arg {arg}} must name {wanted}, once each.",
      x = if (is.character(names)) "It names {.val {names}}." else "It is {describe(names)}.",
      i = if (length(available)) "Choose from {.val {first_few(available)}}{and_more(available)}."
    ), call = call)
  }
}

is_unusable <- function(value) any(is.na(value), is.infinite(value))

check_held_value <- function(value, name, levels, call) {
  is_fine <- is.atomic(value) && length(value) == 1 &&
    if (is.null(levels)) !is.factor(value) && is.finite(value) else value %in% levels
  if (!is_fine) {
    wanted <- if (is.null(levels)) "a finite number" else "one of its levels"
    cli_abort(c(
      "{.var {name}} must be held at {wanted}, not {show_value(value)}.",
      i = "It needs such a value in {.arg at}, or else a finite mean in {.arg data}."
    ), call = call)
  }
}

slice_axis <- function(name, values, levels, limits, call) {
  if (!is.null(levels)) {
    return(category_axis(name, levels))
  }
  if (is.character(values) || is.factor(values)) {
    cli_abort(c(
      "{.var {name}} must be numeric on an axis, not {describe(values)}.",
      i = "For a model of text, {.code type = \"importance\"} shows the words that matter."
    ), call = call)
  }
  if (is.null(limits) && !any(is.finite(values))) {
    abort_no_rows(name, call)
  }
  axis <- new_axis(name, padded_range(as.double(values)), limits)
  if (!is.finite(diff(axis$limits))) {
    cli_abort("The range of {.var {name}} overflows. Rescale it to draw it.", call = call)
  }
  axis$time <- if (inherits(values, names(class_types))) attributes(unname(values))
  axis
}

abort_no_rows <- function(name, call) {
  cli_abort(c(
    "There are no values of {.var {name}} to draw: a large, saved or streamed fit has no rows.",
    i = "Pass rows as {.arg data}, with their labels as {.arg y} unless the fit has a formula.",
    i = "For the regions alone, set {.arg xlim}, {.arg ylim}, and other variables in {.arg at}."
  ), call = call)
}

# New data for the points at these positions along the axes.
slice_rows <- function(slice, x, y) {
  held <- lapply(slice$held, function(value) {
    if (length(value) == 1) value[rep(1L, length(x))] else t(replicate(length(x), value))
  })
  along <- Map(function(axis, position) {
    if (is.null(axis$levels)) {
      return(`attributes<-`(position, axis$time))
    }
    axis$levels[pmin(pmax(round(position), 1), length(axis$levels))]
  }, slice$axes, list(x, y)[seq_along(slice$axes)])
  new_table(c(held, along)[slice$variables], length(x))
}

# Names the values that the user chose, and the first few others.
describe_slice <- function(held, n_chosen) {
  if (length(held) == 0) {
    return(NULL)
  }
  named <- utils::head(held, max(3, n_chosen))
  values <- vapply(named, function(value) toString(short_number(value), width = 30), "")
  values <- paste(names(named), "=", values, collapse = ", ")
  rest <- show_count(length(held) - length(named))
  more <- gettextf("Slice at %s, and %s more at the mean or commonest level.", values, rest)
  if (rest == "0") gettextf("Slice at %s.", values) else more
}
