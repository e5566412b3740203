# The state is all that training remembers, as a plain list: see src/core/train/state.h, which does
# its arithmetic. The core adds the parts that a new state lacks, as zeros.

# `weights` is NULL for zeros.
new_state <- function(n_columns, n_classes, weights = NULL) {
  list(
    columns = n_columns, units = count_units(n_classes), rows = 0, scale = 1, scale_sum = 0,
    updates = 0, changed_at = 0, batch_rows = 0, weights = weights
  )
}

# The weights that a linear state predicts with, in the data's units: a column per unit.
state_coefficients <- function(state, settings, scaling, call = caller_env(), dimnames = NULL) {
  # Setting these on a variable would copy the coefficients, which can be hundreds of megabytes.
  shape <- list(dim = c(state$columns + 1, state$units), dimnames = dimnames)
  with_core_errors(`attributes<-`(core_coefficients(state, settings, scaling), shape), call = call)
}

# Gives a job the `state` that an earlier `fit` ended with, and the `earlier` moves of its vote. The
# job may have another scaling, and more columns: `positions` says where the old ones are now.
carry_over <- function(job, fit, positions, forget, call) {
  n_columns <- job$n_columns
  job$state <- fit$state
  job$earlier <- fit$expansion
  if (!is.null(job$earlier)) {
    job$earlier <- grow_expansion(job$earlier, positions, n_columns)
    job$scaling <- keep_stored_scaling(job$scaling, fit, positions)
  }
  if (n_columns > length(positions) || !identical(job$scaling, fit$scaling)) {
    # The model stays the same in the data's units, with one exception. A weight that was learnt
    # while its column hardly varied would be far too large now that the column varies widely.
    from <- fit$scaling
    if (!is.null(from)) {
      from$multipliers <- pmin(from$multipliers, 2 * job$scaling$multipliers[positions])
    }
    job$state <- with_core_errors(call = call, core_convert_state(
      job$state, job$settings, from, job$scaling, positions - 1L, n_columns
    ))
  }
  if (forget > 0) {
    job$state <- with_core_errors(core_forget(job$state, job$settings, 1 - forget), call = call)
    if (!is.null(job$earlier)) {
      job$earlier$moves$time <- job$earlier$moves$time * job$state$rows / max(fit$state$rows, 1)
    }
  }
  job
}
