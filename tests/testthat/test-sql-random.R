# Random formulas, levels and values. MYPERCEPTRON_SQL_MODELS=500 asks for a long run.
n_models <- as.integer(Sys.getenv("MYPERCEPTRON_SQL_MODELS", "6"))

pick <- function(x) x[[sample.int(length(x), 1L)]]

odd_levels <- c(
  "a", "A", "b", "b ", " b", "", "e", "\u00e9", "\u6771\u4eac", "\U0001F600", "it's", "\"q\"",
  "back\\slash", "\\", "%s", "{x}", "?", "TRUE", "FALSE", "NULL", "1", "01", "1.0", "a\nb"
)

random_rows <- function(n, levels) {
  data.frame(
    u = rnorm(n), v = rexp(n) * 3, tenths = sample(-20:30, n, TRUE) / 10, k = sample(-3:6, n, TRUE),
    flag = runif(n) > 0.5, word = sample(levels, n, TRUE), kind = factor(sample(levels, n, TRUE)),
    day = as.Date("2020-02-20") + sample(-40:40, n, TRUE)
  )
}

# New rows also have gaps, new levels, and numbers at the edges of the functions' domains.
random_new_rows <- function(levels, has_infinity) {
  rows <- random_rows(60, c(levels, sample(odd_levels, 2L)))
  rows$u[1:8] <- c(0, 1, -1, 1000, -1000, 0.5, if (has_infinity) c(Inf, -Inf) else 2:3)
  rows$v[7:12] <- c(0, 1000, 8, 2.5, -2, 0)
  for (j in seq_along(rows)) rows[sample(60L, 3L), j] <- NA
  rows
}

# In a pattern, N is a number, C a condition and T a text.
patterns <- list(
  N = c(
    "(N + N)", "(N - N)", "(N * N)", "(N / N)", "(-N)", "(N / 3)", "N^2", "abs(N)^0.5", "N^-1",
    "2^N", "(N %% 0.1)", "(N %% -3)", "(N %/% 0.3)", "log(abs(N))", "log(v)", "log1p(v)",
    "log10(v)", "log2(v)", "log(v, 3)", "sqrt(v)", "exp(N)", "tanh(N)", "sin(u)", "atan(N)",
    "atan2(u, v)", "sign(N)", "floor(N)", "ceiling(N)", "round(N)", "as.integer(N)", "pmin(N, N)",
    "pmax(N, 0, N)", "ifelse(C, N, N)", "as.numeric(C)", "(C * N)", "nchar(T)",
    "as.numeric(day - as.Date('2020-01-01'))"
  ),
  C = c(
    "(N > N)", "(N <= 0.3)", "(k == 2)", "(C & C)", "(C | C)", "(!C)", "xor(C, C)", "is.na(N)",
    "(T == 'a')", "(T != 'b')", "(kind == 'A')", "(T %in% c('\\\\', 'b ', 'e'))", "nzchar(T)",
    "(k %in% c(1, 4))", "as.logical(k)", "(day >= as.Date('2020-03-01'))"
  ),
  T = c("substr(word, 1, 1)", "substr(word, 2, 3)", "ifelse(C, 'a', 'A')", "ifelse(C, word, 'b ')"),
  term = c(
    "I(N)", "I(N)", "I(N)", "I(C)", "I(T)", "u", "k", "flag", "word", "kind", "day", "u:word",
    "flag:kind", "poly(tenths, 3)", "scale(v)", "factor(k * 0.1)", "factor(tenths / 3)",
    "factor(k)", "cut(N, c(-Inf, -0.3, 0.1 + 0.2, 2, Inf))",
    "cut(tenths / 7, c(-1, 1 / 70, 3 / 70, 1), right = FALSE)"
  )
)
leaves <- list(N = c("u", "v", "tenths", "k"), C = "flag", T = "word")

random_code <- function(kind, depth) {
  code <- pick(if (depth == 0L) leaves[[kind]] else patterns[[kind]])
  holes <- gregexpr("\\b[NCT]\\b", code)
  inner <- function(hole) random_code(hole, if (kind == "term") depth else pick(0:(depth - 1L)))
  regmatches(code, holes) <- list(vapply(regmatches(code, holes)[[1L]], inner, ""))
  code
}

# Training refuses some draws, such as a term that is infinite in one of its rows.
random_model <- function(levels) {
  repeat {
    rows <- random_rows(50, levels)
    rows$y <- rep_len(pick(list(c("no", "yes"), c("yes", "Yes", "it's", "\\"))), 50)
    for (j in sample(8L, 2L)) rows[sample(50L, 3L), j] <- NA
    terms <- replicate(pick(1:3), random_code("term", 2L))
    fit <- try(silent = TRUE, sql_fit(
      reformulate(terms, "y"), rows,
      impute = pick(c(TRUE, FALSE)), probability = pick(c(TRUE, FALSE))
    ))
    if (!inherits(fit, "try-error")) {
      return(fit)
    }
  }
}

# The same models serve every engine.
cases <- withr::with_seed(as.integer(Sys.getenv("MYPERCEPTRON_SQL_SEED", "1")), {
  replicate(n_models, simplify = FALSE, {
    levels <- sample(odd_levels, 5L)
    list(levels = levels, fit = random_model(levels))
  })
})

test_on_engines("random models give predict()'s results, or a term is refused", function(engine) {
  refused <- 0
  for (case in cases) {
    rows <- random_new_rows(case$levels, has_infinity = engine$name != "MariaDB")
    terms <- input_labels(case$fit$blueprint)
    difference <- tryCatch(
      sql_difference(engine, case$fit, rows, table_in(engine, rows)),
      perceptron_no_sql = function(refusal) {
        refused <<- refused + 1
        if (refusal$term %in% terms) "" else "The refusal names no term"
      },
      error = conditionMessage
    )
    expect(difference == "", paste0(toString(terms), ": ", difference))
  }
  # Only an engine with no infinity has a reason to refuse one of these terms.
  expect_lte(refused, if (engine$name == "MariaDB") n_models / 2 else 0)
  if (n_models > 100L) cat("\n", engine$name, "refused", refused, "of", n_models, "models\n")
})
