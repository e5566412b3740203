test_that("each measure of the history has a panel", {
  local_null_device()
  withr::local_seed(1)
  fit <- perceptron(Species ~ ., iris, validation = 0.3)
  curves <- lapply(plot(fit, "history"), function(picture) drawn(picture, "line")$y)
  expect_equal(curves, unname(as.list(fit$history[c("mistakes", "loss", "validation_error")])))
  expect_length(plot(and_gate_fit(), "history"), 2)
})
