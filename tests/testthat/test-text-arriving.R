skip_if_not_installed("stringi")

terms_in <- function(fit) names(coef(fit))[-1]
has_pieces <- function(fit) "*oo*" %in% terms_in(fit)

test_that("a word that comes once in each call is learnt when it reaches min_documents", {
  data <- withr::with_seed(1, random_reviews(40))
  data$text[1] <- "swordfish"
  first <- perceptron(label ~ bag_of_words(text, min_documents = 3), data)
  more <- function(fit, text) partial_fit(fit, data.frame(label = "good", text))
  second <- more(more(first, "swordfish swordfish"), "good1")
  expect_false("swordfish" %in% terms_in(second))
  expect_gt(coef(more(second, "swordfish"))[["swordfish"]], 0)
  # Continuing a model leaves its own counts as they were.
  expect_false("swordfish" %in% terms_in(more(first, "swordfish")))
})

test_that("small batches give the vocabulary and the values of one fit", {
  texts <- withr::with_seed(2, c("good", "good", random_texts(40)))
  labels <- rep(0:1, 21)
  fit <- perceptron(bag_of_words(texts[1:2]), labels[1:2])
  for (rows in split(3:42, 1:10)) {
    fit <- partial_fit(fit, texts[rows], labels[rows])
  }
  expected <- model.matrix(bag_of_words(texts))
  expect_setequal(terms_in(fit), colnames(expected))
  expect_equal(model.matrix(fit, texts)[, colnames(expected)], expected)
})

test_that("the counts of rare terms are bounded, and leave no trace in a saved model", {
  data <- withr::with_seed(1, random_reviews(40))
  saved_with <- function(secret) {
    data$text[1] <- paste(data$text[1], secret)
    fit <- withr::with_seed(1, perceptron(label ~ bag_of_words(text), data))
    serialize(fit, NULL)
  }
  expect_identical(saved_with("zyx"), saved_with("qjk"))
  again <- partial_fit(unserialize(saved_with("zyx")), data.frame(label = "good", text = "zyx"))
  expect_false("zyx" %in% terms_in(again))

  many <- c("a", "a", paste(seq_len(most_rare_terms), collapse = " "))
  fit <- perceptron(bag_of_words(many), c(0, 0, 1))
  rare <- column_record(fit$blueprint, input_labels(fit$blueprint))$words$rare
  expect_length(handle_object(rare), 16 * most_rare_terms)
})

test_that("pieces of words are used for few or short texts, in memory and in any chunks", {
  skip_if_not_installed("data.table", "1.14.8")
  path <- withr::local_tempfile(fileext = ".csv")
  local_small_blocks(2e5)
  for (case in list(c(100, 100, TRUE), c(3000, 100, FALSE), c(50000, 5, TRUE))) {
    data <- data.frame(y = 0:1, text = rep(strrep(c("good ", "poor "), case[2]), case[1] / 2))
    fit <- perceptron(y ~ bag_of_words(text), data, epochs = 1)
    expect_equal(has_pieces(fit), case[3] == 1)
    utils::write.csv(data, path, row.names = FALSE)
    streamed <- perceptron_stream(csv_chunks(path), y ~ bag_of_words(text), epochs = 1)
    expect_identical(model.matrix(streamed, data[1:2, ]), model.matrix(fit, data[1:2, ]))
    expect_equal(has_pieces(partial_fit(fit, data[1:4, ])), has_pieces(fit))
  }
})

test_that("pieces tell words apart that were never seen", {
  withr::local_seed(1)
  stems <- replicate(300, paste(sample(letters, 6), collapse = ""))
  names <- paste0(stems, c("ella", "son"))
  labels <- rep(c("f", "m"), 150)
  fit <- perceptron(bag_of_words(names[1:200]), labels[1:200])
  expect_equal(as.character(predict(fit, names[-(1:200)])), labels[-(1:200)])
  expect_true("*son" %in% contributions(fit, "Zzyzxson")$term)
})

test_that("many texts with no known term are reported, and a few are not", {
  fit <- perceptron(label ~ bag_of_words(text), withr::with_seed(1, random_reviews(40)))
  expect_message(predict(fit, c("good1", "zzz", "yyy", "xxx")), "3 of 4 texts.*no term")
  expect_no_message(predict(fit, c("zzz", "", "", "", NA, NA, NA)))
  expect_no_message(predict(fit, rep(c("good1", "zzz"), c(50, 5))))
})

test_that("augment() and model.matrix() take strings", {
  data <- withr::with_seed(1, random_reviews(40))
  fit <- perceptron(label ~ bag_of_words(text), data)
  expect_identical(augment(fit, newdata = data$text), augment(fit, newdata = data["text"]))
  bare <- perceptron(bag_of_words(data$text), data$label)
  expect_identical(augment(bare, data$text)$.pred_class, unname(predict(bare, data$text)))
  expect_s4_class(model.matrix(fit, data$text), "dgCMatrix")
  expect_identical(model.matrix(fit, data$text), model.matrix(bag_of_words(data$text)))
})

test_that("model.matrix() gives what the coefficients multiply, for any model", {
  two <- droplevels(iris[51:150, ])
  two$group <- c("a", "b")
  fits <- list(perceptron(Species ~ group * Petal.Width, two), perceptron(two[1:4], two$Species))
  for (fit in fits) {
    x <- model.matrix(fit)
    expect_identical(colnames(x), terms_in(fit))
    expect_equal(drop(cbind(1, x) %*% coef(fit)), unname(predict(fit, two, "score")))
  }
})

test_that("a text with no known term gets the classes' shares, by weight and over all calls", {
  withr::local_seed(1)
  for (moods in list(c("bad", "good", "good"), c("bad", "fair", "fair", "fair", "good"))) {
    data <- random_reviews(90, moods)
    shares <- function(w) unname(c(tapply(w, data$label, sum))) / sum(w)
    w <- rep(c(3, 0), c(5, 85))
    for (rule in list(NULL, rule_online())) {
      fit <- perceptron(label ~ bag_of_words(text), data, rule = rule, probability = TRUE)
      expect_equal(unname(predict(fit, c("good1", "zzz"), "prob")[2, ]), shares(rep(1, 90)))
      expect_identical(as.character(predict(fit, "zzz")), moods[2])
      continued <- partial_fit(fit, data[1:5, ], weights = w[1:5])
      # The calibration may let go of some of its past.
      found <- unname(predict(continued, "zzz", "prob")[1, ])
      expect_equal(found, shares(w + 1), tolerance = 0.01)
    }
  }
})
