enough_scores <- 5000L

check_calibration_rows <- function(n_rows, call) {
  if (n_rows < 10) {
    cli_abort("{.code probability = TRUE} needs 10 rows or more, not {n_rows}.", call = call)
  }
}

# Scores from models that did not see the rows, in up to five folds. Large data needs only one.
cross_calibrate <- function(examples, weights, train, threads, call) {
  codes <- examples$codes
  check_calibration_rows(length(codes), call)
  n_folds <- max(5L, length(codes) %/% (4L * enough_scores))
  folds <- integer(length(codes))
  folds[stratified_rows(codes)] <- rep_len(seq_len(n_folds), length(codes))
  examples$held_out <- NULL
  scores <- NULL
  rows <- integer()
  for (fold in seq_len(n_folds)) {
    examples$training <- which(folds != fold)
    held <- which(folds == fold)
    model <- train(examples)
    unseen <- predict_scores(model, feature_rows(examples$x, held), threads, call = call)
    scores <- rbind(scores, class_columns(unseen, model))
    rows <- c(rows, held)
    if (length(rows) >= enough_scores) break
  }
  mixed <- sample.int(length(rows))
  calibrate(scores[mixed, , drop = FALSE], codes[rows[mixed]], weights[rows[mixed]])
}

# A column per class. With two, the negative class scores 0.
class_columns <- function(scores, fit) {
  if (is.matrix(scores)) {
    return(unname(scores))
  }
  columns <- matrix(0, length(scores), 2L)
  columns[, positive_of(fit)] <- scores
  columns
}

# Platt scaling of held-out scores (a column per class). As in Platt (1999), the targets stop
# short of 0 and 1, so that separable scores do not claim certainty. The latest scores are kept
# for partial_fit() to add to.
calibrate <- function(scores, codes, weights = NULL) {
  n_classes <- ncol(scores)
  weights <- as.double(weights %||% rep(1, length(codes)))
  doubt <- 1 / (tabulate(codes[weights > 0], n_classes)[codes] + 2)
  targets <- matrix(doubt / (n_classes - 1), length(codes), n_classes)
  targets[cbind(seq_along(codes), codes)] <- 1 - doubt
  targets <- targets * (weights + .Machine$double.xmin)
  size <- max(mean(abs(scores - rowMeans(scores))), .Machine$double.xmin)
  unit_scores <- scores / size

  latest <- NULL
  loss <- function(parameters) {
    latest <<- core_calibration_loss(unit_scores, targets, parameters)
    latest[1L]
  }
  # L-BFGS-B always asks for the gradient at the point whose loss it has just had.
  best <- stats::optim(
    c(1, numeric(n_classes)), loss, function(parameters) latest[-1L],
    method = "L-BFGS-B", lower = c(0, rep(-Inf, n_classes)), control = list(maxit = 200)
  )$par
  kept <- utils::tail(seq_along(codes), max(2000, 20 * n_classes))
  list(
    parameters = c(best[1L] / size, best[-1L]),
    scores = scores[kept, , drop = FALSE], codes = codes[kept], weights = weights[kept]
  )
}

calibrated_probabilities <- function(scores, fit) {
  columns <- class_columns(scores, fit)
  # Infinite scores would give Inf - Inf.
  limit <- 1e300 / max(fit$calibration$parameters[1L], 1)
  probabilities <- core_probabilities(
    pmin(pmax(columns, -limit), limit), as.double(fit$calibration$parameters)
  )
  probabilities[is.na(probabilities)] <- NA_real_
  colnames(probabilities) <- fit$classes
  probabilities
}
