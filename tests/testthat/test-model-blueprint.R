# Version 0.2.0 saved these models, with every type of column, and their scores for new rows that
# have gaps, unseen levels, and times in other units.
test_that("the columns of format 2 are read as they were", {
  for (saved in readRDS(test_path("fixtures", "columns-format-2.rds"))) {
    expect_equal(suppressWarnings(scores_of(saved$fit, saved$newdata)), saved$scores)
    fit <- open_model(saved$fit)
    expect_identical(c("(Intercept)", feature_names(fit$blueprint)), names(coef(fit)))
    y <- if (is.null(response_name(fit$blueprint))) rep(c("p", "q"), 6)
    expect_gt(nobs(partial_fit(fit, saved$newdata, y)), nobs(fit))
  }
})
