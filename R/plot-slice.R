# A slice is the plane of predictor space that a picture shows.
#
#   axes    one or two, named after their variables
#   x, y    the picture's axes; with one variable, `y` is hidden and the picture is a number line
#   held    the value of every other variable, which `note` puts in words
#   points  NULL, or the `x`, `y` and `class` of each row of `predictors`
new_slice <- function(fit, rows, features, at, xlim, ylim, call) {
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
  features <- features %||% default_axes(fit, rows, setdiff(single, names(at)), typical, levels)
  check_features(features, single, "variable", call, 1)
  check_held_values(at, setdiff(single, features), levels, call)
  others <- setdiff(variables, c(features, names(at)))
  check_typical_values(typical, others, call)

  values <- lapply(features, function(name) {
    variable_values(rows, name) %||% empty_column(column_record(fit$blueprint, name))
  })
  limits <- list(xlim, ylim)[seq_along(features)]
  axes <- Map(function(...) slice_axis(..., call), features, values, levels[features], limits)
  held <- c(as.list(at), typical[others])
  slice <- list(
    axes = axes, x = axes[[1]], y = c(axes, list(number_line_axis()))[[2]], variables = variables,
    held = held, note = describe_slice(held, length(at)), predictors = rows$predictors
  )
  if (!is.null(rows)) {
    slice$points <- slice_points(Map(axis_positions, values, levels[features]), rows$class, slice)
  }
  slice
}

number_line_axis <- function() c(new_axis(NULL, c(-1, 1)), hidden = TRUE)

# On a number line, classes whose points would cover each other are set a little apart.
slice_points <- function(positions, class, window) {
  x <- positions[[1]]
  if (length(positions) == 2) {
    return(data.frame(x = x, y = positions[[2]], class = class))
  }
  along <- order(x)
  is_close <- diff(x[along]) < 0.03 * diff(window$x$limits) & diff(class[along]) != 0
  n_classes <- max(1, class, na.rm = TRUE)
  gap <- if (any(is_close, na.rm = TRUE)) min(0.6, 1.6 / n_classes) else 0
  data.frame(x = x, y = gap * ((n_classes + 1) / 2 - class), class = class)
}

check_features <- function(features, available, noun, call, fewest = 2) {
  sizes <- fewest:2
  valid <- is.character(features) && length(features) %in% sizes && !anyDuplicated(features)
  if (!valid || !all(features %in% available)) {
    cli_abort(c(
      "{.arg features} must name {.or {sizes}} of the model's {noun}s.",
      x = if (is.character(features)) "It is {.val {features}}." else "It is {describe(features)}.",
      i = "Choose from {.val {first_few(available)}}{and_more(available)}."
    ), call = call)
  }
}

check_held_values <- function(at, holdable, levels, call) {
  names <- rlang::names2(at)
  unknown <- names[!names %in% holdable | duplicated(names)]
  if (length(unknown) > 0) {
    cli_abort(c(
      "{.arg at} must name, once each, variables that are not on an axis, not {.val {unknown}}.",
      i = if (length(holdable) > 0) "Choose from {.val {first_few(holdable)}}{and_more(holdable)}."
    ), call = call)
  }
  for (name in names) {
    value <- at[[name]]
    known <- levels[[name]]
    is_fine <- is.atomic(value) && length(value) == 1 &&
      if (is.null(known)) !is.factor(value) && is.finite(value) else value %in% known
    if (!is_fine) {
      want <- if (is.null(known)) "a finite number" else "one of its levels"
      cli_abort("{.arg at} must set {.var {name}} to {want}, not {show_value(value)}.", call = call)
    }
  }
}

check_typical_values <- function(typical, needed, call) {
  unknown <- setdiff(needed, names(typical))
  if (length(unknown) > 0) {
    abort_no_rows(unknown[1], call)
  }
  usable <- vapply(typical[needed], function(value) !any(is.na(value), is.infinite(value)), NA)
  if (!all(usable)) {
    cli_abort(c(
      "{.var {needed[!usable][1]}} has no finite mean in {.arg data} to be held at.",
      i = "Give it a value in {.arg at}."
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
  axis <- numeric_axis(name, limits, data_window(as.double(values)))
  if (!is.finite(diff(axis$limits))) {
    cli_abort("The range of {.var {name}} overflows. Rescale it to draw it.", call = call)
  }
  axis$time <- if (inherits(values, c("Date", "POSIXct", "difftime"))) attributes(unname(values))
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
    if (length(value) == 1) rep(value, length(x)) else t(replicate(length(x), value))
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
