# Running a traced fit again, for the table of steps, the dual form and the pictures.

check_trace <- function(fit, call) {
  if (is.null(fit$trace)) {
    cli_abort(c(
      "The model has no trace of its updates.",
      i = "Fit it with {.fn textbook_perceptron}, or with {.code trace = TRUE}.",
      i = "A trace is for data of up to a million values."
    ), call = call)
  }
}

has_penalty <- function(fit) fit$settings$l1 > 0 || fit$settings$l2 > 0

# After partial_fit(), the trace covers the latest call alone.
first_traced_epoch <- function(fit) fit$epochs - fit$trace$epochs + 1

most_step_cells <- 1e8

check_step_cells <- function(n_lines, n_columns, call) {
  if (n_lines * n_columns > most_step_cells) {
    cli_abort(c(
      "A record of steps is limited to {show_count(most_step_cells)} cells.",
      x = "This one would have {show_count(n_lines)} lines of {show_count(n_columns)}.",
      i = "Use fewer {.arg epochs}, or in a table {.code updates_only = TRUE}."
    ), class = "perceptron_limit", call = call)
  }
}

# The visits of the epochs from `first` to `last`, as recorded_steps() gives them, but with rows,
# rivals and epochs counted as the user counts them. `weights` has a row for the start and one for
# each visit. The caller will make `n_columns` values of each.
replayed_steps <- function(fit, first, last, updates_only, n_columns, call) {
  n_rows <- length(fit$trace$training %||% training_data(fit)$y)
  n_mistakes <- sum(fit$history$mistakes[first:last])
  check_step_cells(if (updates_only) n_mistakes else (last - first + 1) * n_rows, n_columns, call)
  untraced <- first_traced_epoch(fit) - 1
  # The run must use the arithmetic that it used before, even if only its first epochs are wanted.
  fit$settings$exact <- !is.null(fit$settings$decimals)
  steps <- recorded_steps(fit, first - untraced, last - untraced, updates_only)
  steps$epoch <- as.integer(steps$epoch + untraced)
  steps$row <- steps$row + 1L
  steps$rival <- steps$rival + 1L
  steps$weights <- matrix(c(steps$start, steps$weights), length(steps$row) + 1L, byrow = TRUE)
  steps
}

# The mistakes and updates from the start of the trace.
replayed_updates <- function(fit, last, call) {
  replayed_steps(fit, first_traced_epoch(fit), last, TRUE, length(fit$coefficients) + 4, call)
}

# For each visit, the number of the update that it is part of: the next one, under the batch rule.
update_numbers <- function(steps) cumsum(steps$update) - steps$update + 1

update_lines <- function(steps) which(steps$update)[update_numbers(steps)]

check_traced <- function(fit, call) {
  if (is.null(fit$coefficients)) {
    cli_abort(c(
      "A kernel or voted model has no single set of weights to follow.",
      i = "Use {.code type = \"regions\"} or {.code type = \"history\"} in {.fn plot}."
    ), call = call)
  }
  check_trace(fit, call)
}

# The rows that the run visited: their `number` in the data, features `x`, `class`, `sign` if there
# are two classes, and `weights`.
traced_rows <- function(fit) {
  data <- training_data(fit)
  number <- sort(fit$trace$training %||% seq_along(data$y))
  class <- as.integer(data$y)[number]
  list(
    number = number, x = data$x[number, , drop = FALSE], class = class,
    sign = 2 * (class == positive_of(fit)) - 1,
    weights = fit$trace$weights[number] %||% rep(1, length(number))
  )
}

# `weights` has a row for the start and one for each update. `row` lists the rows that were
# mistakes, and `update` says which update each one caused: the batch rule has several to each.
traced_updates <- function(fit, call) {
  check_traced(fit, call)
  steps <- replayed_updates(fit, fit$epochs, call)
  list(
    weights = steps$weights[c(TRUE, steps$update), , drop = FALSE],
    epoch = steps$epoch[steps$update], row = steps$row[steps$mistake],
    update = update_numbers(steps)[steps$mistake]
  )
}
