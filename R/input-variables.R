# Finds a blueprint's variables in the user's data, whatever form that has.

# A table of the variables, or features if the data is a matrix that needs no encoding.
select_variables <- function(plan, x, arg, call) {
  if (inherits(x, term_matrices)) {
    x <- with_absent_words(as_features(x, arg, call), plan)
  }
  positions <- variable_positions(plan, x, arg, call)
  in_place <- plan$plain && length(positions) == ncol(x) && !is.unsorted(positions)
  if (!is.data.frame(x)) {
    if (isS4(x) && !in_place) check_slots(x, arg, call) else x <- read_column(x)
    if (plan$plain) {
      return(as_features(if (in_place) x else x[, positions, drop = FALSE], arg, call))
    }
  }
  new_table(select_columns(x, positions), nrow(x), variable_names(plan))
}

select_columns <- function(x, positions) {
  if (is.data.frame(x)) .subset(x, positions) else lapply(positions, function(j) x[, j])
}

# A model of one text takes a list as the tokens of each document.
rows_for <- function(plan, x, arg, call) {
  is_tokens <- plan$width == 1L && has_text(plan) && is.list(x) && !is.data.frame(x)
  if (is_tokens && !any(plan$variables %in% names(x))) {
    return(new_table(list(as.list(x)), length(x)))
  }
  as_rows(x, plan$width, arg, call)
}

# Anything with rows and columns. A bare vector is one point, unless there is one variable.
as_rows <- function(newdata, n_variables, arg, call) {
  if (inherits(newdata, "TermDocumentMatrix")) {
    return(t(newdata))
  }
  if (is.data.frame(newdata) || is.matrix(newdata) || inherits(newdata, term_matrices)) {
    return(newdata)
  }
  if (rlang::is_bare_list(newdata)) {
    return(list_as_table(newdata, arg, call))
  }
  if (!rlang::is_atomic(newdata) || length(dim(newdata)) > 1L) {
    return(as_features(newdata, arg, call))
  }
  if (n_variables == 1L) {
    return(new_table(list(newdata), length(newdata)))
  }
  point <- read_column(newdata)
  if (length(point) != n_variables && !has_names(names(point))) {
    cli_abort(c(
      "As a vector, {.arg {arg}} is one point and needs {n_variables} values, not {length(point)}.",
      i = "Give several points as the rows of a matrix or data frame, such as {.code cbind(x, y)}."
    ), call = call)
  }
  matrix(point, 1L, dimnames = list(NULL, names(point)))
}

list_as_table <- function(columns, arg, call) {
  n_rows <- unique(vapply(columns, NROW, 1))
  if (length(n_rows) != 1L) {
    cli_abort("As a list, {.arg {arg}} must hold columns of one length.", call = call)
  }
  new_table(columns, as.integer(n_rows))
}

# The matrices of tm and quanteda have a column only for the words that their documents use.
term_matrices <- c("DocumentTermMatrix", "TermDocumentMatrix", "dfm")

with_absent_words <- function(x, blueprint) {
  absent <- if (blueprint$named) setdiff(blueprint$variables, column_names(x))
  if (length(absent) == 0L) {
    return(x)
  }
  new_sparse("dgCMatrix", list(
    i = x@i, p = c(x@p, rep(length(x@i), length(absent))), x = x@x,
    Dim = dim(x) + c(0L, length(absent)), Dimnames = list(NULL, c(column_names(x), absent))
  ))
}
