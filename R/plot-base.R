# Draws pictures with base graphics. The legend has a margin of its own, so it never hides data.

# Several pictures become the panels of one figure. For `alike`, see plan_figure().
draw_pictures <- function(pictures, alike = pictures) {
  saved <- graphics::par(mar = numeric(4))
  graphics::plot.new()
  graphics::par(saved)
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush())
  # The device keeps the call and not its strokes, so a window that is resized gets a new layout.
  drawn <- grDevices::recordGraphics(
    fill_figure(pictures, alike), list(pictures = pictures, alike = alike), topenv()
  )
  last <- pictures[[length(pictures)]]
  remember_picture(c(last[c("x", "y")], list(plane = last$plane), drawn))
  invisible(if (length(pictures) == 1) last else pictures)
}

fill_figure <- function(pictures, alike) {
  saved <- graphics::par(c("cex", "family", "mar"))
  on.exit(restore_settings(saved))
  first <- pictures[[1]]
  # Measured against the device's own text, so that a larger `pointsize` is not enlarged again.
  scale <- text_scale(graphics::par("fin") * 0.2 / line_height(), length(pictures))
  # A font that the user has set with par() stays.
  family <- first$look$family %||%
    if (!nzchar(saved$family) && has_japanese(first)) japanese_family()
  graphics::par(cex = saved$cex * scale * first$look$cex, family = family %||% saved$family)
  # A legend can be measured only in some window.
  set_window(first, numeric(4))
  plan <- plan_figure(pictures, alike)
  for (i in seq_along(pictures)) {
    draw_panel(pictures[[i]], i, length(pictures), plan, scale)
  }
  draw_heading(first, plan$heading, plan$left, plan$top)
  key <- plan$key
  key[c("left", "top")] <- if (key$is_below) {
    c((graphics::par("fin")[1] - key$extent[1]) / 2, plan$top - plan$block[2] - plan$axes[2])
  } else {
    top <- max(plan$top - plan$caption$height, key$extent[2])
    c(plan$left + plan$block[1] + 0.3 * line_height(), top)
  }
  first$styles$width <- first$styles$width * scale
  draw_legend(legend_entries(first$styles), key)
  below <- list(left = key$left, top = key$top - key$extent[2], size = key$size, columns = 1)
  list(legend = below, scale = scale, par = graphics::par(c("cex", "family", "mar")))
}

# With the user's margins back, what they add should still reach the edges of this picture.
restore_settings <- function(saved) {
  graphics::par(saved)
  clip_to_window()
}

set_window <- function(picture, margins) {
  graphics::par(mai = margins)
  graphics::plot.window(picture$x$limits, picture$y$limits, xaxs = "i", yaxs = "i")
  clip_to_window()
}

draw_panel <- function(picture, i, n, plan, scale) {
  column <- (i - 1) %% plan$columns
  left <- plan$left + column * plan$step[1]
  top <- plan$top - (i - 1) %/% plan$columns * plan$step[2] - plan$caption$height
  beyond <- graphics::par("fin") - c(left + plan$size[1], top)
  set_window(picture, c(top - plan$size[2], left, beyond[2], beyond[1]))
  grid_lines <- function(axis) if (isTRUE(axis$grid)) axis_ticks(axis)$at
  graphics::abline(h = grid_lines(picture$y), v = grid_lines(picture$x), col = grid_ink)
  # Marks have their full size in a panel that is 18 lines of text across.
  zoom <- min(1, sqrt(max(plan$size) / (18 * line_height())))
  saved <- graphics::par(cex = graphics::par("cex") * zoom)
  picture$styles$width <- picture$styles$width * scale * zoom
  lapply(picture$layers, draw_layer, picture)
  graphics::par(saved)
  graphics::box(col = faint_ink)
  if (column == 0 || !plan$shared[["y"]]) {
    draw_axis(2, picture$y, plan$axes[1], picture$look$axes)
  }
  if (i + plan$columns > n || !plan$shared[["x"]]) {
    draw_axis(1, picture$x, plan$axes[2], picture$look$axes)
  }
  draw_heading(picture, plan$caption, left, top)
}

clip_to_window <- function() do.call(graphics::clip, as.list(graphics::par("usr")))

draw_layer <- function(layer, picture) {
  data <- layer$data
  style <- styles_of(data, picture)
  switch(layer$geom,
    area = for (rows in split(seq_along(data$key), data$key)) {
      # An NA parts one polygon from the next.
      parted <- unlist(lapply(split(rows, data$group[rows]), function(polygon) c(NA, polygon)))[-1]
      fill <- style$fill[rows[1]]
      graphics::polypath(data$x[parted], data$y[parted], col = fill, border = NA, rule = "evenodd")
    },
    line = for (rows in split(seq_along(data$key), data$group)) {
      draw_line(data$x[rows], data$y[rows], style[rows[1], ])
    },
    point = graphics::points(
      data$x, data$y,
      pch = style$shape, col = style$colour, bg = style$fill, cex = style$size, lwd = style$width
    ),
    text = graphics::text(
      data$x, data$y, data$label,
      pos = data$side, offset = if (is.null(data$angle)) 0.6 else 0, srt = data$angle[1] %||% 0,
      col = style$colour, cex = style$size
    )
  )
}

draw_line <- function(x, y, style) {
  if (style$arrow) {
    draw_arrows(x[1], y[1], x[2], y[2], style)
  } else {
    graphics::lines(x, y, col = style$colour, lty = style$linetype, lwd = style$width)
  }
}

draw_arrows <- function(x, y, xend, yend, style, ...) {
  # arrows() warns of those too short to show, and rightly leaves them out.
  suppressWarnings(graphics::arrows(
    x, y, xend, yend,
    length = 0.45 * line_height(), angle = 22, col = style$colour, lwd = style$width, ...
  ))
}

# The axis's name stands at the edge of its `margin`. `given` are the user's graphical parameters.
draw_axis <- function(side, axis, margin, given) {
  ticks <- axis_ticks(axis)
  extent <- graphics::par("pin")[side]
  # R's margins count in lines of the text that the device had when the figure began.
  lines <- function(inches) inches * graphics::par("mar")[1] / graphics::par("mai")[1]
  # axis() leaves out labels that touch. Numbers can be spared, but categories must shrink.
  each <- if (side == 1) 1.3 * text_width(ticks$labels) else 0.8 * line_height()
  look <- list(
    las = 1, col = NA, col.ticks = faint_ink, tcl = -lines(0.3 * line_height()), gap.axis = 0.25,
    mgp = c(0, lines(0.5 * line_height()), 0),
    cex.axis = min(0.9, extent / (each * length(axis$levels)))
  )
  look <- utils::modifyList(look, given)
  if (length(ticks$at) > 0) {
    do.call(graphics::axis, c(list(side, ticks$at, ticks$labels), look))
  }
  size <- (look$cex.lab %||% 1) * min(1, extent / text_width(axis$label))
  graphics::mtext(
    axis$label %||% "", side, lines(margin - 1.4 * line_height()),
    cex = size * graphics::par("cex"), col = look$col.lab %||% NA, font = look$font.lab %||% NA,
    las = 0
  )
}
