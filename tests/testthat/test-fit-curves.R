bent_rows <- function(n, seed = 1) {
  set.seed(seed)
  rows <- data.frame(
    a = rnorm(n), g = factor(sample(c("p", "q", "r"), n, TRUE)), age = sample(18:80, n, TRUE),
    flag = rbinom(n, 1, 0.5), rare = rexp(n) * rbinom(n, 1, 0.2)
  )
  odds <- 3 * abs(rows$a) - 2.5 + cos(rows$age / 10) + (rows$g == "q") + rows$flag - rows$rare
  transform(rows, y = runif(n) < plogis(odds))
}

# The score, from nothing but the coefficients and their names.
score_by_names <- function(fit, x) {
  weights <- fit$coefficients[, 1]
  parts <- lapply(strsplit(names(weights)[-1], "[][,]"), function(name) {
    bends <- if (length(name) == 3) as.numeric(name[2:3]) else c(-Inf, Inf)
    held <- function(value) pmin(pmax(value, bends[1]), bends[2])
    held(x[, name[1]]) - held(0)
  })
  unname(drop(cbind(1, do.call(cbind, parts)) %*% weights))
}

rows <- bent_rows(1501)
fresh <- bent_rows(1003, 2)
x <- stats::model.matrix(y ~ ., rows)[, -1]
fit <- perceptron(y ~ ., rows, curves = TRUE)
accuracy <- function(fit) mean(predict(fit, fresh) == fresh$y)

test_that("curves learn what a line cannot, and their names give the score", {
  expect_gt(accuracy(fit), accuracy(perceptron(y ~ ., rows)) + 0.05)
  expect_equal(predict(fit, rows, type = "score"), score_by_names(fit, x))
  expect_equal(drop(cbind(1, model.matrix(fit)) %*% fit$coefficients), score_by_names(fit, x))
  expect_true(all(c("flag", "gq") %in% rownames(fit$coefficients)))
})

test_that("when the line wins, the model is the plain one", {
  rows$y <- runif(nrow(rows)) < plogis(2 * rows$a + rows$age / 20 - 2)
  fits <- lapply(c(FALSE, TRUE), function(curves) {
    set.seed(3)
    perceptron(y ~ a + age, rows[1:300, ], curves = curves)
  })
  expect_identical(coef(fits[[2]]), coef(fits[[1]]))
  expect_false(has_curves(perceptron(y ~ g, rows, curves = TRUE)$blueprint))
  expect_false(has_curves(perceptron(y ~ a, rows[1:10, ], curves = TRUE)$blueprint))
})

test_that("a curve is flat beyond the data, and a value that is not finite has no score", {
  for (n in c(1, 16)) {
    score <- function(value) predict(fit, transform(rows[1:n, ], a = value), type = "score")
    expect_identical(score(1e300), score(max(rows$a)))
    expect_identical(score(-1e300), score(min(rows$a)))
    expect_true(all(is.na(c(score(Inf), score(NA_real_)))))
  }
  expect_error(partial_fit(fit, transform(rows, age = Inf)), "`age`")
})

test_that("dense and sparse rows, and chunks of them, give the same curves", {
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  in_chunks <- function(x) {
    done <- 0
    function() {
      taken <- which(ceiling(seq_len(nrow(x)) / 400) == (done <<- done + 1))
      if (length(taken) > 0) list(x = x[taken, ], y = rows$y[taken])
    }
  }
  dense <- perceptron(x, rows$y, curves = TRUE, shuffle = FALSE)
  expect_true(has_curves(dense$blueprint))
  expect_equal(coef(perceptron(sparse, rows$y, curves = TRUE, shuffle = FALSE)), coef(dense),
    tolerance = 1e-4
  )
  expect_s4_class(model.matrix(dense, sparse), "dgCMatrix")
  expect_equal(predict(dense, sparse, type = "score"), predict(dense, x, type = "score"))
  own <- list(curves = TRUE, shuffle = FALSE, rule = rule_passive_aggressive(0.1), epochs = 2)
  whole <- do.call(perceptron, c(list(x, rows$y), own))
  rlang::local_options(myPerceptron.stream_bytes = 3e4)
  for (stored in list(x, sparse)) {
    streamed <- do.call(perceptron_stream, c(in_chunks(stored), own))
    expect_equal(coef(streamed), coef(whole), tolerance = 1e-4)
    expect_equal(
      coef(partial_fit(streamed, in_chunks(stored))), coef(partial_fit(whole, x, rows$y)),
      tolerance = 1e-4
    )
  }
})

test_that("shards have curves", {
  skip_if_not_installed("future")
  paths <- c(tempfile(fileext = ".csv"), tempfile(fileext = ".csv"))
  on.exit(unlink(paths))
  Map(utils::write.csv, split(rows, rows$y), paths, row.names = FALSE)
  mixed <- perceptron_mix(lapply(paths, csv_chunks), y ~ ., curves = TRUE)
  expect_gt(accuracy(mixed), accuracy(fit) - 0.02)
})

test_that("an input with a curve is one term", {
  terms <- predict(fit, rows, type = "terms")
  expect_identical(colnames(terms), names(rows)[1:5])
  expect_equal(rowSums(terms) + attr(terms, "constant"), predict(fit, rows, type = "score"))
  expect_setequal(contributions(fit, rows[1:50, ])$term, colnames(terms))
  expect_identical(var_imp(fit)$term[1:2], c("a", "age"))
})

test_that("curves go on through gaps, new levels and words", {
  skip_if_not_installed("stringi")
  rows$a[1:50] <- NA
  rows$note <- ifelse(runif(nrow(rows)) < 0.6 * rows$y, "quite good", "rather poor")
  first <- perceptron(y ~ g + age + bag_of_words(note) + a, rows, curves = TRUE, impute = TRUE)
  expect_true(has_curves(first$blueprint))
  expect_setequal(var_imp(first)$term[1:4], var_imp(first, rows)$term[1:4])
  expect_true(all(c("a", "good") %in% var_imp(first)$term))
  more <- transform(rows[c(60, 60), ], g = "new", age = NA, note = "fine day")
  second <- partial_fit(first, more)
  expect_gt(length(coef(second)), length(coef(first)))
  expect_gt(cor(predict(first, rows, type = "score"), predict(second, rows, type = "score")), 0.99)
})

test_that("a butchered model and SQL give the same scores", {
  for (package in c("butcher", "dplyr", "dbplyr", "RSQLite")) skip_if_not_installed(package)
  plain <- perceptron(x, rows$y, curves = TRUE, l1 = 0.01)
  expect_identical(predict(butcher::butcher(plain), x), predict(plain, x))
  fresh$a[1:2] <- c(NA, 1e6)
  database <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  on.exit(DBI::dbDisconnect(database))
  table <- dplyr::copy_to(database, fresh[1:5], "fresh")
  for (fit in list(fit, perceptron(y ~ ., fresh, curves = TRUE, impute = TRUE))) {
    scored <- dplyr::collect(augment(fit, table))
    expect_equal(scored$.pred_TRUE, unname(predict(fit, fresh, type = "prob")[, "TRUE"]))
  }
})

test_that("options that cannot have curves are refused", {
  expect_error(perceptron(x, rows$y, curves = TRUE, kernel = kernel_rbf()), "Cannot combine")
  expect_error(perceptron(x, rows$y, curves = TRUE, standardize = FALSE), "Cannot combine")
  expect_error(perceptron(x, rows$y, curves = "yes"), "curves")
})

test_that("print() says whether curves won", {
  expect_output(print(fit), "Curves: +for 3 inputs")
  expect_output(print(perceptron(y ~ g, rows, curves = TRUE)), "Curves: +none")
})

test_that("the picture draws the terms of predict(), on one scale, with or without rows", {
  terms <- predict(fit, rows, type = "terms") * fit$calibration$parameters[1]
  for (model in list(fit, unserialize(serialize(fit, NULL)))) {
    pictures <- model_pictures(model, "curves", list(), NULL, NULL)
    names(pictures) <- vapply(pictures, function(picture) picture$x$label, "")
    expect_named(pictures, var_imp(fit)$term)
    expect_true(shared_parts(pictures)[["y"]])
    for (name in names(pictures)) {
      drawn <- rev(pictures[[name]]$layers)[[1]]$data
      heights <- stats::approx(drawn$x, drawn$y, as.numeric(rows[[name]]), rule = 2)$y
      expect_equal(heights, unname(terms[, name]))
    }
  }
  expect_error(plot(perceptron(y ~ a:age, rows), "curves"), "term by itself")
})

test_that("a region plot shows the bent boundary", {
  two <- perceptron(y ~ a + age, rows, curves = TRUE)
  slice <- model_pictures(two, "regions", list(), NULL, NULL)
  border <- Find(function(layer) layer$geom == "line", slice[[1]]$layers)$data
  expect_true(min(border$x) < -0.5 && max(border$x) > 0.5)
})

test_that("a summary gives the direction of a curve that only rises, and of no other", {
  withr::local_seed(11)
  rows <- data.frame(rising = rlnorm(2000), valley = rnorm(2000))
  rows$y <- 2 * log(rows$rising) + 2 * abs(rows$valley) - 1.5 + rlogis(2000) > 0
  lines <- capture.output(summary(perceptron(y ~ ., rows, curves = TRUE)))
  expect_match(lines, "rising .*more favours \"TRUE\"", all = FALSE)
  expect_match(lines, "valley .*no one direction", all = FALSE)
})
