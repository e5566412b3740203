# Points of some classes in a window, over the regions of those classes. Pictures of models, of
# replays, of separability and of plain weights are all made of this.

max_drawn_points <- 5000L

# A scatter is a window with these as well:
#
#   points   the `x`, `y` and `class` of each row of `places`, a matrix with one or two columns
#   shown    those that are drawn, with the number of their `row`; `size` is that of their symbols
#   classes  the names of the classes
#
# Its maker adds the names of the `features` on the axes, or says that it `is_projection`.
new_scatter <- function(window, places, class, classes, most = max_drawn_points) {
  x <- places[, 1]
  y <- if (ncol(places) == 2) places[, 2] else number_line_heights(x, class, window)
  points <- data.frame(x, y, class)
  row <- spread_rows(which(is.finite(x) & is.finite(y) & !is.na(class)), most)
  shown <- with_crowding(cbind(points[row, ], row))
  size <- max(0.55, min(1.7, 2.3 - 0.5 * log10(length(row))))
  c(window, list(points = points, shown = shown, size = size, classes = classes))
}

# On a number line, classes whose points would cover each other are set a little apart.
number_line_heights <- function(x, class, window) {
  along <- order(x)
  is_close <- diff(x[along]) < 0.03 * diff(window$x$limits) & diff(class[along]) != 0
  n_classes <- max(1, class, na.rm = TRUE)
  gap <- if (any(is_close, na.rm = TRUE)) min(0.6, 1.6 / n_classes) else 0
  gap * ((n_classes + 1) / 2 - class)
}

spread_rows <- function(rows, count = max_drawn_points) {
  sort(utils::head(rows[order(scattered(rows))], count))
}

# Rows at one place would hide each other. So each class there gets one symbol, with `extra` size
# for its number of rows, and a rim that shows around those of the rarer classes. It is drawn for
# the row that `is_first`.
with_crowding <- function(points) {
  place <- paste(points$x, points$y)
  symbol <- paste(place, points$class)
  first <- match(symbol, symbol)
  count <- tabulate(first, length(first))
  heads <- which(count > 0)[order(count[count > 0])]
  within <- function(f) stats::ave(count[heads], place[heads], FUN = f)
  extra <- within(cumsum)^0.25 - 1 + 0.8 * (within(seq_along) - 1)
  cbind(points, extra = extra[match(first, heads)], is_first = count > 0)
}

# The layers `under` and `over` the points are the maker's own. For `regions`, see find_regions().
scatter_picture <- function(scatter, view, regions, under, over, title, subtitle) {
  if (isTRUE(scatter$y$hidden)) {
    # With one variable, the points stand on a number line in a low strip, whatever its units.
    ticks <- lapply(axis_ticks(scatter$x)$at, cbind, c(-0.1, 0.1))
    line <- c(list(cbind(scatter$x$limits, 0)), ticks)
    under <- c(line_layer(line, "number line", NA, faint_ink, width = 1.3), under)
    scatter$asp <- 0.3 * diff(scatter$x$limits) / diff(scatter$y$limits)
  }
  tints <- tint(view_colours(view, length(scatter$classes)))
  fill <- area_layer(regions$areas, paste("region", seq_along(tints)), tints, NA, regions$classes)
  dots <- class_layer(scatter$shown[scatter$shown$is_first, ], scatter$classes, scatter$size, view)
  picture <- new_picture(c(fill, under, dots, over), scatter, title, subtitle)
  # Boundaries that are added later need to know which variables are shown and held.
  plane <- list(features = scatter$features, held = scatter$held)
  c(picture, list(plane = if (!isTRUE(scatter$is_projection)) plane))
}

# Keyed by a class's position in the model, so it looks the same whatever else is in view.
class_layer <- function(points, classes, size, view) {
  n <- length(classes)
  if (!length(view$col) %in% c(0, n)) {
    cli_abort("{.arg col} must have {n} colours, not {length(view$col)}.", call = view$call)
  }
  colours <- view_colours(view, n)
  shapes <- rep_len(view$pch %||% c(21, 24, 22, 23, 25), n)
  # Only the symbols from 21 up have a fill. Those below 15 are thin, and would be lost on a tint.
  darker <- grDevices::rgb(t(grDevices::col2rgb(colours)) * 0.6 / 255)
  edges <- ifelse(shapes >= 21, ink, ifelse(shapes >= 15, colours, darker))
  keys <- paste("class", seq_len(n))
  point_layer(points, keys, classes, shapes, colours, size, edges, kind = points$class)
}

# Rings around some of the points. A few are bold, and many are fine, so as not to bury the points.
# A white halo makes them stand out from a crowd.
ring_layer <- function(points, key, label, point_size, has_halo = FALSE) {
  points <- points[!duplicated(points[c("x", "y", "class")]), ]
  boldness <- min(if (has_halo) 1 else 0.7, nrow(points)^-0.3)
  size <- 1.4 * point_size + 2 * boldness
  c(
    if (has_halo) point_layer(points, "halo", NA, 1, NA, size, "white", 8 * boldness^2),
    point_layer(points, key, label, 1, NA, size, accent_ink, 3 * boldness)
  )
}

# The borders of some regions, or a note that says why there are none: they are elsewhere, or the
# scores are the same everywhere.
boundary_layer <- function(regions, window, key, label) {
  line <- line_layer(regions$borders, key, label)
  is_flat <- !is.null(regions$planes) && all(regions$planes[2:3, ] == regions$planes[2:3, 1])
  why <- if (is_flat) gettext("No boundary") else gettext("Boundary out of view")
  # By default the top of the window is padding, with no points in it.
  top <- window$y$limits[2] - diff(window$y$limits) / 15
  note <- data.frame(x = mean(window$x$limits), y = top, key = "note", label = why)
  is_needed <- nrow(line[[1]]$data) == 0
  c(line, new_layer("text", note[is_needed, ], "note", colour = faint_ink, size = 0.85))
}
