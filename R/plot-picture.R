# A picture is plain data, computed once and drawn by either base graphics or ggplot2.
#
#   layers     drawn in order: see plot-layers.R
#   styles     those of all the layers, even of the empty ones, with the points' first
#   x, y, asp  the window: see plot-window.R
#   subtitle   a sentence or two, each on a line of its own
new_picture <- function(layers, window, title = NULL, subtitle = NULL) {
  is_point <- vapply(layers, `[[`, "", "geom") == "point"
  styles <- do.call(rbind, lapply(layers[order(!is_point)], `[[`, "styles"))
  list(
    layers = Filter(function(layer) nrow(layer$data) > 0, layers),
    styles = styles[!duplicated(styles$key), ], x = window$x, y = window$y, asp = window$asp,
    title = title, subtitle = subtitle
  )
}

legend_entries <- function(styles) styles[!is.na(styles$label) & nzchar(styles$label), ]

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

# About this many letters fit across one of several panels.
panel_letters <- 20L

# The style of each row of a layer's data.
styles_of <- function(data, picture) {
  style <- picture$styles[match(data$key, picture$styles$key), ]
  replace(style, "size", style$size + (data$extra %||% 0))
}

axis_ticks <- function(axis) {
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

evenly_spaced <- function(n, count) {
  as.integer(round(seq(1, max(n, 1), length.out = min(n, count))))
}

# Steps of the golden ratio: spread evenly over 0 to 1 with no period, and no random numbers used.
scattered <- function(index) (index * (sqrt(5) - 1) / 2) %% 1
