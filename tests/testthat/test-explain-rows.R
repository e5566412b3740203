test_that("terms and their constant add up to the score, for every kind of column and term", {
  data <- mixed_table(200)
  data$many <- factor(rep_len(1:150, 200) %% 110)
  data$pair <- cbind(data$a^2, data$b^3)
  newdata <- data[1:30, ]
  newdata$a[2] <- NA
  newdata$colour[3] <- NA
  formulas <- c(
    y ~ a + b, y ~ . - many, y ~ a * colour + town:flag, y ~ poly(a, 3) + log(b) + I(count > 4),
    y ~ 0 + colour + a, y ~ many + a:grade, town ~ a * colour + day, colour ~ many + b
  )
  for (formula in formulas) {
    for (standardize in c(TRUE, FALSE)) {
      expect_terms_add_up(perceptron(formula, data, standardize = standardize), newdata)
    }
  }
  expect_terms_add_up(perceptron(data[c("a", "town", "flag")], data$y, positive = "no"), newdata)
})

test_that("terms add up with imputation, and an input includes the indicator of its gaps", {
  data <- mixed_table(200)
  data$a[1:20] <- data$b[15:30] <- data$colour[25:50] <- NA
  fit <- perceptron(y ~ a + colour + b:town, data, impute = TRUE)
  expect_terms_add_up(fit, transform(data, count = NA, town = replace(town, 1, "new")))
  expect_identical(colnames(predict(fit, data, "terms")), c("a", "colour", "b:town", "is.na(b)"))
  fit <- perceptron(data[c("count", "a")], data$y, impute = TRUE)
  expect_terms_add_up(fit, data)
  expect_setequal(var_imp(fit)$term, c("count", "a"))
})

test_that("a text is one term, and its contributions are its words", {
  skip_if_not_installed("stringi")
  withr::local_seed(1)
  mood <- sample(c("fine", "poor", "s\u00fcr"), 90, TRUE)
  filler <- function() sample(c("the", "film", "was", "long", "new"), 90, TRUE)
  data <- data.frame(text = paste(filler(), mood, filler()), stars = rnorm(90), mood)
  words <- function(text) bag_of_words(text, ngrams = 1, characters = 0)
  for (formula in c(mood ~ stars + words(text), mood == "fine" ~ words(text))) {
    fit <- perceptron(formula, data)
    expect_terms_add_up(fit, rbind(data, NA))
  }
  all_words <- contributions(fit, data, top = Inf, class = TRUE)
  expect_equal(c(rowsum(all_words$contribution, all_words$row)), c(predict(fit, data, "terms")))
  row <- match("poor", mood)
  expect_setequal(all_words$term[all_words$row == row], strsplit(data$text[row], " ")[[1]])
  fit <- perceptron(mood ~ stars + words(text), data)
  expect_identical(contributions(fit, data, top = 1)$term, mood)
  expect_setequal(var_imp(fit)$term[1:3], mood)
})

test_that("terms add up for every kind of matrix, and sparse rows give a sparse result", {
  withr::local_seed(1)
  for (n_classes in 2:3) {
    problem <- noisy_problem(100, 30, n_classes, zeros = 0.9)
    problem$x[, 1] <- rnorm(100, 50)
    fit <- seeded_fit(problem)
    sparse <- in_sparse_form(problem$x)
    forms <- list(
      problem$x, problem$x > 0, sparse, in_sparse_form(problem$x, "RsparseMatrix"),
      methods::as(sparse, "nMatrix"), problem$x[1:30, ]
    )
    for (x in forms) expect_terms_add_up(fit, x)
    expect_equal(contributions(fit, sparse), contributions(fit, problem$x))
  }
  expect_length(predict(fit, sparse, type = "terms")$a@x, length(sparse@x))
})

test_that("terms are those of lm() with the same coefficients", {
  data <- mixed_table(200)
  fit <- perceptron(y ~ b + colour * town + flag, data)
  data$score <- predict(fit, data, type = "score")
  expected <- predict(lm(score ~ b + colour * town + flag, data), data, type = "terms")
  rownames(expected) <- NULL
  expect_equal(predict(fit, data, type = "terms"), expected)
  data$b[2] <- NA
  fit <- perceptron(y ~ b + colour, data, na.action = na.exclude)
  expect_equal(predict(fit, type = "terms")[-2, ], predict(fit, data, type = "terms")[-2, ])
  expect_terms_add_up(fit, NULL)
})

test_that("contributions are a row's largest terms, signed towards its class", {
  data <- mixed_table()
  for (fit in list(perceptron(y ~ ., data), perceptron(town ~ ., data))) {
    terms <- predict(fit, data, type = "terms")
    terms <- if (is.list(terms)) terms else list(no = -terms, yes = terms)
    for (class in list(NULL, fit$classes[1])) {
      classes <- if (is.null(class)) as.character(predict(fit, data)) else rep(class, 60)
      expected <- unlist(lapply(1:60, function(row) {
        values <- terms[[classes[row]]][row, ]
        values[order(-abs(values))[1:3]]
      }))
      found <- contributions(fit, data, top = 3, class = class)
      expect_identical(found$row, rep(1:60, each = 3))
      expect_identical(as.character(found$class), rep(classes, each = 3))
      expect_equal(stats::setNames(found$contribution, found$term), expected)
    }
  }
})

test_that("a row without a prediction lists the inputs that prevent one", {
  data <- mixed_table()
  fit <- perceptron(y ~ a + b + colour, data)
  data$b[1] <- NA
  data$colour[1] <- NA
  found <- contributions(fit, data[1:2, ], top = Inf)
  expect_identical(found$row, c(1L, 1L, 2L, 2L, 2L))
  expect_identical(found$term[1:2], c("b", "colour"))
  expect_identical(is.na(found$contribution), is.na(found$class))
  expect_identical(dim(contributions(fit, data[0, ])), c(0L, 4L))
})

test_that("what cannot be explained says so", {
  kernel <- perceptron(am ~ wt, mtcars, kernel = kernel_rbf())
  expect_error(predict(kernel, mtcars, type = "terms"), "kernel perceptron has no terms")
  expect_error(var_imp(kernel), "kernel perceptron has no importances")
  voted <- perceptron(am ~ wt, mtcars, combine = "vote")
  expect_error(contributions(voted, mtcars), "voted perceptron has no contributions")
  fit <- perceptron(am ~ wt, mtcars)
  expect_error(contributions(fit, mtcars, top = 0), "`top` must be")
  expect_error(contributions(fit, mtcars, class = 2), "one of the model's classes, not 2")
  expect_error(predict(fit, function() mtcars, type = "terms"), "rows in memory")
})

test_that("many rows on several threads get the plain products of weight and centred value", {
  withr::local_seed(1)
  withr::local_options(myPerceptron.threads = 2)
  problem <- noisy_problem(30000, 12, 2)
  fit <- seeded_fit(problem, epochs = 1)
  expected <- sweep(sweep(problem$x, 2, colMeans(problem$x)), 2, coef(fit)[-1], "*")
  largest <- max.col(abs(expected), "first")
  for (x in list(problem$x, in_sparse_form(problem$x))) {
    expect_equal(as.vector(predict(fit, x, type = "terms")), c(expected))
    found <- contributions(fit, x, top = 1)
    expect_identical(found$term, names(coef(fit))[largest + 1])
    expect_equal(abs(found$contribution), abs(expected[cbind(1:30000, largest)]))
  }
})
