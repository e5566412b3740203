data <- mixed_table()
data$w <- rep(c(1, 2, 0.5), 20)
idle <- transform(data[1:4, ], w = 0, a = c(999999, 0, 1, NA), town = c("Ayr", "Aa", "Ayr", "Ayr"))
idle$y[3] <- "a third class"
mixed <- rbind(idle[1:2, ], data[1:30, ], idle[3:4, ], data[31:60, ])
parts <- c("coefficients", "blueprint", "classes", "nobs", "dropped", "confusion", "calibration")

test_that("rows of weight 0 change nothing, on any path", {
  same_seed <- function(f, ...) withr::with_seed(1, f(...))[parts]
  for (formula in c(y ~ poly(a, 2) + town, y ~ scale(a) * b, a > median(a) ~ b)) {
    fit <- function(rows) perceptron(formula, rows, weights = w, probability = TRUE)
    expect_identical(same_seed(fit, mixed), same_seed(fit, data))
  }
  first <- perceptron(y ~ a + town, data)
  sparse <- function(rows) methods::as(cbind(rows$a, rows$b), "CsparseMatrix")
  learners <- list(
    function(rows) perceptron(rows[c("a", "town")], rows$y, weights = rows$w, validation = 0.2),
    function(rows) perceptron(sparse(rows), rows$y, weights = rows$w),
    function(rows) perceptron_stream(pieces_of(rows, 1:32 * 2), y ~ a + town, weights = w),
    function(rows) partial_fit(first, rows, weights = rows$w)
  )
  for (learn in learners) {
    expect_equal(same_seed(learn, mixed), same_seed(learn, data))
  }
  expect_identical(partial_fit(first, idle, weights = idle$w), first)
})

test_that("as with lm(), fitted values cover rows of weight 0 and nobs() does not", {
  for (action in c(na.omit, na.exclude)) {
    fit <- perceptron(y ~ a + b, mixed, weights = w, na.action = action)
    reference <- lm(count ~ a + b, mixed, weights = w, na.action = action)
    expect_equal(c(nobs(fit), length(fitted(fit))), c(nobs(reference), length(fitted(reference))))
    expect_equal(predict(fit, type = "score"), scores_of(fit, mixed[names(fitted(reference)), ]))
    expect_identical(fitted(fit), predict(fit, mixed[names(fitted(reference)), ]))
  }
  expect_identical(augment(fit)$b, mixed$b[!is.na(mixed$a)])
  x <- in_sparse_form(cbind(mixed$b, mixed$count))
  fit <- perceptron(x, mixed$y, weights = mixed$w)
  expect_identical(fitted(fit), predict(fit, x))
  expect_equal(predict(fit, type = "score"), scores_of(fit, x))
})

test_that("a message counts the rows that were dropped before the bad one", {
  mixed$b[c(5, 50)] <- c(NA, Inf)
  expect_refusal(perceptron(y ~ b, mixed, weights = w), "row 50")
  expect_refusal(perceptron(y ~ b + town, mixed, weights = w), "row 50")
  expect_refusal(perceptron(mixed[c("b", "town")], mixed$y, weights = mixed$w), "row 5 ")
  source <- pieces_of(mixed, c(30, 64))
  expect_refusal(perceptron_stream(source, y ~ b, weights = w), "Row 20 of chunk 2")
})

test_that("new levels add features, and leave the old ones as they were", {
  first <- droplevels(data[data$town != "Ayr" & data$colour != "green", ])
  first$one <- "p"
  data$one <- rep(c("p", "q", "r"), 20)
  formulas <- c(
    y ~ town + a, y ~ a * town * colour, y ~ 0 + colour + town, y ~ town:colour + b, y ~ one * a,
    y ~ factor(town):poly(a, 2), y ~ relevel(colour, "blue") + count
  )
  for (formula in formulas) {
    fit <- perceptron(formula, first)
    chunk <- encode_chunk(fit, data, NULL, NULL, NULL)
    before <- feature_matrix(encode_new(fit$blueprint, first))
    after <- feature_matrix(encode_new(chunk$blueprint, first))
    expect_equal(unname(after[, chunk$old_positions]), unname(before))
    expect_true(all(after[, -chunk$old_positions] == 0))
    expect_equal(feature_matrix(chunk$x), feature_matrix(encode_new(chunk$blueprint, data)))
    expect_false(anyNA(predict(partial_fit(fit, data), data)))
    expect_null(encode_chunk(fit, first, NULL, NULL, NULL)$old_positions)

    reading <- continued_reading(fit, NULL, NULL)
    source <- as_source(pieces_of(data, c(7, 60)), "x")
    survey <- survey_source(source, reading, withr::local_tempdir(), identity, NULL)
    merged <- settle_survey(survey, reading, NULL, list(), NULL)
    expect_identical(merged$blueprint, chunk$blueprint)
    expect_identical(merged$old_positions, chunk$old_positions)
  }
})

test_that("a model of unnamed columns keeps no string for each", {
  fit <- perceptron_stream(libsvm_chunks(local_text_file(c("1 1:1", "0 5000:1"))))
  expect_length(grepRaw("x4999", serialize(fit, NULL)), 0)
  expect_identical(names(coef(fit))[5000], "x4999")
})

test_that("an infinite value in new data gives NA from every kind of model", {
  x <- as.matrix(iris[1:4])
  new <- x[c(1, 51, 101), ]
  new[cbind(1:2, 1:2)] <- c(Inf, -Inf)
  options <- list(
    list(), list(combine = "vote"), list(kernel = kernel_rbf()), list(kernel = kernel_polynomial()),
    list(impute = TRUE), list(l1 = 0.5), list(standardize = FALSE, combine = "last")
  )
  for (y in list(iris$Species, iris$Species == "setosa")) {
    for (option in options) {
      fit <- do.call(perceptron, c(list(x, y, probability = TRUE, epochs = 2), option))
      for (type in c("class", "score", "prob")) {
        for (rows in list(new, methods::as(new, "CsparseMatrix"))) {
          missing <- is.na(as.matrix(predict(fit, rows, type)))
          expect_identical(rowMeans(missing), c(1, 1, 0))
        }
      }
    }
  }
  gate <- textbook_perceptron(cbind(c(0, 0.1, 1)), c(0, 0, 1))
  expect_identical(is.na(predict(gate, c(Inf, 1))), c(TRUE, FALSE))
})
