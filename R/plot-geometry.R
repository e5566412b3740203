# Exact shapes for scores that are linear in the picture's axes. A plane is `c(constant, x, y)`.
# Clipping never divides by a weight, so vertical lines and zero weights are ordinary cases.

window_corners <- function(x, y) {
  cbind(x$limits[c(1, 2, 2, 1)], y$limits[c(1, 1, 2, 2)])
}

# The part of a convex polygon where the plane is positive (Sutherland and Hodgman).
clip_polygon <- function(corners, plane) {
  height <- plane_height(corners, plane)
  if (!any(height > 0)) {
    return(corners[0, , drop = FALSE])
  }
  candidates <- rbind(corners, edge_crossings(corners, height))
  crosses <- sign(height) * sign(rotate(height)) < 0
  around <- order(rep(seq_along(height), 2))
  candidates[around[c(height >= 0, crosses)[around]], , drop = FALSE]
}

# Where the plane is zero within a convex polygon: two ends, or no rows.
zero_line <- function(corners, plane) {
  height <- plane_height(corners, plane)
  if (all(height == 0)) {
    return(corners[0, , drop = FALSE])
  }
  crosses <- sign(height) * sign(rotate(height)) < 0
  rbind(corners, edge_crossings(corners, height))[c(height == 0, crosses), , drop = FALSE]
}

plane_height <- function(corners, plane) {
  plane[1] + corners[, 1] * plane[2] + corners[, 2] * plane[3]
}

edge_crossings <- function(corners, height) {
  following <- corners[rotate(seq_along(height)), , drop = FALSE]
  corners + height / (height - rotate(height)) * (following - corners)
}

rotate <- function(x) c(x[-1], x[1])[seq_along(x)]

clip_by_all <- function(corners, planes) {
  Reduce(clip_polygon, asplit(planes, 2), corners)
}

# `planes` has a column of scores per class. The best score wins, and a tie goes to the first.
linear_regions <- function(planes, window) {
  rivals <- which(!duplicated(t(planes)))
  region_among <- function(k, others) {
    clip_by_all(window, planes[, k] - planes[, others, drop = FALSE])
  }
  areas <- lapply(rivals, function(k) region_among(k, setdiff(rivals, k)))
  in_view <- vapply(areas, nrow, 1L) > 0
  classes <- rivals[in_view]
  pairs <- if (length(classes) > 1) utils::combn(classes, 2, simplify = FALSE)
  borders <- lapply(pairs, function(pair) {
    contested <- region_among(pair[1], setdiff(classes, pair))
    zero_line(contested, planes[, pair[1]] - planes[, pair[2]])
  })
  list(areas = areas[in_view], classes = classes, borders = borders)
}
