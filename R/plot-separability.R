#' Draw the evidence for or against separability
#'
#' For separable classes, this draws the line with the widest margin, as a support vector machine
#' finds it, and the empty band around it. The rows on the edges of the band have rings. For other
#' classes, it draws the convex hull of each and a point that lies in both. More than two features
#' are projected onto a plane, where the band keeps its true width.
#'
#' @param x,object A result of [separability()].
#' @param xlim,ylim Numeric vectors of length two: the window. By default it holds the points.
#' @param ... Words, colours and sizes, as in [plot.perceptron()].
#' @param add `TRUE` to add the line and the edges of its band to the picture on the device, such
#'   as that of a model. `main` then names the line, `col` is its colour, and `lty` its line type.
#' @return `plot()` returns, invisibly, a list of what it drew. `autoplot()` returns a ggplot.
#' @examplesIf rlang::is_installed("nnls")
#' gate <- expand.grid(a = 0:1, b = 0:1)
#' plot(separability(xor(a, b) ~ a + b, gate))
#'
#' plot(textbook_perceptron(a & b ~ a + b, gate))
#' plot(separability(a & b ~ a + b, gate), add = TRUE)
#' @export
plot.perceptron_separability <- function(x, xlim = NULL, ylim = NULL, ..., add = FALSE) {
  given <- list(xlim = xlim, ylim = ylim, ...)
  check_flag(add)
  if (add) {
    return(add_margin(x, given, current_env()))
  }
  draw_pictures(separability_pictures(x, given, axis_parameters, current_env()))
}

# nolint start: object_length_linter. R decides a method's name.
#' @rdname plot.perceptron_separability
#' @exportS3Method ggplot2::autoplot
autoplot.perceptron_separability <- function(object, xlim = NULL, ylim = NULL, ...) {
  given <- list(xlim = xlim, ylim = ylim, ...)
  ggplot_pictures(separability_pictures(object, given, NULL, current_env()))
}
# nolint end

separability_pictures <- function(result, given, also_takes, call) {
  view <- new_view(given, c(one_window, "pch", every_picture, also_takes), call)
  flat <- result$flat
  places <- flat$places
  labels <- flat$features %||% if (is.null(flat$plane)) {
    c(gettext("First main direction"), gettext("Second main direction"))
  } else {
    c(gettext("Distance from the boundary"), gettext("Main remaining direction"))
  }
  x <- numeric_axis(labels[1], view$xlim, data_window(places[, 1]))
  window <- list(x = x, y = number_line_axis())
  if (ncol(places) == 2) {
    window$y <- numeric_axis(labels[2], view$ylim, data_window(places[, 2]))
    is_square <- has_line_among_features(flat) && has_like_axes(window)
    window <- shape_window(window, view$asp %||% if (is_square) 1)
  }
  points <- with_crowding(slice_points(asplit(places, 2), flat$class, window))
  size <- point_size(nrow(points))
  classes <- class_labels(flat$classes, flat$response)
  parts <- if (is.null(flat$plane)) {
    hull_parts(result, points, classes, view)
  } else {
    band_parts(result, points, window, size)
  }
  styles <- rbind(class_styles(classes, view, size, call), parts$styles)
  layers <- c(parts$lines, list(class_layer(points), parts$marks))
  note <- if (is.null(flat$features)) {
    gettextf("A projection of %s features.", show_count(flat$n_features))
  }
  subtitle <- c(parts$subtitle, note)
  picture <- slice_picture(layers, styles, window, verdict_text(result), subtitle, parts$fill)
  picture$plane <- if (!is.null(flat$features)) list(features = flat$features)
  with_view(list(picture), view, call)
}

has_line_among_features <- function(flat) !is.null(flat$plane) && !is.null(flat$features)

# The lines where the score is 0, and where it is -1 and 1.
band_lines <- function(plane, window) {
  corners <- window_corners(window$x, window$y)
  at_score <- function(score) zero_line(corners, plane - c(score, 0, 0))
  list(list(at_score(0)), lapply(c(-1, 1), at_score))
}

band_parts <- function(result, points, window, size) {
  plane <- result$flat$plane
  corners <- window_corners(window$x, window$y)
  sides <- lapply(c(-1, 1), function(side) clip_polygon(corners, side * plane - c(1, 0, 0)))
  lines <- band_lines(plane, window)
  nearest <- points[abs(plane_height(as.matrix(points[1:2]), plane)) < 1 + 1e-6, ]
  rings <- ring_parts(nearest, "nearest", gettext("Nearest rows"), size)
  list(
    fill = shape_layer("area", sides, region_key(1:2)), marks = rings$ring,
    lines = Map(shape_layer, "line", rev(lines), c("edge", "boundary")),
    styles = rbind(
      rings$styles, line_style("boundary", gettext("Widest margin")),
      line_style("edge", gettext("Edge of the band"), faint_ink, "dashed", 1.3)
    ),
    subtitle = gettextf(
      "Margin: %s on each side of the boundary.", short_number(result$max_margin$margin, 4)
    )
  )
}

hull_parts <- function(result, points, classes, view) {
  hulls <- lapply(1:2, function(class) {
    places <- as.matrix(points[points$class == class, 1:2])
    corners <- grDevices::chull(places)
    unname(places[c(corners, utils::head(corners, 1)), , drop = FALSE])
  })
  keys <- paste("hull", 1:2)
  common <- result$flat$common
  has_common <- !is.null(common)
  list(
    fill = shape_layer("area", hulls, region_key(1:2)),
    lines = list(shape_layer("line", hulls, keys)),
    marks = if (has_common) point_layer(list(x = common[[1]], y = c(common, 0)[[2]]), "common"),
    styles = rbind(
      line_style(keys, gettextf("Hull of %s", classes), view_colours(view, 2), width = 2.5),
      if (has_common) point_style("common", gettext("In both hulls"), 23, accent_ink, 1.7)
    ),
    subtitle = if (has_common) {
      gettext("One point lies in both convex hulls, so no line can separate them.")
    } else if (!result$intercept) {
      gettext("The boundary must pass through the origin.")
    }
  )
}

add_margin <- function(result, given, call) {
  view <- new_view(given, added_line, call)
  flat <- result$flat
  if (!has_line_among_features(flat)) {
    cli_abort("Only separable classes with one or two features have a line to add.", call = call)
  }
  base <- picture_on_device(call)
  shown <- base$plane$features %||% flat$features
  if (!setequal(shown, flat$features)) {
    cli_abort("The picture shows {.var {shown}}, not {.var {flat$features}}.", call = call)
  }
  plane <- flat$plane[c(1, 1 + match(shown, flat$features), 3)[1:3]]
  add_lines(base, band_lines(plane, base), view, gettext("Widest margin"))
}
