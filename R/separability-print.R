#' @export
print.perceptron_separability <- function(x, digits = 6, ...) {
  classes <- encodeString(x$classes, quote = "\"")
  subject <- toString(c(
    if (length(classes) == 1) gettextf("%s alone", classes),
    if (length(classes) == 2) gettextf("%s against %s", classes[1], classes[2]),
    rows_text(x$nobs), if (!x$intercept) gettext("by a plane through the origin")
  ))
  writeLines(paste0(verdict_text(x), ": ", subject))
  if (is.na(x$separable)) {
    writeLines(c(
      gettext("The classes touch, or nearly do, so rounding leaves the answer open."),
      gettext("Centring and rescaling the columns may settle it.")
    ))
  } else if (x$separable) {
    print_margin(x, digits)
  } else {
    print_witness(x, digits)
  }
  invisible(x)
}

verdict_text <- function(result) {
  words <- c(gettext("Linearly separable"), gettext("Not linearly separable"), gettext("Undecided"))
  words[match(result$separable, c(TRUE, FALSE, NA))]
}

print_margin <- function(x, digits) {
  number <- function(value) format(value, digits = digits, big.mark = ",")
  # A weight that is 0 but for rounding would put all the others in e-notation.
  print_weights <- function(weights, field) {
    print_first(if (x$widest) zapsmall(weights, 13) else weights, field, digits = digits)
  }
  if (x$intercept && !is.null(x$max_margin)) {
    cat("\n")
    writeLines(gettext("The line with the widest empty band, as a hard-margin SVM finds it:"))
    print_weights(x$max_margin$weights, "max_margin$weights")
    writeLines(gettextf("Margin: %s from the line to the nearest row", number(x$max_margin$margin)))
  }
  writeLines(c("", if (x$intercept) {
    gettext("Novikoff's line, whose margin counts the constant 1 as a coordinate of each row:")
  } else {
    gettext("The line with the widest margin:")
  }))
  print_weights(x$weights, "weights")
  writeLines(c(
    gettextf("Margin: %s", number(x$margin)),
    gettextf("Radius: %s is the length of the longest row", number(x$radius)),
    gettextf("Bound:  %s updates from a zero start, (radius / margin)^2", number(x$bound)),
    if (!x$widest) gettext("Rounding may hide a wider margin.")
  ))
}

print_witness <- function(x, digits) {
  hulls <- if (x$intercept) gettext("convex hulls") else gettext("cones")
  writeLines(c("", gettextf("This point lies in the %s of both classes:", hulls)))
  print_first(x$witness$point, "witness$point", digits = digits)
  cat("\n")
  writeLines(gettext("In each class these shares of these rows add up to it, to within rounding:"))
  rows <- stats::setNames(x$witness$rows, c(gettext("row"), gettext("class"), gettext("share")))
  print_first(rows, "witness$rows", digits = digits, row.names = FALSE)
}

print_first <- function(values, field, ..., shown = 12) {
  print(utils::head(values, shown), ...)
  if (NROW(values) > shown) {
    writeLines(gettextf("... and %d more in $%s", NROW(values) - shown, field))
  }
}
