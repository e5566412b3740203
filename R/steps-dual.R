# The dual form: the weights as a sum of training rows, with a number `alpha` for each.

check_dual <- function(fit, call) {
  obstacle <- if (has_penalty(fit)) {
    "A penalty shrinks the weights, so they are not a sum of its steps."
  } else if (first_traced_epoch(fit) > 1) {
    "It was continued, and has a trace of the latest rows only."
  }
  if (!is.null(obstacle)) {
    cli_abort(c("This model has no dual form.", i = obstacle), call = call)
  }
}

# As path_after(). A mistake adds its step to its row's alpha, once its update is made. With more
# than two classes it also takes that step from the rival's.
alphas_after <- function(fit, steps, lines, call) {
  labels <- as.integer(training_data(fit)$y)
  names <- names_by_class(fit, paste0("alpha_", seq_along(labels)))
  check_step_cells(length(lines), 3 * length(names), call)
  mistakes <- which(steps$mistake)
  alpha <- steps$row[mistakes]
  step <- steps$step[mistakes]
  made <- update_lines(steps)[mistakes]
  if (length(fit$classes) > 2L) {
    before_class <- length(labels) * (rbind(labels[alpha], steps$rival[mistakes]) - 1L)
    alpha <- rep(alpha, each = 2L) + c(before_class)
    step <- rep(step, each = 2L) * c(1, -1)
    made <- rep(made, each = 2L)
  }
  lapply(split(seq_along(alpha), factor(alpha, seq_along(names), names)), function(own) {
    totals <- to_fraction(cumsum(c(0, step[own])), exact_denominator(fit))
    totals[findInterval(lines, made[own]) + 1L]
  })
}

# The alphas of the weights that the model predicts with.
dual_coefficients <- function(fit, call) {
  check_trace(fit, call)
  check_dual(fit, call)
  if (fit$settings$combine == "vote") {
    cli_abort("A voted model has no dual form: many weight vectors vote on each row.", call = call)
  }
  steps <- replayed_updates(fit, fit$kept_epoch, call)
  line <- length(steps$row)
  if (fit$settings$combine == "average") {
    # A step counts for the share of the visits that it was part of the weights.
    steps$step <- steps$step * (1 - steps$visit[update_lines(steps)] / fit$state$rows)
    fit$settings$decimals <- NULL
  } else if (fit$settings$combine == "best") {
    line <- which.min(colSums(abs(t(steps$weights) - c(fit$coefficients)))) - 1L
  }
  alphas <- unlist(alphas_after(fit, steps, line, call), use.names = FALSE)
  if (length(fit$classes) == 2L) {
    return(alphas)
  }
  matrix(alphas, ncol = length(fit$classes), dimnames = list(NULL, fit$classes))
}
