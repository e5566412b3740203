# The rows as points.

max_drawn_points <- 5000L
max_numbered_points <- 60L

# The points alone. Nothing here depends on the weights, which are the answer to the question.
points_picture <- function(fit, view, call) {
  rows <- labelled_rows(fit, view$data, view$y, call) %||% abort_no_rows("data", call)
  slice <- new_slice(fit, rows, view$features, NULL, view$xlim, view$ylim, call)
  slice <- shape_window(slice, view$asp %||% if (has_like_axes(slice)) 1)
  slice$x$grid <- slice$y$grid <- TRUE
  points <- drawn_points(slice)
  numbers <- if (nrow(points) <= max_numbered_points) {
    places <- as.matrix(points[c("x", "y")])
    label_layer(lapply(asplit(places, 1), rbind), points$row, places, slice)
  }
  styles <- class_styles(model_class_labels(fit), view, point_size(nrow(points)), call)
  slice_picture(list(class_layer(points), numbers), styles, slice, rows_text(nrow(points)), NULL)
}

drawn_points <- function(slice) {
  points <- slice$points
  if (!is.null(points)) {
    rows <- spread_rows(which(is.finite(points$x) & is.finite(points$y) & !is.na(points$class)))
    with_crowding(cbind(points[rows, ], row = rows))
  }
}

spread_rows <- function(rows, count = max_drawn_points) {
  sort(utils::head(rows[order(scattered(rows))], count))
}

# Rows at one place would hide each other. So each class there gets one symbol, with `extra` size
# for its number of rows, and a rim that shows around those of the rarer classes.
with_crowding <- function(points) {
  place <- paste(points$x, points$y)
  symbol <- paste(place, points$class)
  first <- match(symbol, symbol)
  count <- tabulate(first, length(first))
  heads <- which(count > 0)[order(count[count > 0])]
  within <- function(f) stats::ave(count[heads], place[heads], FUN = f)
  extra <- within(cumsum)^0.25 - 1 + 0.8 * (within(seq_along) - 1)
  cbind(points, extra = extra[match(first, heads)])
}

# The largest symbols go first, so that they cover none of the others.
point_layer <- function(points, key) {
  if (NROW(points) > 0) {
    data <- unique(data.frame(x = points$x, y = points$y, key = key, extra = points$extra %||% 0))
    list(geom = "point", data = data[order(-data$extra), ])
  }
}

class_layer <- function(points) point_layer(points, class_key(points$class))

# Rings around some of the points. A few are bold, and their white halo makes them stand out from a
# crowd. Many are fine, so as not to bury the points.
ring_parts <- function(points, key, label, point_size, boldest = 0.7) {
  ring <- point_layer(points, key)
  boldness <- min(boldest, NROW(ring$data)^-0.3)
  size <- 1.4 * point_size + 2 * boldness
  widths <- c(3, 8 * boldness) * boldness
  styles <- point_style(c(key, "halo"), c(label, NA), 1, NA, size, c(accent_ink, "white"), widths)
  list(ring = ring, halo = point_layer(points, "halo"), styles = styles)
}
