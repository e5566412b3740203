# The short form of the table of steps, with each vector in one cell.

# What the short form needs to know of the model. `is_shown` has an element for each entry of one
# class's vector. A model without an intercept stores a 0 for it, which the student never writes.
step_notation <- function(fit, form, n_weights, start) {
  kernel <- fit$settings$kernel
  has_constant <- adds_constant(fit$settings) && is.null(kernel)
  classes <- if (length(fit$classes) > 2L) fit$classes
  is_dual <- form == "dual"
  tuple <- function(constant) {
    entries <- c(if (has_constant) constant, feature_names(fit$blueprint))
    paste0("(", toString(first_few(entries)), and_more(entries), ")")
  }
  weights <- paste("w =", tuple(gettext("(Intercept)")))
  meaning <- if (is_dual) gettext("alpha = one number for each row") else weights
  key <- c(
    paste("x =", tuple("1")),
    if (n_weights > 0L) if (is.null(classes)) meaning else gettextf("%s of each class", meaning),
    # The alphas leave out the start, which a student needs for the scores.
    if (is_dual && is.null(kernel) && any(start != 0)) start_text(fit, start, has_constant),
    if (is.null(classes)) gettextf("sign = 1 for %s", encodeString(fit$positive, quote = "\"")),
    if (zero_is_positive(fit)) gettext("a score of 0 predicts that class")
  )
  is_whole_kernel <- is.null(kernel) ||
    kernel$name == "polynomial" && all(c(kernel$gamma, kernel$offset) %% 1 == 0)
  is_exact <- !is.null(fit$settings$decimals) && is_whole_kernel
  caution <- gettext("Not exact: the numbers are rounded, so a tie may go another way on paper.")
  list(
    constant = if (has_constant) "1", symbol = if (is_dual) "alpha" else "w", classes = classes,
    is_shown = seq_len(n_weights / fit$state$units) > 1L | has_constant | is_dual,
    key = c(paste(key, collapse = "; "), if (!is_exact) caution),
    digits = if (is_exact) 15 else 5, denominator = fraction_denominator(fit)
  )
}

start_text <- function(fit, start, has_constant) {
  start <- matrix(start, ncol = fit$state$units)[if (has_constant) TRUE else -1, , drop = FALSE]
  gettextf("w starts at %s", toString(apply(start, 2L, vector_text, fit, digits = 15)))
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
  if (any(group == "weights")) {
    short <- with_vectors(short, x, cells)
  }
  new_table(stats::setNames(short, step_headings(names(short))), length(short[[1L]]))
}

# Gives each step a line for each class's vectors. A step that does not go on from the one above it
# is preceded by lines for its start.
with_vectors <- function(short, x, cells) {
  notation <- attr(x, "notation")
  group <- attr(x, "groups")
  # The result has a row for each class's vector, and a column for each step.
  by_class <- function(name, columns = cells, summarise = tuple_text) {
    columns <- as.list(columns)[group == name]
    vectors <- split(columns, (seq_along(columns) - 1L) %/% length(notation$is_shown))
    do.call(rbind, lapply(vectors, function(vector) summarise(vector[notation$is_shown])))
  }
  is_changed <- by_class("change", x, function(vector) rowSums(do.call(cbind, vector) != 0) > 0)
  is_changed <- is_changed | is.null(notation$classes) & x$updated
  weights <- by_class("weights")
  n_lines <- rep(nrow(weights), nrow(x))
  lines <- repeat_as_blank(short, n_lines)
  lines$of <- rep(notation$classes, nrow(x))
  lines$change <- replace(by_class("change"), is_changed %in% FALSE, "")
  lines[[notation$symbol]] <- weights
  lines$average <- by_class("average")
  lines$errors <- unlist(repeat_as_blank(cells[group == "errors"], n_lines), use.names = FALSE)
  lines$pocket <- by_class("pocket")

  starts <- by_class("start")
  needs_start <- !is.na(x[[match("start", group)]]) &
    colSums(starts != cbind("", weights)[, seq_len(nrow(x)), drop = FALSE]) > 0
  above <- lapply(lines, function(column) character(length(column)))
  above[[1L]][row(weights) == 1L] <- gettext("start")
  above$of <- lines$of
  above[[notation$symbol]] <- starts
  step <- c(ifelse(needs_start[col(weights)], col(weights), NA), col(weights))
  Map(function(above, own) c(above, own)[order(step, na.last = NA)], above, lines)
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
