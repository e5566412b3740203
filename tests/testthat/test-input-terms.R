test_that("formulas encode as model.matrix() does, and replay on any rows", {
  data <- mixed_table()
  data$m <- cbind(u = data$a^2, v = data$b^2)
  formulas <- list(
    y ~ ., y ~ . - town, y ~ . - 1, y ~ b + a, y ~ a * colour, y ~ colour:town, y ~ a:colour,
    y ~ 0 + a + colour * town, y ~ colour / town, y ~ . + a:town - b, y ~ (a + colour + flag)^3,
    y ~ .^2, y ~ log(b) + I(a^2) + I(a > 0), y ~ poly(a, 3) * grade, y ~ scale(a) + factor(count),
    y ~ poly(a, b, degree = 2), y ~ m:colour + day, y ~ count + ., y ~ a:b + count + a,
    y ~ splines::ns(a, 3), y ~ as.integer(grade) + cut(a, c(-9, 0, 9)), y ~ 0 + a:colour + town,
    y ~ 0 + colour:town + a, y ~ . * a, y ~ 0 + a:colour + a:town, I(a > 0) ~ .
  )
  for (formula in formulas) {
    expected <- reference_design(formula, data)
    encoded <- encode_formula(formula, data)
    label <- deparse1(formula)
    expect_equal(feature_matrix(encoded$x), expected, label = label)
    expect_identical(encoded$blueprint$columns, colnames(expected))
    for (rows in list(7, c(9, 2, 30))) {
      replayed <- encode_new(encoded$blueprint, droplevels(data[rows, rev(names(data))]))
      expect_equal(feature_matrix(replayed), expected[rows, , drop = FALSE], label = label)
    }
  }
})

test_that("only the formula removes the intercept", {
  expect_true(encode_formula(y ~ a, mixed_table())$intercept)
  expect_false(encode_formula(y ~ a - 1, mixed_table())$intercept)
})

test_that("a dot copes with more columns than terms() does", {
  wide <- as.data.frame(matrix(1, 2, 30000))
  wide$y <- 0:1
  columns <- encode_formula(y ~ . - V7 + V1:V2, wide)$blueprint$columns
  expect_identical(columns, c(paste0("V", (1:30000)[-7]), "V1:V2"))
})

test_that("formulas that a perceptron cannot fit are refused", {
  data <- mixed_table()
  expect_error(encode_formula(y ~ a + offset(b), data), "offset")
  expect_error(encode_formula(y ~ 1, data), "at least one predictor")
  expect_error(encode_formula(y ~ ., data["y"]), "at least one predictor")
  expect_error(encode_formula(~a, data), "response on its left")
  expect_error(encode_formula(y ~ a + y, data), "response `y` as a predictor")
})
