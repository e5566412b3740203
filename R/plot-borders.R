# Where each class is predicted: exact polygons if the scores are linear, else a grid of cells.

max_resolution <- 2000L

# The `fill` layer and the `borders` between classes.
find_regions <- function(fit, slice, resolution, call) {
  if (!is.null(resolution)) {
    check_number(resolution, min = 2, max = max_resolution, whole = TRUE, call = call)
  }
  planes <- slice_planes(fit, slice, call)
  if (is.null(planes)) {
    affordable <- max(40, min(250, floor(sqrt(1e10 / scoring_work(fit)))))
    return(sampled_regions(fit, slice, resolution %||% affordable))
  }
  exact_regions(planes, contest_order(fit), slice)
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

exact_regions <- function(planes, classes, window) {
  found <- linear_regions(planes, window_corners(window$x, window$y))
  fill <- shape_layer("area", found$areas, region_key(classes[found$classes]))
  list(fill = fill, borders = found$borders)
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
  axes <- names(slice$axes)
  inputs <- match(axes, input_labels(blueprint))
  multiplied <- vapply(term_inputs(blueprint), function(term) sum(inputs %in% term) > 1, NA)
  transformed <- axes %in% unlist(lapply(input_calls(blueprint), all.vars))
  categorical <- lengths(lapply(slice$axes, `[[`, "levels")) > 0
  !is.null(fit$coefficients) && !any(multiplied, transformed, categorical, has_curves(blueprint))
}

sampled_regions <- function(fit, slice, resolution) {
  grid <- lapply(slice[c("x", "y")], function(axis) {
    seq(axis$limits[1], axis$limits[2], length.out = if (isTRUE(axis$hidden)) 3 else resolution)
  })
  scores <- class_scores(with_ties(grid_scores(fit, slice, grid), fit))
  winner <- max.col(scores, "first")
  present <- which(tabulate(winner) > 0)
  # Every border of the first class is also the edge of another.
  borders <- lapply(present[-1], function(k) {
    rival <- do.call(pmax, lapply(setdiff(present, k), function(j) scores[, j]))
    zero_contours(grid, scores[, k] - rival)
  })
  classes <- matrix(contest_order(fit)[winner], length(grid$x))
  fill <- list(geom = "raster", data = classes, keys = region_key(seq_along(fit$classes)))
  list(fill = fill, borders = do.call(c, borders))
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

zero_contours <- function(grid, lead) {
  if (!any(lead > 0, na.rm = TRUE)) {
    return(list())
  }
  lead[lead == 0] <- -.Machine$double.xmin
  lines <- grDevices::contourLines(grid$x, grid$y, matrix(lead, length(grid$x)), levels = 0)
  lapply(lines, function(line) cbind(line$x, line$y))
}

raster_colours <- function(layer, styles) {
  fills <- styles$fill[match(layer$keys, styles$key)]
  upright <- layer$data[, rev(seq_len(ncol(layer$data))), drop = FALSE]
  # A raster stores its cells row by row, which is the order that they already have.
  structure(fills[upright], dim = rev(dim(upright)), class = "raster")
}
