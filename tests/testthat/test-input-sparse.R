sparse_forms <- function(x) {
  by_column <- in_sparse_form(x, "TsparseMatrix")
  reordered <- function(entries, share = 1) {
    Matrix::sparseMatrix(
      by_column@i[entries], by_column@j[entries],
      x = share * by_column@x[entries], dims = dim(x), index1 = FALSE, repr = "T"
    )
  }
  entries <- seq_along(by_column@x)
  pattern <- methods::as(in_sparse_form(x), "nMatrix")
  list(
    by_column = by_column, by_row = reordered(order(by_column@i)),
    unsorted = reordered(rev(entries)), repeated = reordered(rep(entries, each = 2), 0.5),
    rows = in_sparse_form(x, "RsparseMatrix"), logical = in_sparse_form(x) != 0,
    pattern = pattern, pattern_rows = methods::as(pattern, "RsparseMatrix"),
    pattern_triplets = methods::as(pattern, "TsparseMatrix")
  )
}

test_that("every sparse class gives the results of a dgCMatrix", {
  skip_if_not_installed("nnls")
  withr::local_seed(1)
  x <- matrix(as.double(runif(60 * 12) < 0.3), 60)
  x[c(1, 30, 60), ] <- 0
  x[, c(1, 12)] <- 0
  t <- 1 + (x[, 2] + x[, 3] > x[, 4])
  results <- function(x) {
    fit <- seeded_fit(list(x = x, y = t), probability = TRUE, standardize = TRUE)
    vote <- seeded_fit(list(x = x, y = t), combine = "vote", probability = TRUE)
    w <- train_quietly(x, t)
    list(
      coef(fit), predict(fit, x, "prob"), predict(vote, x, "prob"), w, myPerceptron.f(x, w),
      myPerceptron.grad(3 - 2 * t, x, rev(w)), withr::with_seed(1, coef(partial_fit(fit, x, t))),
      separability(x, t)$margin
    )
  }
  expected <- results(in_sparse_form(x))
  forms <- sparse_forms(x)
  for (name in names(forms)) {
    expect_identical(results(forms[[name]]), expected, info = name)
  }
})

test_that("rows of a sparse matrix are those of the dense one", {
  x <- rbind(c(1, 0, 1), 0, c(0, 1, 1), c(1, 0, 0))
  for (form in sparse_forms(x)) {
    for (rows in list(c(4L, 2L, 1L), 2L, 1:4)) {
      taken <- feature_rows(as_features(form), rows)
      expect_true(methods::validObject(taken))
      expect_identical(unname(as.matrix(taken)) + 0, x[rows, , drop = FALSE])
    }
  }
})

test_that("damaged triplets are refused, sorted or not", {
  x <- in_sparse_form(diag(3), "TsparseMatrix")
  for (name in c("i", "j", "x")) {
    damage <- if (name == "x") list(1) else list(0L, c(0L, 1L, 3L), c(-1L, 1L, 2L), c(0L, NA, 2L))
    for (value in damage) {
      damaged <- x
      methods::slot(damaged, name) <- value
      expect_error(myPerceptron.f(damaged, numeric(4)), "damaged sparse matrix")
    }
  }
})

test_that("one index out of order is found wherever it is in a large matrix", {
  x <- withr::with_seed(1, in_sparse_form(noisy_problem(1500, 400, zeros = 0.5)$x))
  x[, c(1, 200, 400)] <- 0
  x <- Matrix::drop0(x)
  weights <- rep(1, 401)
  expect_equal(myPerceptron.f(x, weights), 1 + Matrix::rowSums(x))
  firsts <- utils::head(unique(x@p), -1L) + 1L
  # The threads' shares meet near entry 2^18.
  inside <- setdiff(c(2:70, 2^18 + -3:3, firsts[150] + c(-1, 1), length(x@i) - 0:70), firsts)
  for (k in inside) {
    damaged <- x
    damaged@i[k] <- x@i[k - 1L]
    expect_error(myPerceptron.f(damaged, weights), "damaged sparse matrix")
  }
  for (change in list(c(firsts[99], -1L), c(firsts[99] - 1L, 1500L), c(length(x@i), 1500L))) {
    damaged <- x
    damaged@i[change[1]] <- change[2]
    expect_error(myPerceptron.f(damaged, weights), "damaged sparse matrix")
  }
})
