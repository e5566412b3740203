# A picture is plain data, computed once and drawn by either base graphics or ggplot2.
#
#   layers    drawn in order; each has a `geom` and `data`
#   styles    one row per `key` that the layers use; those with a `label` make the legend
#   x, y      the axes: `label`, `limits`, and `levels` if positions 1, 2... stand for categories,
#             `time` (their attributes) for dates and durations, `whole` (counts), `grid`, `hidden`
#   subtitle  a sentence or two, each on a line of its own
#   asp       NULL, or the length of one unit of y divided by that of one unit of x
new_picture <- function(layers, styles, x, y, title = NULL, subtitle = NULL, asp = NULL) {
  layers <- Filter(function(layer) NROW(layer$data) > 0, layers)
  list(
    layers = layers, styles = styles, x = x, y = y, title = title, subtitle = subtitle, asp = asp
  )
}

new_axis <- function(label, limits, levels = NULL) {
  list(label = label, limits = limits, levels = levels)
}

category_axis <- function(label, levels) {
  new_axis(label, c(0.5, length(levels) + 0.5), levels)
}

# The height of the plotting area divided by its width, or NULL if it may fill the figure.
panel_shape <- function(picture) {
  if (isTRUE(picture$asp > 0)) picture$asp * diff(picture$y$limits) / diff(picture$x$limits)
}

# What all the panels of a figure have alike is shown once.
shared_parts <- function(pictures) {
  parts <- c(title = "title", subtitle = "subtitle", x = "x", y = "y")
  vapply(parts, function(part) length(unique(lapply(pictures, `[[`, part))) == 1, NA)
}

is_stack <- function(shared) shared[["x"]] && !shared[["y"]]

# Text has its usual size in a figure of 7 by 5 inches with up to three panels. It follows the
# figure's size only in part, so that it stays readable in a small one.
text_scale <- function(inches, n_panels) sqrt(min(inches / c(7, 5)) * min(1, sqrt(3 / n_panels)))

# The style of each row of a layer's data.
styles_of <- function(data, picture) {
  style <- picture$styles[match(data$key, picture$styles$key), ]
  replace(style, "size", style$size + (data$extra %||% 0))
}

# Each of `shapes` is a matrix of x and y: a polygon for "area", a path for "line".
shape_layer <- function(geom, shapes, key) {
  sizes <- vapply(shapes, nrow, 1L)
  corners <- do.call(rbind, c(list(matrix(0, 0, 2)), shapes))
  data <- data.frame(
    x = corners[, 1], y = corners[, 2], group = rep(seq_along(shapes), sizes),
    key = rep(rep_len(key, length(shapes)), sizes)
  )
  list(geom = geom, data = data[rep(sizes > 1, sizes), ])
}

# "point", "arrow" (with `xend` and `yend`), or "text" (with a `label`, and perhaps a `side`).
mark_layer <- function(geom, x, y, key, ...) {
  list(geom = geom, data = data.frame(x = x, y = y, key = rep_len(key, length(x)), ...))
}

# `from` and `to` are matrices of x and y. An arrow of no length has no direction, and is left out.
arrow_layer <- function(from, to, key) {
  moved <- rowSums(from != to) > 0
  mark_layer(
    "arrow", from[moved, 1], from[moved, 2], rep_len(key, nrow(from))[moved],
    xend = to[moved, 1], yend = to[moved, 2]
  )
}

axis_ticks <- function(axis) {
  if (isTRUE(axis$hidden)) {
    return(list(at = numeric(), labels = character()))
  }
  if (!is.null(axis$levels)) {
    return(list(at = seq_along(axis$levels), labels = as.character(axis$levels)))
  }
  if (any(c("Date", "POSIXct") %in% axis$time$class)) {
    at <- pretty(`attributes<-`(axis$limits, axis$time))
    return(list(at = as.double(at), labels = attr(at, "labels")))
  }
  at <- pretty(axis$limits, axis$n_ticks %||% 5)
  at <- at[at >= axis$limits[1] & at <= axis$limits[2] & (!isTRUE(axis$whole) | at == round(at))]
  labels <- format(at, big.mark = ",", decimal.mark = ".", scientific = 4, digits = 12, trim = TRUE)
  list(at = at, labels = labels)
}

grid_lines <- function(axis) if (isTRUE(axis$grid)) axis_ticks(axis)$at

evenly_spaced <- function(n, count) {
  as.integer(round(seq(1, max(n, 1), length.out = min(n, count))))
}

# Steps of the golden ratio: spread evenly over 0 to 1 with no period, and no random numbers used.
scattered <- function(index) (index * (sqrt(5) - 1) / 2) %% 1
