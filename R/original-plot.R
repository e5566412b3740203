#' Draw the regions of a weight vector
#'
#' Colours each cell of a grid by its class, green for 1 and amber for 2, and draws the points on
#' top: red discs for class 1 and blue triangles for class 2. Without `data` there are no points.
#'
#' @param w A numeric vector of length 3: the bias and two weights. Or a linear model of two classes
#'   and two features, whose class 1 is as in [myPerceptron.predict()].
#' @param data A numeric matrix, data frame or sparse matrix of points: two columns, or three with
#'   the constant 1 in front.
#' @param t A vector with the class of each point, 1 or 2.
#' @param xlim,ylim Numeric vectors of length two: the window. By default 0 to 9, widened where a
#'   point lies outside.
#' @param resolution A whole number up to 5,000: the cells along each axis.
#' @param main,xlab,ylab Strings: the title and the axis names.
#' @param ... Further arguments for [graphics::image()], such as `asp`.
#' @param col,pch Vectors of the points' colours and symbols: one for each class, or for each point.
#' @param fill A vector with the colour of each class's region.
#' @return Invisibly, the matrix of classes that was drawn, from [myPerceptron.grid()].
#' @seealso [myPerceptron.boundary()] for a picture with a legend and a window that fits the data,
#'   and [plot.perceptron()] for models.
#' @examples
#' ten <- read.csv(system.file("extdata", "testData0.csv", package = "myPerceptron"))
#' w <- myPerceptron.train(ten[1:2], ten$class, c(0.2, 0.3, 0.4), rho = 0.01)
#' z <- myPerceptron.plot(w, ten[1:2], ten$class)
#' table(z)
#' @export
myPerceptron.plot <- function(w, data = NULL, t = NULL, xlim = NULL, ylim = NULL, resolution = 200,
                              main = "myPerceptron", xlab = "x", ylab = "y", ...,
                              col = c("red", "blue"), pch = c(16, 17),
                              fill = c("#00FF80", "#FFBF00")) {
  call <- current_env()
  plane <- plane_weights(w, call)
  check_limits(xlim)
  check_limits(ylim)
  check_number(resolution, min = 2, max = 5000, whole = TRUE)
  if (is.function(data)) {
    cli_warn(c(
      "{.arg data} is a function, so the regions are drawn without points.",
      i = "Pass the matrix or data frame of points that you gave to {.fn myPerceptron.train}."
    ), class = "myPerceptron_data_is_function")
    data <- NULL
  }
  xy <- if (is.null(data)) matrix(0, 0, 2) else plane_points(data, w, call)
  class <- if (!is.null(data)) coded_classes(t, 1:2, nrow(xy), call)

  xlim <- xlim %||% widened_window(xy[, 1])
  ylim <- ylim %||% widened_window(xy[, 2])
  tx <- seq(xlim[1], xlim[2], length.out = resolution)
  ty <- seq(ylim[1], ylim[2], length.out = resolution)
  z <- myPerceptron.grid(plane, tx, ty)
  # One raster draws far faster than a rectangle per cell. image() uses it where it can.
  rlang::local_options(preferRaster = TRUE)
  graphics::image(
    tx, ty, z,
    zlim = c(1, 2), col = fill, main = main, xlab = xlab, ylab = ylab, ...
  )
  graphics::box()
  by_class <- function(values) if (length(values) > 2) values else rep_len(values, 2)[class]
  graphics::points(xy, col = by_class(col), pch = by_class(pch))
  invisible(z)
}

widened_window <- function(values) {
  limits <- range(0, 9, values, finite = TRUE)
  limits + 0.05 * diff(limits) * sign(limits - c(0, 9))
}

#' Draw the boundary of a weight vector
#'
#' Draws the points, a legend, and the line where the score is 0, with each side shaded in the
#' colour of the class that it predicts.
#'
#' @inheritParams myPerceptron.plot
#' @param t A vector with the class of each point: 1 and -1, or 1 and 2. Class 1 is the one with
#'   positive scores.
#' @param xlim,ylim Numeric vectors of length two: the window. By default it fits the points.
#' @param main,sub,xlab,ylab Strings or expressions: the title, the subtitle and the axis names.
#' @param ... Other words, colours and sizes, as in [plot.perceptron()]. `col` has the negative
#'   class's colour first.
#' @return Invisibly, a matrix with the `x` and `y` of the line's two ends. It has no rows if the
#'   line is out of view or does not exist.
#' @seealso [myPerceptron.grad()] for the batch rule that moves the line.
#' @examples
#' clouds <- read.csv(system.file("extdata", "sample_perceptron.csv", package = "myPerceptron"))
#' myPerceptron.boundary(c(0, -1, 1), clouds[c("x0", "x1", "x2")], clouds$t)
#' myPerceptron.boundary(c(0, -1, 0), clouds[c("x1", "x2")], clouds$t, main = "A vertical line")
#' @export
myPerceptron.boundary <- function(w, data, t, xlim = NULL, ylim = NULL, main = NULL, sub = NULL,
                                  xlab = NULL, ylab = NULL, ...) {
  call <- current_env()
  given <- c(mget(c("xlim", "ylim", "main", "sub", "xlab", "ylab")), list(...))
  view <- new_view(given, c(one_window, "pch", every_picture, axis_parameters), call)
  plane <- plane_weights(w, call)
  xy <- plane_points(data, w, call)
  # The negative class is drawn first.
  coding <- c(1, if (2 %in% unlist(t)) 2 else -1)
  class <- 3 - coded_classes(t, coding, nrow(xy), call)
  labels <- complete_names(colnames(xy), 2)
  window <- shape_window(new_window(labels, xy, view), view$asp)
  scatter <- new_scatter(window, xy, class, class_labels(as.character(rev(coding))), most = Inf)
  scatter$features <- if (!is.null(colnames(xy))) labels
  regions <- linear_regions(cbind(0, plane), 1:2, window)
  line <- boundary_layer(regions, window, "boundary", gettext("Score = 0"))
  subtitle <- paste("w =", vector_text(plane))
  picture <- scatter_picture(scatter, view, regions, line, NULL, NULL, subtitle)
  draw_pictures(with_view(list(picture), view))
  invisible(rbind(cbind(x = numeric(), y = numeric()), do.call(rbind, regions$borders)))
}

# A matrix with two columns. A model's weights belong to named ones, in whatever order they come.
plane_points <- function(data, w, call) {
  names <- if (inherits(w, "perceptron")) feature_names(open_model(w)$blueprint)
  if (length(names) > 0 && all(names %in% colnames(data))) {
    data <- data[, names, drop = FALSE]
  }
  x <- as_points(data, 2L, "data", call)
  if (nrow(x) == 0) {
    cli_abort("{.arg data} has no rows to draw.", call = call)
  }
  check_finite(x, "data", call)
  as.matrix(x)[, ncol(x) - 1:0, drop = FALSE] + 0
}
