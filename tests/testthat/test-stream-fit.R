test_that("unshuffled, any split into chunks gives the fit on all the rows", {
  set.seed(1)
  options <- list(
    list(), list(combine = "last"), list(standardize = FALSE, rule = rule_online(0.5, margin = 2)),
    list(rule = rule_batch(0.1, size = 7)), list(rule = rule_batch(0.01)),
    list(rule = rule_passive_aggressive(0.3)), list(l1 = 0.01, l2 = 0.001),
    list(class_weights = "balanced"), list(intercept = FALSE), list(probability = TRUE),
    list(validation = 0.3, epochs = 40, patience = 2, class_weights = "balanced"),
    list(validation = 0.5, probability = TRUE, rule = rule_batch(0.1, size = 7), l2 = 0.01)
  )
  options <- c(lapply(rules_to_test, function(rule) list(rule = rule)), options)
  for (case in seq_len(2 * length(options))) {
    data <- stream_table(90, n_classes = 2 + (case > length(options)))
    ends <- c(sample(89, sample(0:8, 1)), 90)
    local_small_loads(sample(c(100, 700, 5000), 1))
    given <- list(shuffle = FALSE, epochs = 3)
    given <- utils::modifyList(given, options[[(case - 1) %% length(options) + 1]])
    whole <- do.call(perceptron, c(list(y ~ ., data), given))
    fit <- do.call(perceptron_stream, c(list(pieces_of(data, ends), y ~ .), given))
    parts <- c(
      "coefficients", "history", "stopped", "epochs", "kept_epoch", "confusion", "nobs", "classes",
      "blueprint", "calibration"
    )
    expect_equal(fit[parts], whole[parts], tolerance = 1e-10, label = paste("case", case))
    if (case > 2 * length(options) - 4) {
      skip_if_not_installed("future")
      mixed <- do.call(perceptron_mix, c(list(list(pieces_of(data, ends)), y ~ .), given))
      expect_identical(mixed[parts], fit[parts])
    }
  }
})

test_that("matrices, sparse matrices and LIBSVM text give the fit on all the rows", {
  set.seed(2)
  local_small_loads()
  x <- matrix(round(rnorm(600), 2) * rbinom(600, 1, 0.4), 100)
  x[1:90, 6] <- 0
  y <- ifelse(x %*% rnorm(6) + rnorm(100) > 0, 10, 9)[, 1]
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  fit <- function(how, ...) how(..., shuffle = FALSE, epochs = 3)$coefficients
  for (rows in list(x, sparse, data.frame(x, f = factor(y > 9 & x[, 1] > 0)))) {
    expect_equal(fit(perceptron_stream, pieces_of(rows, y = y)), fit(perceptron, rows, y))
  }
  source <- libsvm_chunks(local_text_file(libsvm_lines(x, y)), rows = 30)
  expect_identical(
    fit(perceptron_stream, source, standardize = FALSE),
    fit(perceptron, sparse, y, standardize = FALSE)
  )
  expect_equal(fit(perceptron_stream, source), fit(perceptron, x, y))
})

test_that("formulas, weights, missing values and starts mean what they do in memory", {
  set.seed(3)
  local_small_loads(4000)
  data <- stream_table(161)
  data$a[c(1:40, 77)] <- NA
  data$size <- rep(c(10, 9, 100), c(60, 60, 41))
  data$many <- paste0("level", seq_len(161) %% 105)
  data$y <- factor(data$y, c("unused", "b", "a"))
  power <- 2
  formulas <- list(
    y ~ log(a) * colour + I(b^power) + factor(size), y ~ a + many, y ~ . - many - 1,
    y == "a" ~ poly(b, 2, raw = TRUE) + (a > 50)
  )
  for (formula in formulas) {
    whole <- perceptron(formula, data, weights = b + 1, shuffle = FALSE, epochs = 2)
    fit <- perceptron_stream(pieces_of(data), formula, weights = b + 1, shuffle = FALSE, epochs = 2)
    parts <- c("coefficients", "dropped", "classes")
    expect_equal(fit[parts], whole[parts])
    expect_identical(predict(fit, data[50:60, ]), predict(whole, data[50:60, ]))
  }
  given <- list(start = c(1, -2), positive = "b", shuffle = FALSE, epochs = 1)
  expect_equal(
    do.call(perceptron_stream, c(list(pieces_of(data), y ~ b), given))$coefficients,
    do.call(perceptron, c(list(y ~ b, data), given))$coefficients
  )
})

test_that("a stream converges or cycles when the fit in memory does", {
  gates <- transform(expand.grid(b = 0:1, a = 0:1), and = a * b, xor = (a + b) %% 2)
  local_small_loads(50)
  stops <- NULL
  for (formula in list(and ~ a + b, xor ~ a + b)) {
    for (combine in c("last", "average")) {
      given <- list(combine = combine, shuffle = FALSE, standardize = FALSE, epochs = 40)
      fit <- do.call(perceptron_stream, c(list(pieces_of(gates, 1:4), formula), given))
      parts <- c("coefficients", "stopped", "epochs")
      expect_equal(fit[parts], do.call(perceptron, c(list(formula, gates), given))[parts])
      stops <- c(stops, fit$stopped)
    }
  }
  expect_setequal(stops, c("converged", "cycle", "epochs"))
})

test_that("a shuffled fit follows the seed, not the chunks or the threads", {
  set.seed(4)
  local_small_loads()
  data <- stream_table()
  fit <- function(seed, ends, threads) {
    set.seed(seed)
    perceptron_stream(pieces_of(data, ends), y ~ ., epochs = 3, threads = threads)$coefficients
  }
  expect_identical(fit(1, c(1, 100, 240), 1), fit(1, 240, 2))
  expect_false(identical(fit(1, 240, 1), fit(2, 240, 1)))
})

test_that("the chunks of a LIBSVM file change no model, and one load gives the fit in memory", {
  set.seed(4)
  x <- matrix(round(rnorm(8000), 2) * rbinom(8000, 1, 0.3), 400)
  y <- 1 + (x[, 1] + rnorm(400) > 0)
  path <- local_text_file(libsvm_lines(x, y))
  fit <- function(rows) withr::with_seed(1, coef(perceptron_stream(libsvm_chunks(path, rows))))
  expect_equal(fit(NULL), withr::with_seed(1, coef(perceptron(in_sparse_form(x), y))))
  local_small_loads(9000)
  for (rows in c(1, 37, 399)) expect_identical(fit(rows), fit(NULL))
})

test_that("rows sorted by class come within a point of the fit in memory", {
  set.seed(5)
  data <- stream_table(20000, n_classes = 4)
  data <- data[order(data$y), ]
  local_small_loads(1e5)
  accuracy <- function(fit) mean(predict(fit, data) == data$y)
  rule <- rule_online(margin = 5)
  fit <- function(...) {
    perceptron_stream(pieces_of(data, 1:4 * 5000), y ~ ., rule = rule, epochs = 3, ...)
  }
  in_memory <- accuracy(perceptron(y ~ ., data, rule = rule, epochs = 3))
  expect_gt(accuracy(fit()), in_memory - 0.01)
  expect_lt(accuracy(fit(shuffle = FALSE)), in_memory - 0.1)
})

test_that("held-out rows are not trained on, and choose the epoch", {
  set.seed(6)
  local_small_loads(4000)
  data <- stream_table()
  split <- new_split(table(data$y), 0.25, 0, NULL)
  held <- 1:240 %in% split_rows(list(codes = match(data$y, letters)), split)$held_out
  given <- list(shuffle = FALSE, standardize = FALSE)
  fit <- do.call(perceptron_stream, c(list(pieces_of(data), y ~ b), given, validation = 0.25))
  rest <- do.call(perceptron, c(list(y ~ b, data[!held, ]), given, epochs = fit$kept_epoch))
  expect_equal(sum(held), 60)
  expect_identical(fit$stopped, "validation")
  expect_equal(fit[c("coefficients", "confusion")], rest[c("coefficients", "confusion")])
  expect_equal(min(fit$history$validation_error), mean((predict(rest, data) != data$y)[held]))
})

test_that("a load may hold no training rows", {
  local_small_loads(1)
  data <- withr::with_seed(1, stream_table(20))
  fit <- perceptron_stream(pieces_of(data), y ~ b, validation = 0.5, epochs = 1)
  expect_equal(fit$state$rows, 10)
})

test_that("probabilities are about as good as logistic regression's", {
  set.seed(7)
  data <- stream_table(2000)
  local_small_loads(5e4)
  fit <- perceptron_stream(pieces_of(data, 2000), y ~ ., probability = TRUE, epochs = 3)
  chance <- predict(fit, data, type = "prob")[cbind(1:2000, 1 + (data$y == "b"))]
  expect_lt(-2 * sum(log(chance)), 1.08 * deviance(glm(y == "b" ~ ., binomial, data)))
})

test_that("a streamed model can be saved and continued", {
  set.seed(8)
  data <- stream_table()
  given <- list(shuffle = FALSE, epochs = 1, classes = c("a", "b", "c"), standardize = FALSE)
  fit <- do.call(perceptron_stream, c(list(pieces_of(data), y ~ .), given))
  twice <- do.call(perceptron, c(list(y ~ ., data), replace(given, "epochs", 2)))
  expect_equal(coef(partial_fit(unserialize(serialize(fit, NULL)), data)), coef(twice))
  expect_lt(length(serialize(fit, NULL)), 1e4)
})

test_that("a database is a source", {
  skip_if_not_installed("RSQLite")
  database <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  withr::defer(DBI::dbDisconnect(database))
  DBI::dbWriteTable(database, "flowers", iris)
  result <- DBI::dbSendQuery(database, "SELECT * FROM flowers")
  withr::defer(DBI::dbClearResult(result))
  next_rows <- function() if (!DBI::dbHasCompleted(result)) DBI::dbFetch(result, 50)
  expect_equal(
    perceptron_stream(next_rows, Species ~ ., shuffle = FALSE)$coefficients,
    perceptron(Species ~ ., iris, shuffle = FALSE)$coefficients
  )
  expect_refusal(perceptron_stream(next_rows, Species ~ .), "no rows", "anew")
})

test_that("what a stream cannot do is refused before anything is read", {
  unread <- function() stop("read")
  expect_refusal(perceptron_stream(unread, y ~ ., kernel = kernel_rbf()), "`kernel`", "grows")
  expect_refusal(perceptron_stream(unread, y ~ ., combine = "vote"), "vote", "grows")
  expect_refusal(perceptron_stream(unread, y ~ ., combine = "best"), "pocket")
  expect_refusal(perceptron_stream(unread, y ~ ., trace = TRUE), "keeps all the rows")
  expect_refusal(perceptron_stream(unread, y ~ ., epochs = -1), "`epochs` must be")
  expect_refusal(perceptron_stream(unread, y ~ ., epoks = 1), "no argument `epoks`")
  expect_refusal(perceptron_stream(unread, y ~ ., na.action = na.pass), "`na.action` must be")
  expect_refusal(perceptron_stream(unread, weights = w), "needs `formula`")
  expect_refusal(perceptron_stream(unread, ~a), "response on its left")
  expect_refusal(perceptron_stream(iris, Species ~ .), "source of chunks, not a data frame")
})
