data <- mixed_table()[c("a", "b", "town", "y")]
rownames(data) <- paste0("row", 1:60)
data$a[c(2, 40)] <- NA

test_that("a subset picks the rows that it does for glm()", {
  subsets <- list(data$b > 1.3, data$a > -1, -(1:9), c(50:11, 11, 11), rownames(data)[5:45], TRUE)
  for (rows in subsets) {
    encoded <- encode_formula(y ~ a + town, data, subset = rows, weights = 1:60)
    frame <- eval(bquote(model.frame(y ~ a + town, data, subset = .(rows), weights = 1:60)))
    expect_equal(encoded$x$a, frame$a)
    expect_equal(encoded$kept %||% 1:60, model.weights(frame))
    expect_equal(encoded$weights, model.weights(frame))
  }
  expect_identical(
    encode_formula(y ~ town, data, subset = data$town != "Ayr")$blueprint,
    encode_formula(y ~ town, data[data$town != "Ayr", ])$blueprint
  )
  for (rows in list(c(TRUE, FALSE), 61, c(-1, 1), "row0", FALSE, list(1), factor(1))) {
    expect_refusal(encode_formula(y ~ a, data, subset = rows), "`subset`")
  }
  data$b[50] <- Inf
  expect_refusal(encode_formula(y ~ b + town, data, subset = 31:60), "row 50")
})

test_that("groups stay with their rows", {
  weights <- rep(c(1, 1, 0), 20)
  encoded <- encode_formula(y ~ a, data, weights = weights, groups = rownames(data), subset = 1:50)
  expect_identical(encoded$kept, which(weights[1:50] > 0 & !is.na(data$a[1:50])))
  expect_identical(encoded$groups, rownames(data)[encoded$kept])
  expect_refusal(encode_formula(y ~ b, data, groups = 1:3), "`groups`", "3 for 60")
  expect_refusal(encode_formula(y ~ b, data, groups = data$a), "row 2", "`groups`")
})

test_that("chunks with fewer rows than there are levels give the model of one table", {
  rows <- transform(mixed_table(300), id = rep(paste0("k", 1:100), 3), w = 1:3)
  rows$wait <- as.difftime(rows$b, units = "hours")
  rows$m <- cbind(u = rows$a^2, v = rows$b^2)
  fit <- function(f, ...) coef(f(..., impute = TRUE, epochs = 2, shuffle = FALSE))
  chunks <- split(rows, rep(1:30, each = 10))
  chunks[[1]][c("day", "town", "wait")] <- rows[1:10, c("day", "town", "wait")] <- NA
  expect_equal(
    fit(perceptron_stream, do.call(source_of, unname(chunks)), y ~ . - w, weights = w),
    fit(perceptron, y ~ . - w, rows, weights = w)
  )
})

test_that("a subset is found in the data, and fitted values cover its rows as for lm()", {
  fit <- textbook_perceptron(y ~ a, data, subset = b > 1.3, na.action = na.exclude, epochs = 3)
  rows <- data[data$b > 1.3, ]
  expect_identical(coef(fit), coef(textbook_perceptron(y ~ a, rows, epochs = 3)))
  expect_identical(fitted(fit), predict(fit, rows))
  expect_identical(augment(fit, data)$b, data$b)
  expect_identical(nobs(update(fit, epochs = 2)), nobs(fit))
})
