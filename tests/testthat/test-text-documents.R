skip_if_not_installed("stringi")

fit_text <- function(text, ...) {
  perceptron(bag_of_words(text, ...), seq_along(text) %% 2, epochs = 1)
}

terms_of <- function(text, ..., characters = 0) {
  colnames(model.matrix(bag_of_words(text, ..., min_documents = 1, characters = characters)))
}

test_that("terms and their values match plain R in many scripts", {
  withr::local_seed(14)
  for (rules in list(list(1, 0), list(2, 0), list(2, 2:5), list(3, 0), list(1, c(1, 4, 10)))) {
    texts <- random_texts(60)
    training <- texts[1:40]
    min_documents <- sample(2, 1)
    expected <- plain_tfidf(training, texts, rules[[1]], min_documents, rules[[2]])
    fit <- fit_text(training, rules[[1]], min_documents, characters = rules[[2]])
    found <- features_of(fit, texts)
    expect_identical(sort(colnames(found)), sort(colnames(expected)))
    expect_equal(found[, colnames(expected)], expected, tolerance = 1e-13)
  }
})

test_that("long texts and high counts match plain R", {
  withr::local_seed(1)
  texts <- c(random_texts(3, most_pieces = 300), strrep("again and ", 300))
  expected <- plain_tfidf(texts, min_documents = 1)
  found <- features_of(fit_text(texts, min_documents = 1), texts)
  expect_equal(found[, colnames(expected)], expected)
})

test_that("the terms are those that the help describes", {
  expect_setequal(
    terms_of("Don't, CHEAP"),
    c("don't", ",", "cheap", "don't ,", ", cheap", "don't cheap", "don't*", "cheap*")
  )
  expect_setequal(terms_of("Cats", characters = 3), c("cats", "ca*", "*cat*", "*ats*", "*ts"))
  # Japanese for "I like the new iPad", with the name in full-width letters.
  expect_setequal(
    terms_of("\u65b0\uff49\uff30\uff41\uff44\u597d\u304d", ngrams = 1),
    c("\u2423", "\u65b0", "ipad", "\u597d", "\u304d")
  )
})

test_that("latin1, unmarked and byte strings give the terms of UTF-8, in any locale", {
  text <- "Caf\u00e9 cr\u00e8me BR\u00dbL\u00c9E"
  expected <- terms_of(text)
  expect_identical(terms_of(iconv(text, "UTF-8", "latin1")), expected)
  expect_identical(terms_of(`Encoding<-`(text, "bytes")), expected)
  skip_on_os("windows")
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_identical(terms_of(`Encoding<-`(text, "unknown")), expected)
})

test_that("invalid bytes are an error that names the row of the data", {
  for (bytes in c("caf\xe9", "\xed\xa0\x80", "\xc0\xaf", "\xf4\x90\x80\x80")) {
    data <- data.frame(y = c(0, 1, 0, 1), text = c(NA, "a b", "a", `Encoding<-`(bytes, "UTF-8")))
    expect_error(perceptron(y ~ bag_of_words(text), data), "[Rr]ow 4.*invalid bytes")
    expect_error(predict(fit_text(c("a", "a")), data$text), "[Rr]ow 4.*invalid bytes")
  }
})

test_that("a tokenizer's tokens are used as they are", {
  at_commas <- function(text) strsplit(text, ",")
  expected <- c("New York", "\u00c9", "New York \u00c9")
  expect_setequal(terms_of("New York,,\u00c9", tokenizer = at_commas), expected)
  one_at_a_time <- function(text) strsplit(text, ",")[[1]]
  expect_setequal(terms_of("New York,,\u00c9", tokenizer = one_at_a_time), expected)

  texts <- c("ab cd", "", "cd ab cd", "ab")
  own <- fit_text(texts, tokenizer = function(text) strsplit(text, " "))
  words <- fit_text(texts, characters = 0)
  expect_identical(features_of(own, c(texts, NA)), features_of(words, c(texts, NA)))
  expect_error(fit_text(texts, tokenizer = function(text) list("a")), "one character vector")
  expect_error(fit_text(texts, tokenizer = nchar), "one character vector for each")
})

test_that("an emoji sequence is one token, whatever stands beside it", {
  for (emoji in emoji_sequences) {
    expect_setequal(terms_of(paste0("a", emoji, emoji, "b"), ngrams = 1), c("a", emoji, "b"))
  }
  sweden_spain <- c("\U0001F1F8\U0001F1EA", "\U0001F1EA\U0001F1F8")
  expect_setequal(terms_of(paste(sweden_spain, collapse = ""), ngrams = 1), sweden_spain)
  expect_setequal(terms_of("\u2063a\u2063b\u2063", ngrams = 1), "ab")
})

test_that("a spelling with marks or invisible characters matches the plain one", {
  pairs <- list(
    c("good\u200bfood", "good food"), c("\u0e01\u200b\u0e02", "\u0e01\u0e02"),
    c("\u0130yi", "iyi"), c("I\u015eIK", "\u0131\u015f\u0131k"),
    c("\u0645\u064e\u0631\u0652\u062d\u0640\u0640\u0628\u064b", "\u0645\u0631\u062d\u0628"),
    c("\u05e9\u05b8\u05c1\u05dc\u05d5\u05b9\u05dd", "\u05e9\u05dc\u05d5\u05dd"),
    c("\ufeffsoft\u00adware\u2060\u200e", "software"), c("\u2764\ufe0f", "\u2764"),
    c("1\ufe0f\u20e3", "1\u20e3"), c("\U0001F468\u200d", "\U0001F468"),
    c("\U0001F3F3\ufe0f\u200d\U0001F308", "\U0001F3F3\u200d\U0001F308")
  )
  for (pair in pairs) {
    expect_identical(terms_of(pair[1], characters = 2:5), terms_of(pair[2], characters = 2:5))
  }
})

test_that("a pile of marks is cut short before it is sorted, and its word is left out", {
  for (marks in c("\u0301\u0316", "\u0301\u00ad\u0316", "\uff9e\u0334", "\u0f73")) {
    text <- paste0("good a", strrep(marks, 5000), " food")
    expect_lt(nchar(normalise_text(text, refine = TRUE)), 500)
    expect_setequal(terms_of(text, ngrams = 1), c("good", "food"))
  }
})

test_that("a list of tokens gives the model of a tokenizer that makes them", {
  data <- withr::with_seed(1, random_reviews(40))
  data$text[2:3] <- c("", "New\u00a0York \u00c9")
  at_spaces <- function(text) strsplit(text, " ")
  fit <- function(...) withr::with_seed(1, perceptron(...))
  expected <- fit(bag_of_words(data$text, tokenizer = at_spaces), data$label)
  scores <- unname(predict(expected, c(data$text, NA), "score"))
  tokens <- at_spaces(data$text)
  bare <- fit(bag_of_words(tokens), data$label)
  expect_identical(coef(bare), coef(expected))
  expect_identical(unname(predict(bare, bag_of_words(c(tokens, NA)), "score")), scores)
  expect_identical(unname(predict(bare, c(tokens, NA), "score")), scores)
  expect_identical(augment(bare, tokens)$.score, scores[1:40])
  data$tokens <- tokens
  expect_identical(coef(fit(label ~ bag_of_words(tokens), data)), coef(expected))
  expect_error(predict(bare, data$text), "must be a list of tokens, as in training")
  expect_error(predict(expected, bag_of_words(tokens)), "must be strings, as in training")
  expect_error(bag_of_words(list("a", 1:2)), "element 2 is")
  expect_error(bag_of_words(tokens, tokenizer = at_spaces), "tokens already")
  skip_if_not_installed("quanteda")
  tokens <- quanteda::as.tokens(stats::setNames(tokens, seq_along(tokens)))
  expect_identical(coef(fit(bag_of_words(tokens), data$label)), coef(expected))
  expect_identical(augment(bare, tokens)$.score, scores[1:40])
})
