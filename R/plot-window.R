# A window is a list with the axes `x` and `y`, and perhaps `asp`: the length of one unit of y
# divided by that of one unit of x.

# An axis has the user's `limits`, which are then `fixed`, or else those that are `fitting`. It may
# have `levels` if positions 1, 2... stand for categories, `time` (the attributes of dates and
# durations), `n_ticks`, and the flags `whole` (for counts), `grid` and `hidden`.
new_axis <- function(label, fitting, limits = NULL, ...) {
  list(label = label, limits = limits %||% fitting, fixed = !is.null(limits), ...)
}

category_axis <- function(label, levels) {
  new_axis(label, limits = c(0.5, length(levels) + 0.5), levels = levels)
}

hidden_axis <- function() new_axis(NULL, limits = c(-1, 1), levels = character(), hidden = TRUE)

# The window around `places`, a matrix with a column for each of one or two axes.
new_window <- function(labels, places, view, ...) {
  axis <- function(j, limits) new_axis(labels[j], padded_range(places[, j], ...), limits)
  list(x = axis(1, view$xlim), y = if (ncol(places) == 2) axis(2, view$ylim) else hidden_axis())
}

check_limits <- function(limits, arg = rlang::caller_arg(limits), call = caller_env()) {
  valid <- is.numeric(limits) && length(limits) == 2 && all(is.finite(limits))
  if (!is.null(limits) && !(valid && limits[1] < limits[2])) {
    given <- if (is.numeric(limits)) toString(first_few(limits)) else describe(limits)
    cli_abort("{.arg {arg}} must be two finite, increasing numbers, not {given}.", call = call)
  }
}

# A handful of points, such as a gate's four corners, needs room for lines to pass around them.
padded_range <- function(values, share = if (length(values) <= 8) 0.3 else 0.08) {
  limits <- range(values, finite = TRUE)
  width <- diff(limits)
  limits + c(-1, 1) * if (width > 0) share * width else max(1, abs(limits[1]) * share)
}

window_spans <- function(window) c(diff(window$x$limits), diff(window$y$limits))

window_centre <- function(window) c(mean(window$x$limits), mean(window$y$limits))

# Places as shares of the window: 0 at its lower left corner and 1 at its upper right.
window_shares <- function(places, window) {
  t((t(places) - window_centre(window)) / window_spans(window)) + 0.5
}

# Widens the window until each of `places` lies inside, clear of the edges by `padding`.
widen_window <- function(window, places, padding = 0.1) {
  for (j in 1:2) {
    axis <- window[[c("x", "y")[j]]]
    if (!axis$fixed && nrow(places) > 0) {
      room <- padding * diff(range(axis$limits, places[, j]))
      window[[c("x", "y")[j]]]$limits <- range(axis$limits, places[, j] - room, places[, j] + room)
    }
  }
  window
}

# Widens the window so that each line crosses it. `planes` has a column per line. A line further
# from the centre than `reach` windows stays out of view, as showing it would crush the points.
hold_lines <- function(window, planes, reach = 2.5) {
  spans <- window_spans(window)
  slopes <- t(planes[2:3, , drop = FALSE] * spans)
  heights <- as.vector(c(1, window_centre(window)) %*% planes)
  # The way from the centre to the nearest point of each line, measured in windows.
  ways <- -heights * slopes / rowSums(slopes^2)
  near <- which(rowSums(ways^2) <= reach^2 & pmax(abs(ways[, 1]), abs(ways[, 2])) > 0.45)
  widen_window(window, t(window_centre(window) + t(ways[near, , drop = FALSE]) * spans))
}

# Angles are true only on equal axes, and those make sense only for quantities of like size.
has_like_axes <- function(window) {
  spans <- window_spans(window)
  is.null(window$x$levels) && is.null(window$y$levels) && max(spans) < 5 * min(spans)
}

# With `asp` the window's shape is that of the plotting area. Its short side grows, so that the area
# is never a thin strip.
shape_window <- function(window, asp) {
  if (!isTRUE(asp > 0)) {
    return(window)
  }
  spans <- window_spans(window)
  half <- c(spans[2] * asp, 0.7 * spans[1] / asp) / 2
  window$asp <- asp
  widen_window(window, rbind(window_centre(window) - half, window_centre(window) + half), 0)
}
