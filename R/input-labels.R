encode_labels <- function(y, n_rows, classes = NULL, positive = NULL, arg = "y",
                          call = caller_env()) {
  found <- categorise(label_vector(y, n_rows, arg, call))
  if (n_rows == 0L) {
    cli_abort("{.arg {arg}} has no labels: there are no rows to learn from.", call = call)
  }
  declared <- declared_labels(classes, call)
  check_labels(found, declared, arg, call)
  labels <- list(codes = found$codes, classes = label_text(found$values))
  if (!is.null(declared)) {
    labels <- list(codes = match(labels$classes, declared)[labels$codes], classes = declared)
  } else if (length(labels$classes) < 2L) {
    cli_abort(c(
      "{.arg {arg}} must hold two or more classes, but every label is
       {.val {cut_short(labels$classes)}}.",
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
  y <- read_column(y)
  if (is.matrix(y)) c(y) else y
}

# The values in use, and each element's position among them. They are in the order that factor()
# would give, unless `sorted` is FALSE: many strings take far longer to sort than to find.
categorise <- function(x, sorted = TRUE) {
  if (is.factor(x)) {
    used <- tabulate(x, nlevels(x)) > 0L
    codes <- if (all(used)) as.integer(x) else cumsum(used)[x]
    return(list(values = levels(x)[used], codes = codes))
  }
  arrange <- if (sorted) sort else function(values) values[!is.na(values)]
  # A spread of rows nearly always shows every value, which saves hashing them all twice.
  probe <- seq.int(1L, length(x), length.out = min(length(x), 1000L))
  values <- arrange(unique(as.vector(x[probe])))
  codes <- match(x, values)
  if (anyNA(codes)) {
    values <- arrange(c(values, unique(as.vector(x[is.na(codes)]))))
    codes <- match(x, values)
  }
  list(values = values, codes = codes)
}

# `found` is from categorise().
check_labels <- function(found, declared, arg, call) {
  values <- found$values
  refuse <- function(is_bad, problem, hint) {
    if (any(is_bad)) {
      row <- which(is_bad[found$codes])[1L]
      label <- quote_text(label_text(values[found$codes[row]]))
      abort_in_row(row, sprintf(problem, label), hint, arg, call)
    }
  }
  if (anyNA(found$codes) || anyNA(values)) {
    abort_in_row(which(is.na(values[found$codes]))[1L], "has no label.", NULL, arg, call)
  }
  if (is.double(values)) {
    refuse(is.infinite(values) | values != trunc(values), "has the label %s.", paste(
      "Labels must be classes, two or more: a perceptron predicts a class, not a quantity.",
      "Numeric labels must be whole numbers."
    ))
  }
  if (!is.null(declared)) {
    refuse(!label_text(values) %in% declared, "has the undeclared class %s.", paste0(
      "The classes are ", toString(quote_text(first_few(declared))),
      and_more(declared), ". Declare every class with `classes` in the first fit."
    ))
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

declared_labels <- function(classes, call) {
  declared <- if (is.atomic(classes) && !is.null(classes)) label_text(read_column(classes))
  if (!is.null(classes) && (length(declared) < 2L || anyNA(declared) || anyDuplicated(declared))) {
    cli_abort("{.arg classes} must name two or more classes, each once, with no NA.", call = call)
  }
  declared
}

# Predictions take a factor response's levels and class, so that the two can be compared. A factor
# with more levels than this is a list of names that the model should not carry about.
outcome_of <- function(levels, ordered) {
  if (length(levels) %in% 1:1000) list(levels = levels, ordered = ordered)
}

# Class numbers as a factor like the response.
response_classes <- function(codes, fit) {
  outcome <- fit$blueprint$outcome
  positions <- match(fit$classes, outcome$levels)
  if (anyNA(positions) || !outcome$ordered && length(positions) == length(outcome$levels)) {
    return(as_classes(codes, fit$classes))
  }
  class <- c(if (outcome$ordered) "ordered", "factor")
  structure(positions[codes], levels = outcome$levels, class = class)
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
      "{.arg positive} must be {.val {cut_short(classes[1])}} or {.val {cut_short(classes[2])}}, not
       {.val {first_few(given)}}.",
      call = call
    )
  }
  match(given, classes)
}
