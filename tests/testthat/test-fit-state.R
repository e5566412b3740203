continued_job <- function(fit, scaling, positions, n_columns, forget = 0) {
  job <- list(settings = fit$settings, n_columns = n_columns, scaling = scaling)
  carry_over(job, fit, positions, forget, NULL)
}

test_that("new columns and a new scaling leave the model as it was in the data's units", {
  problem <- withr::with_seed(1, noisy_problem(n_classes = 3))
  for (variant in list(list(l2 = 0.01), list(combine = "last"), list(combine = "best"))) {
    fit <- do.call(seeded_fit, c(list(problem, rule_online()), variant))
    positions <- c(1L, 2L, 4L, 5L, 7L)
    scaling <- list(centres = 1:7 / 3, multipliers = rep(c(1, 5), length.out = 7))
    job <- continued_job(fit, scaling, positions, 7)
    expected <- matrix(0, 8, 3)
    expected[c(1, positions + 1), ] <- fit$coefficients
    expect_equal(state_coefficients(job$state, fit$settings, scaling), expected)
  }
})

test_that("forgetting reweights the plain average and the plain vote", {
  problem <- withr::with_seed(2, noisy_problem())
  path <- plain_path(problem$x, problem$y, epochs = 2)
  scores <- lapply(path, function(w) cbind(1, problem$x) %*% w)
  for (forget in c(0, 0.25, 1)) {
    fit <- function(combine) {
      first <- ordered_fit(problem, combine = combine, epochs = 1)
      partial_fit(first, problem$x, problem$y, forget = forget)
    }
    blend <- function(of) ((1 - forget) * of(1:60) + of(61:120)) / (2 - forget)
    expect_equal(bare_weights(fit("average")), blend(function(rows) plain_average(path[rows])))
    expect_equal(
      predict(fit("vote"), problem$x, "score"), blend(function(rows) plain_vote(scores[rows]))
    )
  }
})
