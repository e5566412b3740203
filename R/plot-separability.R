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
#' @inherit plot.perceptron return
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
  labels <- flat$features %||% if (is.null(flat$plane)) {
    c(gettext("First main direction"), gettext("Second main direction"))
  } else {
    c(gettext("Distance from the boundary"), gettext("Main remaining direction"))
  }
  window <- new_window(labels, flat$places, view)
  if (ncol(flat$places) == 2) {
    is_square <- has_line_among_features(flat) && has_like_axes(window)
    window <- shape_window(window, view$asp %||% if (is_square) 1)
  }
  classes <- class_labels(flat$classes, flat$response)
  scatter <- new_scatter(window, flat$places, flat$class, classes, most = Inf)
  scatter <- c(scatter, list(features = flat$features, is_projection = is.null(flat$features)))
  note <- if (scatter$is_projection) {
    gettextf("A projection of %s features.", show_count(flat$n_features))
  }
  draw <- if (is.null(flat$plane)) hull_picture else band_picture
  with_view(list(draw(result, scatter, note, view)), view)
}

has_line_among_features <- function(flat) !is.null(flat$plane) && !is.null(flat$features)

# The band's edges are where the score is -1 and 1. These planes are positive beyond them.
band_edges <- function(plane) list(-plane - c(1, 0, 0), plane - c(1, 0, 0))

band_picture <- function(result, scatter, note, view) {
  plane <- result$flat$plane
  sides <- lapply(band_edges(plane), cut_polygon, corners = window_corners(scatter))
  edges <- lapply(sides, `[[`, "zero")
  lines <- c(
    line_layer(list(zero_line(plane, scatter)), "boundary", gettext("Widest margin")),
    line_layer(edges, "edge", gettext("Edge of the band"), faint_ink, "dashed", 1.3)
  )
  nearest <- scatter$shown[abs(plane_height(scatter$shown, plane)) < 1 + 1e-6, ]
  rings <- ring_layer(nearest, "nearest", gettext("Nearest rows"), scatter$size)
  margin <- short_number(result$max_margin$margin, 4)
  subtitle <- c(gettextf("Margin: %s on each side of the boundary.", margin), note)
  regions <- list(areas = lapply(sides, `[[`, "positive"), classes = 1:2)
  scatter_picture(scatter, view, regions, lines, rings, verdict_text(result), subtitle)
}

hull_picture <- function(result, scatter, note, view) {
  hulls <- lapply(1:2, function(class) {
    places <- as.matrix(scatter$points[scatter$points$class == class, 1:2])
    corners <- grDevices::chull(places)
    unname(places[c(corners, utils::head(corners, 1)), , drop = FALSE])
  })
  labels <- gettextf("Hull of %s", scatter$classes)
  lines <- line_layer(hulls, paste("hull", 1:2), labels, view_colours(view, 2), width = 2.5)
  common <- result$flat$common
  mark <- if (!is.null(common)) {
    point_layer(t(c(common, 0)), "common", gettext("In both hulls"), 23, accent_ink, 1.7)
  }
  reason <- if (!is.null(common)) {
    gettext("One point lies in both convex hulls, so no line can separate them.")
  } else if (!result$intercept) {
    gettext("The boundary must pass through the origin.")
  }
  regions <- list(areas = hulls, classes = 1:2)
  scatter_picture(scatter, view, regions, lines, mark, verdict_text(result), c(reason, note))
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
  edges <- lapply(band_edges(plane), zero_line, base)
  add_lines(base, list(zero_line(plane, base)), edges, view, gettext("Widest margin"))
}
