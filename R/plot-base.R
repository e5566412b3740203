# Draws pictures with base graphics. The legend has a margin of its own, so it never hides data.

draw_picture <- function(picture, ..., legend = TRUE) {
  key <- if (legend) legend_columns(picture$styles, graphics::par("fin"))
  left <- left_margin(picture$y)
  right <- 1 + (key$lines %||% 0)
  heading <- heading_layout(picture, left)
  shape <- if (picture$square) "s" else graphics::par("pty")
  saved <- graphics::par(mar = c(3.2, left, heading$lines, right), pty = shape)
  on.exit(graphics::par(saved))
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush(), add = TRUE)

  graphics::plot.new()
  graphics::plot.window(picture$x$limits, picture$y$limits, xaxs = "i", yaxs = "i")
  for (layer in picture$layers) {
    draw_layer(layer, picture)
  }
  draw_axis(1, picture$x, 1.9, ...)
  draw_axis(2, picture$y, left - 1.2, ...)
  graphics::box(col = faint_ink)
  draw_heading(heading)
  if (legend) {
    gap <- graphics::xinch(0.5 * line_height())
    draw_legend(key, picture$x$limits[2] + gap, picture$y$limits[2], 0, 1)
  }
  # With the user's margins back, what they add should still reach the edges of this picture.
  on.exit(do.call(graphics::clip, as.list(graphics::par("usr"))), add = TRUE)
}

draw_layer <- function(layer, picture) {
  data <- layer$data
  styles <- picture$styles
  style_of <- function(keys) styles[match(keys, styles$key), ]
  if (layer$geom == "raster") {
    x <- picture$x$limits
    y <- picture$y$limits
    colours <- raster_colours(layer, styles)
    return(graphics::rasterImage(colours, x[1], y[1], x[2], y[2], interpolate = FALSE))
  }
  if (layer$geom %in% c("area", "line")) {
    for (shape in split(data, data$group)) {
      draw_shape(layer$geom, shape, style_of(shape$key[1]))
    }
    return(invisible())
  }
  style <- style_of(data$key)
  switch(layer$geom,
    point = graphics::points(
      data$x, data$y,
      pch = style$shape, col = style$colour, bg = style$fill, cex = style$size,
      lwd = pmin(style$size / 1.6, 1.5)
    ),
    text = graphics::text(data$x, data$y, data$label, col = style$colour, font = 2),
    # arrows() warns of those too short to show, and rightly leaves them out.
    arrow = suppressWarnings(graphics::arrows(
      data$x, data$y, data$xend, data$yend,
      length = 0.1, angle = 20, col = style$colour, lwd = style$width
    ))
  )
}

draw_shape <- function(geom, shape, style) {
  if (geom == "area") {
    graphics::polygon(shape$x, shape$y, col = style$fill, border = NA)
  } else {
    graphics::lines(shape$x, shape$y, col = style$colour, lty = style$linetype, lwd = style$width)
  }
}

axis_ticks <- function(axis) {
  if (!is.null(axis$levels)) {
    return(list(at = seq_along(axis$levels), labels = as.character(axis$levels)))
  }
  if (!is.null(axis$time)) {
    at <- pretty(`attributes<-`(axis$limits, axis$time))
    return(list(at = as.double(at), labels = attr(at, "labels")))
  }
  at <- pretty(axis$limits, axis$n_ticks %||% 5)
  at <- at[at >= axis$limits[1] & at <= axis$limits[2] & (!isTRUE(axis$whole) | at == round(at))]
  list(at = at, labels = tick_labels(at))
}

tick_labels <- function(at) {
  format(at, big.mark = ",", decimal.mark = ".", scientific = 4, digits = 12, trim = TRUE)
}

draw_axis <- function(side, axis, line, ...) {
  ticks <- axis_ticks(axis)
  look <- list(las = 1, col = NA, col.ticks = faint_ink, tcl = -0.3, mgp = c(0, 0.6, 0))
  do.call(graphics::axis, c(list(side, ticks$at, ticks$labels), utils::modifyList(look, list(...))))
  graphics::mtext(axis$label, side, line, cex = graphics::par("cex"), las = 0)
}

line_height <- function() graphics::par("cin")[2] * graphics::par("cex") * graphics::par("mex")

text_width <- function(text, ...) max(0, graphics::strwidth(text, "inches", ...))

left_margin <- function(axis) {
  2.3 + min(text_width(axis_ticks(axis)$labels), graphics::par("fin")[1] / 4) / line_height()
}

subtitle_size <- 0.85

heading_layout <- function(picture, left) {
  room <- graphics::par("fin")[1] - (left + 0.5) * line_height()
  subtitle <- unlist(lapply(picture$subtitle, function(text) {
    fits <- room / text_width(text, cex = subtitle_size)
    if (is.character(text) && fits < 1) strwrap(text, 0.95 * fits * nchar(text, "width")) else text
  }))
  title_size <- min(1.15, room / text_width(picture$title, font = 2))
  lines <- 0.8 + 0.95 * length(subtitle) + if (is.null(picture$title)) 0 else 1.5
  list(title = picture$title, title_size = title_size, subtitle = subtitle, lines = lines)
}

draw_heading <- function(heading) {
  cex <- graphics::par("cex")
  n <- length(heading$subtitle)
  if (n > 0) {
    lines <- 0.35 + 0.95 * (n - seq_len(n))
    graphics::mtext(heading$subtitle, 3, lines, adj = 0, cex = cex * subtitle_size, col = faint_ink)
  }
  if (!is.null(heading$title)) {
    size <- cex * heading$title_size
    graphics::mtext(heading$title, 3, 0.5 + 0.95 * n, adj = 0, cex = size, font = 2)
  }
}
