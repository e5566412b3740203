# The training error after each update, beside the lowest so far, which is what a pocket holds.

pocket_picture <- function(fit, view, call) {
  check_traced(fit, call)
  check_pocket_work(fit, call)
  errors <- error_percents(fit, traced_updates(fit, call)$weights)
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
  at <- c(fit$epochs - fit$trace$epochs, at)
  error_curves(fit, at, error_percents(fit, updates$weights), x, view)
}

error_percents <- function(fit, weights) {
  100 * path_errors(fit, weights) / sum(traced_rows(fit)$weights)
}

error_curves <- function(fit, at, errors, x, view) {
  lowest <- cummin(errors)
  falls <- unique(c(1, which(diff(lowest) < 0) + 1, length(lowest)))
  kept <- sort(union(falls, evenly_spaced(length(errors), max_path_points)))
  stairs <- cbind(rep(at[falls], each = 2)[-1], utils::head(rep(lowest[falls], each = 2), -1))
  layers <- list(
    shape_layer("line", list(cbind(at[kept], errors[kept])), "current"),
    shape_layer("line", list(stairs), "lowest")
  )
  # The pocket of a large fit tries only some of the weights, and may miss the best.
  kept_error <- error_percents(fit, rbind(c(fit$coefficients)))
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
