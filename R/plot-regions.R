max_drawn_points <- 5000L
max_resolution <- 2000L

regions_picture <- function(fit, slice, resolution, call) {
  regions <- find_regions(fit, slice, resolution, call)
  points <- drawn_points(slice)
  size <- point_size(NROW(points))
  wrong <- points[misclassified(fit, slice, points), ]
  styles <- rbind(
    class_styles(class_labels(fit), size),
    if (NROW(wrong) > 0) ring_style("wrong", "Misclassified", size, nrow(wrong)),
    line_style("boundary", "Boundary"), point_style("name", NA, NA, colour = faint_ink)
  )
  layers <- list(
    regions$fill, shape_layer("line", regions$borders, "boundary"),
    if (length(fit$classes) > max_distinct_colours) region_names(regions$fill, fit$classes, slice),
    class_layer(points),
    if (NROW(wrong) > 0) mark_layer("point", wrong$x, wrong$y, "wrong")
  )
  subtitle <- c(describe_slice(slice), describe_points(slice, points, wrong))
  new_picture(layers, styles, slice$x, slice$y, "Decision regions", subtitle)
}

# With many classes colour alone cannot tell the regions apart, so each is named at its middle.
region_names <- function(fill, classes, window) {
  places <- fill$data
  if (fill$geom == "raster") {
    along <- function(axis, index) axis$limits[1] + diff(axis$limits) * (index - 0.5) / max(index)
    places <- data.frame(
      x = along(window$x, c(row(places))), y = along(window$y, c(col(places))),
      key = fill$keys[places]
    )
  }
  middles <- do.call(rbind, lapply(split(places, places$key), function(region) {
    # A curved region need not contain its mean, so it takes its most central cell.
    distance <- abs(rank(region$x) - nrow(region) / 2) + abs(rank(region$y) - nrow(region) / 2)
    if (fill$geom == "raster") unlist(region[which.min(distance), 1:2]) else colMeans(region[1:2])
  }))
  label <- classes[match(rownames(middles), region_key(seq_along(classes)))]
  mark_layer("text", middles[, 1], middles[, 2], "name", label = label)
}

drawn_points <- function(slice) {
  if (is.null(slice$points)) {
    return(NULL)
  }
  points <- slice$points
  complete <- which(is.finite(points$x) & is.finite(points$y) & !is.na(points$class))
  rows <- sort(utils::head(complete[order(scattered(complete))], max_drawn_points))
  cbind(points[rows, ], row = rows)
}

class_layer <- function(points) {
  if (!is.null(points)) mark_layer("point", points$x, points$y, class_key(points$class))
}

misclassified <- function(fit, slice, points) {
  if (NROW(points) == 0) {
    return(integer())
  }
  predicted <- stats::predict(fit, slice$predictors[points$row, , drop = FALSE])
  which(match(as.character(predicted), fit$classes) != points$class)
}

describe_points <- function(slice, points, wrong) {
  if (is.null(points)) {
    return(NULL)
  }
  total <- nrow(slice$points)
  paste0(
    show_count(nrow(wrong)), " of ", count_of(nrow(points), "point"), " misclassified",
    if (length(slice$held) > 0) " using all variables",
    if (nrow(points) < total) paste0(" (drawn from ", count_of(total, "row"), ")"), "."
  )
}

# The `fill` layer and the `borders` between classes.
find_regions <- function(fit, slice, resolution, call) {
  if (!is.null(resolution)) {
    check_number(resolution, min = 2, max = max_resolution, whole = TRUE, call = call)
  }
  if (!is_linear_slice(fit, slice)) {
    return(sampled_regions(fit, slice, resolution %||% affordable_resolution(fit)))
  }
  probes <- encode_new(fit$blueprint, slice_rows(slice, c(0, 1, 0), c(0, 0, 1)), "at", call)
  probes <- cbind(1, as.matrix(probes))
  probes[2:3, ] <- probes[2:3, ] - probes[c(1, 1), ]
  exact_regions(class_scores(probes %*% fit$coefficients), contest_order(fit), slice)
}

exact_regions <- function(planes, classes, window) {
  found <- linear_regions(planes, window_corners(window$x, window$y))
  fill <- shape_layer("area", found$areas, region_key(classes[found$classes]))
  list(fill = fill, borders = found$borders)
}

# With two classes the negative one scores 0 and comes first, so it takes the ties.
class_scores <- function(scores) {
  if (NCOL(scores) == 1) cbind(0, scores) else scores
}

contest_order <- function(fit) {
  order(fit$classes %in% fit$positive)
}

is_linear_slice <- function(fit, slice) {
  blueprint <- fit$blueprint
  axes <- names(slice$axes)
  inputs <- match(axes, blueprint$formula$labels %||% blueprint$variables)
  multiplied <- vapply(blueprint$design$terms, function(term) sum(inputs %in% term) > 1, NA)
  transformed <- axes %in% unlist(lapply(blueprint$formula$computed, all.vars))
  categorical <- axes %in% names(blueprint$levels)
  !is.null(fit$coefficients) && !any(multiplied, transformed, categorical)
}

affordable_resolution <- function(fit) {
  work_per_cell <- length(fit$blueprint$columns) * (100 + (fit$expansion$size %||% 0))
  max(40, min(250, floor(sqrt(1e10 / work_per_cell))))
}

sampled_regions <- function(fit, slice, resolution) {
  grid <- lapply(list(x = slice$x, y = slice$y), function(axis) {
    seq(axis$limits[1], axis$limits[2], length.out = resolution)
  })
  if (length(slice$axes) == 1) {
    grid$y <- slice$y$limits
  }
  scores <- class_scores(grid_scores(fit, slice, grid))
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
