# What a saved model gives away, judged by the bytes of its file.

data <- mixed_table(200)[c("a", "b", "town", "y")]
rownames(data) <- paste0("patient", 1:200)

saved_bytes <- function(fit) {
  path <- withr::local_tempfile()
  saveRDS(fit, path, compress = FALSE)
  readBin(path, "raw", file.size(path))
}

holds <- function(fit, value) {
  pattern <- if (is.character(value)) charToRaw(value) else writeBin(value, raw(), endian = "big")
  length(grepRaw(pattern, saved_bytes(fit), fixed = TRUE)) > 0
}

reloaded <- function(fit) unserialize(saved_bytes(fit))

test_that("a saved model holds no rows, row names or fitted values", {
  x <- as.matrix(data[1:2])
  data$b[9] <- NA
  fits <- list(
    perceptron(y ~ ., data, na.action = na.exclude), perceptron(x, data$y, probability = TRUE),
    perceptron(methods::as(x, "CsparseMatrix"), data$y, combine = "best", validation = 0.2),
    do.call(perceptron, list(y ~ poly(a, 2), data[1:30, ])),
    perceptron_stream(pieces_of(data), y ~ .),
    partial_fit(perceptron(y ~ ., data, probability = TRUE), data),
    perceptron(y ~ ., data, weights = rep(0:1, 100))
  )
  longest <- function(x) if (is.list(x)) max(0, vapply(unclass(x), longest, 1)) else length(x)
  for (fit in fits) {
    expect_false(holds(fit, "patient") || holds(fit, data$a[7]) || holds_environment(fit))
    expect_lt(longest(reloaded(fit)[names(fit) != "history"]), 90)
    expect_refusal(predict(reloaded(fit)), "saved model")
    expect_identical(predict(reloaded(fit), data), predict(fit, data))
  }
  traced <- perceptron(x, data$y, trace = TRUE)
  expect_true(holds(traced, "patient") && holds(traced, data$a[7]))
  expect_identical(training_steps(reloaded(traced)), training_steps(traced))
})

test_that("the rows live as long as the model, and do not make equal models differ", {
  fit <- function(rows) withr::with_seed(1, perceptron(y ~ a + b, rows))
  first <- fit(data)
  expect_identical(first, fit(data))
  expect_identical(first, reloaded(first))
  copy <- rlang::duplicate(first)
  rm(first)
  gc()
  expect_identical(predict(copy, type = "score"), scores_of(copy, data))

  freed <- FALSE
  handle <- local({
    object <- new.env(parent = emptyenv())
    reg.finalizer(object, function(object) freed <<- TRUE)
    new_handle(object)
  })
  gc()
  expect_false(freed)
  rm(handle)
  gc()
  expect_true(freed)
})

test_that("only the workspace values that a term used are saved", {
  config <- list(cut = 1.5, password = "hunter2", a = 1.5, db = list(cut = 1.5, key = "hunter2"))
  vector <- c(cut = "1.5", password = "hunter2")
  state <- list2env(config)
  salaries <- c(1, 1.5, 98765.4321)
  key <- "cut"
  above <- function(x) x > config$cut
  terms <- c(
    "I(b > config$cut)", "I(b > config[['db']]$cut)", "I(b > config[[1]])", "I(b > config[[key]])",
    "I(b > config$a)", "I(b > with(config, cut))", "I(b > as.numeric(vector['cut']))", "above(b)",
    "I(b > state$cut)", "I(b > median(salaries))", "sapply(b, function(v) v > config$cut)"
  )
  expected <- scores_of(perceptron(y ~ I(b > 1.5), data, epochs = 2, shuffle = FALSE), data)
  for (term in terms) {
    for (fit in fits_by_path(reformulate(term, "y"), data)) {
      expect_false(holds(fit, "hunter2") || holds(fit, salaries[3]), label = term)
      expect_equal(scores_of(reloaded(fit), data), expected, label = term)
    }
  }
  script <- c("password <- 'hunter2'", "perceptron(y ~ sapply(a, function(v) { v^2 }), data)")
  fit <- eval(parse(text = script, keep.source = TRUE))
  expect_false(holds(fit, "hunter2") || holds_environment(fit))
})

test_that("levels that no row used are not saved, and codes stay what they were", {
  everyone <- paste0("person", 1:1e5)
  few <- transform(data[1:19, ], who = factor(everyone[rep_len(c(5, 70, 900), 19)], everyone))
  terms <- c("who", "factor(who)", "as.integer(who)", "relevel(who, 'person70')", "who:a")
  for (term in terms) {
    for (fit in fits_by_path(reformulate(term, "y"), few)[1:2]) {
      expect_false(holds(fit, "person99"), label = term)
      expect_lt(length(saved_bytes(fit)), 2e4)
      expect_equal(scores_of(fit, droplevels(few)), scores_of(fit, few))
    }
  }
  expect_false(holds(perceptron(who ~ a, few), "person99"))
  expect_false(holds(partial_fit(perceptron(y ~ as.integer(who), few), few), "person99"))
})

test_that("a saved call holds no literal that came with the data, and update() still works", {
  fetch <- function(...) data
  fits <- list(
    perceptron_stream((function(password) pieces_of(data))("hunter2"), y ~ .),
    perceptron(y ~ ., fetch(password = "hunter2")), perceptron(y ~ ., fetch(pin = 98765.4321)),
    perceptron(fetch("hunter2")[1:2], data$y), perceptron(y ~ a, data[data$town != "hunter2", ]),
    perceptron(y ~ a, data, weights = 1 + (town == "hunter2")), perceptron(c(98765.4321, 1, 0), 1:3)
  )
  for (fit in fits) {
    expect_false(holds(fit["call"], 98765.4321) || holds(fit, "hunter2"))
    expect_equal(update(fit, epochs = 1)$epochs, 1)
    expect_refusal(update(reloaded(fit), epochs = 1), "kept no copy")
  }
  expect_equal(nobs(update(reloaded(perceptron(y ~ a, data[1:50, ])), epochs = 1)), 50)
})
