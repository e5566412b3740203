# A linear model as expressions: see write_sql() and plain_r() for what becomes of them.

# The score of each column of the coefficients. `once(expression, step)` may have a subquery compute
# an expression, and give its name.
score_expressions <- function(fit, call, table = NULL, dialect = NULL, once = function(x, step) x) {
  check_linear(fit, "SQL formulas", call)
  blueprint <- fit$blueprint
  inputs <- sql_inputs(blueprint, table, dialect, once, call)
  widths <- term_widths(blueprint)
  coded <- lapply(seq_along(widths), term_positions, blueprint = blueprint)
  bends <- lapply(seq_along(widths), term_bends, blueprint = blueprint)
  widths <- pmax(widths, lengths(bends) - 1L)
  features <- split(seq_len(sum(widths)) + 1L, rep(seq_along(widths), widths))
  # The model's last features say whether an input was missing.
  is_missing <- unlist(lapply(inputs, `[[`, "is_missing"), recursive = FALSE)
  indicators <- is_missing[number_gaps(blueprint)$flagged]
  scores <- lapply(seq_len(ncol(fit$coefficients)), function(unit) {
    weights <- unname(fit$coefficients[, unit])
    terms <- Map(function(term, coded, features, bends) {
      if (is.null(bends)) {
        return(term_expression(inputs[term], coded, weights[features]))
      }
      curve_expression(inputs[[term]]$columns[[1L]], bends, weights[features])
    }, term_inputs(blueprint), coded, features, bends)
    missing <- Map(same_in_sql("*"), weights[-seq_len(sum(widths) + 1L)], indicators)
    once(sum_expression(c(weights[1L], terms, missing)), "score")
  })
  stats::setNames(scores, colnames(fit$coefficients))
}

# What a term adds to the score. `coded` has, for each of its `inputs`, the levels or columns that
# have features. The last input varies slowest in `weights`, so each of its levels or columns has a
# run of them, which belongs to the term made of the other inputs.
term_expression <- function(inputs, coded, weights) {
  last <- length(inputs)
  if (last == 0L) {
    return(weights)
  }
  input <- inputs[[last]]
  runs <- matrix(0, length(weights) / length(coded[[last]]), max(coded[[last]]))
  runs[, coded[[last]]] <- weights
  rest <- function(run) term_expression(inputs[-last], coded[-last], run)
  parts <- lapply(seq_along(input$conditions %||% input$columns), function(k) rest(runs[, k]))
  if (is.null(input$conditions)) {
    products <- Map(same_in_sql("*"), parts, input$columns)
    return(if (length(products) == 1L) products[[1L]] else call("(", sum_expression(products)))
  }
  other <- if (!is.null(input$shares)) rest(drop(runs %*% c(input$shares, 0)[seq_len(ncol(runs))]))
  # DuckDB reads dbplyr's 0.25 as a decimal of fixed size, whose sums can overflow.
  call("as.numeric", first_true(c(input$conditions, if (!is.null(other)) TRUE), c(parts, other)))
}

curve_expression <- function(x, bends, slopes) {
  pieces <- Map(function(slope, lower, upper) {
    call("*", slope, call("(", call("-", sql_clamp(x, lower, upper), min(max(0, lower), upper))))
  }, slopes, bends[-length(bends)], bends[-1L])
  where_finite(sum_expression(pieces), x)
}

# R and SQLite limit how deeply an expression may nest, so a long sum is made of shorter ones.
sum_expression <- function(addends, most = 20L) {
  if (length(addends) > most) {
    groups <- split(addends, ceiling(seq_along(addends) * most / length(addends)))
    addends <- lapply(groups, function(group) {
      if (length(group) == 1L) group[[1L]] else call("(", sum_expression(group))
    })
  }
  Reduce(function(a, b) call("+", a, b), addends)
}

# A row with an infinite value has no prediction.
where_finite <- function(value, score) {
  spliced(dplyr::case_when(abs(score) < Inf ~ value))
}

# The probability of each class, as 1 / (1 + the sum of the odds of each other class against it).
probability_expressions <- function(fit, scores) {
  slope <- fit$calibration$parameters[1L]
  offsets <- fit$calibration$parameters[-1L]
  any_score <- scores[[1L]]
  scores <- by_class(fit, scores)
  probabilities <- lapply(seq_along(scores), function(k) {
    odds <- lapply(seq_along(scores)[-k], function(j) {
      gap <- call("-", call("(", scores[[j]]), call("(", scores[[k]]))
      log_odds <- call("+", offsets[j] - offsets[k], call("*", slope, call("(", gap)))
      # Some databases stop with an error when exp() overflows or underflows.
      call("exp", sql_clamp(log_odds, -600, 600))
    })
    total <- call("(", sum_expression(c(1, odds)))
    where_finite(call("/", 1, total), any_score)
  })
  stats::setNames(probabilities, fit$classes)
}

# For a value that is not missing: only some databases would keep it so.
sql_clamp <- function(x, lowest, highest) {
  spliced(pmin(pmax(x, lowest), highest))
}

# With two classes, the negative class scores 0.
by_class <- function(fit, scores) {
  if (is.null(fit$positive)) scores else replace(list(0, 0), positive_of(fit), scores)
}

# The predicted label, from the names of the score columns.
class_expression <- function(fit, scores, probabilities, threshold) {
  classes <- fit$classes
  if (!is.null(fit$positive)) {
    is_positive <- if (is.null(threshold)) {
      call(if (zero_is_positive(fit)) ">=" else ">", scores[[1L]], 0)
    } else {
      call(">=", probabilities[[positive_of(fit)]], threshold)
    }
    return(call("ifelse", is_positive, fit$positive, setdiff(classes, fit$positive)))
  }
  # SQL cannot say which column is largest, and a tie goes to the first class.
  best <- as.call(c(quote(pmax), unname(scores)))
  first_true(lapply(scores, function(score) call("==", score, best)), classes)
}
