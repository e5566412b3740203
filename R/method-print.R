#' @rdname summary.perceptron
#' @export
print.perceptron <- function(x, ...) {
  fit <- open_model(x)
  facts <- c(
    fact(gettext("Classes"), classes_text(fit)),
    fact(gettext("Data"), data_text(fit)),
    if (!is.null(fit$report)) report_facts(fit),
    fact(gettext("Curves"), if (isTRUE(fit$settings$curves)) curves_text(fit)),
    fact(gettext("Kernel"), kernel_text(fit)),
    if (is_default(fit$settings)) fact(gettext("Method"), method_text(fit)) else rule_facts(fit),
    if (is.null(fit$report)) fact(gettext("Training error"), error_text(fit))
  )
  writeLines(c(
    gettext("Perceptron"), paste0("  ", format(paste0(names(facts), ":")), " ", facts),
    if (shows_weights(fit)) coefficient_lines(coef(fit)) else strwrap(worth_text(fit))
  ))
  invisible(fit)
}

fact <- function(name, text) if (length(text) > 0L) stats::setNames(text, name)

rule_facts <- function(fit) {
  penalties <- Filter(function(penalty) penalty > 0, fit$settings[c("l1", "l2")])
  c(
    fact(gettext("Rule"), part_text(fit$settings$rule, penalties)),
    fact(gettext("Weights"), weights_text(fit)),
    fact(gettext("Probabilities"), if (!is.null(fit$calibration)) gettext("calibrated")),
    fact(gettext("Result"), describe_ending(fit))
  )
}

# The weights are the answer to a textbook's exercise.
shows_weights <- function(fit) {
  !fit$settings$standardize && is.null(fit$report) && length(fit$coefficients) %in% 1:12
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

quoted <- function(classes) encodeString(cut_short(classes, 30L), quote = "\"")

classes_text <- function(fit) {
  paste0(
    toString(quoted(first_few(fit$classes))), and_more(fit$classes),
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

method_text <- function(fit) {
  settings <- fit$settings
  won <- settings$chosen$names
  known <- c(l1 = gettext("an L1 penalty"), decorrelated = gettext("decorrelated columns"))
  parts <- c(
    ifelse(won %in% names(known), known[won], won),
    if (!is.null(fit$scaling$limits)) gettext("resistance to outliers"),
    if (!is.null(settings$class_weights)) gettext("class weights as costs")
  )
  if (length(parts) > 0L) gettextf("default, with %s", toString(parts)) else gettext("default")
}

curves_text <- function(fit) {
  n <- length(curved_terms(fit$blueprint))
  won <- ngettext(n, "for %s input, beating the line", "for %s inputs, beating the line")
  if (n > 0L) sprintf(won, show_count(n)) else gettext("none, as the straight line did as well")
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

error_text <- function(fit) {
  if (is.null(fit$confusion)) {
    return(NULL)
  }
  total <- sum(fit$confusion)
  wrong <- total - sum(diagonal(fit$confusion))
  percent <- short_number(100 * wrong / total)
  if (total > fit$nobs || any(c(total, wrong) %% 1 != 0)) {
    return(gettextf("%s%% of the rows' weight", percent))
  }
  gettextf("%s%% (%s of %s)", percent, show_count(wrong), rows_text(total))
}

diagonal <- function(confusion) if (isS4(confusion)) Matrix::diag(confusion) else diag(confusion)
