# The types of plot(). Each has a `function(fit, view)` that returns a picture, or a list of
# pictures for panels, and names the arguments that it takes besides those of `every_picture`.
picture_types <- function() {
  rows <- c("data", "y", "features", "pch", one_window)
  list(
    regions = list(regions_picture, c(rows, "at", "resolution", "arrows")),
    points = list(points_picture, rows),
    history = list(history_pictures, c("xlim", "lwd")),
    importance = list(importance_picture, c("data", "top", "xlim", "ylab")),
    curves = list(curves_pictures, c("data", "top", "ylim", "ylab", "lwd")),
    calibration = list(calibration_picture, one_window),
    threshold = list(threshold_picture, one_window),
    weights = list(weights_picture, c("features", "pch", one_window)),
    pocket = list(pocket_picture, one_window),
    convergence = list(convergence_picture, one_window)
  )
}

model_pictures <- function(fit, type, given, also_takes, call) {
  if (!is.character(type)) {
    cli_abort(c(
      "{.arg type} must name a picture, such as {.val regions}, not {describe(type)}.",
      i = "To draw other rows, name the argument: {.code plot(fit, data = rows)}."
    ), call = call)
  }
  types <- picture_types()
  type <- types[[rlang::arg_match0(type, names(types), error_call = call)]]
  view <- new_view(given, c(type[[2]], every_picture, also_takes), call)
  built <- type[[1]](fit, view)
  with_view(if (is.null(built$layers)) built else list(built), view)
}
