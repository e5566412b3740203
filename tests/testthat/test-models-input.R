# Awkward input, end to end. Users have reported each of these against other libraries.

gate_inputs <- cbind(a = c(0, 0, 1, 1), b = c(0, 1, 0, 1))

mlbench_table <- function(name) {
  skip_if_not_installed("mlbench")
  get(utils::data(list = name, package = "mlbench", envir = environment()))
}

test_that("two close points are told apart, and the fit says why it stopped", {
  withr::local_seed(1)
  for (fitter in list(perceptron, textbook_perceptron)) {
    fit <- fitter(c(10, 11), 0:1, rule = rule_online())
    expect_identical(predict(fit, c(10, 11)), factor(0:1))
    expect_output(print(fit), "Result: +Converged")
  }
  expect_identical(predict(perceptron(c(10, 11), 0:1), c(10, 11)), factor(0:1))
})

test_that("dense and sparse input give the same model", {
  for (standardize in c(TRUE, FALSE)) {
    fit <- function(x) withr::with_seed(1, perceptron(x, c(0, 0, 0, 1), standardize = standardize))
    expect_equal(coef(fit(Matrix::Matrix(gate_inputs, sparse = TRUE))), coef(fit(gate_inputs)))
  }
})

test_that("a fit that says it converged gets every training row right", {
  withr::local_seed(1)
  y <- factor(c(0, 0, 0, 1))
  for (options in list(list(rule = rule_online(margin = 3)), list(rule = rule_online()))) {
    fits <- replicate(100, do.call(perceptron, c(list(gate_inputs, y), options)), simplify = FALSE)
    converged <- Filter(function(fit) fit$stopped == "converged", fits)
    expect_gt(length(converged), 90)
    expect_identical(unique(lapply(converged, predict, gate_inputs)), list(y))
  }
})

test_that("rows sorted by class do not hurt the defaults", {
  sonar <- mlbench_table("Sonar")
  sonar <- sonar[order(sonar$Class), ]
  withr::local_seed(1)
  fold <- sample(rep_len(1:5, nrow(sonar)))
  right <- lapply(1:5, function(k) {
    predict(perceptron(Class ~ ., sonar[fold != k, ]), sonar[fold == k, ]) == sonar$Class[fold == k]
  })
  expect_gt(mean(unlist(right)), 0.7)
})

test_that("quantities and single classes are refused", {
  expect_error(perceptron(1:3, c(0.13, 0.58, 0.91)), "classes, two or more")
  expect_error(perceptron(1:3, c("a", "a", "a")), "two or more classes")
})

test_that("huge values give a right model or an overflow error", {
  x <- c(1e308, -1e308)
  for (learn in list(perceptron, textbook_perceptron)) {
    fit <- tryCatch(learn(x, 0:1), error = conditionMessage)
    if (is.character(fit)) {
      expect_match(fit, "overflow", ignore.case = TRUE)
    } else {
      expect_true(all(is.finite(coef(fit))))
      expect_identical(predict(fit, x), factor(0:1))
    }
  }
})

test_that("rows predicted one by one and all at once agree, ties included", {
  fit <- textbook_perceptron(gate_inputs, c(0, 1, 1, 1), rule = rule_online(ties = "predict"))
  expect_true(any(predict(fit, gate_inputs, type = "score") == 0))
  one_by_one <- lapply(1:4, function(i) predict(fit, gate_inputs[i, ]))
  expect_identical(unlist(one_by_one), predict(fit, gate_inputs))
  expect_identical(predict(fit, gate_inputs), factor(c(0, 1, 1, 1)))
})

test_that("columns are matched by name", {
  data <- data.frame(gate_inputs, y = c(0, 0, 1, 1))
  for (fit in list(perceptron(gate_inputs, data$y), perceptron(y ~ a + b, data))) {
    expect_identical(predict(fit, data[c("b", "a")]), factor(data$y))
    expect_identical(predict(fit, cbind(gate_inputs, c = 9)), factor(data$y))
    expect_error(predict(fit, data["a"]), "lacks the column `b`")
  }
})

test_that("training levels are reused, and a new one gives NA with a warning", {
  fit <- perceptron(y ~ colour, data.frame(colour = c("red", "blue"), y = c("hot", "cold")))
  expect_identical(predict(fit, data.frame(colour = "red")), factor("hot", c("cold", "hot")))
  expect_warning(predicted <- predict(fit, data.frame(colour = c("green", "blue"))), "green")
  expect_identical(predicted, factor(c(NA, "cold"), c("cold", "hot")))
})

test_that("a constant column or one-level factor gets weight 0, and the rest are still scaled", {
  ionosphere <- mlbench_table("Ionosphere")
  ionosphere$constant <- 0.1
  fit <- function(data) withr::with_seed(1, perceptron(Class ~ ., data))
  weights <- coef(fit(ionosphere))
  expect_identical(unname(weights[c("V20.1", "constant")]), c(0, 0))
  ionosphere$V3 <- ionosphere$V3 * 1024
  expect_equal(coef(fit(ionosphere))[["V3"]] * 1024, weights[["V3"]])
})

test_that("a removed Id may be new, and dropped rows are counted in the printout", {
  cancer <- mlbench_table("BreastCancer")
  fit <- perceptron(Class ~ . - Id, cancer)
  expect_output(print(fit), "683 rows.*16 rows dropped")
  renamed <- transform(cancer, Id = paste0("new", Id))
  expect_identical(expect_silent(predict(fit, renamed)), predict(fit, cancer))
})

test_that("NA in x is an error with its position", {
  x <- replace(gate_inputs, 7, NA)
  for (given in list(x, as.data.frame(x), Matrix::Matrix(x, sparse = TRUE))) {
    expect_error(perceptron(given, c(0, 0, 0, 1)), "row 3.*(`b`|column 2)")
  }
  expect_error(perceptron(data.frame(f = c("p", NA, "q")), c(0, 1, 1)), "row 2")
})

test_that("an incomplete new row gives NA in its place", {
  fit <- perceptron(c(1, 3), c("low", "high"))
  expect_identical(as.character(predict(fit, c(1, NA, 3))), c("low", NA, "high"))
})

test_that("a saved model predicts the same in a new process", {
  skip_if_not_installed("callr")
  shift <- 3
  shifted <- function(x) x + shift
  data <- mixed_table()
  fits <- list(
    perceptron(y ~ poly(a, 2) * colour + shifted(b) + day, data),
    perceptron(town ~ a + b, data, kernel = kernel_rbf())
  )
  expect_false(holds_environment(fits))
  path <- withr::local_tempfile()
  saveRDS(fits, path)
  elsewhere <- callr::r(function(path, data) {
    loadNamespace("myPerceptron")
    lapply(readRDS(path), predict, data, type = "score")
  }, list(path, data))
  expect_identical(elsewhere, lapply(fits, predict, data, type = "score"))
})
