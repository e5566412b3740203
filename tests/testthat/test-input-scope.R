test_that("a list that a function looks things up in is kept whole", {
  rates <- list(us = 1, uk = 2, jp = 3)
  rate_of <- function(keys) vapply(keys, function(k) rates[[k]] %||% 0, 1)
  data <- data.frame(land = c("us", "uk", "us", "uk"), y = c("a", "b"))
  fit <- perceptron(y ~ rate_of(land) + I(land %in% c("us", "uk")), data)
  expect_equal(encode_new(fit$blueprint, data.frame(land = "jp"))[[1]], 3, ignore_attr = TRUE)
})

test_that("a term that would save training rows is refused, with what to write", {
  pay <- withr::with_seed(1, data.frame(salary = rlnorm(200), y = c("a", "b")))
  logs <- log(pay$salary)
  spreads <- list(
    function(v) v / IQR(pay$salary), function(v) v / IQR(pay[, 1]), function(v) v / IQR(logs),
    function(v) v / with(pay, IQR(salary))
  )
  for (spread in spreads) {
    expect_refusal(perceptron(y ~ spread(salary), pay), "training rows", "beforehand")
  }
  spread <- spreads[[1]]
  expect_refusal(perceptron(y ~ spread(salary), pay[1:150, ]), "pay.salary", "training rows")
  expect_refusal(perceptron_stream(pieces_of(pay), y ~ spread(salary)), "training rows")
  expect_refusal(perceptron(y ~ findInterval(salary, sort(pay$salary)), pay), "training rows")
  # A term's own arithmetic on the workspace is done once, and only its result is kept.
  fit <- perceptron(y ~ I(salary / IQR(pay$salary)), pay)
  expect_lt(length(serialize(fit$blueprint, NULL)), 200 * 8 + 1500)
})

test_that("a table of keys or of breaks is not taken for training rows", {
  data <- data.frame(state = rep(state.name[1:20], 3), age = 21:80, y = c("a", "b"))
  breaks <- 0:100
  area_of <- function(state) state.area[match(state, state.name)]
  expect_length(coef(perceptron(y ~ area_of(state) + findInterval(age, breaks), data)), 3)
})

test_that("a tokenizer that holds the texts is refused", {
  data <- data.frame(text = paste(c("good", "bad"), "film", 1:40), y = c("a", "b"))
  make <- function(d) function(x) lapply(strsplit(x, " "), setdiff, d$text)
  expect_refusal(perceptron(y ~ bag_of_words(text, tokenizer = make(data)), data), "training rows")
  texts <- bag_of_words(data$text, tokenizer = make(data))
  expect_refusal(perceptron(texts, data$y), "training rows")
})

test_that("a stream probes its formula once, and then computes each row once", {
  counter <- withr::local_tempfile()
  counted <- function(x) {
    cat(length(x), "\n", file = counter, append = TRUE)
    x
  }
  rows_computed <- function(n_chunks) {
    unlink(counter)
    data <- data.frame(a = sin(1:50), y = c("p", "q"))[rep(1:50, n_chunks), ]
    perceptron_stream(pieces_of(data, 50 * seq_len(n_chunks)), y ~ counted(a), epochs = 2)
    sum(scan(counter, quiet = TRUE))
  }
  expect_equal(rows_computed(9) - rows_computed(1), 8 * 50)
})

test_that("a model of strings takes strings, or the column that they came from", {
  data <- data.frame(id = paste0("id", 1:40), note = c("good film", "bad film"), y = c("a", "b"))
  fit <- perceptron(bag_of_words(data$note), data$y)
  expect_refusal(predict(fit, data["id"]), "lacks the column `note`")
  for (rows in list(data$note, data["note"], data)) {
    expect_identical(predict(fit, rows), factor(data$y))
  }
})

test_that("a dot leaves out the column that a text is made from", {
  data <- data.frame(a = 1:40, text = c("Good film", "Bad film"), y = c("a", "b"))
  fit <- perceptron(y ~ . + bag_of_words(tolower(text)), data)
  expect_identical(input_labels(fit$blueprint), c("a", "bag_of_words(tolower(text))"))
})
