ten <- packaged_points()
ten_weights <- c(0x1.eb851eb851eb5p-4, -0x1.999999999999ap-3, 0x1.051eb851eb852p-2)

# The colours of a drawing, read back from its SVG.
colours_in <- function(draw) {
  skip_if_not_installed("vdiffr")
  path <- withr::local_tempfile(fileext = ".svg")
  vdiffr::write_svg(draw, path)
  svg <- readLines(path)
  unique(toupper(unlist(regmatches(svg, gregexpr("#[0-9A-Fa-f]{6}", svg)))))
}

test_that("the grid that is drawn is that of the plain double loop", {
  local_null_device()
  z <- expect_invisible(myPerceptron.plot(ten_weights, ten[1:2], ten$class))
  ticks <- seq(0, 9, length.out = 200)
  class_at <- function(x, y) if (sum(ten_weights[2:3] * c(x, y)) + ten_weights[1] > 0) 1 else 2
  expect_identical(z, outer(ticks, ticks, Vectorize(class_at)))
  expect_identical(tabulate(z), c(26306L, 13694L))
  expect_identical(myPerceptron.plot(ten_weights), z)
  expect_warning(alone <- myPerceptron.plot(ten_weights, utils::data, ten$class), "Pass the matrix")
  expect_identical(alone, z)
})

test_that("the window widens only where a point lies outside, and can be set", {
  local_null_device()
  window <- function(...) {
    myPerceptron.plot(ten_weights, ...)
    round(par("usr"), 1)
  }
  expect_equal(window(rbind(c(0, 0), c(9, 9)), 1:2), c(0, 9, 0, 9))
  expect_equal(window(rbind(c(-1, 0), c(9, 9)), 1:2), c(-1.5, 9, 0, 9))
  z <- myPerceptron.plot(ten_weights, xlim = c(-1, 1), ylim = c(0, 4), resolution = 5)
  expect_identical(z, myPerceptron.grid(ten_weights, c(-1, -0.5, 0, 0.5, 1), 0:4))
})

test_that("a class keeps its colour when it alone is in view", {
  # Without a raster, each cell's colour is in the SVG's text.
  alone <- function(bias, class) {
    colours_in(function() {
      myPerceptron.plot(c(bias, 0, 0), c(1, 1), class, resolution = 2, useRaster = FALSE)
    })
  }
  palette <- c("#00FF80", "#FF0000", "#FFBF00", "#0000FF")
  expect_identical(intersect(palette, alone(1, 1)), palette[1:2])
  expect_identical(intersect(palette, alone(-1, factor(2))), palette[3:4])
})

test_that("`col` and `pch` style the points", {
  draw <- function() {
    myPerceptron.plot(ten_weights, ten[1:2], ten$class, resolution = 2, col = 3:4, pch = 15)
  }
  expect_true(all(substr(tint(3:4, 1), 1, 7) %in% colours_in(draw)))
})

test_that("the boundary is where the score is 0, also when it is vertical or absent", {
  local_null_device()
  ends <- myPerceptron.boundary(ten_weights, ten[1:2], ten$class)
  expect_equal(myPerceptron.f(ends, ten_weights), c(0, 0))
  expect_identical(myPerceptron.boundary(ten_weights, cbind(1, ten[1:2]), 3 - 2 * ten$class), ends)
  vertical <- myPerceptron.boundary(c(-6, 2, 0), ten[1:2], ten$class, ylim = c(0, 7))
  expect_equal(vertical, cbind(x = 3, y = c(0, 7)))
  for (w in list(c(0, 0, 0), c(1, 0, 0), c(100, 1, 1))) {
    expect_identical(nrow(myPerceptron.boundary(w, ten[1:2], ten$class)), 0L)
  }
})

test_that("bad input is refused with its cause", {
  local_null_device()
  for (draw in list(myPerceptron.plot, myPerceptron.boundary)) {
    expect_error(draw(1:4, ten[1:2], ten$class), "length 3.*not 4")
    expect_error(draw(1:3, ten[1], ten$class), "2 columns, not 1")
    expect_error(draw(1:3, ten[1:2], 1:2), "2 for 10")
    expect_error(draw(1:3, ten[1:2], ten$class - 1), "row 1 is 0")
    expect_error(draw(1:3, cbind(1:2, c(1, NA)), 1:2), "row 2 .* in column 2")
  }
  expect_error(myPerceptron.boundary(1:3, cbind(ten[2], ten[1:2]), ten$class), "all ones")
  expect_error(myPerceptron.plot(1:3, resolution = 1e5), "resolution")
})

test_that("the pictures look as they did when they were last inspected", {
  expect_picture("original", function() {
    myPerceptron.plot(ten_weights, ten[1:2], ten$class, resolution = 6, useRaster = FALSE)
  })
  expect_picture("boundary", function() myPerceptron.boundary(ten_weights, ten[1:2], ten$class))
})
