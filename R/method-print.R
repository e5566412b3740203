#' @rdname summary.perceptron
#' @export
print.perceptron <- function(x, ...) {
  x <- open_model(x)
  writeLines(overview_lines(x))
  invisible(x)
}

overview_lines <- function(fit) {
  facts <- c(
    Classes = classes_text(fit),
    Data = data_text(fit),
    Rule = rule_text(fit$settings),
    Chosen = chosen_text(fit$settings),
    Kernel = kernel_text(fit),
    Weights = weights_text(fit),
    Probabilities = if (!is.null(fit$calibration)) "calibrated",
    Stopped = stopped_text(fit),
    `Training error` = error_text(fit$confusion)
  )
  c("Perceptron", paste0("  ", format(paste0(names(facts), ":")), " ", facts))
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
    if (!is.null(fit$positive)) paste0("; positive is ", quoted(fit$positive))
  )
}

data_text <- function(fit) {
  paste0(
    count_text(fit$nobs, "row"), ", ", count_text(feature_count(fit$blueprint), "feature"),
    if (!is.null(fit$scaling)) " (standardised)",
    if (fit$dropped > 0) paste0("; ", count_text(fit$dropped, "row"), " dropped for missing values")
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
    support <- count_text(fit$expansion$size, "support row")
    paste0(part_text(kernel), ", ", support)
  }
}

weights_text <- function(fit) {
  kept <- switch(fit$settings$combine,
    average = "averaged",
    last = "the last",
    best = "the best seen (pocket)",
    vote = "voted"
  )
  paste0(kept, if (fit$kept_epoch < fit$epochs) paste(", as of epoch", show_count(fit$kept_epoch)))
}

stopped_text <- function(fit) {
  epochs <- count_text(fit$epochs, "epoch")
  reason <- switch(fit$stopped,
    converged = paste("converged in", epochs),
    cycle = paste("the weights began to cycle within", epochs),
    validation = paste("held-out error stopped falling within", epochs),
    epochs = paste("reached the limit of", epochs)
  )
  paste0(reason, ", after ", count_text(fit$updates, "update"))
}

error_text <- function(confusion) {
  if (!is.null(confusion)) {
    rows <- sum(confusion)
    wrong <- count_errors(confusion)
    percent <- format(100 * wrong / rows, digits = 3L, scientific = FALSE)
    paste0(percent, "% (", show_count(wrong), " of ", count_text(rows, "row"), ")")
  }
}

count_errors <- function(confusion) {
  sum(confusion) - sum(if (isS4(confusion)) Matrix::diag(confusion) else diag(confusion))
}
