# One picture per measure, as their scales differ.
history_pictures <- function(fit, view, call) {
  xlim <- view$xlim
  history <- fit$history
  if (!is.null(xlim)) {
    history <- history[history$epoch >= xlim[1] & history$epoch <= xlim[2], ]
  }
  if (NROW(history) == 0) {
    cli_abort("There are no epochs to draw: the fit ran {fit$epochs}.", call = call)
  }
  x <- c(new_axis(gettext("Epoch"), xlim %||% padded_range(history$epoch, 0.03)), whole = TRUE)
  has_margin <- !isTRUE(fit$settings$rule$margin == 0)
  labels <- c(
    mistakes = if (has_margin) gettext("Short of margin") else gettext("Mistakes"),
    loss = gettext("Loss"), validation_error = gettext("Held-out error"),
    held_out_log_loss = gettext("Held-out log loss")
  )
  measures <- intersect(names(labels), names(history))
  pocket <- pocket_history(fit, x, view, call)
  # The pocket's two curves take the first two colours.
  colours <- view_colours(view, 5)[seq_along(measures) + 2 * !is.null(pocket)]
  marks <- paste(measures, "mark")
  styles <- rbind(
    pocket$styles, line_style(measures, NA, colours, width = if (nrow(history) > 200) 1 else 2),
    point_style(marks, NA, 21, colours, size = 1, colour = colours)
  )
  panels <- lapply(seq_along(measures), function(i) {
    values <- history[[measures[i]]]
    kept <- evenly_spaced(length(values), max_path_points)
    curve <- cbind(history$epoch[kept], values[kept])
    top <- max(0, values[is.finite(values)])
    y <- new_axis(labels[[measures[i]]], c(-0.07, 1.1) * if (top > 0) top else 1)
    layers <- list(
      if (length(kept) > 1) shape_layer("line", list(curve), measures[i]),
      if (length(kept) <= 50) mark_layer("point", curve[, 1], curve[, 2], marks[i])
    )
    list(layers = layers, y = c(y, whole = measures[i] == "mistakes", grid = TRUE))
  })
  panels <- c(if (!is.null(pocket)) list(pocket), panels)
  lapply(panels, function(panel) {
    y <- c(panel$y, n_ticks = max(2, 6 - length(panels)))
    new_picture(panel$layers, styles, x, y, gettext("Training history"), describe_ending(fit))
  })
}
