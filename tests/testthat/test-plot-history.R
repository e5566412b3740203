test_that("each measure of the history has a panel", {
  local_null_device()
  withr::local_seed(1)
  fit <- perceptron(Species ~ ., iris, validation = 0.3)
  curves <- lapply(plot(fit, "history"), function(picture) drawn(picture, "line")$y)
  expect_equal(curves, unname(as.list(fit$history[c("mistakes", "loss", "validation_error")])))
  expect_length(plot(and_gate_fit(), "history"), 2)
})

test_that("a long history is thinned without losing its spikes", {
  values <- replace(rep(5, 1e5), c(777, 54321), c(90, 0))
  kept <- extremes_by_stretch(values)
  expect_lte(length(kept), 2002)
  expect_true(all(c(1, 777, 54321, 1e5) %in% kept))
})
