# A layer holds marks of one `geom`: "area", "line", "point" or "text". Its `data` has their `x`,
# `y` and `key`, and its `styles` say how each key looks. A style with a `label` is in the legend.
# Text has its own `label`, and may be turned by an `angle` or stand at one `side` of its place.

ink <- "#222222"
faint_ink <- "#666666"
accent_ink <- "#C00000"
grid_ink <- "#E8E8E8"

# The layer comes inside a list, so that c() joins layers, and passes over any that are NULL.
new_layer <- function(geom, data, key, label = NA, colour = ink, fill = NA, shape = NA, size = NA,
                      width = NA, linetype = NA, arrow = FALSE) {
  looks <- mget(c("key", "label", "colour", "fill", "shape", "size", "width", "linetype", "arrow"))
  styles <- list2DF(lapply(looks, rep_len, length(key)))
  list(list(geom = geom, data = data, styles = styles))
}

# Each of `shapes` is a matrix of x and y. The shape's `kind` says which key it has.
join_shapes <- function(shapes, key, kind = seq_along(key)) {
  sizes <- vapply(shapes, nrow, 1L)
  corners <- do.call(rbind, c(list(matrix(0, 0, 2)), shapes))
  group <- rep(seq_along(shapes), sizes)
  keys <- rep_len(key[kind], length(shapes))
  data.frame(x = corners[, 1], y = corners[, 2], group, key = keys[group])[sizes[group] > 1, ]
}

# A polygon inside another with the same key is a hole in it.
area_layer <- function(polygons, key, fill, label = NA, ...) {
  new_layer("area", join_shapes(polygons, key, ...), key, label, ink, fill, shape = 22, width = 1)
}

line_layer <- function(paths, key, label = NA, colour = ink, linetype = "solid", width = 2, ...) {
  data <- join_shapes(paths, key)
  new_layer("line", data, key, label, colour, width = width, linetype = linetype, ...)
}

# `from` and `to` are matrices of x and y. An arrow of no length has no direction, and is left out.
arrow_layer <- function(from, to, ...) {
  paths <- lapply(seq_len(nrow(from)), function(i) unique(rbind(from[i, ], to[i, ])))
  line_layer(paths, ..., arrow = TRUE)
}

# `places` has x and y in its first two columns, and may have a column of `extra` size. The largest
# symbols go first, so that they cover none of the others.
point_layer <- function(places, key, label, shape, fill = NA, size = 1.3, colour = ink,
                        width = pmin(size / 1.6, 1), kind = seq_along(key)) {
  places <- as.data.frame(places)
  data <- data.frame(
    x = places[[1]], y = places[[2]], key = rep_len(key[kind], nrow(places)),
    extra = places$extra %||% numeric(nrow(places))
  )
  new_layer("point", data[order(-data$extra), ], key, label, colour, fill, shape, size, width)
}

named_colours <- function(name) grDevices::palette.colors(palette = name)

# Okabe and Ito's colours stay distinct under colour blindness.
few_colours <- named_colours("Okabe-Ito")[c(6, 2, 4, 8, 5, 7, 3, 9)]
many_colours <- c(named_colours("Tableau 10"), named_colours("Polychrome 36")[-(1:2)])

view_colours <- function(view, n) {
  tint(rep_len(view$col %||% if (n <= length(few_colours)) few_colours else many_colours, n), 1)
}

tint <- function(colours, strength = 0.22) {
  grDevices::rgb(t(255 - strength * (255 - grDevices::col2rgb(colours))), maxColorValue = 255)
}
