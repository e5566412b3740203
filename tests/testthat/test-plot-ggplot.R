skip_if_not_installed("ggplot2", "3.4.0")

test_that("autoplot() draws the same shapes in the same colours as plot()", {
  local_null_device()
  line <- textbook_perceptron(c(1, 2, 4, 5), c(0, 0, 1, 1))
  flowers <- textbook_perceptron(Species ~ ., iris, epochs = 20)
  for (view in list(list(flowers), list(line), list(line, "weights"), list(flowers, "weights"))) {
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
  expect_equal(ggplot2::layer_data(history, 2)$y, fit$history$mistakes)
  expect_length(ggplot2::ggplot_build(history)$layout$layout$PANEL, 2)
})
