test_that("a request past a limit is refused before its memory is asked for", {
  skip_if_not_installed("nnls")
  skip_unless_memory_caps()
  messages <- in_child(function() {
    tall <- cbind(as.double(seq_len(1.1e6)))
    two <- rep_len(1:2, nrow(tall))
    wide <- Matrix::sparseMatrix(1:200, 1:200, x = 1, dims = c(200, 1e6))
    traced <- textbook_perceptron(matrix(rnorm(2e5), ncol = 200), two[1:1000], epochs = 500)
    ids <- data.frame(a = factor(1:4000), b = factor(1:4000), c = factor(1:4000), y = 1:2)
    ids <- rbind(ids, ids)
    square <- Matrix::Diagonal(5000)
    far_index <- tempfile()
    writeLines(c("1 1:1", "2 2000000000:1"), far_index)
    last_id <- 0
    new_levels <- function() {
      last_id <<- last_id + 5e4
      data.frame(id = as.character(last_id + 1:5e4), y = 1:2)
    }
    requests <- alist(
      separability = separability(square, two[1:5000]),
      picture = plot(perceptron(Species ~ ., iris, kernel = kernel_rbf()), resolution = 1e5),
      feature_index = perceptron_stream(libsvm_chunks(far_index)),
      levels = perceptron_stream(new_levels, y ~ id),
      grid = myPerceptron.grid(1:3, 1:1e5, 1:1e5),
      classes = perceptron(tall[1:2e4], 1:2e4),
      weights = perceptron(wide, 1:200),
      kernel_rows = perceptron(tall, two, kernel = kernel_rbf()),
      kernel_classes = perceptron(tall[1:2e5], rep_len(1:1000, 2e5), kernel = kernel_rbf()),
      trace = perceptron(tall, two, trace = TRUE),
      steps = training_steps(traced),
      columns = perceptron(y ~ a:b:c, ids)
    )
    cap_memory(300)
    vapply(requests, function(call) tryCatch(class(eval(call))[1L], error = conditionMessage), "")
  })
  expect_identical(messages[!grepl("limit|may have|at most", messages)], messages[0L])
})

test_that("a failed allocation is an ordinary error, and the next call works", {
  skip_unless_memory_caps()
  outcome <- in_child(function() {
    x <- matrix(c(0.5, 1.5, 4), 99999, 400)
    y <- rep_len(1:2, nrow(x))
    requests <- alist(
      copy = perceptron(x, y, threads = 2),
      votes = perceptron(x[1:3000, 1], y[1:3000], combine = "vote", epochs = 9000),
      result = myPerceptron.grid(1:3, 1:1e4, 1:1e4)
    )
    # OpenBLAS maps a large buffer at its first use, and ends the process if it cannot.
    perceptron(Species ~ ., iris)
    cap_memory(100)
    attempt <- function(call) tryCatch(class(eval(call))[1L], error = conditionMessage)
    messages <- vapply(requests, attempt, "")
    cap_memory(100)
    list(messages = messages, after = perceptron(Species ~ ., iris)$nobs)
  })
  expect_match(outcome$messages, "not enough memory|cannot allocate")
  expect_equal(outcome$after, 150)
})

test_that("sparse data of more than 2^31 cells trains and predicts without becoming dense", {
  skip_unless_memory_caps()
  right <- in_child(function() {
    y <- rep_len(1:2, 1e5)
    x <- Matrix::sparseMatrix(seq_along(y), 1e5 - y, x = 1, dims = c(1e5, 1e5))
    cap_memory(300)
    w <- myPerceptron.train(x, y)
    c(mean(predict(perceptron(x, y), x) == y), mean(myPerceptron.predict(x, w) == y))
  })
  expect_identical(right, c(1, 1))
})
