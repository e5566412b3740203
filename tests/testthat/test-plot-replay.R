# The frames that replay() would draw for these steps.
frames_of <- function(fit, steps) {
  slice <- new_slice(fit, labelled_rows(fit), NULL, NULL, NULL, NULL)
  lapply(steps, replay_frame, fit, traced_updates(fit), slice, NULL, NULL)
}

test_that("a frame has the old line, the new line and the row that caused the update", {
  fit <- and_gate_fit()
  steps <- training_steps(fit, updates_only = TRUE)
  weights <- as.matrix(steps[c("(Intercept)", "a", "b")])
  for (step in c(3, 11, 18)) {
    frame <- frames_of(fit, step)[[1]]
    score_along <- function(key, w) with(drawn(frame, "line", key), w[1] + w[2] * x + w[3] * y)
    expect_equal(score_along("before", weights[step - 1, ]), c(0, 0))
    expect_equal(score_along("after", weights[step, ]), c(0, 0))
    cause <- drawn(frame, "point", "cause")
    expect_equal(c(cause$x, cause$y), unname(unlist(gate_inputs()[steps$row[step], ])))
  }
})

test_that("a frame of the batch rule rings every row of its gradient", {
  clouds <- packaged_points("sample_perceptron.csv")
  w <- c(0, -1, 1)
  fit <- textbook_perceptron(t ~ x1 + x2, clouds, start = w, rule = rule_batch(0.001))
  for (frame in frames_of(fit, 1:3)) {
    wrong <- myPerceptron.hinge(clouds$t, clouds[-1], w) > 0
    expect_equal(drawn(frame, "point", "cause")$x, clouds$x1[wrong])
    w <- myPerceptron.update(w, myPerceptron.grad(clouds$t, clouds[-1], w))
    line <- drawn(frame, "line", "after")
    expect_equal(myPerceptron.f(line[c("x", "y")], w), c(0, 0))
  }
})

test_that("zero weights have no line, and a vertical line is drawn", {
  frames <- frames_of(textbook_perceptron(cbind(c(2, -2), 0), c(1, 0)), 0:1)
  expect_null(drawn(frames[[1]], "line"))
  expect_identical(unique(drawn(frames[[1]], "area")$key), "region 1")
  line <- drawn(frames[[2]], "line")
  expect_equal(line$x, c(-0.5, -0.5))
  expect_setequal(line$y, frames[[2]]$y$limits)
})

test_that("each frame is a page, and long runs are thinned from first to last", {
  folder <- withr::local_tempdir()
  fit <- textbook_perceptron(iris[1:100, 1:2], iris$Species[1:100])
  pages <- file.path(folder, "%d.pdf")
  shown <- withr::with_pdf(pages, replay(fit, max_frames = 5), onefile = FALSE)
  expect_length(list.files(folder), 5)
  expect_equal(range(shown), c(1, fit$updates))
})

test_that("a knitted page gets a player, and other documents a panel", {
  skip_if_not_installed("knitr")
  skip_if_not(capabilities("png"))
  skip_if_not_installed("rmarkdown")
  withr::local_dir(withr::local_tempdir())
  fit <- and_gate_fit()
  knit_to <- function(format) {
    withr::defer(knitr::opts_knit$set(rmarkdown.pandoc.to = NULL))
    knitr::opts_knit$set(rmarkdown.pandoc.to = format)
    knitr::knit(text = c("```{r}", "replay(fit, steps = 1:3)", "```"), quiet = TRUE)
  }
  page <- knit_to("html")
  expect_length(gregexpr("data:image/png;base64", page)[[1]], 3)
  expect_match(page, "<input type=\"range\"")
  expect_length(list.files(recursive = TRUE), 0)
  expect_false(grepl("<script>", knit_to("latex")))
  expect_length(list.files(recursive = TRUE), 1)
})

test_that("bad arguments are refused with their cause", {
  local_null_device()
  fit <- and_gate_fit()
  expect_error(replay(coef(fit)), "must come from")
  expect_error(replay(fit, steps = 19), "to 18, not 19")
  expect_error(replay(fit, steps = rep(1, 37), layout = "panel"), "at most 36")
  expect_error(replay(fit, layout = "animation"), "knitr")
})
