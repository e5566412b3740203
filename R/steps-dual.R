# The dual form: the weights as a sum of training rows, with a number `alpha` for each.

dual_names <- function(fit, call) {
  check_trace(fit, call)
  obstacle <- c(
    "A penalty shrinks the weights, so they are not a sum of its steps." = has_penalty(fit),
    "It was continued, and has a trace of the latest rows only." = fit$trace$epochs < fit$epochs
  )
  if (any(obstacle)) {
    cli_abort(c("This model has no dual form.", i = names(which(obstacle))[1L]), call = call)
  }
  names_by_class(fit, paste0("alpha_", seq_along(training_data(fit)$y)))
}

# Each mistake adds a `step` to the alpha at `position`, in the visit numbered `time`. With more
# than two classes it also takes that step from the rival's.
dual_moves <- function(fit, steps) {
  labels <- as.integer(training_data(fit)$y)
  mistakes <- which(steps$mistake)
  row <- steps$row[mistakes]
  step <- steps$step[mistakes]
  time <- steps$visit[steps$update][update_numbers(steps)[mistakes]]
  if (length(fit$classes) == 2L) {
    return(list(position = row, step = step, time = time, size = length(labels)))
  }
  list(
    position = row + length(labels) * (c(labels[row], steps$rival[mistakes]) - 1L),
    step = c(step, -step), time = c(time, time), size = length(labels) * length(fit$classes)
  )
}

# A row of alphas for each of `times`, which rise: those after the visit with that number.
alphas_at <- function(fit, moves, times) {
  line <- findInterval(moves$time, times, left.open = TRUE) + 1L
  gains <- Matrix::sparseMatrix(
    line, moves$position,
    x = moves$step, dims = c(length(times) + 1L, moves$size)
  )
  alphas <- apply(rbind(0, as.matrix(gains)), 2L, cumsum)[seq_along(times) + 1L, , drop = FALSE]
  to_fraction(alphas, exact_denominator(fit))
}

# As primal_path(), for the visits with these `numbers`.
dual_path <- function(fit, numbers, last_epoch, call) {
  moves <- dual_moves(fit, replayed_updates(fit, last_epoch, call))
  list(
    start = c(alphas_at(fit, moves, min(numbers, Inf) - 1)),
    before = alphas_at(fit, moves, numbers - 1), after = alphas_at(fit, moves, numbers)
  )
}

# The alphas of the weights that the model predicts with.
dual_coefficients <- function(fit, call) {
  dual_names(fit, call)
  if (fit$settings$combine == "vote") {
    cli_abort("A voted model has no dual form: many weight vectors vote on each row.", call = call)
  }
  steps <- replayed_updates(fit, fit$kept_epoch, call)
  moves <- dual_moves(fit, steps)
  time <- Inf
  if (fit$settings$combine == "average") {
    # A step counts for the share of the visits that it was part of the weights.
    moves$step <- moves$step * (1 - moves$time / fit$state$rows)
    fit$settings$decimals <- NULL
  } else if (fit$settings$combine == "best") {
    distances <- colSums(abs(cbind(steps$start, t(steps$weights)) - c(fit$coefficients)))
    time <- c(-1, steps$visit)[which.min(distances)]
  }
  alphas <- c(alphas_at(fit, moves, time))
  if (length(fit$classes) == 2L) {
    return(alphas)
  }
  matrix(alphas, ncol = length(fit$classes), dimnames = list(NULL, fit$classes))
}
