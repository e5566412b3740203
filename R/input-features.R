# Features are what the core reads in place: a numeric or logical matrix, a data frame of such
# columns, or a general compressed sparse matrix of numbers or of a pattern.

as_features <- function(x, arg = "x", call = caller_env()) {
  if (is_matrix_package_object(x) || inherits(x, "simple_triplet_matrix")) {
    return(standard_matrix(x, arg, call))
  }
  if (is.data.frame(x)) {
    return(numeric_table(x, arg, call))
  }
  if (!is_number_like(x) || length(dim(x)) > 2L) {
    cli_abort(
      "{.arg {arg}} must be a numeric matrix, a data frame or a sparse matrix, not {describe(x)}.",
      call = call
    )
  }
  x <- read_column(x)
  if (is.matrix(x)) x else matrix(x)
}

numeric_table <- function(x, arg, call) {
  columns <- conform_columns(new_draft(NULL), table_columns(x), arg, call)
  others <- columns[!are_plain_numbers(columns)]
  if (length(others) > 0L) {
    cli_abort(
      "Column {.var {names(others)[1]}} of {.arg {arg}} must be numeric, not
       {describe(others[[1]])}.",
      call = call
    )
  }
  new_table(columns, nrow(x))
}

are_incomplete <- function(columns) {
  vapply(columns, anyNA, NA, USE.NAMES = FALSE)
}

# The columns as a bare list, sharing their memory with any kind of data frame.
table_columns <- function(x) {
  .subset(x, seq_along(x))
}

new_table <- function(columns, n_rows, names = base::names(columns)) {
  attributes(columns) <- list(
    names = names, class = "data.frame", row.names = .set_row_names(n_rows)
  )
  columns
}

# Some rows of features, as features.
feature_rows <- function(x, rows, threads = NULL) {
  taken <- core_feature_rows(x, rows, new_runtime(threads))
  shape <- c(length(rows), ncol(x))
  dimnames <- list(NULL, column_names(x))
  if (!is.double(taken)) {
    return(sparse_rows(taken, shape, dimnames = dimnames))
  }
  attributes(taken) <- list(dim = shape, dimnames = dimnames)
  taken
}

take_rows <- function(columns, rows) {
  lapply(columns, function(x) if (length(dim(x)) == 2L) x[rows, , drop = FALSE] else x[rows])
}

# Some rows of a vector, a table or features.
slice_of <- function(x, rows) {
  if (is.data.frame(x)) {
    return(new_table(take_rows(table_columns(x), rows), length(rows)))
  }
  if (is_matrix_package_object(x)) feature_rows(x, rows) else take_rows(list(x), rows)[[1L]]
}

describe <- function(x) {
  if (is.null(x)) {
    return("NULL")
  }
  noun <- if (is.data.frame(x)) {
    "data frame"
  } else if (is.array(x)) {
    paste(mode(x), if (is.matrix(x)) "matrix" else "array")
  } else if (is.factor(x)) {
    "factor"
  } else if (is.object(x)) {
    paste(class(x)[1L], "object")
  } else if (is.atomic(x)) {
    paste(mode(x), "vector")
  } else {
    mode(x)
  }
  paste(if (grepl("^[aeiouAEIOU]", noun)) "an" else "a", noun)
}

# Some versions of cli format every element before they shorten a list.
first_few <- function(x, n = 6L) {
  x <- utils::head(x, n)
  if (is.character(x)) cut_short(x) else x
}

# A value in a message may be a whole document, and need not be valid text.
cut_short <- function(text, width = 60L) {
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  is_long <- which(nchar(text, "width") > width)
  replace(text, is_long, paste0(strtrim(text[is_long], width - 3L), "..."))
}

and_more <- function(x, n = 6L) {
  if (length(x) > n) paste0(" (and ", length(x) - n, " more)") else ""
}
