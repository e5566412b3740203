# One picture per measure, as their scales differ.
history_pictures <- function(fit, view) {
  xlim <- view$xlim
  history <- fit$history
  if (!is.null(xlim)) {
    history <- history[history$epoch >= xlim[1] & history$epoch <= xlim[2], ]
  }
  if (NROW(history) == 0) {
    cli_abort("There are no epochs to draw: the fit ran {fit$epochs}.", call = view$call)
  }
  x <- new_axis(gettext("Epoch"), padded_range(history$epoch, 0.03), xlim, whole = TRUE)
  has_margin <- !isTRUE(fit$settings$rule$margin == 0)
  labels <- c(
    mistakes = if (has_margin) gettext("Short of margin") else gettext("Mistakes"),
    loss = gettext("Loss"), validation_error = gettext("Held-out error"),
    held_out_log_loss = gettext("Held-out log loss")
  )
  measures <- intersect(names(labels), names(history))
  pocket <- pocket_history(fit, x, view)
  # The pocket's two curves take the first two colours.
  colours <- view_colours(view, 5)[seq_along(measures) + 2 * length(pocket)]
  kept <- evenly_spaced(nrow(history), max_path_points)
  panels <- c(pocket, lapply(seq_along(measures), function(i) {
    values <- history[[measures[i]]]
    curve <- cbind(history$epoch[kept], values[kept])
    top <- max(0, values[is.finite(values)])
    limits <- c(-0.07, 1.1) * if (top > 0) top else 1
    y <- new_axis(labels[[measures[i]]], limits, whole = measures[i] == "mistakes", grid = TRUE)
    layers <- c(
      line_layer(list(curve), measures[i], NA, colours[i], width = 1 + (length(kept) <= 200)),
      if (length(kept) <= 50) point_layer(curve, "epoch", NA, 21, colours[i], 1, colours[i])
    )
    new_picture(layers, list(x = x, y = y))
  }))
  lapply(panels, utils::modifyList, list(
    title = gettext("Training history"), subtitle = describe_ending(fit),
    y = list(n_ticks = max(2, 6 - length(panels)))
  ))
}
