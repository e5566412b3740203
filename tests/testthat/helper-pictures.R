gate_inputs <- function() data.frame(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))

and_gate_fit <- function(...) textbook_perceptron(gate_inputs(), c(0, 0, 0, 1), ...)

packaged_points <- function(file = "testData0.csv") {
  read.csv(system.file("extdata", file, package = "myPerceptron"))
}

local_null_device <- function(env = parent.frame()) withr::local_pdf(NULL, .local_envir = env)

expect_picture <- function(name, draw) {
  testthat::announce_snapshot_file(name = paste0(name, ".svg"))
  testthat::skip_if_not_installed("vdiffr")
  vdiffr::expect_doppelganger(name, draw)
}

# The data of a picture's layers of one kind, optionally only the rows with one key.
drawn <- function(picture, geom, key = NULL) {
  layers <- Filter(function(layer) layer$geom == geom, picture$layers)
  data <- do.call(rbind, lapply(layers, `[[`, "data"))
  if (is.null(key)) data else data[data$key == key, ]
}

# The index of the class whose region a picture shows at each point.
region_at <- function(picture, x, y) {
  fill <- picture$layers[[1]]
  if (fill$geom == "raster") {
    cell <- function(at, limits, n) 1 + round((n - 1) * (at - limits[1]) / diff(limits))
    size <- dim(fill$data)
    return(fill$data[cbind(cell(x, picture$x$limits, size[1]), cell(y, picture$y$limits, size[2]))])
  }
  found <- rep(NA_integer_, length(x))
  for (area in split(fill$data, fill$data$group)) {
    found[in_convex_area(area, x, y)] <- as.integer(sub("region ", "", area$key[1]))
  }
  found
}

in_convex_area <- function(area, x, y) {
  dx <- diff(c(area$x, area$x[1]))
  dy <- diff(c(area$y, area$y[1]))
  mapply(function(x, y) all(dx * (y - area$y) >= dy * (x - area$x)), x, y)
}

# The share of random places in the window where the picture shows what predict() says.
agreement_with_predict <- function(picture, fit, held = list()) {
  axes <- picture[c("x", "y")]
  places <- lapply(axes, function(axis) runif(300, axis$limits[1], axis$limits[2]))
  newdata <- data.frame(c(setNames(places, c(axes$x$label, axes$y$label)), held))
  mean(fit$classes[region_at(picture, places$x, places$y)] == predict(fit, newdata))
}
