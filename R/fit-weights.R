# One weight per class, in the classes' order. `totals` are their rows' summed weights.
class_weight_vector <- function(class_weights, totals, call) {
  classes <- names(totals)
  if (identical(class_weights, "balanced")) {
    even_share <- sum(totals) / sum(totals > 0)
    return(stats::setNames(ifelse(totals > 0, even_share / totals, 1), classes))
  }
  values <- finite_vector(class_weights, "class_weights", call)
  if (any(values < 0)) {
    bad <- which(values < 0)[1L]
    cli_abort(
      "{.arg class_weights} must not be negative, but element {bad} is {values[bad]}.",
      call = call
    )
  }
  given <- names(class_weights) %||% if (length(values) == length(classes)) classes
  positions <- match(given, classes)
  if (is.null(given) || anyNA(positions) || anyDuplicated(positions)) {
    cli_abort(c(
      "{.arg class_weights} must have one value per class, or name each class at most once.",
      x = if (anyNA(positions)) "There is no class {.val {given[is.na(positions)][1L]}}.",
      i = "The classes are {.val {first_few(classes)}}{and_more(classes)}."
    ), call = call)
  }
  stats::setNames(replace(rep(1, length(classes)), positions, values), classes)
}

# The rows' own weights as plain numbers, or NULL.
read_weights <- function(weights, arg, call) {
  numbers <- if (is.character(weights)) suppressWarnings(as.double(weights)) else weights
  row <- if (is.numeric(numbers)) which(!is.finite(numbers) | numbers < 0)[1L] else NA
  if (!is.na(row)) {
    problem <- sprintf("has the weight %s.", quote_text(weights[row]))
    abort_in_row(row, problem, "`weights` must be finite numbers, and not negative.", arg, call)
  }
  if (!is.null(weights)) finite_vector(weights, "weights", call)
}

check_some_weight <- function(total, call) {
  if (total == 0) {
    cli_abort("Every row has a weight of 0, so there is nothing to learn from.", call = call)
  }
}
