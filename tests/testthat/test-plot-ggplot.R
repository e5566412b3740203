skip_if_not_installed("ggplot2", "3.4.0")

test_that("autoplot() draws the same shapes in the same colours as plot()", {
  local_null_device()
  line <- textbook_perceptron(c(1, 2, 4, 5), c(0, 0, 1, 1))
  flowers <- textbook_perceptron(Species ~ ., iris, epochs = 20)
  views <- list(
    list(flowers), list(line), list(line, "weights"), list(flowers, "weights"),
    list(flowers, "points"), list(line, "pocket")
  )
  for (view in views) {
    picture <- do.call(plot, view)
    chart <- do.call(ggplot2::autoplot, view)
    expect_silent(print(chart))
    built <- ggplot2::ggplot_build(chart)$data
    for (i in seq_along(picture$layers)) {
      layer <- picture$layers[[i]]
      style <- picture$styles[match(layer$data$key, picture$styles$key), ]
      paint <- if (layer$geom %in% c("area", "point")) "fill" else "colour"
      expect_equal(built[[i]][c("x", "y")], layer$data[c("x", "y")], ignore_attr = TRUE)
      expect_identical(as.character(built[[i]][[paint]]), style[[paint]])
    }
  }
})

test_that("autoplot() draws curved regions and histories", {
  local_null_device()
  fit <- textbook_perceptron(xor(a, b) ~ a * b, gate_inputs())
  regions <- ggplot2::autoplot(fit, resolution = 30)
  expect_silent(print(regions))
  expect_equal(ggplot2::layer_data(regions, 2)$x, drawn(plot(fit, resolution = 30), "line")$x)

  history <- ggplot2::autoplot(fit, "history")
  expect_silent(print(history))
  expect_equal(ggplot2::layer_data(history, 1)$y, fit$history$mistakes)
  expect_length(ggplot2::ggplot_build(history)$layout$layout$PANEL, 2)
})

test_that("a later facet's marks have their style too", {
  history <- ggplot2::autoplot(and_gate_fit(combine = "best"), "history")
  shapes <- unlist(lapply(ggplot2::ggplot_build(history)$data, `[[`, "shape"))
  expect_setequal(shapes, 21)
})

test_that("each facet has the window of its own picture", {
  local_null_device()
  fit <- and_gate_fit()
  windows <- ggplot2::ggplot_build(ggplot2::autoplot(fit, "history"))$layout$panel_params
  limits <- lapply(plot(fit, "history"), function(picture) picture$y$limits)
  expect_equal(lapply(windows, `[[`, "y.range"), limits)
})

test_that("a small ggplot wraps its subtitle and shrinks its text, unless the user set a size", {
  skip_if_not_installed("vdiffr")
  texts <- function(chart, width) {
    path <- withr::local_tempfile(fileext = ".svg")
    vdiffr:::svglite(path, width, 0.7 * width)
    print(chart)
    dev.off()
    grep("<text", readLines(path), value = TRUE)
  }
  size_of <- function(lines) max(as.numeric(sub(".*font-size: ([0-9.]+)px.*", "\\1", lines)))
  chart <- ggplot2::autoplot(and_gate_fit(), sub = strrep("word ", 14))
  expect_length(grep("word", texts(chart, 8)), 1)
  expect_length(grep("word", texts(chart, 3)), 2)
  expect_lt(size_of(texts(chart, 3)), 0.7 * size_of(texts(chart, 8)))
  fixed <- chart + ggplot2::theme_minimal(9)
  expect_identical(size_of(texts(fixed, 3)), size_of(texts(fixed, 8)))
})
