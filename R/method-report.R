#' Predictions for rows that a model had not learnt
#'
#' Gives the rows behind the figures of [print()][summary.perceptron], to measure in any other way.
#' They cost nothing more, because training has scored them already.
#'
#' * A default fit has every row, each scored by the run that left it out. Large data has only the
#'   rows of one small fold, and fewer than 20 rows have none.
#' * A fit with another rule has them if it was given `validation` or `probability = TRUE`.
#' * After [partial_fit()], a model with probabilities has the latest rows, as it scored them before
#'   it learnt them.
#'
#' The same rows chose among a few candidates and calibrated the scores, so their figures can be a
#' little too good. They also cannot show that later data will differ. A saved model keeps the
#' figures, and never the rows.
#'
#' @param fit A model from [perceptron()], [perceptron_stream()] or [perceptron_mix()].
#' @return A tibble, or a data frame if the tibble package is not installed. It has each `row`'s
#'   number in the data, the factors `truth` and `.pred_class`, a `.pred_<class>` for each class if
#'   the model has probabilities, and `.weight` if the rows have weights. For a source, `row` counts
#'   only the rows that were used. The yardstick package takes the table as it is, but needs
#'   `event_level = "second"` if the positive class is the second.
#' @seealso [plot.perceptron()], whose types `"calibration"` and `"threshold"` draw these rows.
#' @examples
#' rows <- held_out(perceptron(Species ~ ., iris))
#' rows[rows$truth != rows$.pred_class, ]
#' @export
held_out <- function(fit) {
  fit <- open_model(fit)
  rows <- held_out_rows(fit, current_env())
  columns <- c(
    list(row = rows$rows, truth = response_classes(rows$codes, fit)),
    list(.pred_class = response_classes(rows$predicted, fit)),
    if (!is.null(rows$probabilities)) probability_columns(rows$probabilities, fit$classes),
    if (any(rows$weights != 1)) list(.weight = rows$weights)
  )
  tidy_table(columns, length(rows$codes))
}

held_out_rows <- function(fit, call) {
  if (is.null(fit$report)) {
    cli_abort(c("This model held no rows out.", i = "{worth_text(fit)}"), call = call)
  }
  handle_object(fit$held_out) %||% cli_abort(c(
    "A saved or butchered model keeps its held-out figures, but not the rows.",
    i = "{.fn glance} has the figures. For the rows, fit it again."
  ), call = call)
}

report_facts <- function(fit) {
  report <- fit$report
  rows <- rows_text(sum(report$counts))
  # Beside a very rare class, the figures differ only in later digits.
  more <- min(max(floor(-log10(10 * (1 - report$baseline_accuracy))), 0), 4)
  percent <- function(share) sprintf("%.*f%%", 1 + more, 100 * share)
  loss <- function(value) sprintf("%.*f", 3 + more, value)
  c(
    fact(gettext("Held out"), switch(report$source,
      "cross-validation" = gettextf("%s, by cross-validation", rows),
      "before learning" = gettextf("%s, scored before they were learnt", rows),
      rows
    )),
    fact(gettext("Accuracy"), gettextf(
      "%s (%s by always answering %s)",
      percent(report$accuracy), percent(report$baseline_accuracy), commonest_class(fit)
    )),
    fact("AUC", if (!is.na(report$auc)) gettextf("%.3f (0.5 by guessing)", report$auc)),
    fact(gettext("Log loss"), if (!is.na(report$log_loss)) {
      gettextf("%s (%s without the inputs)", loss(report$log_loss), loss(report$baseline_log_loss))
    })
  )
}

commonest_class <- function(fit) {
  quoted(fit$classes[which.max(class_sizes(fit$report$confusion))])
}

# The standard errors of AUC below which a model is useless, and above which it is good. Two would
# do for a model that was fixed beforehand. This one is the best of several on the same folds.
chance_errors <- c(2.5, 3.5)

# NA if there is no report, or it cannot tell, as when even a perfect ranking could be chance.
beats_chance <- function(report) {
  bars <- 0.5 + chance_errors * report$auc_error
  if (isTRUE(bars[1L] < 1)) c(FALSE, NA, TRUE)[findInterval(report$auc, bars) + 1L] else NA
}

worth_text <- function(fit) {
  report <- fit$report
  if (is.null(report)) {
    return(if (is_default(fit$settings)) {
      gettext("There are too few rows to hold any out, so the error on new rows is unknown.")
    } else {
      gettext("The error is on the training rows. To hold rows out, give `validation`.")
    })
  }
  is_better <- beats_chance(report)
  if (is.na(is_better)) {
    return(gettext("Too few rows of each class were held out to tell how good this model is."))
  }
  if (!is_better) {
    return(gettextf(
      "As far as these rows can tell, this model is no better than always answering %s.",
      commonest_class(fit)
    ))
  }
  recalls <- class_figures(report$confusion)$recall
  if (is.null(fit$positive) || min(recalls) >= 1 / 3) {
    return(gettext("This model does clearly better than chance on rows that it had not learnt."))
  }
  c(
    gettextf(
      "This model ranks rows clearly better than chance, but seldom predicts %s.",
      quoted(fit$classes[which.min(recalls)])
    ),
    gettext("To catch more, choose a threshold: see plot(fit, \"threshold\").")
  )
}
