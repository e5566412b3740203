encode_labels <- function(y, n_rows, classes = NULL, positive = NULL, arg = "y",
                          call = caller_env()) {
  y <- label_vector(y, n_rows, arg, call)
  found <- categorise(y)
  if (anyNA(found$codes) || anyNA(found$values)) {
    row <- which(is.na(found$values[found$codes]))[1L]
    cli_abort("{.arg {arg}} has a missing label in row {row}.", call = call)
  }
  check_whole_labels(found, arg, call)
  labels <- list(codes = found$codes, classes = label_text(found$values))
  if (!is.null(classes)) {
    labels <- use_declared_classes(labels, classes, arg, call)
  } else if (length(labels$classes) < 2L) {
    cli_abort(c(
      "{.arg {arg}} must hold two or more classes, but every label is {.val {labels$classes}}.",
      i = "If other classes come later, declare them all in {.arg classes}."
    ), call = call)
  }
  labels$positive <- positive_code(positive, labels$classes, call)
  labels
}

label_vector <- function(y, n_rows, arg, call) {
  if (is.data.frame(y) && length(y) == 1L) {
    y <- y[[1L]]
  }
  if (!input_kind(y) %in% c("categorical", "numeric") || NCOL(y) != 1L) {
    cli_abort(
      "{.arg {arg}} must be a factor, or text, logical or whole-number labels, not {describe(y)}.",
      call = call
    )
  }
  if (length(y) != n_rows) {
    cli_abort(
      "{.arg {arg}} must have one label per row: it has {length(y)} for {n_rows} row{?s}.",
      call = call
    )
  }
  if (n_rows == 0L) {
    cli_abort("{.arg {arg}} has no labels: there are no rows to learn from.", call = call)
  }
  if (is.numeric(y)) plain_numbers(y) else y
}

# The values in use, ordered as factor() would, and each element's position among them.
categorise <- function(x) {
  if (is.factor(x)) {
    used <- tabulate(x, nlevels(x)) > 0L
    codes <- if (all(used)) as.integer(x) else cumsum(used)[x]
    return(list(values = levels(x)[used], codes = codes))
  }
  # A spread of rows nearly always shows every value, which saves hashing them all twice.
  probe <- seq.int(1L, length(x), length.out = min(length(x), 1000L))
  values <- sort(unique(as.vector(x[probe])))
  codes <- match(x, values)
  if (anyNA(codes)) {
    values <- sort(c(values, unique(as.vector(x[is.na(codes)]))))
    codes <- match(x, values)
  }
  list(values = values, codes = codes)
}

check_whole_labels <- function(found, arg, call) {
  if (!is.double(found$values)) {
    return(invisible())
  }
  fractional <- !is.finite(found$values) | found$values != trunc(found$values)
  if (any(fractional)) {
    row <- which(fractional[found$codes])[1L]
    value <- as.character(found$values[found$codes[row]])
    cli_abort(c(
      "{.arg {arg}} must hold classes, two or more, but row {row} is {value}.",
      i = "A perceptron predicts a class, not a quantity. Numeric labels must be whole numbers."
    ), call = call)
  }
}

# The same label reads the same whether it came as 100000L or as 1e5.
label_text <- function(values) {
  text <- as.character(values)
  if (is.numeric(values)) {
    whole <- which(values == trunc(values))
    text[whole] <- sprintf("%.0f", values[whole] + 0)
  }
  text
}

use_declared_classes <- function(labels, classes, arg, call) {
  declared <- if (is.atomic(classes)) label_text(classes)
  if (length(declared) < 2L || anyNA(declared) || anyDuplicated(declared)) {
    cli_abort("{.arg classes} must name two or more classes, each once, with no NA.", call = call)
  }
  positions <- match(labels$classes, declared)
  if (anyNA(positions)) {
    row <- which(is.na(positions)[labels$codes])[1L]
    label <- labels$classes[labels$codes[row]]
    cli_abort(c(
      "{.arg {arg}} has the undeclared class {.val {label}} in row {row}.",
      i = "The classes are {.val {first_few(declared)}}{and_more(declared)}.",
      i = "Declare every class with {.arg classes} in the first fit."
    ), call = call)
  }
  list(codes = positions[labels$codes], classes = declared)
}

positive_code <- function(positive, classes, call) {
  if (is.null(positive)) {
    return(if (length(classes) == 2L) 2L else NA_integer_)
  }
  if (length(classes) != 2L) {
    cli_abort(
      "{.arg positive} applies to two classes, but there are {length(classes)}.",
      call = call
    )
  }
  given <- if (is.atomic(positive)) label_text(positive) else describe(positive)
  if (length(given) != 1L || !given %in% classes) {
    cli_abort(
      "{.arg positive} must be {.val {classes[1]}} or {.val {classes[2]}}, not {.val {given}}.",
      call = call
    )
  }
  match(given, classes)
}
