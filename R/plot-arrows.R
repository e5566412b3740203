# The weights as arrows among the points. Such an arrow is at right angles to the boundary, and
# points to the positive side. The intercept has no direction here, and is not part of it.

# Sets the window of `slice` for the boundaries of one or more `planes` (see slice_planes()), and
# decides on arrows: `wanted` is TRUE, FALSE, or NULL for wherever they make sense.
frame_boundaries <- function(slice, planes, wanted, view) {
  asp <- view$asp
  planes <- Filter(length, planes)
  is_single_line <- length(planes) > 0 && ncol(planes[[1]]) == 2
  if (is_single_line) {
    lines <- vapply(planes, function(plane) plane[, 2], numeric(3))
    slice <- hold_lines(slice, lines)
  }
  is_possible <- is_single_line && length(slice$axes) == 2 && isTRUE((asp %||% 1) == 1)
  if (isTRUE(wanted) && !is_possible) {
    cli_abort(
      "Arrows need a linear model of two classes, two numeric {.arg features} and equal axes.",
      call = view$call
    )
  }
  if (is_possible && (wanted %||% (!is.null(asp) || has_like_axes(slice)))) {
    return(fit_arrows(shape_window(slice, 1), t(lines[2:3, , drop = FALSE])))
  }
  shape_window(slice, asp)
}

# Arrows start at the origin, where the added vector points along the row that it came from. If the
# origin is far from the points they start at the centre. They share one round `scale`, which is 1
# if they are then neither too long nor too short to see.
fit_arrows <- function(window, weights) {
  spans <- window_spans(window)
  growth <- 0.3 * !c(window$x$fixed, window$y$fixed)
  centre <- window_centre(window)
  tail <- if (all(abs(centre) < (0.45 + growth) * spans)) c(0, 0) else centre
  limits <- cbind(window$x$limits, window$y$limits) + outer(c(-1, 1), (growth - 0.02) * spans)
  room <- ifelse(t(weights) > 0, limits[2, ] - tail, tail - limits[1, ])
  largest <- min(room / abs(t(weights)), 0.75 * max(spans) / sqrt(rowSums(weights^2)))
  scale <- if (is.finite(largest) && (largest < 1 || largest > 3)) round_down(largest) else 1
  window <- widen_window(window, t(tail + scale * t(rbind(0, weights))), 0.06)
  c(shape_window(window, 1), list(arrows = list(tail = tail, scale = scale)))
}

# The largest of 1, 2, 5, 10, 20... and their tenths that is not above `x`.
round_down <- function(x) {
  candidates <- c(0.5, 1, 2, 5) * 10^floor(log10(x))
  max(candidates[candidates <= x])
}

# Arrows between the tips of the weights in the rows of `from` and `to`, if the window has arrows.
weight_arrows <- function(window, from, to, ...) {
  arrows <- window$arrows
  if (!is.null(arrows)) {
    tips <- function(weights) t(arrows$tail + arrows$scale * t(weights))
    remark <- if (arrows$scale != 1) gettextf("Arrows at scale %s", arrows$scale) else NA
    c(arrow_layer(tips(from), tips(to), ...), line_layer(NULL, "scale", remark, linetype = "blank"))
  }
}
