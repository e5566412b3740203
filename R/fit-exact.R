# Exact arithmetic for exercises that are written in decimals or small fractions.
#
# A double cannot hold 0.1 or 1/3, so a score that is 0 on paper comes out as a tiny number of
# either sign, and the run goes another way. Doubles do hold whole numbers exactly, up to 2^53. So
# the data, the weights and the rule are multiplied by their denominators, the usual trainer runs on
# those whole numbers, and its results are divided again. The model then holds the double nearest to
# each fraction, from which a later run recovers the same whole numbers.

# Calls train(examples, runs) on whole numbers. Returns NULL if those would not be exact either.
train_exactly <- function(examples, runs, train) {
  scales <- if (may_be_exact(examples, runs[[1L]]$settings)) whole_scales(examples, runs[[1L]])
  if (is.null(scales)) {
    return(NULL)
  }
  whole <- whole_examples(examples, scales)
  whole_runs <- lapply(runs, whole_run, scales)
  results <- train(whole, whole_runs)
  if (all(mapply(stayed_exact, results, whole_runs, MoreArgs = list(examples = whole)))) {
    lapply(results, divided_result, scales)
  }
}

# Penalties, standardising and the passive-aggressive rule all make ever longer fractions.
may_be_exact <- function(examples, settings) {
  all(
    settings$rule$name %in% c("online", "batch"), settings$l1 == 0, settings$l2 == 0,
    is.null(examples$scaling), count_cells(examples$x) <= most_traced_cells
  )
}

# A multiple of `scale` that makes all the values whole, or NA if it would pass `most`. A value may
# be a few roundings away from its fraction, as 0.1 * 3 is from 0.3.
common_denominator <- function(values, scale = 1, most = 1e6) {
  is_whole <- function(x) (abs(x - round(x)) <= 4 * .Machine$double.eps * pmin(abs(x), 1e13))
  values <- values[!is_whole(values * scale) %in% TRUE]
  if (length(values) == 0L || is.na(scale)) {
    return(scale)
  }
  # Decimals come first, and stay decimals. Any number at all is near some fraction with a large
  # denominator, so the other denominators are small.
  tried <- scale * c(10^(1:12), outer(2:10000, 10^(0:2)))
  tried <- tried[tried <= most]
  common_denominator(values[-1L], tried[which(is_whole(values[1L] * tried))[1L]], most)
}

stored_values <- function(x) if (isS4(x)) as_dgc(x)@x else as.double(unlist(x, use.names = FALSE))

# The number by which each quantity is multiplied, or NULL if one is no small fraction. A step is
# the rate times a row's weight, a weight gains a step times `x`, and a score is a weight times `x`.
whole_scales <- function(examples, run) {
  settings <- run$settings
  x <- common_denominator(stored_values(examples$x))
  row_weights <- common_denominator(examples$weights)
  rate <- common_denominator(settings$rule$rate, most = 1e12)
  like_weights <- c(settings$rule$margin * x, run$state$weights, run$state$pocket)
  weights <- common_denominator(like_weights, rate * row_weights * x, most = 1e12)
  # A kernel or a vote stores the rows that it sees, so they must be whole already.
  stores_rows <- !is.null(settings$kernel) || settings$combine == "vote"
  if (is.na(weights) || (stores_rows && x > 1)) {
    return(NULL)
  }
  list(
    x = x, row_weights = row_weights, weights = weights, step = weights / x, score = weights * x,
    # The intercept's constant 1 must be multiplied too, so it becomes a column of the data.
    adds_column = settings$intercept && x > 1
  )
}

whole_examples <- function(examples, scales) {
  x <- if (isS4(examples$x)) as_dgc(examples$x) else as.matrix(examples$x)
  examples$x <- round(scales$x * if (scales$adds_column) cbind(1, x) else x)
  examples$weights <- if (!is.null(examples$weights)) round(examples$weights * scales$row_weights)
  examples
}

weight_parts <- function(state) {
  intersect(c("weights", "correction", "pending", "pocket"), names(Filter(length, state)))
}

whole_run <- function(run, scales) {
  rule <- run$settings$rule
  run$settings$rule$rate <- round(rule$rate * scales$step / scales$row_weights)
  run$settings$rule$margin <- round(rule$margin * scales$score)
  state <- run$state
  for (part in weight_parts(state)) {
    values <- matrix(state[[part]], state$columns + 1) * scales$weights
    # The average's correction decides no step, and need not be a small fraction.
    values <- if (part == "correction") values else round(values)
    run$state[[part]] <- c(if (scales$adds_column) rbind(numeric(ncol(values)), values) else values)
  }
  if (scales$adds_column) {
    run$state$columns <- state$columns + 1
    run$settings$intercept <- FALSE
  }
  run
}

# TRUE if no score can have come near 2^53. As in the convergence proof, each mistake adds only so
# much to the squared length of the weights. The room that is left lets round_scores() undo the
# rounding errors of a prediction.
stayed_exact <- function(result, run, examples) {
  rule <- run$settings$rule
  radius <- sqrt(1 + max(Matrix::rowSums(examples$x^2)))
  step <- rule$rate * max(examples$weights %||% 1)
  batch_size <- min(rule$size %||% 1, nrow(examples$x))
  growth <- 2 * batch_size * (step * radius)^2 + 2 * step * rule$margin
  longest <- sqrt(sum(run$state$weights^2, run$state$pocket^2) + sum(result$mistakes) * growth)
  (longest * radius + rule$margin) * (run$state$columns + 3) < 2^51
}

# The result gains the scores' denominator, as a number of `decimals` and any further `divisor`.
divided_result <- function(result, scales) {
  n_columns <- result$state$columns - scales$adds_column
  divided <- function(values) {
    c(if (scales$adds_column) matrix(values, n_columns + 2)[-1L, ] else values) / scales$weights
  }
  shifted <- scales$score / 10^(1:22)
  result$decimals <- sum(shifted == round(shifted))
  result$divisor <- if (scales$score > 10^result$decimals) scales$score / 10^result$decimals
  result$loss <- result$loss / (scales$score * scales$row_weights)
  parts <- weight_parts(result$state)
  result$state[parts] <- lapply(result$state[parts], divided)
  result$state$columns <- n_columns
  if (!is.null(result$moves)) {
    result$moves$step <- result$moves$step / scales$step
  }
  if (!is.null(result$steps)) {
    parts <- c("start", "weights")
    result$steps[parts] <- lapply(result$steps[parts], divided)
    result$steps$score <- result$steps$score / scales$score
    result$steps$step <- result$steps$step / scales$step
  }
  result
}
