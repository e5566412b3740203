# The picture of a model's regions, and that of its points alone.

max_numbered_points <- 60L

regions_picture <- function(fit, view) {
  rows <- labelled_rows(fit, view)
  is_default <- is.null(view$features) && is.null(view$at) && !isTRUE(view$arrows)
  is_projectable <- !is.null(rows) && !is.null(fit$coefficients) && length(fit$classes) <= 3
  is_projected <- is_default && is_projectable && needs_projection(fit, rows)
  slice <- if (is_projected) new_projection(fit, rows, view) else new_slice(fit, rows, view)
  planes <- slice_planes(fit, slice, view$call)
  slice <- frame_boundaries(slice, list(planes), isTRUE(view$arrows), view)
  regions <- find_regions(fit, slice, view, planes)
  lines <- c(
    boundary_layer(regions, slice, "boundary", gettext("Boundary")),
    weight_arrows(slice, cbind(0, 0), t(planes[2:3, 2]), "weights", gettext("Weights"), accent_ink)
  )
  wrong <- misclassified(fit, rows, slice$shown)
  rings <- if (NROW(wrong) > 0) ring_layer(wrong, "wrong", gettext("Misclassified"), slice$size)
  subtitle <- c(slice$note, if (!is.null(rows)) describe_points(slice, NROW(wrong)))
  scatter_picture(slice, view, regions, lines, rings, gettext("Decision regions"), subtitle)
}

misclassified <- function(fit, rows, points) {
  if (nrow(points) > 0) {
    predicted <- stats::predict(fit, rows$predictors[points$row, , drop = FALSE])
    points[which(match(as.character(predicted), fit$classes) != points$class), ]
  }
}

describe_points <- function(slice, n_wrong) {
  sentence <- if (length(slice$held) > 0) {
    gettext("Misclassified, using all variables: %s of %s.")
  } else {
    gettext("Misclassified: %s of %s.")
  }
  total <- nrow(slice$points)
  c(
    sprintf(sentence, show_count(n_wrong), rows_text(nrow(slice$shown))),
    if (nrow(slice$shown) < total) gettextf("The points are drawn from %s.", rows_text(total)),
    if (any(slice$shown$extra > 0.5)) gettext("A larger symbol stands for more rows.")
  )
}

# Nothing here depends on the weights, which are the answer to the question.
points_picture <- function(fit, view) {
  slice <- new_slice(fit, labelled_rows(fit, view) %||% abort_no_rows("data", view$call), view)
  slice <- shape_window(slice, view$asp %||% if (has_like_axes(slice)) 1)
  slice$x$grid <- slice$y$grid <- TRUE
  places <- as.matrix(slice$shown[c("x", "y")])
  numbers <- if (nrow(places) <= max_numbered_points) {
    label_layer(lapply(asplit(places, 1), rbind), slice$shown$row, places, slice, size = 0.85)
  }
  scatter_picture(slice, view, NULL, NULL, numbers, rows_text(nrow(places)), NULL)
}
