skip_if_not_installed("stringi")

vocabulary_of <- function(fit) {
  text_codings(fit$blueprint)[[1]]$vocabulary
}

as_csv_source <- function(data, env = parent.frame()) {
  skip_if_not_installed("data.table", "1.14.8")
  path <- withr::local_tempfile(fileext = ".csv", .local_envir = env)
  utils::write.csv(data, path, row.names = FALSE, quote = FALSE)
  csv_chunks(path)
}

test_that("max_terms keeps the terms of the most documents", {
  withr::local_seed(1)
  data <- random_reviews(200)
  counts <- function(...) {
    fit <- perceptron(bag_of_words(data$text, ...), data$label, epochs = 1)
    stats::setNames(vocabulary_of(fit)$documents, feature_names(fit$blueprint))
  }
  all <- counts()
  expect_false(is.unsorted(rev(all)))
  expect_identical(counts(max_terms = 50), all[1:50])
  expect_identical(counts(min_documents = 5), all[all >= 5])
})

test_that("a vocabulary cut among equally rare terms is spread evenly over its lookup table", {
  # A lookup walks along a run of taken slots, so long runs would make fits take hours.
  longest_run <- function(words, ...) {
    text <- apply(matrix(words, 100), 1, paste, collapse = " ")
    fit <- perceptron(bag_of_words(text, min_documents = 1, ...), rep(0:1, 50), epochs = 1)
    runs <- rle(matrix(vocabulary_of(fit)$table, 3)[3, ] != 0)
    max(runs$lengths[runs$values])
  }
  expect_lt(longest_run(1:20000, ngrams = 1, max_terms = 3000), 100)
  # These also outgrow the counter.
  expect_lt(longest_run(1:150000, ngrams = 10, max_terms = 20000), 100)
})

test_that("neither threads nor chunks change a vocabulary that outgrew its counter", {
  withr::local_seed(2)
  # These hold about 1.5 million different terms, and the counter holds a million.
  words <- matrix(sample(5000, 180000, replace = TRUE), 600)
  data <- data.frame(y = 0:1, text = paste("always", apply(words, 1, paste, collapse = " ")))
  formula <- y ~ bag_of_words(text, ngrams = 10, max_terms = 20000)
  one <- vocabulary_of(perceptron(formula, data, epochs = 1, threads = 1))
  expect_identical(one$documents[1:2], c(600, 600))
  expect_identical(vocabulary_of(perceptron(formula, data, epochs = 1, threads = 2)), one)
  local_small_blocks(70000)
  streamed <- perceptron_stream(as_csv_source(data), formula, epochs = 1)
  expect_identical(vocabulary_of(streamed), one)
})

test_that("the order of the training texts leaves no trace in the vocabulary", {
  withr::local_seed(3)
  data <- random_reviews(100)
  fit <- function(data) perceptron(label ~ bag_of_words(text, min_documents = 1), data, epochs = 1)
  expect_identical(vocabulary_of(fit(data[sample(100), ])), vocabulary_of(fit(data)))
})

test_that("streams and shards learn the vocabulary of the rows in memory", {
  withr::local_seed(4)
  data <- random_reviews(300)
  data$text[1:100] <- c("007", "1e3")
  formula <- label ~ bag_of_words(text) + stars
  rule <- rule_online()
  fit <- perceptron(formula, data, shuffle = FALSE, epochs = 3, rule = rule)
  source <- as_csv_source(data)
  for (bytes in c(1e6, 1000)) {
    local_small_blocks(bytes)
    streamed <- perceptron_stream(source, formula, shuffle = FALSE, epochs = 3, rule = rule)
    expect_identical(vocabulary_of(streamed), vocabulary_of(fit))
    expect_equal(coef(streamed), coef(fit))
    expect_identical(predict(fit, source), predict(fit, data))
  }
  skip_if_not_installed("future")
  here <- environment()
  shards <- lapply(split(data, rep(1:3, each = 100)), as_csv_source, env = here)
  mixed <- perceptron_mix(unname(shards), formula)
  expect_identical(vocabulary_of(mixed), vocabulary_of(fit))
  expect_gt(mean((predict(mixed, data) == data$label)[-(1:100)]), 0.95)
})

test_that("a damaged vocabulary is an error", {
  data <- withr::with_seed(1, random_reviews(50))
  fit <- perceptron(label ~ bag_of_words(text), data)
  damaged <- function(part, change) {
    label <- input_labels(fit$blueprint)
    fit$blueprint$records[[label]]$words$vocabulary[[part]] <- change(vocabulary_of(fit)[[part]])
    fit
  }
  shorten <- function(x) x[-length(x)]
  expect_error(predict(damaged("table", shorten), data), class = "perceptron_damaged")
  expect_error(predict(damaged("idf", shorten), data), class = "perceptron_damaged")
  expect_error(predict(damaged("table", function(x) !is.na(x)), data), class = "perceptron_damaged")
  expect_error(coef(damaged("spellings", shorten)), class = "perceptron_damaged")
})

test_that("an empty text in a file is trained on and predicted, as in a data frame", {
  skip_if_not_installed("readr", "2.1.0")
  skip_if_not_installed("data.table", "1.14.8")
  withr::local_seed(1)
  data <- random_reviews(60)[c("label", "text")]
  data$text[c(2, 5, 60)] <- ""
  data$text[3:4] <- c(NA, "good1\n\nw1")
  formula <- label ~ bag_of_words(text)
  expected <- perceptron(formula, data, shuffle = FALSE)
  marked <- perceptron(data.frame(text = bag_of_words(data$text[-3])), data$label[-3])
  path <- withr::local_tempfile(fileext = ".csv")
  for (write in c(utils::write.csv, readr::write_csv)) {
    write(data, path)
    fit <- perceptron_stream(csv_chunks(path), formula, shuffle = FALSE)
    expect_equal(nobs(fit), 59)
    expect_equal(coef(fit), coef(expected))
    for (model in list(fit, marked)) {
      expect_identical(predict(model, csv_chunks(path), "score"), predict(model, data, "score"))
    }
  }
})

test_that("partial_fit() gives new texts as many epochs as the first fit gave its own", {
  withr::local_seed(1)
  later <- random_reviews(60)
  fit <- perceptron(label ~ bag_of_words(text), random_reviews(60), epochs = 4, shuffle = FALSE)
  continued <- coef(partial_fit(fit, later))
  expect_identical(continued, coef(partial_fit(fit, later, epochs = 4)))
  expect_false(identical(continued, coef(partial_fit(fit, later, epochs = 1))))
})
