# The settings that depend on the data. inst/bench/accuracy.R measures what they achieve.

# Adds to a job its scaling, and whichever of its rule, L1, epochs and kernel width `options` leave
# open.
with_defaults <- function(job, data, options, call) {
  if (job$settings$standardize) {
    job <- with_scaling(job, data, call)
  }
  kernel <- job$settings$kernel
  if (!is.null(kernel) && is.null(kernel$gamma)) {
    job$settings$kernel$gamma <- default_gamma(job, data)
  }
  job$weighting <- weighting_of(data)
  # A margin has a natural size only on standardised columns, and helps only an average.
  if (!is.null(options$rule) || !job$settings$standardize || job$settings$combine != "average") {
    return(job)
  }
  # See count_rows_once().
  job$settings$repeats_rows <- is.null(options$epochs) && !job$weighting$are_counts
  shape <- shape_of_data(job, data)
  if (suits_online_rule(job, data, options, shape)) {
    return(with_online_rule(job, data, options, shape, call))
  }
  with_relaxed_rule(job, data, options, shape, call)
}

default_epochs <- function(n_rows, settings, visits = 3e5) {
  if (!is.null(settings$kernel)) {
    return(if (n_rows > 20000) 6 else 10)
  }
  min(max(ceiling(visits / n_rows), 10), 50)
}

default_gamma <- function(job, data) {
  if (is.null(job$scaling)) {
    job$summary <- data$reduce(summary_task, job, merge_summaries)
  }
  total <- typical_squared_length(job, from_means = TRUE)
  # Any two texts share few words. At the usual width, each would resemble only itself.
  sharpness <- if (has_text(data$blueprint)) 0.5 else 2
  if (total > 0) sharpness / total else 1
}

# The `typical` weight of a row, and whether the weights `are_counts`. If so, one case has the
# weight `per_case`.
weighting_of <- function(data) {
  if (all(data$weights == data$counts)) {
    return(list(typical = 1, are_counts = FALSE))
  }
  examples <- sample_examples(data, 2000)
  weights <- examples$weights
  # Heavy rows take the long steps, so they count for more in what is typical.
  shares <- weights / max(weights, .Machine$double.xmin)
  list(
    typical = sum(shares * weights) / max(sum(shares), 1), per_case = min(weights[weights > 0], 1),
    are_counts = length(weights) == sum(data$counts) && is_table_of_counts(examples)
  )
}

# In a table of counts, such as as.data.frame(Titanic), the same predictors come again with another
# class. Its weights are whole numbers or, as after prop.table(), it has one row for each cell.
is_table_of_counts <- function(examples) {
  # Any irregular coefficients give equal scores to equal rows alone.
  coefficients <- matrix(sin(0:ncol(examples$x)))
  scores <- core_score_linear(examples$x, coefficients, list(), new_runtime(1))
  patterns <- match(scores, unique(c(scores)))
  are_whole <- all(examples$weights == round(examples$weights))
  max(patterns) < 0.9 * length(patterns) &&
    (are_whole || !anyDuplicated(cbind(patterns, examples$codes)))
}

# How many cases each class has: its rows, or in a table of counts what they stand for.
cases_of <- function(data, job) {
  if (job$weighting$are_counts) data$weights / job$weighting$per_case else data$counts
}

# The rows' typical squared `length`, and the numbers of `rows`, `columns` and non-zero `values`.
shape_of_data <- function(job, data) {
  shape <- list(
    rows = sum(data$counts), columns = feature_count(data$blueprint), has_text = job$n_texts > 0
  )
  if (!is.null(job$scaling)) {
    return(c(shape, values = sum(job$summary$nonzeros), length = typical_squared_length(job)))
  }
  x <- sample_examples(data, 500)$x
  c(shape, values = data$cells, length = sum((if (isS4(x)) x@x else x)^2) / nrow(x))
}

# Whether there are so many rows for each weight that a model cannot overfit them. Only those
# outside the largest class count, as a rare class is learnt from its own rows alone.
is_tall <- function(data, job, rows_per_weight = 30) {
  counts <- cases_of(data, job)
  n_weights <- feature_count(data$blueprint) * count_units(length(counts))
  sum(counts) - max(counts) >= rows_per_weight * n_weights
}

# The online rule is the default where it is as accurate as the relaxed one, as it is faster: on
# bag_of_words(), and on large data with no rare class. With many rows of several classes it is more
# accurate, and on a handful of rows it can converge. Users give penalties, class weights and a
# start in its units. If a class has no rows yet, a choice made now would not suit the rows to come.
suits_online_rule <- function(job, data, options, shape) {
  given <- c(options$l1, options$l2, lengths(options[c("kernel", "class_weights", "start")]))
  counts <- data$counts
  is_large <- shape$values >= 4e6 & shape$rows >= 2 * shape$columns
  has_many <- length(counts) > 2L & shape$rows >= 1e4 & is_tall(data, job, 10)
  is_even <- min(counts) >= 0.3 * mean(counts)
  is_tiny <- shape$rows < fewest_rows_to_judge & !job$weighting$are_counts
  any(given > 0, is_tiny, counts == 0, shape$has_text, (is_large | has_many) & is_even)
}

with_online_rule <- function(job, data, options, shape, call) {
  weight <- mean_weight(data, job$settings, call)
  if (shape$has_text && is.null(job$settings$kernel)) {
    # Texts can nearly always be separated, so only a wide margin keeps training going.
    weight <- weight * if (length(data$counts) > 2L) 8 else 4
    epochs <- min(default_epochs(shape$rows, NULL, 5e4), 15)
    job$epochs <- job$settings$epochs <- options$epochs %||% epochs
  }
  job$settings$rule <- margin_rule(job$settings, shape$length, weight)
  job
}

# The online rule, with a margin of what one typical update adds to its own row's score.
margin_rule <- function(settings, squared_length, weight) {
  kernel <- settings$kernel
  self_score <- switch(kernel$name %||% "linear",
    linear = squared_length + 1,
    rbf = 1,
    polynomial = (kernel$gamma * squared_length + kernel$offset)^kernel$degree +
      (kernel$offset == 0)
  )
  rule_online(margin = two_digits(self_score * weight))
}

# Rounding twice keeps the order of summation from tipping a value such as 1.25 either way.
two_digits <- function(x) {
  min(signif(signif(x, 8L), 2L), .Machine$double.xmax)
}
