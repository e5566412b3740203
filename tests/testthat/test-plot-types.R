test_that("a type uses each argument that it is given, or refuses it", {
  local_null_device()
  fit <- and_gate_fit()
  expect_error(plot(fit, "history", features = "zzz"), "no use for `features`")
  expect_error(plot(fit, "history", ylim = 0:1), "no use for `ylim`")
  expect_error(plot(fit, "pocket", pch = 1), "no use for `pch`")
  expect_error(plot(fit, lty = 2), "add = TRUE")
  expect_error(plot(fit, colour = "red"), "no use for `colour`")
  expect_error(replay(fit, top = 3), "no use for `top`")
  expect_identical(plot(fit, "importance", xlim = c(0, 9))$x$limits, c(0, 9))
  expect_error(plot(fit, add = TRUE, xlim = 0:1), "no use for `xlim`")
  expect_error(plot(fit, gate_inputs()), "plot(fit, data = rows)", fixed = TRUE)
})

test_that("the picture for a question numbers the points, and is the same whatever the answer", {
  local_null_device()
  x <- rbind(c(2, 3), c(4, 1), c(1, 2), c(2, 3))
  question <- function(...) plot(textbook_perceptron(x, c(1, 1, 0, 1), ...), "points")
  numbers <- drawn(question(), "text")
  expect_identical(numbers$label, c("1, 4", "2", "3"))
  expect_equal(cbind(numbers$x, numbers$y), x[1:3, ])
  expect_identical(question(), question(start = c(50, 1, -9), epochs = 1))
})

test_that("rows at one place share a symbol, and no class hides another", {
  local_null_device()
  people <- as.data.frame(Titanic)
  people <- people[rep(1:32, people$Freq), ]
  points <- drawn(plot(textbook_perceptron(Survived ~ Class + Sex, people, epochs = 1)), "point")
  points <- points[startsWith(points$key, "class"), ]
  expect_identical(nrow(points), 16L)
  for (place in split(points, paste(points$x, points$y))) {
    expect_gt(place$extra[1], place$extra[2] + 0.5)
  }
})

test_that("ten classes differ in hue, and not along a scale", {
  hues <- rgb2hsv(col2rgb(view_colours(list(), 10)))["h", ]
  expect_gt(diff(range(hues)), 0.8)
  expect_gt(sum(diff(sign(diff(hues))) != 0), 3)
})

test_that("a picture is laid out anew when it is copied to a device of another size", {
  window_on <- function(width, draw) {
    withr::local_pdf(NULL, width = width, height = 0.7 * width)
    dev.control("enable")
    draw()
    list(edges = grconvertX(par("usr")[1:2], to = "ndc"), record = recordPlot())
  }
  draw <- function() plot(and_gate_fit())
  large <- window_on(12, draw)
  expect_equal(window_on(3, function() replayPlot(large$record))$edges, window_on(3, draw)$edges)
})

test_that("in the curves, long names break, and levels that would overlap stand upright", {
  local_null_device()
  withr::local_seed(1)
  jobs <- c("Agriculture", "Manufacturing", "Retail trade", "Unemployed")
  people <- data.frame(occupation_of_the_main_earner = jobs, sex = rep(c("f", "m"), each = 40))
  fit <- perceptron(people, runif(80) < 0.2 * 1:4)
  pictures <- plot(fit, "curves")[order(var_imp(fit)$term)]
  expect_length(axis_ticks(pictures[[1]]$x)$at, 0)
  expect_identical(drawn(pictures[[1]], "text")$label, cut_short(jobs, 12))
  expect_identical(axis_ticks(pictures[[2]]$x)$labels, c("f", "m"))
  skip_if_not_installed("ggplot2", "3.4.0")
  strips <- ggplot2::autoplot(fit, "curves")$facet$params$labeller(data.frame(panel = 1:2))
  expect_setequal(unlist(strips), c("occupation_of_the_\nmain_earner", "sex"))
})
