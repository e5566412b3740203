printed <- function(x) gsub(" +", " ", paste(utils::capture.output(print(x)), collapse = " "))

# `n` rows, whose log-odds are `base + strength * x[, 1]`.
logistic_rows <- function(n, strength, base = 0, p = 5) {
  x <- matrix(rnorm(n * p), n)
  list(x = x, y = factor(runif(n) < plogis(base + strength * x[, 1]), labels = c("no", "yes")))
}

pair_auc <- function(scores, is_case, weights = rep(1, length(scores))) {
  wins <- (1 + sign(outer(scores[is_case], scores[!is_case], "-"))) / 2
  stats::weighted.mean(wins, outer(weights[is_case], weights[!is_case]))
}

test_that("the reported AUC is near the true one, and noise is called useless", {
  withr::local_seed(1)
  gaps <- replicate(20, {
    rows <- logistic_rows(1200, 1.5, p = 20)
    fit <- perceptron(rows$x[1:200, ], rows$y[1:200])
    expect_match(printed(summary(fit)), 'better than chance.*1 [0-9.]+ more favours "yes"')
    scores <- predict(fit, rows$x[-(1:200), ], "score")
    glance(fit)$held_out_auc - pair_auc(scores, rows$y[-(1:200)] == "yes")
  })
  expect_lt(abs(mean(gaps)), 0.03)
  noise <- replicate(20, {
    rows <- logistic_rows(100, 0, p = 100)
    fit <- perceptron(rows$x, rows$y)
    text <- printed(summary(fit))
    expect_identical(grepl("no better than always", text), !grepl("important", text))
    c(auc = glance(fit)$held_out_auc, is_useless = grepl("no better than always", text))
  })
  expect_lt(mean(noise["auc", ]), 0.56)
  expect_gte(mean(noise["is_useless", ]), 0.85)
})

test_that("a printout tells a rare class, too few rows and training errors from a useless model", {
  withr::local_seed(1)
  rows <- logistic_rows(3000, 1, base = -3.5)
  fit <- perceptron(rows$x, rows$y)
  expect_match(printed(fit), 'seldom predicts "yes".*threshold')
  expect_match(printed(partial_fit(fit, rows$x[1:3, ], rows$y[1:3])), "before they.*Too few")
  expect_match(printed(perceptron(1:10, 1:10 > 5)), "Training error.*too few rows")
  own <- perceptron(rows$x, rows$y, rule_online())
  expect_match(printed(own), "on the training rows")
  expect_error(held_out(own), "held no rows out")
  expect_identical(glance(own)$held_out_auc, NA_real_)
  validated <- perceptron(Species ~ ., iris, rule = rule_online(), validation = 0.3)
  expect_gt(glance(validated)$held_out_auc, 0.95)
  titanic <- textbook_perceptron(Survived ~ Sex, as.data.frame(Titanic), weights = Freq)
  expect_match(printed(titanic), "of the rows' weight")
})

test_that("groups of like rows leave more to chance", {
  withr::local_seed(1)
  id <- rep(1:40, each = 10)
  x <- matrix(rnorm(400), 40)[id, ] + rnorm(4000, sd = 0.1)
  expect_gt(perceptron(x, id %% 2, groups = id)$report$auc_error, 2 * sqrt(0.01 / 12))
})

test_that("held_out() gives the rows behind the figures, and they are never saved", {
  withr::local_seed(1)
  rows <- logistic_rows(200, 2)
  table <- data.frame(x = replace(rows$x, 3, NA), y = rows$y)
  weights <- runif(200)
  fit <- perceptron(y ~ ., table, weights = weights)
  held <- held_out(fit)
  expect_named(held, c("row", "truth", ".pred_class", ".pred_no", ".pred_yes", ".weight"))
  expect_equal(held$row, (1:200)[-3])
  expect_identical(held$truth, rows$y[-3])
  expect_equal(held$.weight, weights[-3])
  is_right <- held$truth == held$.pred_class
  is_yes <- held$truth == "yes"
  expect_equal(glance(fit)$held_out_accuracy, weighted.mean(is_right, held$.weight))
  expect_equal(glance(fit)$held_out_auc, pair_auc(held$.pred_yes, is_yes, held$.weight))
  expect_equal(summary(fit)$classes$recall[2], weighted.mean(is_right, held$.weight * is_yes))
  saved <- unserialize(serialize(fit, NULL))
  expect_identical(printed(saved), printed(fit))
  expect_error(held_out(saved), "not the rows")
  skip_if_not_installed("butcher")
  expect_error(held_out(butcher::butcher(fit)), "not the rows")
})

test_that("predictions take the names and forms of glm() and tidymodels", {
  withr::local_seed(1)
  fit <- perceptron(am ~ wt + hp, mtcars, class_weights = c("1" = 3))
  risk <- predict(fit, mtcars, "prob")[, "1"]
  expect_equal(predict(fit, new_data = mtcars, type = "response"), risk)
  expect_equal(predict(fit, mtcars, "link"), qlogis(risk))
  three <- perceptron(Species ~ ., iris, class_weights = 1:3)
  odds <- exp(predict(three, iris, "link"))
  expect_equal(predict(three, iris, "response"), odds / rowSums(odds))
  expect_error(augment(fit, newdata = mtcars, new_data = mtcars), "not both")
  named <- perceptron(mtcars["wt"], ifelse(mtcars$am == 1, "class", "other"))
  added <- augment(named, new_data = mtcars)
  expect_identical(added$.pred_class, predict(named, mtcars))
  expect_equal(added$.pred_class.1, 1 - added$.pred_other)

  cuts <- runif(32)
  expect_identical(augment(fit, mtcars, threshold = cuts)$.pred_class == "1", risk >= cuts)
  expect_error(predict(fit, mtcars, threshold = cuts[1:2]), "2 values for 32 rows")
  expect_error(predict(fit, mtcars, threshold = c(NA, cuts[-1])), "threshold")
  expect_error(predict(fit, function() NULL, threshold = cuts), "one number")

  expect_equal(tidy(fit, exponentiate = TRUE)$estimate, exp(unname(coef(fit))))
  expect_error(tidy(fit, conf.int = TRUE), "no standard errors")
  expect_error(tidy(update(fit, rule = rule_online()), exponentiate = TRUE), "log-odds")
})

test_that("a raw quadratic or a curve is as important as its whole term", {
  withr::local_seed(1)
  rows <- data.frame(x = rnorm(2000, 10), z = rnorm(2000))
  rows$y <- (rows$x - 10)^2 + rnorm(2000) > 1
  fit <- perceptron(y ~ poly(x, 2, raw = TRUE) + z, rows)
  spread <- sd(predict(fit, rows, "terms")[, 1])
  expect_equal(var_imp(fit)$importance[1], spread, tolerance = 0.15)
  expect_equal(var_imp(fit, rows)$importance[1], spread, tolerance = 0.01)
  expect_match(printed(summary(fit)), "no one direction")
  rows$z[1:50] <- NA
  curved <- perceptron(y ~ x + z, rows, curves = TRUE, impute = TRUE)
  spread <- sd(predict(curved, rows, "terms")[, 1])
  expect_equal(var_imp(curved)$importance[1], spread, tolerance = 0.15)
})

test_that("the pictures show what the held-out rows say", {
  withr::local_seed(1)
  rows <- logistic_rows(500, 2)
  fit <- perceptron(rows$x, rows$y)
  held <- held_out(fit)
  is_yes <- held$truth == "yes"
  layers <- function(type) model_pictures(fit, type, list(), NULL, NULL)[[1]]$layers
  point <- layers("calibration")[[3]]$data[1, ]
  lowest <- order(held$.pred_yes)[1:50]
  expect_equal(c(point$x, point$y), c(mean(held$.pred_yes[lowest]), mean(is_yes[lowest])))
  curves <- layers("threshold")[[1]]$data[c(100, 500, 900), ]
  flagged <- held$.pred_yes >= curves$x[1]
  expect_equal(curves$y / 100, c(mean(flagged[is_yes]), mean(is_yes[flagged]), mean(flagged)))
  expect_error(plot(perceptron(Species ~ ., iris), "threshold"), "two classes")
})

test_that("a very rare class gets digits enough to show it", {
  withr::local_seed(12)
  fit <- perceptron(matrix(rnorm(30000), ncol = 2), seq_len(15000) <= 6)
  expect_match(capture.output(fit), "99.960% by always answering", fixed = TRUE, all = FALSE)
})
