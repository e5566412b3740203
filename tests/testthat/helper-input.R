# Its coercions exist only once it is loaded.
loadNamespace("Matrix")

mixed_table <- function(n = 60) {
  withr::local_seed(1)
  data.frame(
    a = rnorm(n),
    colour = factor(sample(c("red", "blue", "green"), n, TRUE), c("red", "green", "blue")),
    b = runif(n, 1, 2),
    y = sample(c("no", "yes"), n, TRUE),
    count = sample(9L, n, TRUE),
    town = sample(c("Ayr", "Bath", "Cork", "Deal"), n, TRUE),
    flag = runif(n) > 0.5,
    grade = factor(sample(3, n, TRUE), labels = c("low", "mid", "high"), ordered = TRUE),
    day = as.Date("2020-01-01") + sample(100, n, TRUE)
  )
}

feature_matrix <- function(features) {
  values <- as.matrix(features) + 0
  dimnames(values) <- list(NULL, colnames(values))
  values
}

reference_design <- function(formula, data) {
  withr::local_options(contrasts = c("contr.treatment", "contr.treatment"))
  design <- stats::model.matrix(formula, data)
  feature_matrix(design[, colnames(design) != "(Intercept)", drop = FALSE])
}

holds_environment <- function(x) {
  found <- FALSE
  serialize(x, NULL, refhook = function(reference) {
    found <<- TRUE
    "reference"
  })
  found
}

# The same fit in memory, from a stream of uneven chunks and from one shard.
fits_by_path <- function(formula, data, ..., epochs = 2) {
  skip_if_not_installed("future")
  source <- function() pieces_of(data, c(1, 17, nrow(data)))
  list(
    memory = perceptron(formula, data, ..., epochs = epochs, shuffle = FALSE),
    stream = perceptron_stream(source(), formula, ..., epochs = epochs, shuffle = FALSE),
    shard = perceptron_mix(list(source()), formula, ..., epochs = epochs, shuffle = FALSE)
  )
}

scores_of <- function(fit, data) {
  predict(fit, data, type = "score")
}

# A function source that gives its arguments as chunks.
source_of <- function(...) {
  done <- 0
  function() if (done < ...length()) ...elt(done <<- done + 1)
}
