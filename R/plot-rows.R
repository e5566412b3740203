# The rows that the user gave, or else those that the model kept; NULL if there are neither.
# `columns` says where in `predictors` each of the model's variables is.
labelled_rows <- function(fit, view, call = view$call) {
  blueprint <- fit$blueprint
  training <- if (is.null(view$data)) training_data(fit)
  data <- view$data %||% training$predictors
  y <- view[["y"]] %||% training$y
  if (is.null(data)) {
    return(NULL)
  }
  data <- as_rows(data, length(variable_names(blueprint)), "data", call)
  columns <- variable_positions(blueprint, data, "data", call)
  names(columns) <- variable_names(blueprint)
  if (is.null(y) && is.null(response_name(blueprint))) {
    cli_abort("{.arg y} must give the label of each row of {.arg data}.", call = call)
  }
  y <- label_vector(y %||% encode_response(blueprint, data, call), nrow(data), "y", call)
  class <- label_codes(y, fit$classes)
  row <- which(is.na(class) & !is.na(y))[1]
  if (!is.na(row)) {
    cli_abort(c(
      "Row {row} has the label {.val {label_text(y[row])}}, which the model does not know.",
      i = "Its classes are {.val {first_few(fit$classes)}}{and_more(fit$classes)}."
    ), call = call)
  }
  list(predictors = data, columns = columns, class = class)
}

variable_values <- function(rows, name) {
  if (!is.null(rows)) select_columns(rows$predictors, rows$columns[[name]])[[1]]
}

# The levels of each variable that is a category, by its type or by a term such as `factor(cyl)`.
variable_levels <- function(blueprint) {
  names <- names(Filter(function(type) type != "numeric", column_types(blueprint)))
  levels <- lapply(stats::setNames(nm = names), function(name) {
    record <- column_record(blueprint, name)
    record$levels %||% setdiff(call_levels(record), NA)
  })
  calls <- input_calls(blueprint)
  for (label in names(calls)) {
    term <- calls[[label]]
    if (rlang::is_call(term, c("factor", "as.factor", "ordered")) && is.name(term[[2]])) {
      known <- column_record(blueprint, label)$levels
      levels[[as.character(term[[2]])]] <- utils::type.convert(known, as.is = TRUE)
    }
  }
  Filter(length, levels)
}

# Each variable's mean or commonest level.
typical_values <- function(rows, levels) {
  if (is.null(rows)) {
    return(list())
  }
  typical <- if (is.data.frame(rows$predictors) || length(levels) > 0) {
    Map(typical_value, select_columns(rows$predictors, rows$columns), levels[names(rows$columns)])
  } else {
    as.list(Matrix::colMeans(rows$predictors, na.rm = TRUE)[rows$columns])
  }
  stats::setNames(typical, names(rows$columns))
}

typical_value <- function(values, levels) {
  if (!is.null(levels)) {
    levels[which.max(tabulate(axis_positions(values, levels)))]
  } else if (is.character(values) || is.factor(values)) {
    names(which.max(table(values)))
  } else if (NCOL(values) > 1) {
    colMeans(values, na.rm = TRUE)
  } else {
    mean(values, na.rm = TRUE)
  }
}

axis_positions <- function(values, levels) {
  if (is.null(levels)) as.double(values) else match(as.character(values), levels)
}
