# The training error after each update, beside the lowest so far, which is what a pocket holds.

pocket_picture <- function(fit, view) {
  check_traced(fit, view$call)
  check_pocket_work(fit, view$call)
  weights <- traced_updates(fit, view$call)$weights
  at <- seq_len(nrow(weights)) - 1
  x <- new_axis(gettext("Updates"), padded_range(at, 0.03), view$xlim, whole = TRUE)
  error_curves(fit, weights, at, x, view)
}

# Any such panel for the history, in a list, with each epoch's updates spread evenly over it.
pocket_history <- function(fit, x, view) {
  has_pocket <- fit$settings$combine == "best" && !is.null(fit$trace)
  if (has_pocket && pocket_work(fit) <= max_pocket_work) {
    updates <- traced_updates(fit, view$call)
    runs <- rle(updates$epoch)$lengths
    at <- c(fit$epochs - fit$trace$epochs, updates$epoch - 1 + sequence(runs) / rep(runs, runs))
    list(error_curves(fit, updates$weights, at, x, view))
  }
}

error_percents <- function(fit, weights) {
  100 * path_errors(fit, weights) / sum(traced_rows(fit)$weights)
}

error_curves <- function(fit, weights, at, x, view) {
  errors <- error_percents(fit, weights)
  lowest <- cummin(errors)
  falls <- unique(c(1, which(diff(lowest) < 0) + 1, length(lowest)))
  kept <- sort(union(falls, evenly_spaced(length(errors), max_path_points)))
  stairs <- cbind(rep(at[falls], each = 2)[-1], utils::head(rep(lowest[falls], each = 2), -1))
  curves <- list(current = cbind(at[kept], errors[kept]), lowest = stairs)
  # The pocket of a large fit tries only some of the weights, and may miss the best.
  kept_error <- error_percents(fit, rbind(c(fit$coefficients)))
  is_pocket <- fit$settings$combine == "best" && isTRUE(all.equal(kept_error, min(errors)))
  labels <- c(
    gettext("Current weights"),
    if (is_pocket) gettext("In the pocket") else gettext("Lowest so far")
  )
  widths <- c(if (length(errors) > 200) 0.7 else 1.5, 3)
  layers <- line_layer(curves, names(curves), labels, view_colours(view, 2), width = widths)
  y <- new_axis(gettext("Error (%)"), c(-0.05, 1.08) * max(errors, 1), view$ylim, grid = TRUE)
  percent <- paste0(short_number(c(errors[length(errors)], min(errors))), "%")
  subtitle <- gettextf("The last weights get %s wrong, and the best %s.", percent[1], percent[2])
  new_picture(layers, list(x = x, y = y), gettext("Training error after each update"), subtitle)
}
