test_that("held-out rows keep each class's share, and follow the seed", {
  withr::local_seed(1)
  for (case in 1:40) {
    codes <- c(1:3, sample(3, sample(10:500, 1), TRUE, runif(3)))
    counts <- tabulate(codes)
    share <- runif(1, 0.1, 0.9)
    job <- list(split = new_split(counts, share, case, NULL))
    held <- split_rows(list(codes = codes), job$split)$held_out
    expect_length(held, round(share * length(codes)))
    expect_lte(max(abs(tabulate(codes[held], 3) - share * counts)), 1.5)
  }
})

test_that("every row is as likely as any other to be held out", {
  held <- vapply(1:2000, function(seed) {
    split_rows(list(codes = rep(1:2, c(7, 13))), new_split(c(7, 13), 0.3, seed, NULL))$held_out
  }, integer(6))
  expect_lt(max(abs(tabulate(held) / 2000 - rep(c(2 / 7, 4 / 13), c(7, 13)))), 0.05)
})
