# Where each class is predicted: exact polygons if the scores are linear, else from a grid of cells.

# Regions are the polygons `areas`, the `classes` that they belong to, the `borders` between them,
# and any `planes` that they came from.
find_regions <- function(fit, slice, view, planes = slice_planes(fit, slice, view$call)) {
  if (is.null(planes)) {
    affordable <- max(40, min(250, floor(sqrt(1e10 / scoring_work(fit)))))
    return(sampled_regions(fit, slice, view$resolution %||% affordable))
  }
  linear_regions(planes, contest_order(fit), slice)
}

# Each class's score as a plane over the picture (see plot-geometry.R), or NULL if it is curved.
slice_planes <- function(fit, slice, call) {
  if (!is.null(slice$planes) || !is_linear_slice(fit, slice)) {
    return(slice$planes)
  }
  probes <- encode_new(fit$blueprint, slice_rows(slice, c(0, 1, 0), c(0, 0, 1)), "at", call)
  probes <- cbind(1, as.matrix(probes))
  probes[2:3, ] <- probes[2:3, ] - probes[c(1, 1), ]
  planes <- probes %*% fit$coefficients
  planes[1, ] <- with_ties(planes[1, ], fit)
  class_scores(planes)
}

# With two classes the negative one scores 0 and comes first, so it takes the ties, unless
# with_ties() has given them to the other.
class_scores <- function(scores) {
  if (NCOL(scores) == 1) cbind(numeric(NROW(scores)), scores) else scores
}

with_ties <- function(scores, fit) scores + zero_is_positive(fit) * .Machine$double.xmin

contest_order <- function(fit) order(fit$classes %in% fit$positive)

is_linear_slice <- function(fit, slice) {
  blueprint <- fit$blueprint
  inputs <- match(slice$features, input_labels(blueprint))
  multiplied <- vapply(term_inputs(blueprint), function(term) sum(inputs %in% term) > 1, NA)
  transformed <- slice$features %in% unlist(lapply(input_calls(blueprint), all.vars))
  categorical <- lengths(lapply(slice$axes, `[[`, "levels")) > 0
  !is.null(fit$coefficients) && !any(multiplied, transformed, categorical, has_curves(blueprint))
}

sampled_regions <- function(fit, slice, resolution) {
  grid <- lapply(slice[c("x", "y")], function(axis) {
    seq(axis$limits[1], axis$limits[2], length.out = if (isTRUE(axis$hidden)) 3 else resolution)
  })
  scores <- class_scores(with_ties(grid_scores(fit, slice, grid), fit))
  winner <- max.col(scores, "first")
  best <- cbind(seq_along(winner), winner)
  runner_up <- do.call(pmax, asplit(replace(scores, best, -Inf), 2))
  # Even a tie needs a lead, for a contour to pass beside its cell.
  lead <- pmax(scores[best] - runner_up, 1e-100)
  present <- which(tabulate(winner) > 0)
  heights <- lapply(present, function(k) matrix(ifelse(winner == k, lead, -lead), length(grid$x)))
  outlines <- lapply(heights, positive_outlines, grid)
  list(
    areas = do.call(c, outlines), classes = rep(contest_order(fit)[present], lengths(outlines)),
    # Every border of the first class is also the edge of another.
    borders = do.call(c, lapply(heights[-1], zero_contours, grid))
  )
}

# In batches, so that memory does not grow with the number of variables held fixed.
grid_scores <- function(fit, slice, grid) {
  x <- rep(grid$x, length(grid$y))
  y <- rep(grid$y, each = length(grid$x))
  batch <- max(100, 4e6 %/% length(slice$variables))
  scores <- lapply(seq(1, length(x), by = batch), function(first) {
    cells <- first:min(length(x), first + batch - 1)
    # The window can reach where a term such as log(x) is undefined. Those cells stay blank.
    suppressWarnings(stats::predict(fit, slice_rows(slice, x[cells], y[cells]), type = "score"))
  })
  do.call(rbind, lapply(scores, as.matrix))
}

zero_contours <- function(heights, grid) {
  rlang::local_options(max.contour.segments = 2 * length(heights))
  lines <- grDevices::contourLines(grid$x, grid$y, heights, levels = 0)
  lapply(lines, function(line) cbind(line$x, line$y))
}

# A frame of negative cells, just outside the window, makes every contour a closed polygon.
positive_outlines <- function(heights, grid) {
  framed <- rbind(-1, cbind(-1, replace(heights, is.na(heights), -1), -1), -1)
  zero_contours(framed, lapply(grid, function(at) sort(c(at, padded_range(at, 0.01)))))
}
