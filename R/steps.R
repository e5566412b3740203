#' The table of training steps
#'
#' The table that a student fills in by hand, with one line for each row visited. Each line can be
#' checked by itself: it has the weights at its start, the row, its score, the change and the new
#' weights.
#'
#' The table prints in a short form, with each vector in one cell, and in Japanese when R's messages
#' are. `knitr::kable(format(steps))` puts that form in a document. The data frame itself has one
#' number in each cell, for calculations and for [write.csv()]. It may have 100 million cells.
#'
#' The online rule updates at each mistake. The batch rule updates once, at the last row of each
#' batch that held a mistake. If the run was not exact, the printed table says so: see
#' [textbook_perceptron()].
#'
#' # The dual form
#'
#' Each update adds a multiple of a row to the weights. So the weights are always the start plus the
#' sum of `alpha[i] * sign[i] * c(1, x[i, ])` over the rows. `alpha[i]` is the rate times the number
#' of mistakes on row `i`. `form = "dual"` shows these numbers after each step, and
#' `coef(fit, type = "dual")` gives those of the fitted model. Kernel models have them too. With
#' more than two classes there is one for each row and class, and it includes the sign.
#'
#' @param fit A model from [textbook_perceptron()], or from [perceptron()] with `trace = TRUE`.
#' @param epochs A vector of whole numbers: the epochs to show. `NULL` shows all.
#' @param updates_only `TRUE` to keep only the mistakes and the updates.
#' @param blank `TRUE` for a worksheet, in which all that a student must work out is `NA`. It lists
#'   every row, even with `updates_only`, which would give the answer away.
#' @param show A character vector of further columns: `"predicted"` for the label predicted before
#'   the step, and `"scores"` for each class's score. In the primal form, also `"average"` for the
#'   mean weights so far, and `"pocket"` for the new weights' `errors` and the best weights yet.
#' @param form A string: `"primal"` for the weights, or `"dual"` for the numbers `alpha`.
#' @param x A table from `training_steps()`.
#' @param digits A whole number: the most significant digits to show. By default all of them if the
#'   arithmetic was exact, and otherwise 5.
#' @param ... Not used.
#' @return A data frame of class `perceptron_steps`, with these columns:
#' * `epoch`, and `row`, which does not count rows that were dropped or have a weight of 0;
#' * `start_*`: the weights before the step;
#' * `x_*`: the row's features;
#' * `sign`: 1 if the row is in the positive class, else -1. With more than two classes, the row's
#'   `class` and the `rival`, which is the other class with the highest score;
#' * `score`: the row's score before the step. With more than two classes, its own class's score
#'   less the rival's;
#' * `mistake`, under the batch rule only: whether the row counts towards the batch's update;
#' * `updated`: whether the weights were updated here;
#' * `change_*`: the new weights less the old;
#' * the new weights, named as in [coef()]. With more than two classes their names start with the
#'   class. They are the current weights, whichever ones `combine` keeps.
#'
#' Weights are in the data's units. A kernel model has none. The attribute `start` holds the weights
#' before the first epoch shown.
#' @export
#' @examples
#' gates <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))
#' fit <- textbook_perceptron(gates, gates$a & gates$b, rule = rule_online(rate = 0.1))
#' training_steps(fit, epochs = 1:2)
#' training_steps(fit, epochs = 1, blank = TRUE, show = "predicted")
#' tail(training_steps(fit, updates_only = TRUE, form = "dual"))
training_steps <- function(fit, epochs = NULL, updates_only = FALSE, blank = FALSE,
                           form = c("primal", "dual"), show = NULL) {
  call <- current_env()
  fit <- open_model(fit)
  check_flag(updates_only)
  check_flag(blank)
  form <- rlang::arg_match(form)
  extras <- c("predicted", "scores", if (form == "primal") c("average", "pocket"))
  show <- vapply(show, rlang::arg_match0, "", extras, arg_nm = "show", error_call = call)
  updates_only <- updates_only && !blank
  if (all(show == "predicted")) check_trace(fit, call) else check_traced(fit, call)
  span <- epoch_span(epochs, first_traced_epoch(fit), fit$epochs)
  if (form == "dual") {
    check_dual(fit, call)
  }
  # These columns depend on every earlier step.
  needs_past <- form == "dual" || any(c("average", "pocket") %in% show)
  if (needs_past && first_traced_epoch(fit) > 1) {
    cli_abort("A model that was continued has no trace of its average or pocket.")
  }
  # The average, and weights under a penalty, change between mistakes too.
  skips_visits <- updates_only && !has_penalty(fit) && !"average" %in% show
  n_columns <- 3 * length(step_weight_names(fit)) + feature_count(fit$blueprint) + 6
  first <- if (needs_past) 1 else span[1L]
  steps <- replayed_steps(fit, first, span[2L], skips_visits, n_columns, call)
  is_wanted <- steps$mistake | steps$update | !updates_only
  lines <- which(is_wanted & steps$epoch %in% (epochs %||% steps$epoch))

  weights_after <- function(lines) {
    if (form == "dual") alphas_after(fit, steps, lines, call) else path_after(fit, steps, lines)
  }
  groups <- step_columns(fit, steps, lines, weights_after(lines - 1L), weights_after(lines), show)
  groups <- c(groups, history_columns(fit, steps, lines, show, call))
  table <- steps_table(if (blank) blank_out(groups) else groups, length(lines))
  attr(table, "start") <- unlist(weights_after(sum(steps$epoch < span[1L])))
  attr(table, "notation") <- step_notation(fit, form, length(groups$weights), steps$weights[1L, ])
  table
}

epoch_span <- function(epochs, first, last, call = caller_env()) {
  if (is.null(epochs)) {
    return(c(first, last))
  }
  epochs <- finite_vector(epochs, "epochs", call)
  traced <- epochs[epochs >= first & epochs <= last]
  if (length(traced) == 0L || any(epochs != trunc(epochs) | epochs < 1)) {
    cli_abort(
      "{.arg epochs} must be whole numbers from {show_count(first)} to {show_count(last)}.",
      call = call
    )
  }
  range(traced)
}

step_weight_names <- function(fit) {
  if (is.null(fit$settings$kernel)) {
    names_by_class(fit, c("(Intercept)", feature_names(fit$blueprint)))
  }
}

names_by_class <- function(fit, names) {
  classes <- fit$classes
  if (length(classes) == 2L) names else paste0(rep(classes, each = length(names)), ":", names)
}

# The weights after some `lines` of the steps, as a list of columns. Line 0 is the start.
path_after <- function(fit, steps, lines) {
  columns_of(steps$weights[lines + 1L, , drop = FALSE], step_weight_names(fit))
}

prefixed <- function(prefix, columns) {
  stats::setNames(columns, sprintf("%s%s", prefix, names(columns)))
}

# The table's columns at some `lines` of the steps, in named groups.
step_columns <- function(fit, steps, lines, before, after, show) {
  data <- training_data(fit)
  row <- steps$row[lines]
  x <- as.matrix(data$x)[row, , drop = FALSE]
  class <- as.integer(data$y)[row]
  score <- steps$score[lines]
  rival <- steps$rival[lines]
  is_pair <- length(fit$classes) == 2L
  is_right <- score > 0 | score == 0 & class < rival
  predicted <- if (is_pair) decide(score, fit, threshold = NULL) else ifelse(is_right, class, rival)
  change <- Map(function(new, old) to_fraction(new - old, exact_denominator(fit)), after, before)
  list(
    place = list(epoch = steps$epoch[lines], row = row),
    start = prefixed("start_", before),
    x = prefixed("x_", columns_of(x, feature_names(fit$blueprint))),
    label = if (is_pair) {
      list(sign = 2L * (class == positive_of(fit)) - 1L)
    } else {
      list(class = as_classes(class, fit$classes))
    },
    verdict = c(
      if (!is_pair && "scores" %in% show) score_columns(fit, x, steps$weights, lines),
      if (!is_pair) list(rival = as_classes(rival, fit$classes)),
      list(score = score),
      if ("predicted" %in% show) list(predicted = as_classes(as.integer(predicted), fit$classes)),
      if (is_batch_rule(fit$settings$rule)) list(mistake = steps$mistake[lines]),
      list(updated = steps$update[lines])
    ),
    change = prefixed("change_", change),
    weights = after
  )
}

# A worksheet keeps the rows and the first line's start.
blank_out <- function(groups) {
  for (group in setdiff(names(groups), c("place", "x", "label"))) {
    groups[[group]] <- lapply(groups[[group]], function(values) {
      replace(values, seq_along(values) > (group == "start"), NA)
    })
  }
  groups
}

# The attribute `groups` says which group each column is in, for format().
steps_table <- function(groups, n_lines) {
  columns <- do.call(c, unname(groups))
  group <- rep(names(groups), lengths(groups))
  # If a feature is named like another column, the weight keeps its name where it can.
  is_fixed <- group %in% c("place", "verdict") & !names(columns) %in% c("rival", "mistake")
  priority <- order(!is_fixed, group != "weights")
  names(columns)[priority] <- make.unique(names(columns)[priority])
  structure(
    new_table(columns, n_lines),
    groups = stats::setNames(group, names(columns)), class = c("perceptron_steps", "data.frame")
  )
}
