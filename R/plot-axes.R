# Which variables a picture shows when the user does not say.

# The two that matter most among `candidates`, and never one that is constant. Factors come second,
# because a number makes the better horizontal axis.
default_axes <- function(fit, rows, candidates, typical, levels) {
  if (length(candidates) > 2) {
    varying <- varying_variables(rows, candidates)
    candidates <- if (length(varying) > 0) varying else candidates
  }
  if (length(candidates) > 2) {
    importance <- variable_importance(fit) %||% score_sensitivity(fit, rows, candidates, typical)
    candidates <- candidates[order(-importance[candidates])][1:2]
  }
  candidates[order(candidates %in% names(levels))]
}

varying_variables <- function(rows, variables) {
  if (is.null(rows)) {
    return(variables)
  }
  x <- rows$predictors
  columns <- rows$columns[variables]
  is_varying <- if (isS4(x)) {
    (Matrix::colMeans(x^2) > (1 + 1e-12) * Matrix::colMeans(x)^2)[columns]
  } else {
    vapply(select_columns(x, columns), function(v) any(v != v[!is.na(v)][1], na.rm = TRUE), NA)
  }
  variables[!is_varying %in% FALSE]
}

# Kernel and voted models have no weights to rank variables by. This measures how far the scores of
# some rows move when a variable is set to its typical value. Of very many variables it tries the
# 100 that are least often zero.
score_sensitivity <- function(fit, rows, variables, typical) {
  sensitivity <- stats::setNames(numeric(length(variables)), variables)
  if (is.null(rows)) {
    return(sensitivity)
  }
  n_rows <- max(10, min(200, 2e7 %/% scoring_work(fit)))
  sample <- rows$predictors[spread_rows(seq_along(rows$class), n_rows), , drop = FALSE]
  filled <- if (isS4(sample)) Matrix::colSums(sample != 0)[rows$columns[variables]] else sensitivity
  scores <- function(x) suppressWarnings(stats::predict(fit, x, type = "score"))
  before <- scores(sample)
  for (name in utils::head(variables[order(-filled)], 100)) {
    changed <- sample
    changed[, rows$columns[[name]]] <- typical[[name]]
    sensitivity[name] <- mean(abs(scores(changed) - before), na.rm = TRUE)
  }
  sensitivity
}

# Roughly the multiplications that it takes to score one row.
scoring_work <- function(fit) feature_count(fit$blueprint) * (100 + (fit$expansion$size %||% 0))

# TRUE if two axes cannot show all that varies. A matrix or a text is many features by itself.
needs_projection <- function(fit, rows) {
  varying <- varying_variables(rows, variable_names(fit$blueprint))
  if (length(varying) > 2) {
    return(TRUE)
  }
  numbers <- setdiff(varying, names(variable_levels(fit$blueprint)))
  is_wide <- function(values) NCOL(values) > 1 || is.character(values)
  any(vapply(numbers, function(name) is_wide(variable_values(rows, name)), NA))
}
