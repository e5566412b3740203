# The labels: their classes, and each row's `codes` among them.
encode_labels <- function(y, n_rows, classes = NULL, positive = NULL, arg = "y",
                          call = caller_env()) {
  tally <- tally_labels(label_vector(y, n_rows, arg, call), classes, arg, call)
  labels <- settle_labels(tally, classes, positive, arg, call)
  c(list(codes = match(tally$values, labels$classes)[tally$codes]), labels)
}

# A blank label is missing, as it is in a file.
label_vector <- function(y, n_rows, arg, call) {
  if (is.data.frame(y) && length(y) == 1L) {
    y <- y[[1L]]
  }
  if (!column_type(y) %in% c("character", "numeric", "logical", "empty") || NCOL(y) != 1L) {
    cli_abort(
      "{.arg {arg}} must be a factor, or text, logical or whole-number labels, not {describe(y)}.",
      call = call
    )
  }
  check_row_count(y, n_rows, arg, call)
  y <- if (is.matrix(y)) c(read_column(y)) else read_column(y)
  values <- if (is.character(y)) unique(y) else levels(y)
  blank <- values[grepl("^[ \t]*$", values, useBytes = TRUE)]
  if (length(blank) > 0L) replace(y, y %in% blank, NA) else y
}

# The position of each label among the `classes`, or NA. Labels are matched as levels are.
label_codes <- function(y, classes) {
  found <- categorise(y)
  match_levels(found$values, classes)[found$codes]
}

# Checks the labels and tallies them, in the spelling of the `classes` if those are declared.
tally_labels <- function(y, classes, arg, call) {
  found <- categorise(y)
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
  if (!is.null(classes)) {
    declared <- declared_labels(classes, call)
    found$values <- declared[match_levels(values, declared)]
    refuse(is.na(found$values), "has the undeclared class %s.", paste0(
      "The classes are ", toString(quote_text(first_few(declared))),
      and_more(declared), ". Declare every class with `classes` in the first fit."
    ))
  } else if (is.double(values)) {
    refuse(is.infinite(values) | values != trunc(values), "has the label %s.", paste(
      "Labels must be classes, two or more: a perceptron predicts a class, not a quantity.",
      "Numeric labels must be whole numbers."
    ))
  }
  new_tally(y, found)
}

declared_labels <- function(classes, call) {
  declared <- if (is.atomic(classes)) label_text(read_column(classes))
  if (length(declared) < 2L || anyNA(declared) || anyDuplicated(declared)) {
    cli_abort("{.arg classes} must name two or more classes, each once, with no NA.", call = call)
  }
  declared
}

# The `classes`, and the position of the `positive` one, from the tally of all the labels.
settle_labels <- function(tally, declared, positive, arg, call) {
  classes <- if (is.null(declared)) tally_levels(tally) else declared_labels(declared, call)
  if (length(classes) < 2L) {
    cli_abort(c(
      "{.arg {arg}} must hold two or more classes, but every label is {.val {cut_short(classes)}}.",
      i = "If other classes come later, declare them all in {.arg classes}."
    ), call = call)
  }
  if (is.null(declared) && tally$is_number) {
    check_not_quantity(as.numeric(tally$values), tally$counts, arg, call)
  }
  if (!is.null(positive)) {
    check_positive(positive, classes, call)
  } else if (length(classes) == 2L) {
    positive <- if (is.null(declared)) default_positive(classes, tally$is_text) else classes[2L]
  }
  list(classes = classes, positive = match(label_text(positive), classes)[1L])
}

# Up to this many whole numbers are taken for classes, such as digits, grades or status codes.
most_unquestioned_classes <- 20L

# More than that must look like the numbering of classes: they fill most of their range, and either
# count from 0 or 1 or have several rows each.
check_not_quantity <- function(values, counts, arg, call) {
  is_dense <- diff(range(values)) < 2 * length(values)
  is_numbering <- is_dense && (min(values) %in% 0:1 || all(counts > 1))
  if (length(values) > most_unquestioned_classes && !is_numbering) {
    cli_abort(c(
      "{.arg {arg}} looks like a quantity: it has {show_count(length(values))} different numbers,
       from {show_count(min(values))} to {show_count(max(values))}.",
      i = "A perceptron predicts a class. Make classes first, as in {.code amount > 1000}.",
      i = "If the numbers are classes, use {.fn factor}, or declare them in {.arg classes}."
    ), call = call)
  }
}

# The second class is positive, but R sorts signs and capitals by the locale. So a plus beats a
# minus, and between strings in ASCII, the later in the alphabet wins, whatever its case.
default_positive <- function(classes, is_text) {
  signs <- match(substr(cut_short(classes), 1L, 1L), c("-", "+"))
  if (setequal(signs, 1:2)) {
    return(classes[signs == 2L])
  }
  if (!is_text || !all(core_are_ascii(classes))) {
    return(classes[2L])
  }
  swapped <- chartr("A-Za-z", "a-zA-Z", classes)
  classes[order(chartr("A-Z", "a-z", classes), swapped, method = "radix")[2L]]
}

check_positive <- function(positive, classes, call) {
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
}

# Refuses predictors that still hold the labels, as in perceptron(d, d$y). A number that only
# happens to equal them is fair, as in the gate y = x1, so the user's `x_code` and `y_code` decide.
check_labels_apart <- function(rows, x_code, y_code, call) {
  x <- rows$predictors
  is_taken <- rlang::is_call(y_code, c("[", "[[")) && identical(y_code[[2L]], x_code)
  suspects <- c(
    if (is_taken) seq_len(ncol(x)), which(column_names(x) == column_in(y_code)),
    if (is.data.frame(x)) which(!are_plain_numbers(x))
  )
  for (j in suspects) {
    column <- select_columns(x, j)[[1L]]
    same_at <- function(i) identical(label_text(column[i]), label_text(rows$y[i]))
    if (is.atomic(column) && NCOL(column) == 1L && same_at(rows_to_try(column)) && same_at(TRUE)) {
      name <- variable_names(rows$blueprint)[j]
      cli_abort(c(
        "Column {.var {name}} of {.arg x} holds the labels, so the model would only copy it.",
        i = "Leave it out of {.arg x}, or use a formula, as in {.code y ~ .}."
      ), call = call)
    }
  }
}

# A factor with more levels than this is a list of names that the model should not carry about.
most_outcome_levels <- 1000

# Class numbers as a factor like the response, so that the two can be compared.
response_classes <- function(codes, fit) {
  outcome <- fit$blueprint$outcome
  positions <- match(fit$classes, outcome$levels)
  if (anyNA(positions) || !outcome$ordered && length(positions) == length(outcome$levels)) {
    return(as_classes(codes, fit$classes))
  }
  class <- c(if (outcome$ordered) "ordered", "factor")
  structure(positions[codes], levels = outcome$levels, class = class)
}
