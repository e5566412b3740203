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

# The data of a picture's layers of one kind, optionally only the rows with one key. Arrows count as
# a kind of their own, with a row for each.
drawn <- function(picture, geom, key = NULL) {
  kind <- function(layer) if (layer$styles$arrow[1]) "arrow" else layer$geom
  layers <- Filter(function(layer) kind(layer) == geom, picture$layers)
  data <- do.call(rbind, lapply(layers, `[[`, "data"))
  if (geom == "arrow" && !is.null(data)) {
    tips <- data[c(FALSE, TRUE), ]
    data <- cbind(data[c(TRUE, FALSE), ], xend = tips$x, yend = tips$y)
  }
  if (is.null(key)) data else data[data$key == key, ]
}

# The index of the class whose region a picture shows at each point.
region_at <- function(picture, x, y) {
  fill <- drawn(picture, "area")
  found <- rep(NA_integer_, length(x))
  for (area in split(fill, fill$key)) {
    found[in_area(area, x, y)] <- as.integer(sub("region ", "", area$key[1]))
  }
  found
}

# A ray from a point inside crosses the outlines an odd number of times.
in_area <- function(area, x, y) {
  ends <- area[ave(seq_along(area$x), area$group, FUN = function(i) c(i[-1], i[1])), ]
  mapply(function(x, y) {
    crossing <- area$x + (y - area$y) / (ends$y - area$y) * (ends$x - area$x)
    sum((area$y >= y) != (ends$y >= y) & crossing > x) %% 2 == 1
  }, x, y)
}

# The share of random places in the window where the picture shows what predict() says.
agreement_with_predict <- function(picture, fit, held = list()) {
  axes <- picture[c("x", "y")]
  places <- lapply(axes, function(axis) runif(300, axis$limits[1], axis$limits[2]))
  newdata <- data.frame(c(setNames(places, c(axes$x$label, axes$y$label)), held))
  mean(fit$classes[region_at(picture, places$x, places$y)] == predict(fit, newdata))
}
