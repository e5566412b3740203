# Legends, and figures of several pictures, in base graphics.

# The largest text, in as many columns as it needs, that takes at most 40% of the width.
legend_columns <- function(styles, room) {
  styles <- styles[!is.na(styles$label), ]
  for (size in 0.9 * 0.9^(0:20)) {
    per_column <- max(1, floor((room[2] / line_height() - 7) / (1.25 * size)))
    columns <- ceiling(nrow(styles) / per_column)
    inches <- columns * entry_width(styles, size)
    if (inches <= 0.4 * room[1]) {
      break
    }
  }
  list(styles = styles, size = size, columns = columns, lines = inches / line_height())
}

# As many entries to a row as `width` inches take.
legend_rows <- function(styles, width) {
  styles <- styles[!is.na(styles$label), ]
  widths <- vapply(styles$label, text_width, 1) + 0.5 * line_height()
  if (sum(widths + 2.2 * line_height()) < width) {
    return(list(styles = styles, size = 1, columns = nrow(styles), lines = 2.4, widths = widths))
  }
  rows <- ceiling(nrow(styles) / max(1, width %/% entry_width(styles, 1)))
  list(styles = styles, size = 1, columns = ceiling(nrow(styles) / rows), lines = 1.25 * rows + 1)
}

entry_width <- function(styles, size) {
  text_width(styles$label, cex = size) + 2.6 * size * line_height()
}

draw_legend <- function(key, x, y, xjust, yjust) {
  styles <- key$styles
  graphics::legend(
    x, y, styles$label,
    pch = styles$shape, pt.bg = styles$fill, col = styles$colour, pt.lwd = 1,
    pt.cex = key$size * ifelse(is.na(styles$fill), 2.2, 1.5),
    lty = ifelse(is.na(styles$linetype), "blank", styles$linetype), lwd = styles$width,
    seg.len = 1.6, x.intersp = 0.6, y.intersp = 1.25, cex = key$size, ncol = key$columns,
    text.width = if (!is.null(key$widths)) graphics::xinch(key$widths),
    xjust = xjust, yjust = yjust, bty = "n", xpd = NA
  )
}

# Pictures that share their x axis, one above another within a single figure.
draw_stack <- function(pictures, ...) {
  left <- max(vapply(pictures, function(picture) left_margin(picture$y), 1))
  heading <- heading_layout(pictures[[1]], left)
  margins <- graphics::par(mar = c(3.2, left, heading$lines, 1.5))
  on.exit(graphics::par(margins))
  graphics::plot.new()
  region <- graphics::par("plt")
  gap <- 0.8 * line_height() / graphics::par("fin")[2]
  edges <- seq(region[4] + gap, region[3], length.out = length(pictures) + 1)
  for (i in seq_along(pictures)) {
    picture <- pictures[[i]]
    graphics::par(plt = c(region[1:2], edges[i + 1], edges[i] - gap), new = TRUE)
    graphics::plot.new()
    graphics::plot.window(picture$x$limits, picture$y$limits, xaxs = "i", yaxs = "i")
    graphics::abline(h = axis_ticks(picture$y)$at, col = "#E8E8E8")
    for (layer in picture$layers) {
      draw_layer(layer, picture)
    }
    draw_axis(2, picture$y, left - 1.2, ...)
    graphics::box(col = faint_ink)
    if (i == 1) {
      draw_heading(heading)
    }
  }
  draw_axis(1, picture$x, 1.9, ...)
}

# Pictures side by side, in the grid that makes them largest, over the first one's legend.
draw_panel <- function(pictures) {
  size <- grDevices::dev.size()
  rows <- ceiling(length(pictures) / seq_along(pictures))
  side <- pmin(size[1] / seq_along(pictures), 0.8 * size[2] / rows)
  empty <- rows * seq_along(pictures) - length(pictures)
  columns <- which.max(side * 0.85^empty)
  saved <- graphics::par(c("mfrow", "cex", "mex", "oma"))
  on.exit(graphics::par(saved))
  graphics::par(mfrow = c(rows[columns], columns))
  graphics::par(cex = min(1, side[columns] / 2.5))
  key <- legend_rows(pictures[[1]]$styles, size[1])
  graphics::par(oma = c(key$lines, 0, 0, 0))
  for (picture in pictures) {
    draw_picture(picture, legend = FALSE)
  }
  draw_legend(key, graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(0, "ndc"), 0.5, 0)
}
