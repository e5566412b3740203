# The frames that replay() would draw for these steps.
frames_of <- function(fit, steps, ...) {
  replay_frames(fit, traced_updates(fit), steps, list(...), is_brief = FALSE)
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

three_points_fit <- function() textbook_perceptron(rbind(c(3, 3), c(4, 3), c(1, 1)), c(1, 1, -1))

test_that("the window holds every line, and a frame without one says why", {
  frames <- frames_of(three_points_fit(), 0:7)
  has_line <- vapply(frames, function(frame) NROW(drawn(frame, "line", "after")) == 2, NA)
  notes <- vapply(frames, function(frame) toString(drawn(frame, "text")$label), "")
  # The start and the fourth update have the weights (0, 0, 0) and (-2, 0, 0).
  expect_identical(which(!has_line), c(1L, 5L))
  expect_identical(startsWith(notes, "No boundary"), !has_line)
  corner <- frames_of(three_points_fit(), 1, xlim = c(2, 5), ylim = c(2, 5))[[1]]
  expect_identical(corner$x$limits, c(2, 5))
  expect_identical(drawn(corner, "text")$label, "Boundary out of view")
})

test_that("the arrows add up, stay in view, and end at right angles to the boundary", {
  for (rate in c(1, 0.01)) {
    fit <- and_gate_fit(rule = rule_online(rate))
    frames <- frames_of(fit, 1:18)
    scale <- drawn(frames[[18]], "arrow", "new weights")$xend / coef(fit)[["a"]]
    for (frame in frames[c(10, 17, 18)]) {
      arrows <- drawn(frame, "arrow")
      vectors <- cbind(arrows$xend - arrows$x, arrows$yend - arrows$y)
      expect_equal(vectors[1, ] + vectors[2, ], vectors[3, ])
      cause <- drawn(frame, "point", "cause")
      expect_equal(abs(vectors[2, ]), scale * rate * c(cause$x, cause$y))
      line <- drawn(frame, "line", "after")
      expect_equal(sum(vectors[3, ] * c(diff(line$x), diff(line$y))), 0)
      expect_true(all(abs(window_shares(cbind(arrows$xend, arrows$yend), frame) - 0.5) < 0.5))
      expect_identical(frame$asp, 1)
    }
    expect_true(paste("Arrows at scale", scale) %in% frames[[1]]$styles$label)
  }
  unlike <- textbook_perceptron(am ~ wt + hp, mtcars, epochs = 2)
  expect_null(drawn(frames_of(unlike, 2)[[1]], "arrow"))
})

test_that("each frame is a page, and long runs are thinned from first to last", {
  folder <- withr::local_tempdir()
  fit <- textbook_perceptron(iris[1:100, 1:2], iris$Species[1:100])
  pages <- file.path(folder, "%d.pdf")
  shown <- withr::with_pdf(pages, replay(fit, max_frames = 5), onefile = FALSE)
  expect_length(list.files(folder), 5)
  expect_equal(range(shown), c(0, fit$updates))
})

test_that("bad arguments are refused with their cause", {
  local_null_device()
  fit <- and_gate_fit()
  expect_error(replay(coef(fit)), "must come from")
  expect_error(replay(fit, steps = 19), "to 18, not 19")
  expect_error(replay(fit, steps = rep(1, 37), layout = "panel"), "at most 36")
  expect_error(replay(fit, layout = "animation"), "knitr")
})

test_that("a replay opens with the start and closes with the fitted model", {
  local_null_device()
  fit <- and_gate_fit(combine = "average")
  expect_identical(chosen_steps(NULL, 18, 6), c(0, 1, 7, 12, 18, Inf))
  expect_identical(replay(fit), 0:18)
  ends <- frames_of(fit, c(0, Inf))
  expect_identical(vapply(ends, `[[`, "", "title"), c("Start", "Result"))
  line <- drawn(ends[[2]], "line")
  expect_identical(unique(line$key), "after")
  expect_equal(myPerceptron.f(line[1:2], coef(fit)), c(0, 0))
})

test_that("six panels fill a good part of a slide", {
  withr::local_pdf(NULL, width = 11.1, height = 6.25)
  replay(and_gate_fit(), layout = "panel")
  width <- diff(grconvertX(par("usr")[1:2], to = "ndc"))
  expect_gt(6 * width * diff(grconvertY(par("usr")[3:4], to = "ndc")), 0.4)
})
