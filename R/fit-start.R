# The job that starts from the user's weights. `start` has the form of coef(), and may leave out an
# intercept that the model lacks. Names, where it has any, decide the order.
with_start <- function(job, start, data, call) {
  shape <- c(job$n_columns + 1L, job$state$units)
  n_terms <- c(shape[1L], if (!job$settings$intercept) shape[1L] - 1L)
  if (!is.numeric(start) || !NROW(start) %in% n_terms || NCOL(start) != shape[2L]) {
    cli_abort(c(
      "{.arg start} must have the form of {.fn coef}: {shape[1]} by {shape[2]}, intercept first.",
      x = "It is {describe(start)}, {NROW(start)} by {NCOL(start)}."
    ), call = call)
  }
  start <- as.matrix(start)
  start <- rbind(if (nrow(start) < shape[1L]) 0, start)
  terms <- rownames(start)
  features <- if (!is.null(terms)) feature_names(data$blueprint)
  is_intercept <- tolower(terms) %in% c("", "intercept", "bias", "b", "w0") & !terms %in% features
  terms <- if (any(nzchar(terms))) replace(terms, is_intercept, "(Intercept)")
  rows <- if (is.null(terms)) TRUE else match_start(c("(Intercept)", features), terms, call)
  is_by_class <- shape[2L] > 1L && !is.null(colnames(start))
  units <- if (is_by_class) match_start(data$labels$classes, colnames(start), call) else TRUE
  start <- matrix(finite_vector(as.vector(start[rows, units]), "start", call), shape[1L])
  if (!job$settings$intercept && any(start[1L, ] != 0)) {
    cli_abort("Without an intercept, the intercept in {.arg start} must be 0.", call = call)
  }
  job$state$weights <- core_convert_weights(c(start), job$n_columns, job$scaling, FALSE)
  job
}

match_start <- function(wanted, given, call) {
  if (!all(wanted %in% given)) {
    cli_abort(c(
      "{.arg start} has no entry for {.val {setdiff(wanted, given)[1L]}}.",
      i = "Name its entries as in {.fn coef}, or give them in that order with no names."
    ), call = call)
  }
  match(wanted, given)
}
