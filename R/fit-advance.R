# The state is a plain list: see src/core/state.h. `start` is in the units that training sees.
new_state <- function(n_columns, n_classes, settings, start = NULL) {
  n_units <- count_units(n_classes)
  zeros <- numeric((n_columns + 1) * n_units)
  weights <- if (is.null(start)) zeros else as.double(start)
  list(
    columns = n_columns, units = n_units,
    rows = 0, mass = 0, scale = 1, updates = 0, changed_at = 0, batch_rows = 0,
    weights = weights,
    lag = if (settings$combine %in% c("average", "vote")) zeros else numeric(),
    pending = if (settings$rule$name == "batch") zeros else numeric(),
    pocket = if (settings$combine == "best") weights else numeric()
  )
}

# The one operation that trains. `examples` is a list of `x` (features), `codes` and `positive`
# (from encode_labels()), and optionally `scaling`, `weights`, and the row numbers of `training`
# and `held_out`. With `ends_epoch = FALSE`, more rows of the same epoch follow in another call.
#
# Returns a run: the new `state`, `stopped`, `epochs`, `kept_epoch`, per-epoch `mistakes`, `loss`
# and `validation_error`, for kernels and votes the `support` and `moves`, and `steps` if recorded.
#
# Each of `folds` is some rows that a further run from the same state leaves out. The runs share
# the working copy and the threads, and come back as `folds`: those rows' `scores` if the model has
# coefficients, and otherwise in full.
advance <- function(state, examples, settings, epochs = settings$epochs, ends_epoch = TRUE,
                    seed = draw_seed(settings), history = TRUE, record = NULL, folds = list(),
                    sparse_support = isS4(examples$x), progress = NULL, arg = "x",
                    call = caller_env()) {
  plan <- list(
    epochs = epochs, ends_epoch = ends_epoch, seed = seed, history = history,
    training = if (!is.null(examples$training)) examples$training - 1L,
    held_out = if (!is.null(examples$held_out)) examples$held_out - 1L,
    patience = settings$patience %||% 1, sparse_support = sparse_support,
    record_from = record$from %||% Inf, updates_only = record$updates_only %||% FALSE
  )
  plans <- c(list(plan), lapply(folds, fold_plan, plan, length(examples$codes), settings))
  settings$intercept <- adds_constant(settings)
  runtime <- new_runtime(settings$threads, progress)
  runs <- with_core_errors(
    core_advance(state, examples, settings, plans, runtime), examples$x, arg, call
  )
  c(runs[[1L]], list(folds = runs[-1L]))
}

fold_plan <- function(fold, plan, n_rows, settings) {
  is_kept <- replace(rep(TRUE, n_rows), fold, FALSE)
  without_fold <- function(rows) rows[is_kept[rows + 1L]]
  plan$training <- if (is.null(plan$training)) which(is_kept) - 1L else without_fold(plan$training)
  plan$held_out <- if (!is.null(plan$held_out)) without_fold(plan$held_out)
  plan$scored <- fold - 1L
  plan$seed <- draw_seed(settings)
  plan
}

draw_seed <- function(settings) {
  if (settings$shuffle) sample.int(.Machine$integer.max, 1L) else 0L
}

# A polynomial kernel's offset is an intercept already.
adds_constant <- function(settings) {
  settings$intercept && !isTRUE(settings$kernel$offset > 0)
}

# The weights that a linear state predicts with, in the data's units.
state_coefficients <- function(state, settings, scaling, call = caller_env()) {
  weights <- with_core_errors(core_summary_weights(state, settings), call = call)
  coefficients <- unscale_weights(weights, state$columns, scaling)
  if (!all(is.finite(coefficients))) {
    abort_overflow(call)
  }
  coefficients
}

# Iterative parameter mixing: `states` each advanced from `before` on its own rows. The weights
# are their mean by `shares`, and the average covers every row that any of them visited.
mix_states <- function(before, states, shares) {
  is_bias <- seq_along(before$weights) %% (before$columns + 1) == 1
  by_kind <- function(bias, weight) c(weight, bias)[is_bias + 1L]
  gained <- function(part) {
    Reduce(`+`, lapply(states, function(state) part(state) - part(before)), part(before))
  }
  current <- function(state, share) share * by_kind(1, state$scale) * state$weights
  mixed <- before
  mixed$weights <- Reduce(`+`, Map(current, states, shares / sum(shares)))
  mixed$rows <- gained(function(state) state$rows)
  mixed$updates <- gained(function(state) state$updates)
  mixed$scale <- 1
  mixed$mass <- mixed$rows
  if (length(before$lag) > 0L) {
    summed <- function(state) by_kind(state$rows, state$mass) * state$weights - state$lag
    mixed$lag <- mixed$rows * mixed$weights - gained(summed)
  }
  mixed
}
