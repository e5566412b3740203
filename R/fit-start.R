# `start` has the form of coef(), and may leave out an intercept that the model lacks. Names, where
# it has any, decide the order.
start_weights <- function(start, blueprint, classes, settings, call) {
  if (is.null(start)) {
    return(NULL)
  }
  shape <- c(feature_count(blueprint) + 1L, count_units(length(classes)))
  n_terms <- c(shape[1L], if (!settings$intercept) shape[1L] - 1L)
  if (!is.numeric(start) || !NROW(start) %in% n_terms || NCOL(start) != shape[2L]) {
    cli_abort(c(
      "{.arg start} must have the form of {.fn coef}: {shape[1]} by {shape[2]}, intercept first.",
      x = "It is {describe(start)}, {NROW(start)} by {NCOL(start)}."
    ), call = call)
  }
  start <- as.matrix(start)
  start <- rbind(if (nrow(start) < shape[1L]) 0, start)
  terms <- rownames(start)
  features <- if (!is.null(terms)) feature_names(blueprint)
  is_intercept <- tolower(terms) %in% c("", "intercept", "bias", "b", "w0") & !terms %in% features
  terms <- if (any(nzchar(terms))) replace(terms, is_intercept, "(Intercept)")
  rows <- if (is.null(terms)) TRUE else match_start(c("(Intercept)", features), terms, call)
  is_by_class <- shape[2L] > 1L && !is.null(colnames(start))
  units <- if (is_by_class) match_start(classes, colnames(start), call) else TRUE
  start <- matrix(finite_vector(as.vector(start[rows, units]), "start", call), shape[1L])
  if (!settings$intercept && any(start[1L, ] != 0)) {
    cli_abort("Without an intercept, the intercept in {.arg start} must be 0.", call = call)
  }
  start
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
