# A picture is plain data, computed once and drawn by either base graphics or ggplot2.
#
#   layers  drawn in order; each has a `geom` and `data`
#   styles  one row per `key` that the layers use; those with a `label` make the legend
#   x, y    the axes: `label`, `limits`, and `levels` if positions 1, 2... stand for categories,
#           `time` (their attributes) if they are dates, or `whole` if they are counts
new_picture <- function(layers, styles, x, y, title = NULL, subtitle = NULL, square = FALSE) {
  layers <- Filter(function(layer) NROW(layer$data) > 0, layers)
  list(
    layers = layers, styles = styles, x = x, y = y, title = title, subtitle = subtitle,
    square = square
  )
}

new_axis <- function(label, limits, levels = NULL) {
  list(label = label, limits = limits, levels = levels)
}

category_axis <- function(label, levels) {
  new_axis(label, c(0.5, length(levels) + 0.5), levels)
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

# "point", "text" (with `label`) or "arrow" (with `xend` and `yend`).
mark_layer <- function(geom, x, y, key, ...) {
  list(geom = geom, data = data.frame(x = x, y = y, key = rep_len(key, length(x)), ...))
}

point_style <- function(key, label, shape, fill = NA, size = 1.3, colour = ink) {
  data.frame(key, label, colour, fill, shape, size, linetype = NA, width = NA)
}

line_style <- function(key, label, colour = ink, linetype = "solid", width = 2) {
  data.frame(key, label, colour, fill = NA, shape = NA, size = NA, linetype, width)
}

ink <- "#222222"
faint_ink <- "#666666"

# Keyed by a class's position in the model, so it looks the same whatever else is in view.
class_styles <- function(classes, size = 1.3) {
  index <- seq_along(classes)
  colours <- class_colours(length(classes))
  shapes <- rep_len(c(21, 24, 22, 23, 25), length(classes))
  rbind(
    point_style(class_key(index), classes, shapes, colours, size),
    point_style(region_key(index), NA, NA, tint(colours))
  )
}

# A bare 0 or TRUE in a legend says little, so it gets the response's name.
class_labels <- function(fit) {
  name <- fit$blueprint$response
  if (!all(grepl("^(-?[0-9]+|TRUE|FALSE)$", fit$classes))) {
    return(fit$classes)
  }
  paste(if (isTRUE(nchar(name) <= 10)) paste(name, "=") else "Class", fit$classes)
}

class_key <- function(index) sprintf("class %d", index)

region_key <- function(index) sprintf("region %d", index)

max_distinct_colours <- 8L

# Both palettes stay distinct under the common kinds of colour blindness.
class_colours <- function(n) {
  okabe_ito <- unname(grDevices::palette.colors(palette = "Okabe-Ito")[c(6, 2, 4, 8, 5, 7, 3, 9)])
  if (n <= max_distinct_colours) okabe_ito[seq_len(n)] else grDevices::hcl.colors(n, "viridis")
}

tint <- function(colours, strength = 0.22) {
  grDevices::rgb(t(255 - strength * (255 - grDevices::col2rgb(colours))), maxColorValue = 255)
}

point_size <- function(n_points) {
  max(0.55, min(1.7, 2.3 - 0.5 * log10(n_points)))
}

# Rings go around some of the points, and must not bury them when they are many.
ring_style <- function(key, label, point_size, n_rings) {
  scale <- if (n_rings == 1) 2.3 else if (n_rings <= 30) 1.9 else 1.5
  point_style(key, label, shape = 1, size = scale * point_size)
}

# A handful of points, such as a gate's four corners, needs room for lines to pass around them.
data_window <- function(values) {
  padded_range(values, if (length(values) <= 8) 0.3 else 0.08)
}

padded_range <- function(values, share) {
  limits <- range(values, finite = TRUE)
  width <- diff(limits)
  limits + c(-1, 1) * if (width > 0) share * width else max(1, abs(limits[1]) * share)
}

evenly_spaced <- function(n, count) {
  as.integer(round(seq(1, max(n, 1), length.out = min(n, count))))
}

# Steps of the golden ratio: spread evenly over 0 to 1 with no period, and no random numbers used.
scattered <- function(index) (index * (sqrt(5) - 1) / 2) %% 1

short_number <- function(x) {
  vapply(x, format, "", digits = 3, USE.NAMES = FALSE)
}

count_of <- function(n, noun) paste0(show_count(n), " ", noun, if (n != 1) "s")

# The user's `main`, `sub`, `xlab` and `ylab` win over the computed ones.
relabel <- function(picture, main = NULL, sub = NULL, xlab = NULL, ylab = NULL) {
  picture$title <- main %||% picture$title
  picture$subtitle <- sub %||% picture$subtitle
  picture$x$label <- xlab %||% picture$x$label
  picture$y$label <- ylab %||% picture$y$label
  picture
}

recolour <- function(picture, col, n_classes, call) {
  if (is.null(col)) {
    return(picture)
  }
  if (length(col) != n_classes) {
    cli_abort("{.arg col} must have {n_classes} colours, not {length(col)}.", call = call)
  }
  index <- seq_len(n_classes)
  col <- tint(col, strength = 1)
  fills <- stats::setNames(c(col, tint(col)), c(class_key(index), region_key(index)))
  changed <- picture$styles$key %in% names(fills)
  picture$styles$fill[changed] <- fills[picture$styles$key[changed]]
  picture
}

check_limits <- function(limits, arg = rlang::caller_arg(limits), call = caller_env()) {
  valid <- is.numeric(limits) && length(limits) == 2 && all(is.finite(limits))
  if (!is.null(limits) && !(valid && limits[1] < limits[2])) {
    given <- if (is.numeric(limits)) toString(first_few(limits)) else describe(limits)
    cli_abort("{.arg {arg}} must be two finite, increasing numbers, not {given}.", call = call)
  }
}
