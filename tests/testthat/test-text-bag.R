skip_if_not_installed("stringi")

seeded <- function(expr) withr::with_seed(1, expr)

test_that("a formula, the x/y form and a bag_of_words column give one model", {
  data <- seeded(random_reviews(200))
  new <- withr::with_seed(2, random_reviews(100))
  fit <- seeded(perceptron(label ~ bag_of_words(text), data))
  expect_gt(mean(predict(fit, new) == new$label), 0.97)
  expect_identical(predict(fit, new$text), predict(fit, new))
  expect_identical(predict(fit, factor(new$text)), predict(fit, new))

  bare <- seeded(perceptron(bag_of_words(data$text), data$label))
  expect_identical(coef(bare), coef(fit))
  expect_identical(predict(bare, new$text, type = "score"), predict(fit, new, type = "score"))
  expect_identical(predict(bare, bag_of_words(new$text[1])), predict(fit, new[1, ]))
  column <- data.frame(words = bag_of_words(data$text))
  expect_identical(coef(seeded(perceptron(column, data$label))), coef(fit))
})

test_that("a fit on text is the fit on its tf-idf matrix", {
  data <- seeded(random_reviews(60, c("bad", "fair", "good")))
  fit <- function(x) {
    rule <- rule_online(margin = 0.7)
    perceptron(x, data$label, standardize = FALSE, shuffle = FALSE, rule = rule)
  }
  weights <- coef(fit(bag_of_words(data$text)))
  expect_equal(weights, coef(fit(plain_tfidf(data$text)[, rownames(weights)[-1]])))
})

test_that("unseen words are ignored, an empty text is predicted, and NA gives NA", {
  data <- seeded(random_reviews(100))
  data$text[3] <- NA
  fit <- perceptron(label ~ bag_of_words(text), data, probability = TRUE)
  expect_equal(nobs(fit), 99)
  texts <- c("good1 w2", "zzz good1 w2 yyy", "", "zzz", NA)
  scores <- unname(predict(fit, texts, type = "score"))
  expect_identical(scores[2], scores[1])
  expect_equal(plogis(scores[3:5]), c(1, 1, NA) * mean(data$label[-3] == "good"))
  expect_identical(is.na(predict(fit, texts)), is.na(texts))
  expect_equal(unname(rowSums(predict(fit, texts, type = "prob"))), c(1, 1, 1, 1, NA))
  expect_true(is.na(predict(fit, data.frame(text = NA))))
  expect_length(predict(fit, character()), 0)

  imputed <- perceptron(label ~ bag_of_words(text), data, impute = TRUE)
  expect_equal(nobs(imputed), 100)
  expect_identical(predict(imputed, NA_character_, "score"), predict(imputed, "", "score"))
})

test_that("text mixes with numbers, factors and other text, and every name is distinct", {
  data <- seeded(random_reviews(80))
  data$text <- paste(data$text, "stars")
  data$title <- rev(data$text)
  data$shop <- rep(c("a", "b"), 40)
  words <- plain_tfidf(data$text)
  fit <- perceptron(label ~ stars + bag_of_words(text) + shop, data)
  colnames(words)[colnames(words) == "stars"] <- "text:stars"
  expected <- cbind(stars = data$stars, words, shopb = data$shop == "b")
  expect_setequal(names(coef(fit))[-1], colnames(expected))
  expect_equal(
    unname(predict(fit, data, type = "score")),
    drop(expected %*% coef(fit)[colnames(expected)]) + coef(fit)[[1]]
  )

  both <- perceptron(label ~ bag_of_words(text) + bag_of_words(title, ngrams = 1), data)
  titles <- plain_tfidf(data$title, ngrams = 1)
  colnames(titles) <- paste0("title:", colnames(titles))
  expect_equal(features_of(both, data)[, colnames(titles)], titles)
  expect_true("text:good1" %in% names(coef(both)))
  twice <- perceptron(label ~ bag_of_words(text) + bag_of_words(text, ngrams = 1), data)
  expect_identical(anyDuplicated(names(coef(twice))), 0L)
})

test_that("partial_fit() adds new terms and keeps the weights of the old ones", {
  first <- seeded(random_reviews(100))
  later <- seeded(random_reviews(100, c("awful", "great")))
  later$label <- ifelse(later$label == "awful", "bad", "good")
  fit <- perceptron(label ~ bag_of_words(text) + stars, first)
  grown <- partial_fit(fit, later, epochs = 5)
  old <- utils::head(names(coef(fit)), -1)
  expect_identical(utils::head(names(coef(grown)), length(old)), old)
  expect_gt(coef(grown)[["great1"]], 0)
  expect_lt(coef(grown)[["awful1"]], 0)
  expect_gt(mean(predict(grown, first) == first$label), 0.95)

  single <- perceptron(bag_of_words(first$text, min_documents = 1), first$label)
  expected <- plain_tfidf(c(first$text, later$text), later$text, min_documents = 1)
  found <- features_of(partial_fit(single, later$text, later$label), later$text)
  expect_equal(found[, colnames(expected)], expected)

  full <- perceptron(bag_of_words(first$text, max_terms = 20), first$label)
  expect_identical(names(coef(partial_fit(full, later$text, later$label))), names(coef(full)))
})

test_that("a saved model predicts the same, and holds no text beyond its vocabulary", {
  train <- function(own_tokens) {
    data <- seeded(random_reviews(50))
    data$text[1] <- paste(data$text[1], "swordfish")
    gap <- " "
    cut <- if (own_tokens) function(text) strsplit(text, gap)
    list(
      perceptron(label ~ bag_of_words(text, tokenizer = cut), data, probability = TRUE),
      perceptron(bag_of_words(data$text, tokenizer = cut), data$label),
      do.call(perceptron, list(bag_of_words(data$text), data$label))
    )
  }
  texts <- c("good1 w1", "bad2")
  for (fit in c(train(FALSE), train(TRUE))) {
    bytes <- serialize(fit, NULL)
    expect_length(grepRaw("swordfish", bytes, fixed = TRUE), 0)
    expect_identical(predict(unserialize(bytes), texts, "score"), predict(fit, texts, "score"))
  }
})

test_that("bad arguments are refused by name", {
  expect_error(bag_of_words(1:3), "`text` must be strings")
  expect_error(bag_of_words("a", ngrams = 0), "`ngrams`")
  expect_error(bag_of_words("a", min_documents = 0.5), "`min_documents`")
  expect_error(bag_of_words("a", max_terms = 1e8), "`max_terms`")
  for (characters in list(0:2, 11, 2.5, NA, TRUE, "2", integer())) {
    expect_error(bag_of_words("a", characters = characters), "`characters` must be")
  }
  expect_error(bag_of_words("a", tokenizer = "words"), "`tokenizer`")
  expect_error(perceptron(bag_of_words(c("good", "ill")), 0:1), "min_documents")
})

test_that("a factor of texts gives the model of its strings, and its levels are not kept", {
  data <- seeded(random_reviews(60))
  data$text[1] <- paste(data$text[1], "swordfish")
  factors <- transform(data, text = factor(text))
  new <- data.frame(text = c("good1 w1", "bad2"), label = c("good", "bad"), stringsAsFactors = TRUE)
  words <- function(x) bag_of_words(x, ngrams = 1)
  formulas <- c(
    label ~ bag_of_words(text), label ~ words(text),
    label ~ bag_of_words(toupper(text)) + nchar(as.character(text))
  )
  for (formula in formulas) {
    fit <- seeded(perceptron(formula, factors))
    expected <- seeded(perceptron(formula, data))
    expect_false(anyNA(predict(fit, new)))
    expect_identical(predict(fit, new, "score"), predict(expected, new, "score"))
    expect_identical(coef(seeded(partial_fit(fit, new))), coef(seeded(partial_fit(expected, new))))
    expect_length(grepRaw("swordfish", serialize(fit, NULL), fixed = TRUE), 0)
  }
})

test_that("a dot leaves out the column of text", {
  data <- transform(seeded(random_reviews(60))[c("label", "text")], size = nchar(text))
  expected <- coef(seeded(perceptron(label ~ size + bag_of_words(text), data)))
  for (formula in c(label ~ . + bag_of_words(text), label ~ . - text + bag_of_words(text))) {
    expect_identical(coef(seeded(perceptron(formula, data))), expected)
  }
})

test_that("text that model.matrix() has made into categories is refused", {
  data <- seeded(random_reviews(20))
  x <- stats::model.matrix(~ bag_of_words(text), data)
  expect_error(perceptron(x, data$label), "a category of each whole text")
  expect_error(perceptron(as.data.frame(x), data$label), "a category of each whole text")
  expect_s3_class(perceptron(model.frame(~ bag_of_words(text), data), data$label), "perceptron")
})

test_that("contributions() names a missing text, not one of its words", {
  fit <- perceptron(label ~ bag_of_words(text), seeded(random_reviews(40)))
  found <- contributions(fit, c(NA, "good1"))
  expect_identical(found$term[found$row == 1], "bag_of_words(text)")
  expect_true("good1" %in% found$term[found$row == 2])
})

test_that("an RBF kernel is four times as wide for text as for other columns", {
  data <- seeded(random_reviews(60))
  fit <- perceptron(label ~ bag_of_words(text), data, kernel = kernel_rbf(), standardize = FALSE)
  x <- plain_tfidf(data$text)
  total_variance <- mean(rowSums(scale(x, scale = FALSE)^2))
  expect_equal(fit$settings$kernel$gamma, 0.5 / total_variance, tolerance = 0.02)
  plain <- perceptron(x, data$label, kernel = kernel_rbf(), standardize = FALSE)
  expect_equal(plain$settings$kernel$gamma, 2 / total_variance, tolerance = 0.02)
})
