data <- mixed_table()[c("a", "count", "y")]

expect_same_model <- function(classed, plain, formula = y ~ .) {
  expected <- perceptron(formula, plain, epochs = 2, shuffle = FALSE)
  for (fit in fits_by_path(formula, classed)) {
    expect_equal(coef(fit), coef(expected))
  }
  expect_identical(scores_of(expected, classed), scores_of(expected, plain))
  expect_identical(coef(partial_fit(expected, classed)), coef(partial_fit(expected, plain)))
}

test_that("the missing codes of an SPSS column are missing on every path", {
  skip_if_not_installed("haven")
  coded <- replace(data$count, c(3, 40), 999)
  plain <- transform(data, count = replace(count, c(3, 40), NA))
  for (codes in list(list(na_values = 999), list(na_range = c(900, 1000)))) {
    classed <- data
    classed$count <- do.call(haven::labelled_spss, c(list(coded, c(one = 1, two = 2)), codes))
    for (formula in c(y ~ ., y ~ log(count), y ~ a * count, y ~ factor(count))) {
      expect_same_model(classed, plain, formula)
    }
  }
  expect_equal(nobs(perceptron(y ~ I(haven::as_factor(count) == "one"), classed)), 58)
  expect_equal(nobs(perceptron(count ~ a, classed)), 58)
  expect_error(perceptron(classed[1:2], data$y), "row 3")
  expect_error(perceptron(y ~ a, classed, weights = count), "row 3")
  expect_error(myPerceptron.train(classed[1:2], rep(1:2, 30)), "row 3")
  expect_identical(is.na(myPerceptron.f(classed[1:2], c(1, 1, 1))), is.na(plain$count))
})

test_that("integer64 columns, matrices, points and labels are read as their numbers", {
  skip_if_not_installed("bit64")
  classed <- data
  classed$count <- bit64::as.integer64(data$count)
  for (formula in c(y ~ ., y ~ ifelse(count > 4, count, 0), count ~ a)) {
    expect_same_model(classed, data, formula)
  }
  plain <- cbind(data$count, rev(data$count)) + 0
  x <- structure(bit64::as.integer64(plain), dim = dim(plain))
  fit <- function(x) perceptron(x, data$y, epochs = 2, shuffle = FALSE)
  expect_identical(coef(fit(x)), coef(fit(plain)))
  expect_identical(scores_of(fit(plain), x), scores_of(fit(plain), plain))
  expect_identical(scores_of(fit(plain), bit64::as.integer64(3:4)), scores_of(fit(plain), 3:4))
  continued <- function(x) coef(partial_fit(fit(plain), x, data$y))
  expect_identical(continued(x), continued(plain))
  streamed <- perceptron_stream(source_of(list(x = x, y = data$y)), epochs = 2, shuffle = FALSE)
  expect_equal(coef(streamed), coef(fit(plain)))
  t <- rep(1:2, 30)
  expect_identical(train_quietly(x, bit64::as.integer64(t)), train_quietly(plain, t))
  expect_identical(myPerceptron.f(x, c(1, 2, 3)), myPerceptron.f(plain, c(1, 2, 3)))
  expect_identical(myPerceptron.f(bit64::as.integer64(3:4), 1:3), myPerceptron.f(3:4, 1:3))
})

test_that("a time keeps its unit and zone, and a plain number cannot stand for one", {
  data$wait <- as.difftime(data$count + 0, units = "hours")
  data$day <- as.Date("2024-01-01") + data$count
  data$time <- as.POSIXct("2024-01-01", tz = "Asia/Tokyo") + 3600 * data$count
  later <- data
  units(later$wait) <- "mins"
  attr(later$time, "tzone") <- "UTC"
  for (term in c("wait", "as.numeric(wait)", "I(wait > 4)", "time", "format(time, '%H')", "day")) {
    formula <- reformulate(term, "y")
    fit <- perceptron(formula, data)
    expect_equal(scores_of(fit, later), scores_of(fit, data), label = term)
    name <- all.vars(formula)[2]
    bare <- replace(data, name, list(as.numeric(data[[name]])))
    expect_refusal(predict(fit, bare), name, "as in training")
    expect_refusal(partial_fit(fit, bare), name, "as in training")
  }
  expect_refusal(perceptron_stream(source_of(data, later), y ~ as.numeric(wait)), "chunk to chunk")
})

test_that("a time of day is read in seconds, so a difftime cannot stand for it", {
  clock <- replace(data, "a", list(structure(data$a, units = "secs", class = c("hms", "difftime"))))
  fit <- expect_silent(perceptron(y ~ a, clock, shuffle = FALSE))
  expect_identical(coef(fit), coef(perceptron(y ~ a, data, shuffle = FALSE)))
  expect_refusal(predict(fit, transform(data, a = as.difftime(a, units = "secs"))), "seconds")
  expect_refusal(perceptron(transform(data[1:2], a = NA_character_), data$y), "row 1", "`a`")
})

test_that("a number with a unit must keep it, and a class that cannot be read is refused", {
  in_unit <- function(unit) {
    unit <- structure(list(numerator = unit, denominator = character()), class = "symbolic_units")
    replace(data, "a", list(structure(data$a, units = unit, class = "units")))
  }
  fit <- perceptron(y ~ a, in_unit("km"))
  expect_identical(predict(fit, in_unit("km")), fitted(fit))
  expect_refusal(predict(fit, in_unit("m")), "`a`", "km")
  expect_refusal(predict(fit, data), "`a`", "km")
  odd <- list(complex(real = data$a), as.raw(1:60), as.list(data$a), numeric_version(paste(1:60)))
  for (column in odd) {
    data$a <- column
    expect_refusal(perceptron(y ~ a, data), "Column `a`")
    expect_refusal(myPerceptron.f(data[1:2], c(1, 1, 1)), "Column `a`")
  }
})

test_that("a column of Ids or of free text is refused, with the remedy", {
  n <- nrow(data)
  columns <- list(
    paste0("id", 1:n), factor(1:n), c("", "", "", paste("a review of", 4:n)),
    replace(format(as.Date("2020-01-01") + 1:n), 1:20, NA)
  )
  for (column in columns) {
    data$id <- column
    expect_refusal(perceptron(y ~ ., data), "`id`", "bag_of_words", "- id")
    expect_refusal(perceptron_stream(pieces_of(data, 1:12 * 5), y ~ .), "`id`", "bag_of_words")
    expect_named(coef(perceptron(y ~ . - id, data)), c("(Intercept)", "a", "count"))
  }
  expect_refusal(perceptron(columns[[1]], data$y), "bag_of_words")
  expect_length(coef(perceptron(y ~ id, transform(data, id = factor(rep(1:30, 2))))), 30)
})

test_that("a word that a matrix of words lacks counts 0, unlike any other missing column", {
  skip_if_not_installed("tm")
  texts <- c("good fine film", "bad awful film", "good good", "awful plot")
  words <- function(texts) tm::DocumentTermMatrix(tm::VCorpus(tm::VectorSource(texts)))
  y <- c(1, 0, 1, 0)
  new <- c("good novel", "awful awful", "nothing known")
  counts <- cbind(awful = c(0, 2, 0), bad = 0, film = 0, fine = 0, good = c(1, 0, 0), plot = 0)
  expect_words_matched <- function(make) {
    fit <- perceptron(make(texts), y, shuffle = FALSE)
    expect_identical(predict(fit, make(texts)), factor(y))
    expect_equal(scores_of(fit, make(new)), scores_of(fit, counts))
    expect_error(predict(fit, methods::as(counts[, -2], "CsparseMatrix")), "column `bad`")
    expect_gt(coef(partial_fit(fit, make(c("superb", "dull")), c(1, 0)))[["superb"]], 0)
  }
  expect_equal(myPerceptron.f(words(texts), 1:7), myPerceptron.f(as.matrix(words(texts)), 1:7))
  expect_words_matched(words)
  expect_words_matched(function(texts) t(words(texts)))
  skip_if_not_installed("quanteda")
  expect_words_matched(function(texts) quanteda::dfm(quanteda::tokens(texts)))
})

test_that("predictions have the response's levels and class", {
  responses <- list(
    ordered(data$y, c("yes", "no")), factor(data$y, c("no", "maybe", "yes")),
    ordered(data$y, c("never", "no", "yes")), factor(data$y, c("yes", "no", "other"))
  )
  for (y in responses) {
    data$y <- y
    fits <- c(fits_by_path(y ~ a, data), list(perceptron(data$a, y, combine = "vote")))
    for (fit in c(fits, list(partial_fit(fits$memory, droplevels(data))))) {
      expect_identical(attributes(predict(fit, data["a"])), attributes(y))
    }
    fit <- fits$memory
    expect_identical(predict(fit, pieces_of(data)), fitted(fit))
    expect_identical(fitted(fit) == fit$positive, scores_of(fit, data) > 0)
  }
})

test_that("messages name the user's column, and cut long values short", {
  data$town <- c(NA, rep(c("Ayr", "Bath"), length.out = 59))
  expect_refusal(perceptron(data[c("a", "town")], data$y), "row 1 has .* in column `town`")
  data$a[9] <- Inf
  expect_refusal(perceptron(y ~ a:town, data), "row 9 has Inf in column `a`")
  fit <- perceptron(y ~ town, data)
  long <- strrep("word ", 1e4)
  expect_lt(nchar(conditionMessage(expect_warning(predict(fit, data.frame(town = long))))), 300)
  more <- data.frame(town = c(NA, "Ayr"), y = long)
  expect_lt(nchar(conditionMessage(expect_error(partial_fit(fit, more), "row 2"))), 300)
})

test_that("a round code is one level, as an integer or as a double", {
  integers <- data.frame(code = rep(1:3, 10) * 100000L, y = c("a", "b", "c"))
  doubles <- transform(integers, code = as.double(code))
  for (pair in list(list(integers, doubles), list(doubles, integers))) {
    fit <- perceptron(y ~ factor(code), pair[[1]], impute = TRUE)
    expect_identical(as.character(predict(fit, pair[[2]])), integers$y)
    expect_identical(dim(coef(partial_fit(fit, pair[[2]]))), dim(coef(fit)))
  }
})

test_that("in the C locale, the bytes of UTF-8 text are the same level as the text", {
  skip_on_os("windows")
  marked <- data.frame(town = rep(c("\u00e9vry", "Z\u00fcrich", "bonn"), 10), y = c("a", "b", "c"))
  bytes <- marked
  Encoding(bytes$town) <- "unknown"
  withr::local_locale(c(LC_CTYPE = "C", LC_COLLATE = "C"))
  fits <- lapply(list(marked, bytes), function(x) perceptron(y ~ town, x, shuffle = FALSE))
  expect_equal(coef(fits[[1]]), coef(fits[[2]]))
  expect_identical(as.character(predict(fits[[1]], bytes)), marked$y)
  expect_identical(as.character(predict(fits[[2]], marked)), marked$y)
})
