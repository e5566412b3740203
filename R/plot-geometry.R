# Exact shapes for scores that are linear in the picture's axes. A plane is `c(constant, x, y)`.
# Clipping never divides by a weight, so vertical lines and zero weights are ordinary cases.

window_corners <- function(window) {
  cbind(window$x$limits[c(1, 2, 2, 1)], window$y$limits[c(1, 1, 2, 2)])
}

plane_height <- function(places, plane) plane[1] + places[, 1] * plane[2] + places[, 2] * plane[3]

# Cuts a convex polygon with a plane (Sutherland and Hodgman). Returns the part where the plane is
# `positive`, and the two ends of the line where it is `zero`. Either may have no rows.
cut_polygon <- function(corners, plane) {
  height <- plane_height(corners, plane)
  following <- seq_along(height) %% length(height) + 1
  crosses <- sign(height) * sign(height[following]) < 0
  crossings <- corners + height / (height - height[following]) * (corners[following, ] - corners)
  around <- order(rep(seq_along(height), 2))
  keep <- function(kept) rbind(corners, crossings)[around[c(kept, crosses)[around]], , drop = FALSE]
  list(positive = keep(height >= 0 & any(height > 0)), zero = keep(height == 0 & any(height != 0)))
}

# The part of a window where every column of `planes` is positive.
positive_part <- function(window, planes) {
  clip <- function(corners, plane) cut_polygon(corners, plane)$positive
  Reduce(clip, asplit(planes, 2), window_corners(window))
}

zero_line <- function(plane, window) cut_polygon(window_corners(window), plane)$zero

# `planes` has a column of scores for each of `classes`. The best score wins, and a tie goes to the
# first. For the result, see find_regions().
linear_regions <- function(planes, classes, window) {
  rivals <- which(!duplicated(t(planes)))
  region_among <- function(k, others) {
    positive_part(window, planes[, k] - planes[, others, drop = FALSE])
  }
  areas <- lapply(rivals, function(k) region_among(k, setdiff(rivals, k)))
  in_view <- rivals[vapply(areas, nrow, 1L) > 0]
  pairs <- if (length(in_view) > 1) utils::combn(in_view, 2, simplify = FALSE)
  borders <- lapply(pairs, function(pair) {
    contested <- region_among(pair[1], setdiff(in_view, pair))
    cut_polygon(contested, planes[, pair[1]] - planes[, pair[2]])$zero
  })
  list(areas = areas, classes = classes[rivals], borders = borders, planes = planes)
}
