#' @rdname summary.perceptron
#' @export
print.perceptron <- function(x, ...) {
  x <- open_model(x)
  writeLines(overview_lines(x))
  invisible(x)
}

overview_lines <- function(fit) {
  fact <- function(name, text) if (length(text) > 0L) stats::setNames(text, name)
  facts <- c(
    fact(gettext("Classes"), classes_text(fit)),
    fact(gettext("Data"), data_text(fit)),
    fact(gettext("Rule"), rule_text(fit$settings)),
    fact(gettext("Chosen"), chosen_text(fit$settings)),
    fact(gettext("Kernel"), kernel_text(fit)),
    fact(gettext("Weights"), weights_text(fit)),
    fact(gettext("Probabilities"), if (!is.null(fit$calibration)) gettext("calibrated")),
    fact(gettext("Stopped"), stopped_text(fit)),
    fact(gettext("Training error"), error_text(fit$confusion))
  )
  c(gettext("Perceptron"), paste0("  ", format(paste0(names(facts), ":")), " ", facts))
}

#' @export
print.perceptron_rule <- function(x, ...) {
  cat("Rule: ", part_text(x), "\n", sep = "")
  invisible(x)
}

#' @export
print.perceptron_kernel <- function(x, ...) {
  cat("Kernel: ", part_text(x), "\n", sep = "")
  invisible(x)
}

part_text <- function(part, more = NULL) {
  parameters <- c(part[names(part) != "name"], more)
  values <- vapply(parameters, function(value) format(value %||% "NULL", digits = 3L), "")
  listed <- paste(names(parameters), "=", values, collapse = ", ")
  paste0(chartr("_", "-", part$name), " (", listed, ")")
}

count_text <- function(n, noun) {
  paste0(show_count(n), " ", noun, if (n != 1) "s")
}

classes_text <- function(fit) {
  quoted <- function(classes) toString(encodeString(cut_short(classes, 30L), quote = "\""))
  paste0(
    quoted(first_few(fit$classes)), and_more(fit$classes),
    if (!is.null(fit$positive)) gettextf("; positive is %s", quoted(fit$positive))
  )
}

data_text <- function(fit) {
  width <- feature_count(fit$blueprint)
  paste0(
    rows_text(fit$nobs), ", ",
    sprintf(ngettext(width, "%s feature", "%s features"), show_count(width)),
    if (!is.null(fit$scaling)) paste0(" (", gettext("standardised"), ")"),
    if (fit$dropped > 0) gettextf("; %s dropped for missing values", rows_text(fit$dropped))
  )
}

rule_text <- function(settings) {
  part_text(settings$rule, Filter(function(penalty) penalty > 0, settings[c("l1", "l2")]))
}

chosen_text <- function(settings) {
  if (length(settings$chosen$names) > 0L) toString(settings$chosen$names)
}

kernel_text <- function(fit) {
  kernel <- fit$settings$kernel
  if (!is.null(kernel)) {
    support <- ngettext(fit$expansion$size, "%s support row", "%s support rows")
    paste0(part_text(kernel), ", ", sprintf(support, show_count(fit$expansion$size)))
  }
}

weights_text <- function(fit) {
  kept <- switch(fit$settings$combine,
    average = gettext("averaged"),
    last = gettext("the last"),
    best = gettext("the best seen (pocket)"),
    vote = gettext("voted")
  )
  early <- gettextf("%s, as of epoch %s", kept, show_count(fit$kept_epoch))
  if (fit$kept_epoch < fit$epochs) early else kept
}

stopped_text <- function(fit) {
  epochs <- sprintf(ngettext(plural(fit$epochs), "%s epoch", "%s epochs"), show_count(fit$epochs))
  reason <- switch(fit$stopped,
    converged = gettextf("converged in %s", epochs),
    cycle = gettextf("the weights began to cycle within %s", epochs),
    validation = gettextf("held-out error stopped falling within %s", epochs),
    epochs = gettextf("reached the limit of %s", epochs)
  )
  gettextf("%s, after %s", reason, updates_text(fit$updates))
}

error_text <- function(confusion) {
  if (!is.null(confusion)) {
    rows <- sum(confusion)
    wrong <- count_errors(confusion)
    percent <- format(100 * wrong / rows, digits = 3L, scientific = FALSE)
    gettextf("%s%% (%s of %s)", percent, show_count(wrong), rows_text(rows))
  }
}

count_errors <- function(confusion) {
  sum(confusion) - sum(if (isS4(confusion)) Matrix::diag(confusion) else diag(confusion))
}
