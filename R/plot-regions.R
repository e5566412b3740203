# The picture of the regions, and the parts that it shares with replays.

regions_picture <- function(fit, view, call) {
  rows <- labelled_rows(fit, view$data, view$y, call)
  is_default <- is.null(view$features) && is.null(view$at) && !isTRUE(view$arrows)
  is_projectable <- !is.null(rows) && !is.null(fit$coefficients) && length(fit$classes) <= 3
  slice <- if (is_default && is_projectable && needs_projection(fit, rows)) {
    new_projection(fit, rows, view$xlim, view$ylim, call)
  } else {
    new_slice(fit, rows, view$features, view$at, view$xlim, view$ylim, call)
  }
  planes <- slice_planes(fit, slice, call)
  slice <- frame_boundaries(slice, list(planes), isTRUE(view$arrows), view$asp, call)
  regions <- find_regions(fit, slice, view$resolution, call)
  points <- drawn_points(slice)
  size <- point_size(NROW(points))
  wrong <- misclassified(fit, slice, points)
  arrow <- weight_arrows(slice$arrows, planes, is_replay = FALSE)
  rings <- ring_parts(wrong, "wrong", gettext("Misclassified"), size)
  styles <- rbind(
    class_styles(model_class_labels(fit), view, size, call), if (NROW(wrong) > 0) rings$styles,
    line_style("boundary", gettext("Boundary")), arrow$styles
  )
  layers <- list(
    shape_layer("line", regions$borders, "boundary"), arrow$layer,
    class_layer(points), rings$ring, missing_boundary(regions$borders, planes, slice)
  )
  subtitle <- c(slice$note, describe_points(slice, points, wrong))
  slice_picture(layers, styles, slice, gettext("Decision regions"), subtitle, regions$fill)
}

# `plane` records which variables are shown and held, for boundaries that are added later.
slice_picture <- function(layers, styles, slice, title, subtitle, fill = NULL) {
  if (isTRUE(slice$y$hidden)) {
    # With one variable, the points stand on a number line in a low strip, whatever its units.
    ticks <- lapply(axis_ticks(slice$x)$at, cbind, c(-0.1, 0.1))
    line <- shape_layer("line", c(list(cbind(slice$x$limits, 0)), ticks), "number line")
    layers <- c(list(line), layers)
    slice$asp <- 0.3 * diff(slice$x$limits) / diff(slice$y$limits)
  }
  styles <- rbind(
    styles, text_style(c("note", "number"), colour = c(faint_ink, ink), size = 0.85),
    line_style("number line", NA, faint_ink, width = 1.3)
  )
  layers <- c(list(fill), layers)
  picture <- new_picture(layers, styles, slice$x, slice$y, title, subtitle, slice$asp)
  picture$plane <- if (!is.null(slice$axes)) list(features = names(slice$axes), held = slice$held)
  picture
}

# Says why a picture has no line: it is elsewhere, or the scores are the same everywhere.
missing_boundary <- function(borders, planes, window) {
  if (any(vapply(borders, nrow, 1L) > 1)) {
    return(NULL)
  }
  is_flat <- !is.null(planes) && all(planes[2:3, ] == planes[2:3, 1])
  label <- if (is_flat) gettext("No boundary") else gettext("Boundary out of view")
  # By default the top of the window is padding, with no points in it.
  top <- window$y$limits[2] - diff(window$y$limits) / 15
  mark_layer("text", mean(window$x$limits), top, "note", label = label)
}

misclassified <- function(fit, slice, points) {
  if (NROW(points) > 0) {
    predicted <- stats::predict(fit, slice$predictors[points$row, , drop = FALSE])
    points[which(match(as.character(predicted), fit$classes) != points$class), ]
  }
}

describe_points <- function(slice, points, wrong) {
  if (is.null(points)) {
    return(NULL)
  }
  sentence <- if (length(slice$held) > 0) {
    gettext("Misclassified, using all variables: %s of %s.")
  } else {
    gettext("Misclassified: %s of %s.")
  }
  total <- nrow(slice$points)
  c(
    sprintf(sentence, show_count(NROW(wrong)), rows_text(nrow(points))),
    if (nrow(points) < total) gettextf("The points are drawn from %s.", rows_text(total)),
    if (any(points$extra > 0.5)) gettext("A larger symbol stands for more rows.")
  )
}
