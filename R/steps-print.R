# The short form of the table of steps, with each vector in one cell.

# What the short form needs to know of the model. `is_shown` has an element for each entry of one
# class's vector. A model without an intercept stores a 0 for it, which the student never writes.
step_notation <- function(fit, names, form) {
  constant <- if (adds_constant(fit$settings) && is.null(fit$settings$kernel)) "1"
  tuple <- function(entries) paste0("(", toString(first_few(entries)), and_more(entries), ")")
  features <- feature_names(fit$blueprint)
  classes <- if (length(fit$classes) > 2L) fit$classes
  is_shown <- rep(TRUE, length(names) / max(1L, length(classes)))
  if (form != "dual" && length(names) > 0L) {
    is_shown[1L] <- !is.null(constant)
  }
  weights <- paste("w =", tuple(c(if (!is.null(constant)) gettext("(Intercept)"), features)))
  meaning <- if (form == "dual") gettext("alpha = one number for each row") else weights
  whose <- if (is.null(classes)) "%s" else gettext("%s of each class")
  key <- c(
    paste("x =", tuple(c(constant, features))),
    if (length(names) > 0L) sprintf(whose, meaning),
    if (form == "dual") describe_start(fit, has_constant = !is.null(constant)),
    if (is.null(classes)) gettextf("sign = 1 for %s", encodeString(fit$positive, quote = "\"")),
    if (zero_is_positive(fit)) gettext("a score of 0 predicts that class")
  )
  kernel <- fit$settings$kernel
  is_whole_kernel <- is.null(kernel) ||
    kernel$name == "polynomial" && all(c(kernel$gamma, kernel$offset) %% 1 == 0)
  is_exact <- !is.null(fit$settings$decimals) && is_whole_kernel
  caution <- gettext("Not exact: the numbers are rounded, so a tie may go another way on paper.")
  list(
    constant = constant, symbol = if (form == "dual") "alpha" else "w", classes = classes,
    is_shown = is_shown, key = c(paste(key, collapse = "; "), if (!is_exact) caution),
    digits = if (is_exact) 15 else 5, denominator = fraction_denominator(fit)
  )
}

# The alphas leave out the start, which a student needs for the scores.
describe_start <- function(fit, has_constant) {
  start <- if (is.null(fit$settings$kernel)) replayed_updates(fit, 1, call = NULL)$start
  if (any(start != 0)) {
    start <- matrix(start, nrow = feature_count(fit$blueprint) + 1L)
    start <- start[if (has_constant) TRUE else -1, , drop = FALSE]
    vectors <- apply(start, 2L, vector_text, fit, digits = 15)
    gettextf("w starts at %s", toString(vectors))
  }
}

#' @rdname training_steps
#' @export
format.perceptron_steps <- function(x, digits = NULL, ...) {
  notation <- attr(x, "notation")
  check_number(digits %||% 7, min = 1, max = 17, whole = TRUE, arg = "digits")
  group <- attr(x, "groups")
  cells <- Map(function(values, group) {
    # An average is seldom a short decimal or a simple fraction.
    is_decimal <- !is.null(digits) || group %in% "average"
    most <- if (group %in% "average") 5 else notation$digits %||% 7
    cell_text(values, digits %||% most, if (!is_decimal) notation$denominator)
  }, as.list(x), (group %||% character())[names(x)])
  # A table that has lost or gained columns is shown column by column.
  if (!identical(names(group), names(x))) {
    return(new_table(cells, nrow(x)))
  }
  short <- c(
    cells[group == "place"], list(x = tuple_text(c(notation$constant, cells[group == "x"]))),
    cells[group %in% c("label", "verdict")]
  )
  names(short) <- step_headings(names(short))
  if (!any(group == "weights")) {
    return(new_table(short, nrow(x)))
  }
  # Each of these has a row for each class's vector, and a column for each step.
  by_class <- function(columns, name, summarise) {
    columns <- as.list(columns)[group == name]
    vectors <- split(columns, (seq_along(columns) - 1L) %/% length(notation$is_shown))
    do.call(rbind, lapply(vectors, function(vector) summarise(vector[notation$is_shown])))
  }
  is_changed <- by_class(x, "change", function(vector) rowSums(do.call(cbind, vector) != 0) > 0)
  is_changed <- is_changed | is.null(notation$classes) & x$updated
  changes <- replace(by_class(cells, "change", tuple_text), is_changed %in% FALSE, "")
  weights <- by_class(cells, "weights", tuple_text)
  starts <- by_class(cells, "start", tuple_text)
  # A step that does not go on from the one above it is preceded by its start.
  needs_start <- !is.na(x[[match("start", group)]]) &
    colSums(starts != cbind("", weights)[, seq_len(nrow(x)), drop = FALSE]) > 0
  step <- rep(seq_len(nrow(x)), 1L + needs_start)
  is_start <- duplicated(step, fromLast = TRUE)
  short <- lapply(short, function(column) replace(column[step], is_start, ""))
  short[[1L]][is_start] <- gettext("start")
  changes <- changes[, step, drop = FALSE]
  changes[, is_start] <- ""
  weights <- weights[, step, drop = FALSE]
  weights[, is_start] <- starts[, needs_start]

  short <- repeat_as_blank(short, rep(nrow(weights), length(step)))
  vectors <- list(of = rep(notation$classes, length(step)), change = c(changes))
  vectors[[notation$symbol]] <- c(weights)
  errors <- unlist(cells[group == "errors"], use.names = FALSE)
  for (name in intersect(c("average", "errors", "pocket"), group)) {
    below <- matrix("", nrow(weights) - 1L, nrow(x))
    text <- if (name == "errors") rbind(errors, below) else by_class(cells, name, tuple_text)
    vectors[[name]] <- c(replace(text[, step, drop = FALSE], is_start[col(weights)], ""))
  }
  vectors <- Filter(Negate(is.null), vectors)
  new_table(c(short, stats::setNames(vectors, step_headings(names(vectors)))), length(weights))
}

step_headings <- function(names) {
  words <- c(
    epoch = gettext("epoch"), row = gettext("row"), sign = gettext("sign"), of = gettext("of"),
    class = gettext("class"), rival = gettext("rival"), score = gettext("score"),
    predicted = gettext("predicted"), mistake = gettext("mistake"), updated = gettext("updated"),
    change = gettext("change"), average = gettext("average"), errors = gettext("errors"),
    pocket = gettext("pocket")
  )
  others <- sub("^score_", paste0(words[["score"]], "_"), names)
  ifelse(names %in% names(words), words[names], others)
}

tuple_text <- function(entries) {
  sprintf("(%s)", do.call(paste, c(unname(entries), sep = ", ", recycle0 = TRUE)))
}

# Makes each line of `columns` the first of `n_lines`, and leaves the others empty.
repeat_as_blank <- function(columns, n_lines) {
  line <- rep(seq_along(n_lines), n_lines)
  lapply(columns, function(cells) replace(cells[line], duplicated(line), ""))
}

# Never in e-notation. A missing value is a line to write on: a document would squeeze out spaces.
cell_text <- function(values, digits, denominator) {
  text <- if (is.double(values)) {
    fraction_text(values, denominator, trimws(formatC(values + 0, digits = digits, format = "fg")))
  } else if (is.logical(values)) {
    c(gettext("no"), gettext("yes"))[values + 1L]
  } else {
    as.character(values)
  }
  replace(text, is.na(values), "____")
}

# R would print the last columns of a wide table far below the rest, away from their rows. So each
# change goes above its new weights instead, as in a written sum.
fit_to_width <- function(table, width) {
  widths <- mapply(function(name, cells) max(nchar(c(name, cells), "width")), names(table), table)
  change <- match(gettext("change"), names(table))
  if (sum(widths + 1) < width || is.na(change)) {
    return(table)
  }
  has_change <- nzchar(table[[change]])
  sums <- rbind(
    ifelse(has_change, paste("+", table[[change]]), NA),
    paste0(ifelse(has_change, "= ", ""), table[[change + 1L]])
  )
  columns <- repeat_as_blank(table[-change], 1L + has_change)
  columns[[change]] <- sums[!is.na(sums)]
  new_table(columns, sum(!is.na(sums)))
}

#' @rdname training_steps
#' @export
print.perceptron_steps <- function(x, digits = NULL, ...) {
  lines_per_step <- 2 * max(1, length(attr(x, "notation")$classes))
  shown <- min(nrow(x), ceiling(getOption("max.print") / (10 * lines_per_step)))
  writeLines(strwrap(attr(x, "notation")$key, getOption("width"), exdent = 2))
  table <- format(x[seq_len(shown), , drop = FALSE], digits)
  print(fit_to_width(table, getOption("width")), row.names = FALSE)
  if (shown < nrow(x)) {
    writeLines(gettextf("... and %s more", show_count(nrow(x) - shown)))
  }
  invisible(x)
}
