history_measures <- c(mistakes = "Mistakes", loss = "Loss", validation_error = "Held-out error")

# One picture per measure, as their scales differ.
history_pictures <- function(fit, xlim, call) {
  check_limits(xlim, call = call)
  history <- fit$history
  if (!is.null(xlim)) {
    history <- history[history$epoch >= xlim[1] & history$epoch <= xlim[2], ]
  }
  if (NROW(history) == 0) {
    cli_abort("There are no epochs to draw: the fit ran {fit$epochs}.", call = call)
  }
  x <- c(new_axis("Epoch", xlim %||% padded_range(history$epoch, 0.03)), whole = TRUE)
  measures <- intersect(names(history_measures), names(history))
  colours <- class_colours(length(measures))
  marks <- paste(measures, "mark")
  styles <- rbind(
    line_style(measures, NA, colours, width = if (nrow(history) > 200) 1 else 2),
    point_style(marks, NA, 21, colours, size = 1, colour = colours)
  )
  lapply(seq_along(measures), function(i) {
    values <- history[[measures[i]]]
    kept <- extremes_by_stretch(values)
    curve <- cbind(history$epoch[kept], values[kept])
    layers <- list(
      if (length(kept) > 1) shape_layer("line", list(curve), measures[i]),
      if (length(kept) <= 50) mark_layer("point", curve[, 1], curve[, 2], marks[i])
    )
    top <- max(0, values[is.finite(values)])
    y <- new_axis(history_measures[[measures[i]]], c(-0.07, 1.1) * if (top > 0) top else 1)
    y <- c(y, whole = measures[i] == "mistakes", n_ticks = 6 - length(measures))
    new_picture(layers, styles, x, y, "Training history", describe_ending(fit))
  })
}

# A long run is drawn by the lowest and highest value in each stretch, which looks the same.
extremes_by_stretch <- function(values, stretches = 1000) {
  n <- length(values)
  stretch <- ceiling(seq_len(n) * (stretches / n))
  ranked <- order(stretch, values)
  ends <- !duplicated(stretch[ranked]) | !duplicated(stretch[ranked], fromLast = TRUE)
  sort(unique(c(1, ranked[ends], n)))
}

describe_ending <- function(fit) {
  ending <- switch(fit$stopped,
    converged = "Converged",
    cycle = "Returned to earlier weights",
    validation = "Held-out error stopped improving",
    "Stopped without converging"
  )
  # The batch rule moves once for many of the rows that `updates` counts.
  noun <- if (fit$settings$rule$name == "batch") "mistake" else "update"
  effort <- paste(count_of(fit$epochs, "epoch"), "and", count_of(fit$updates, noun))
  paste0(ending, " after ", effort, ".")
}
