# How the parts of a picture look. A style is one row of a data frame, found by its `key`.

point_style <- function(key, label, shape, fill = NA, size = 1.3, colour = ink,
                        width = pmin(size / 1.6, 1)) {
  data.frame(key, label, colour, fill, shape, size, linetype = NA, width, arrow = FALSE)
}

line_style <- function(key, label, colour = ink, linetype = "solid", width = 2, arrow = FALSE) {
  data.frame(key, label, colour, fill = NA, shape = NA, size = NA, linetype, width, arrow)
}

# With a `label`, this is a remark in the legend that has no symbol.
text_style <- function(key, label = NA, colour = faint_ink, size = 0.8) {
  point_style(key, label, NA, size = size, colour = colour)
}

ink <- "#222222"
faint_ink <- "#666666"
accent_ink <- "#C00000"
grid_ink <- "#E8E8E8"

# Keyed by a class's position in the model, so it looks the same whatever else is in view.
class_styles <- function(classes, view, size, call) {
  index <- seq_along(classes)
  if (!length(view$col) %in% c(0, length(classes))) {
    cli_abort("{.arg col} must have {length(index)} colours, not {length(view$col)}.", call = call)
  }
  colours <- view_colours(view, length(classes))
  shapes <- rep_len(view$pch %||% c(21, 24, 22, 23, 25), length(classes))
  # Only the symbols from 21 up have a fill. Those below 15 are thin, and would be lost on a tint.
  darker <- grDevices::rgb(t(grDevices::col2rgb(colours)) * 0.6 / 255)
  outlines <- ifelse(shapes >= 21, ink, ifelse(shapes >= 15, colours, darker))
  rbind(
    point_style(class_key(index), classes, shapes, colours, size, outlines),
    point_style(region_key(index), NA, NA, tint(colours))
  )
}

class_key <- function(index) sprintf("class %d", index)

region_key <- function(index) sprintf("region %d", index)

# The user's colours, or else Okabe and Ito's, which stay distinct under colour blindness.
view_colours <- function(view, n) {
  named <- function(name) grDevices::palette.colors(palette = name)
  many <- c(named("Tableau 10"), named("Polychrome 36")[-(1:2)])
  few <- named("Okabe-Ito")[c(6, 2, 4, 8, 5, 7, 3, 9)]
  tint(rep_len(view$col %||% if (n <= length(few)) few else many, n), strength = 1)
}

tint <- function(colours, strength = 0.22) {
  grDevices::rgb(t(255 - strength * (255 - grDevices::col2rgb(colours))), maxColorValue = 255)
}

point_size <- function(n_points) max(0.55, min(1.7, 2.3 - 0.5 * log10(n_points)))
