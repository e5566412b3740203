# The training error after each update, beside the lowest so far, which is what a pocket holds.

# Every row is scored after every update. This many multiplications take a few seconds.
max_pocket_work <- 1e9

pocket_work <- function(fit) {
  fit$updates * (count_cells(training_data(fit)$x) + 10 * fit$nobs) * fit$state$units
}

pocket_picture <- function(fit, view, call) {
  check_traced(fit, call)
  if (pocket_work(fit) > max_pocket_work) {
    cli_abort(c(
      "The {show_count(fit$updates)} updates of this run are too many to score on every row.",
      i = "Fit it with fewer {.arg epochs} or rows."
    ), class = "perceptron_limit", call = call)
  }
  errors <- errors_by_update(fit, traced_updates(fit, call))
  updates <- seq_along(errors) - 1
  x <- c(numeric_axis(gettext("Updates"), view$xlim, padded_range(updates, 0.03)), whole = TRUE)
  error_curves(fit, updates, errors, x, view)
}

# The same curves for the history, with each epoch's updates spread evenly over it.
pocket_history <- function(fit, x, view, call) {
  if (fit$settings$combine != "best" || is.null(fit$trace) || pocket_work(fit) > max_pocket_work) {
    return(NULL)
  }
  updates <- traced_updates(fit, call)
  runs <- rle(updates$epoch)$lengths
  at <- updates$epoch - 1 + sequence(runs) / rep(runs, runs)
  error_curves(fit, c(fit$epochs - fit$trace$epochs, at), errors_by_update(fit, updates), x, view)
}

# In per cent of the rows' total weight, at the start and after each update.
errors_by_update <- function(fit, updates) {
  rows <- traced_rows(fit)
  truth <- match(rows$class, contest_order(fit))
  n_units <- fit$state$units
  path <- seq_len(nrow(updates$weights))
  blocks <- split(path, (path * as.double(length(truth)) * n_units) %/% 1e6)
  errors <- lapply(blocks, function(block) {
    weights <- matrix(t(updates$weights[block, , drop = FALSE]), ncol = length(block) * n_units)
    scores <- weights_scores(fit, rows$x, weights)
    # One line for each row under each set of weights, and one column for each class.
    scores <- aperm(array(scores, c(length(truth), n_units, length(block))), c(1, 3, 2))
    is_wrong <- max.col(class_scores(matrix(scores, ncol = n_units)), "first") != truth
    colSums(matrix(is_wrong * rows$weights, length(truth)))
  })
  100 * unlist(errors, use.names = FALSE) / sum(rows$weights)
}

# A column of scores for each column of `weights`, with the ties that predict() would find.
weights_scores <- function(fit, x, weights) {
  score <- function(x, weights) core_score_linear(x, weights, list(), new_runtime())
  if (!has_exact_scores(fit)) {
    return(score(x, weights))
  }
  round_scores(score(x, weights), score(abs(x), abs(weights)), ncol(x), fit$settings$decimals)
}

error_curves <- function(fit, at, errors, x, view) {
  lowest <- cummin(errors)
  kept <- extremes_by_stretch(errors)
  falls <- unique(c(1, which(diff(lowest) < 0) + 1, length(lowest)))
  stairs <- cbind(rep(at[falls], each = 2)[-1], utils::head(rep(lowest[falls], each = 2), -1))
  layers <- list(
    shape_layer("line", list(cbind(at[kept], errors[kept])), "current"),
    shape_layer("line", list(stairs), "lowest")
  )
  # The pocket of a large fit tries only some of the weights, and may miss the best.
  kept_error <- errors_by_update(fit, list(weights = rbind(c(fit$coefficients))))
  is_pocket <- fit$settings$combine == "best" && isTRUE(all.equal(kept_error, min(errors)))
  labels <- c(
    gettext("Current weights"),
    if (is_pocket) gettext("In the pocket") else gettext("Lowest so far")
  )
  widths <- c(if (length(errors) > 200) 0.7 else 1.5, 3)
  styles <- line_style(c("current", "lowest"), labels, view_colours(view, 2), width = widths)
  y <- numeric_axis(gettext("Error (%)"), view$ylim, c(-0.05, 1.08) * max(errors, 1))
  y$grid <- TRUE
  percent <- paste0(short_number(c(errors[length(errors)], min(errors))), "%")
  subtitle <- gettextf("The last weights get %s wrong, and the best %s.", percent[1], percent[2])
  new_picture(layers, styles, x, y, gettext("Training error after each update"), subtitle)
}
