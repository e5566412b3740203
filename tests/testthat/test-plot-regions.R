petals <- c("Petal.Length", "Petal.Width")

test_that("the regions show what predict() says, for every kind of model", {
  local_null_device()
  withr::local_seed(1)
  three <- iris[c(petals, "Species")]
  for (rows in list(1:150, 51:150)) {
    flowers <- three[rows, ]
    linear <- perceptron(Species ~ ., flowers)
    expect_identical(agreement_with_predict(plot(linear), linear), 1)
    sampled <- list(
      perceptron(Species ~ ., flowers, combine = "vote", epochs = 5),
      perceptron(Species ~ ., flowers, kernel = kernel_rbf(1), epochs = 5),
      perceptron(Species ~ Petal.Length * Petal.Width, flowers),
      perceptron(Species ~ poly(Petal.Length, 2) + Petal.Width, flowers)
    )
    for (fit in sampled) {
      expect_gt(agreement_with_predict(plot(fit, resolution = 100), fit), 0.96)
    }
  }
  flipped <- perceptron(Species ~ ., three[51:150, ], positive = "versicolor")
  expect_identical(agreement_with_predict(plot(flipped), flipped), 1)
})

test_that("the boundary lies where the score is 0", {
  local_null_device()
  fits <- list(and_gate_fit(), textbook_perceptron(xor(a, b) ~ a * b, gate_inputs()))
  for (fit in fits) {
    line <- drawn(plot(fit), "line")
    expect_gt(nrow(line), 1)
    expect_lt(max(abs(predict(fit, data.frame(a = line$x, b = line$y), type = "score"))), 1e-9)
  }
})

test_that("exactly the misclassified points are ringed", {
  local_null_device()
  fit <- textbook_perceptron(Species ~ ., iris[51:150, ], epochs = 80)
  wrong <- iris[51:150, ][as.character(fitted(fit)) != iris$Species[51:150], ]
  rings <- drawn(plot(fit, features = petals), "point", "wrong")
  expect_gt(nrow(wrong), 0)
  expect_setequal(paste(rings$x, rings$y), paste(wrong$Petal.Length, wrong$Petal.Width))
})

test_that("each class keeps its colour, for labels -1 and 1 and with a class out of view", {
  local_null_device()
  x <- gate_inputs()
  looks <- function(picture) picture$styles[c("key", "fill", "shape")]
  signed <- textbook_perceptron(x, c(-1, -1, -1, 1))
  expect_identical(looks(plot(signed)), looks(plot(and_gate_fit())))
  corner <- plot(signed, data = x[4, ], y = 1, xlim = c(0.9, 2), ylim = c(0.9, 2))
  expect_identical(looks(corner), looks(plot(signed)))
  expect_identical(unique(drawn(corner, "area")$key), "region 2")
  expect_identical(drawn(corner, "point")$key, "class 2")
})

test_that("a picture of more than two features says which slice it shows", {
  local_null_device()
  withr::local_seed(2)
  fit <- perceptron(Species ~ ., iris)
  sepals <- plot(fit, features = names(iris)[1:2])
  expect_match(sepals$subtitle[1], "Petal.Length = 3.76, Petal.Width = 1.2", fixed = TRUE)
  picture <- plot(fit, features = rev(petals), at = list(Sepal.Width = 2))
  expect_match(picture$subtitle[1], "Sepal.Width = 2, Sepal.Length = 5.84", fixed = TRUE)
  held <- list(Sepal.Width = 2, Sepal.Length = mean(iris$Sepal.Length))
  expect_identical(agreement_with_predict(picture, fit, held), 1)

  wide <- perceptron(Matrix::rsparsematrix(40, 30, 0.3), rep(0:1, 20))
  expect_match(plot(wide, at = list())$subtitle[1], "and 25 more at the mean")
})

test_that("factors can be held or drawn", {
  local_null_device()
  withr::local_seed(3)
  fit <- perceptron(am ~ factor(cyl) + wt + hp, mtcars)
  numbers <- plot(fit, features = c("wt", "hp"))
  expect_identical(agreement_with_predict(numbers, fit, list(cyl = 8)), 1)
  expect_identical(agreement_with_predict(plot(fit, at = list(cyl = 4)), fit, list(cyl = 4)), 1)
  bands <- plot(fit, features = c("wt", "cyl"))
  expect_equal(bands$y$levels, c(4, 6, 8))
  cars <- data.frame(wt = rep(c(1.6, 5.2), 3), cyl = rep(c(4, 6, 8), each = 2), hp = 146.6875)
  expect_identical(region_at(bands, cars$wt, cars$cyl / 2 - 1), as.integer(predict(fit, cars)))

  logical_gate <- textbook_perceptron(a & b ~ a + b, as.data.frame(gate_inputs() > 0))
  expect_identical(region_at(plot(logical_gate), c(1, 1, 2, 2), c(1, 2, 1, 2)), c(1L, 1L, 1L, 2L))
})

test_that("one feature is a number line, on which only classes that collide are set apart", {
  local_null_device()
  fit <- textbook_perceptron(c(1, 2, 4, 5), c("low", "low", "high", "high"))
  picture <- plot(fit)
  expect_equal(drawn(picture, "line", "boundary")$x, rep(-coef(fit)[[1]] / coef(fit)[[2]], 2))
  expect_equal(drawn(picture, "point")$y, numeric(4))
  crowded <- plot(textbook_perceptron(c(1, 2, 2, 5), c(0, 0, 1, 1)))
  expect_gt(drawn(crowded, "point", "class 1")$y[2], drawn(crowded, "point", "class 2")$y[1])
})

test_that("dates are drawn and labelled as dates", {
  local_null_device()
  days <- data.frame(day = as.Date("2020-01-01") + 300 * 0:9, late = 0:9 > 4)
  picture <- plot(textbook_perceptron(late ~ day, days, standardize = TRUE))
  expect_true("2024" %in% axis_ticks(picture$x)$labels)
  expect_identical(region_at(picture, as.double(days$day), rep(1, 10)), 1L + days$late)
})

test_that("durations can go on an axis", {
  local_null_device()
  waits <- data.frame(wait = as.difftime(1:6, units = "hours"), long = 1:6 > 3)
  picture <- plot(textbook_perceptron(long ~ wait, waits, standardize = TRUE))
  expect_identical(region_at(picture, 1:6, numeric(6)), 1L + waits$long)
})

test_that("places where a term is undefined stay blank", {
  local_null_device()
  fit <- textbook_perceptron(y ~ log(a) + b, data.frame(a = c(0.1, 9), b = 1:2, y = 0:1))
  expect_silent(picture <- plot(fit, xlim = c(-10, 10), resolution = 21))
  expect_identical(region_at(picture, c(-5, 9), c(2, 2)), c(NA, 2L))
})

test_that("a fit that keeps no rows draws the rows that it is given", {
  local_null_device()
  withr::local_seed(4)
  x <- matrix(rnorm(4e5), ncol = 2)
  y <- x[, 1] > x[, 2]
  fit <- perceptron(x, y, epochs = 1)
  expect_error(plot(fit), "Pass rows as `data`")
  expect_error(plot(fit, data = x), "`y` must give the label")
  seed <- .Random.seed
  picture <- plot(fit, data = x, y = y)
  expect_identical(.Random.seed, seed)
  expect_identical(sum(startsWith(drawn(picture, "point")$key, "class")), 5000L)
  expect_match(picture$subtitle[2], "drawn from 200,000 rows")
  expect_identical(agreement_with_predict(plot(fit, xlim = c(-1, 1), ylim = c(-1, 1)), fit), 1)
})

test_that("bad arguments are refused with their cause", {
  local_null_device()
  fit <- textbook_perceptron(Species ~ ., iris, epochs = 2)
  expect_error(plot(fit, features = c("Petal.Length", "{Stem}")), "{Stem}", fixed = TRUE)
  expect_error(plot(fit, at = list(Stem = 1)), "Stem")
  expect_error(plot(fit, at = list(Petal.Width = NA)), "Petal.Width.*finite")
  expect_error(plot(fit, at = list(Sepal.Width = 1), features = names(iris)[1:2]), "on an axis")
  expect_error(plot(fit, xlim = c(2, 1)), "xlim.*2, 1")
  expect_error(plot(fit, resolution = 1e6), "resolution")
  endless <- transform(iris, Petal.Width = Inf)
  expect_error(plot(fit, data = endless, features = "Sepal.Width"), "Petal.Width.*finite mean")
  expect_error(plot(fit, data = endless), "no complete row")
  expect_error(plot(perceptron(c(1e308, -1e308), 0:1)), "overflows")
  measures <- as.matrix(iris[1:4])
  expect_error(plot(perceptron(Species ~ measures, iris), at = list()), "without a formula")
  expect_error(plot(fit, data = iris[-1]), "Sepal.Length")
  expect_error(plot(fit, data = iris[1, ], y = "rose"), "rose")
})
