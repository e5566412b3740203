#' Print or summarise a perceptron
#'
#' `print()` says how good a model is, on *held-out* rows: rows that it had not learnt when it
#' scored them. Each figure stands beside that of a model which ignores the inputs.
#'
#' * Accuracy is the share of rows that get the right class.
#' * The AUC is the chance that a row of a class is ranked above a row of another. With more than
#'   two classes, it is the mean of each class's against the rest.
#' * The log loss judges the probabilities. Lower is better.
#'
#' A model is called no better than always giving one answer if its AUC is less than 2.5 standard
#' errors above 0.5, and clearly better than chance from 3.5. With few rows, a weak model cannot be
#' told from a useless one.
#'
#' `summary()` adds the confusion table, each class's precision, recall and F1, and the most
#' important inputs (see [var_imp.perceptron()]) with the class that each favours. A useless model
#' lists no inputs. It all fits on one screen, so a large table gives way to the commonest mistakes,
#' and [coef()] has the coefficients if they are many. Rows count by their `weights` throughout.
#'
#' [held_out()] says which fits hold rows out. The others show their error on the training rows,
#' which can be far lower than on new ones. A fit with its own rule also shows why it stopped, and a
#' small one in raw units shows its weights.
#'
#' # Novikoff's bound
#'
#' On two separable classes, the textbook rule makes at most `(radius / margin)^2` updates.
#' `summary()` sets the updates made beside this bound, which it gets from [separability()]. It does
#' so where the theorem applies: to a traced fit of the online rule, in raw units and from zero
#' weights, with no margin, kernel, penalty, row weights or held-out rows. That is
#' [textbook_perceptron()] with its defaults. It needs the package nnls.
#'
#' @param object,x A model from [perceptron()].
#' @param ... Not used.
#' @return `print()` returns `x` invisibly. `summary()` returns a list with the `fit`, its
#'   `confusion` table (truth by predicted class) of the held-out rows, or else of the training
#'   rows, the figures for each class as `classes`, its `coefficients` and `importance` if it has
#'   any, and the result of [separability()] as `separability` where the bound applies. Above 300
#'   classes, the confusion table is a sparse matrix.
#' @examples
#' summary(perceptron(Species ~ ., iris))
#'
#' and_gate <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1), y = c(0, 0, 0, 1))
#' summary(textbook_perceptron(y ~ a + b, and_gate))
#' @export
summary.perceptron <- function(object, ...) {
  object <- open_model(object)
  verdict <- if (novikoff_applies(object) && rlang::is_installed("nnls")) {
    rows <- training_data(object)
    separability(rows$x, rows$y, intercept = object$settings$intercept)
  }
  confusion <- object$report$confusion %||% object$confusion
  structure(
    list(
      fit = object, confusion = confusion,
      classes = if (!is.null(confusion)) class_figures(confusion),
      coefficients = if (!is.null(object$coefficients)) coef(object),
      importance = if (has_importance(object)) importance_table(object), separability = verdict
    ),
    class = "summary.perceptron"
  )
}

# Only the trace knows where the run started and which rows it saw with what weights.
novikoff_applies <- function(fit) {
  settings <- fit$settings
  trace <- fit$trace
  !is.null(trace) && length(fit$classes) == 2L && all(
    rowSums(fit$confusion) > 0,
    settings$rule$name == "online", settings$rule$margin == 0,
    !settings$standardize, is.null(settings$kernel), settings$l1 == 0, settings$l2 == 0,
    trace$state$rows == 0, trace$state$weights == 0, is.null(trace$weights), is.null(trace$training)
  )
}

#' @export
print.summary.perceptron <- function(x, ...) {
  print(x$fit)
  if (novikoff_applies(x$fit)) {
    writeLines(c("", strwrap(novikoff_text(x$separability, x$fit$updates))))
  }
  if (!is.null(x$confusion)) {
    print_confusion(x$confusion, if (is.null(x$fit$report)) "training" else "held-out")
    print_classes(x$classes)
  }
  is_useless <- beats_chance(x$fit$report) %in% FALSE
  if (NROW(x$importance) > 1L && !is_useless) {
    print_importance(x$importance, x$fit)
  }
  if (!is.null(x$coefficients) && !is_useless && !shows_weights(x$fit)) {
    writeLines(c("", coefficient_lines(x$coefficients)))
  }
  invisible(x)
}

novikoff_text <- function(verdict, updates) {
  if (is.null(verdict)) {
    return("Install the package nnls to see Novikoff's bound on the updates.")
  }
  if (is.na(verdict$separable)) {
    return("Rounding leaves open whether the classes are separable, so there is no bound.")
  }
  if (!verdict$separable) {
    return("The classes are not linearly separable, so no number of epochs would converge.")
  }
  figure <- function(x) format(x, digits = 4L, big.mark = ",", decimal.mark = ".")
  paste0(
    "The classes are separable. Updates made: ", show_count(updates), ". Novikoff's bound: ",
    figure(verdict$bound), " (radius ", figure(verdict$radius), ", margin ", figure(verdict$margin),
    ")."
  )
}

most_summary_rows <- 5L

# The printed lines of a table, or NULL if it would take more than `most` of them.
lines_if_short <- function(table, most) {
  lines <- if (length(table) <= most^2) utils::capture.output(print(table, digits = 4L))
  if (length(lines) <= most && all(nchar(lines, "width") <= getOption("width"))) lines
}

print_confusion <- function(confusion, rows) {
  lines <- lines_if_short(confusion, most_summary_rows + 2L)
  if (!is.null(lines)) {
    return(writeLines(c("", paste("Confusion table of the", rows, "rows:"), lines)))
  }
  cells <- (if (isS4(confusion)) Matrix::which else which)(confusion > 0, arr.ind = TRUE)
  cells <- cells[cells[, 1L] != cells[, 2L], , drop = FALSE]
  if (nrow(cells) > 0L) {
    cells <- utils::head(cells[order(-confusion[cells]), , drop = FALSE], most_summary_rows)
    classes <- function(j) format(cut_short(encodeString(rownames(confusion)[cells[, j]]), 28L))
    lines <- paste(" ", classes(1L), "taken for", classes(2L), "", show_count(confusion[cells]))
    writeLines(c("", paste("Commonest mistakes on the", rows, "rows:"), lines))
  }
}

# Not Matrix::rowSums(), as loading that package takes a second.
class_sizes <- function(confusion) as.vector(confusion %*% rep(1, ncol(confusion)))

class_figures <- function(confusion) {
  right <- unname(diagonal(confusion))
  true <- class_sizes(confusion)
  predicted <- as.vector(rep(1, length(right)) %*% confusion)
  data.frame(
    class = rownames(confusion), precision = right / predicted, recall = right / true,
    f1 = 2 * right / (true + predicted)
  )
}

print_classes <- function(classes) {
  worst <- sort(utils::head(order(classes$f1), most_summary_rows))
  figures <- sub("NaN", "-", formatC(as.matrix(classes[worst, -1L]), 2L, format = "f"))
  labels <- cut_short(encodeString(classes$class[worst]), 24L)
  dimnames(figures) <- list(labels, c("precision", "recall", "F1"))
  writeLines(if (length(worst) < nrow(classes)) "\nClasses with the lowest F1:" else "")
  print(figures, quote = FALSE, right = TRUE)
}

print_importance <- function(importance, fit) {
  shown <- utils::head(importance, most_summary_rows)
  labels <- format(cut_short(encodeString(shown$term), 24L))
  values <- format(zapsmall(shown$importance, 3L), digits = 3L)
  directions <- ifelse(shown$importance > 0, direction_text(fit, nrow(shown)), "")
  more <- nrow(importance) - nrow(shown)
  writeLines(c(
    "", "Most important inputs:", paste(" ", labels, "", values, "", directions),
    if (more > 0L) paste("  and", show_count(more), "more: see var_imp().")
  ))
}

# A curve has one direction if its pieces agree but for this share, which noise can explain.
curve_wobble <- 0.2

# Which class each of the `top` inputs favours. A factor is told by its most important level.
direction_text <- function(fit, top) {
  terms <- model_terms(fit$blueprint, by_word = TRUE)
  statistics <- column_statistics(fit)
  ranked <- order(term_importance(fit, terms, statistics), decreasing = TRUE)[seq_len(top)]
  bent <- if (has_curves(fit$blueprint)) feature_ramps(fit$blueprint)$bent
  vapply(ranked, FUN.VALUE = "", function(term) {
    features <- which(terms$term == term)
    slopes <- class_columns(fit$coefficients[features + 1L, , drop = FALSE], positive_of(fit))
    pulls <- (slopes - rowMeans(slopes)) * statistics$spreads[features]
    strongest <- arrayInd(which.max(pulls), dim(pulls))
    name <- feature_names(fit$blueprint, features[strongest[1L]])
    is_whole <- name == terms$labels(term)
    rises <- pulls[, strongest[2L]]
    is_rising <- all(features %in% bent) && sum(rises) >= (1 - curve_wobble) * sum(abs(rises))
    if (!is_whole && !terms$has_levels[term] && length(features) > 1L && !is_rising) {
      return("no one direction")
    }
    cause <- if (!is_whole && terms$has_levels[term]) cut_short(name, 24L) else "more"
    paste(encodeString(cause), "favours", quoted(cut_short(fit$classes[strongest[2L]], 16L)))
  })
}

coefficient_lines <- function(coefficients) {
  lines <- lines_if_short(coefficients, most_summary_rows + 2L)
  too_many <- gettextf("Coefficients: %s, see coef().", show_count(length(coefficients)))
  if (is.null(lines)) too_many else c(gettext("Coefficients:"), lines)
}
