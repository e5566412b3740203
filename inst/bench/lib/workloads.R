# A contest is one workload made ready to run:
#   data       what the Python peers are sent, if any take part
#   ours       the call to time; `repeats` of it when it is very short
#   peers      named functions of `ask` that time a peer and return list(seconds, value)
#   same_work  takes our value and a peer's, and says whether both did the job
#   bytes      the data's size times the passes made over it, where that exceeds the caches

shape_of <- function(x) paste(format(dim(x), big.mark = ",", trim = TRUE), collapse = " x ")

bytes_read <- function(x, passes) {
  size <- as.numeric(utils::object.size(x))
  if (size > 1e8) size * passes else NA_real_
}

share_right <- function(predicted, y) mean(as.character(predicted) == as.character(y))

train_quietly <- function(data, epochs) {
  suppressWarnings(myPerceptron.train(data$x, data$y, its = epochs))
}

original_contest <- function(data, epochs) {
  list(
    data = data, shape = shape_of(data$x), epochs = epochs, bytes = bytes_read(data$x, epochs),
    ours = function() train_quietly(data, epochs),
    peers = list(
      "scikit-learn" = function(ask) ask("sklearn_ordered", epochs = epochs),
      mlpack = function(ask) ask("mlpack_ordered", epochs = epochs)
    ),
    # Some builds of mlpack give a tie to the other class, as we do when the classes are swapped.
    same_work = function(weights, peer) {
      agrees <- function(weights) isTRUE(all.equal(unname(weights), peer$weights))
      agrees(weights) || agrees(-train_quietly(list(x = data$x, y = 3L - data$y), epochs))
    }
  )
}

# Both sides may take the same epochs. Ours stops when it has learnt enough, so it must be no less
# accurate.
as_good_a_fit <- function(fit, data, peer) {
  share_right(predict(fit, data$x), data$y) > peer$accuracy - 0.01
}

# mlpack neither shuffles nor averages. It enters only where it is the one to beat all the same.
# The last 5% of the rows are for testing.
default_contest <- function(data, epochs = 10L, with_mlpack = FALSE) {
  rows <- round(0.95 * length(data$y))
  x <- data$x[seq_len(rows), ]
  y <- factor(data$y[seq_len(rows)])
  list(
    data = data, shape = shape_of(x), epochs = epochs,
    ours = function() perceptron(x, y, epochs = epochs),
    peers = c(
      "scikit-learn" = function(ask) ask("sklearn_averaged", epochs = epochs, rows = rows),
      mlpack = if (with_mlpack) function(ask) ask("mlpack_ordered", epochs = epochs, rows = rows)
    ),
    same_work = function(fit, peer) as_good_a_fit(fit, take_rows(data, -seq_len(rows)), peer)
  )
}

predict_contest <- function(data) {
  fit <- perceptron(data$x, factor(data$y), epochs = 1L)
  in_order <- function(order) {
    function(ask) ask("sklearn_predict", weights = unname(coef(fit)), order = order)
  }
  list(
    data = data, shape = shape_of(data$x), bytes = bytes_read(data$x, 1L),
    ours = function() predict(fit, data$x),
    peers = list("scikit-learn" = in_order("C"), "scikit-learn" = in_order("F")),
    same_work = function(predicted, peer) abs(share_right(predicted, data$y) - peer$accuracy) < 1e-9
  )
}

stream_contest <- function(data, folder, epochs = 5L) {
  libsvm <- write_sparse_text(data, file.path(folder, "rows.libsvm"))
  vw <- write_sparse_text(data, file.path(folder, "rows.vw"), after_label = " | ")
  list(
    data = data, epochs = epochs,
    shape = sprintf("%s, %.0f MB", shape_of(data$x), file.size(libsvm) / 1e6),
    ours = function() perceptron_stream(libsvm_chunks(libsvm), epochs = epochs),
    peers = list("Vowpal Wabbit" = function(ask) ask("vowpal_wabbit", path = vw, epochs = epochs)),
    same_work = function(fit, peer) {
      # The file does not show columns beyond its last entry.
      seen <- list(x = data$x[, seq_len(length(coef(fit)) - 1L)], y = 3L - 2L * data$y)
      peer$epochs == epochs && as_good_a_fit(fit, seen, peer)
    }
  )
}

# A support vector machine is another learner: it may be up to two points more accurate.
kernel_contest <- function(train, test, gamma = 0.25) {
  y <- factor(train$y)
  svm <- function() predict(e1071::svm(train$x, y, gamma = gamma, cost = 10), test$x)
  list(
    shape = shape_of(train$x),
    ours = function() predict(perceptron(train$x, y, kernel = kernel_rbf(gamma)), test$x),
    peers = list("e1071::svm" = function(ask) measure(svm)),
    same_work = function(ours, peer) share_right(ours, test$y) > share_right(peer, test$y) - 0.02
  )
}

plain_r_contest <- function(shape, ours, plain, repeats, plain_repeats = 1L, epochs = NULL) {
  list(
    shape = shape, epochs = epochs, ours = ours, repeats = repeats, same_work = identical,
    peers = list("plain R" = function(ask) measure(plain, plain_repeats))
  )
}

loops_contest <- function(data, epochs = 10L) {
  plain_r_contest(
    shape_of(data$x), function() train_quietly(data, epochs),
    function() plain_train(data$x, data$y, epochs), repeats = 10L, epochs = epochs
  )
}

grid_contest <- function(side) {
  weights <- c(0.12, -0.2, 0.255)
  axis <- seq(0, 9, length.out = side)
  plain_r_contest(
    paste(side, "x", side), function() myPerceptron.grid(weights, axis, axis),
    function() plain_grid(weights, axis, axis), repeats = 1000L
  )
}

point_contest <- function() {
  weights <- c(0.12, -0.2, 0.255)
  point <- c(4, 3)
  plain_r_contest(
    "1 x 2", function() myPerceptron.predict(point, weights),
    function() plain_class(point, weights), repeats = 100000L, plain_repeats = 100000L
  )
}

# A workload's target is the ratio to reach with vectors of 256 bits or more, and then with 128.
# `shape` scales rows and columns; `share` then keeps that part of the rows (of Sonar's epochs).
workloads <- function(shape, share, fashion_folder) {
  rows <- function(count) as.integer(round(count * shape * share))
  columns <- function(count) as.integer(round(count * shape))
  dense <- function(n, d, ...) dense_data(rows(n), columns(d), ...)
  sparse <- function() sparse_data(rows(5e5), columns(1e5))
  reals <- function(n) sparse_data(rows(n), columns(1.3e5), draws = 70L, digits = 16L)
  first_rows <- function(data, n) take_rows(data, rep_len(seq_len(n), rows(n)))
  # `contest` is kept unevaluated, so that only the chosen workloads make their data.
  workload <- function(id, job, target, contest) {
    code <- substitute(contest)
    scope <- parent.frame()
    list(id = id, job = job, target = target,
         prepare = function(folder) eval(code, list(folder = folder), scope))
  }
  letters_contest <- function() {
    data <- mlbench_data("LetterRecognition", "lettr")
    kernel_contest(first_rows(data, 16000L), take_rows(data, 16001:20000))
  }
  list(
    workload("train-narrow", "Original rule", c(6, 5), original_contest(dense(1e4, 2), 1000L)),
    workload("train-tall", "Original rule", 4, original_contest(dense(1e6, 20), 10L)),
    workload("train-wide", "Original rule", c(3, 2.5), original_contest(dense(1e5, 500), 10L)),
    workload("train-clean", "Original rule, no noise", 12,
             original_contest(dense(2e5, 20, noise = 0), 500L)),
    workload("train-sonar", "Original rule, Sonar", 6,
             original_contest(mlbench_data("Sonar", "Class"), as.integer(276347 * share))),
    workload("fit-tall", "Default fit", c(7, 6), default_contest(dense(1e6, 20))),
    workload("fit-wide", "Default fit", c(5, 4), default_contest(dense(1e5, 500))),
    workload("fit-sparse", "Default fit, sparse", c(4, 3), default_contest(sparse())),
    workload("fit-reals", "Default fit, sparse, 60 reals a row", c(5, 4),
             default_contest(reals(4.4e5))),
    workload("fit-fashion", "Default fit, Fashion-MNIST", c(5, 3),
             default_contest(first_rows(fashion_data(fashion_folder), 6e4), with_mlpack = TRUE)),
    workload("predict", "Prediction", c(2.5, 2), predict_contest(dense(1e5, 500))),
    workload("stream", "Stream of sparse text", c(4, 3), stream_contest(reals(2e5), folder)),
    workload("kernel", "RBF kernel, LetterRecognition", 10, letters_contest()),
    workload("loops-2", "Original rule", NA, loops_contest(dense(1e4, 2))),
    workload("loops-20", "Original rule", NA, loops_contest(dense(1e4, 20))),
    workload("loops-500", "Original rule", NA, loops_contest(dense(1e4, 500))),
    workload("grid", "Grid of classes", 500, grid_contest(columns(200))),
    workload("point", "Prediction of one point", 1, point_contest())
  )
}
