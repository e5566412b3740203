#' Refit a perceptron with changes
#'
#' Runs the call that made the model again, from the start, with some arguments changed. To go on
#' training the same model on more rows, use [partial_fit()].
#'
#' @param object A model from [perceptron()].
#' @param formula. A formula, in which `.` stands for what that side was before. Only for a model
#'   that was fitted with a formula.
#' @param ... Named arguments to add or change. `NULL` returns an argument to its default.
#' @param evaluate `TRUE` to refit, or `FALSE` to return the new call.
#' @return A model, or a call.
#' @examples
#' fit <- perceptron(Species ~ ., iris)
#' update(fit, . ~ . - Sepal.Width, epochs = 5)
#' @importFrom stats update
#' @export
update.perceptron <- function(object, formula., ..., evaluate = TRUE) {
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  if (!rlang::is_named2(changes)) {
    cli_abort("Every argument to change must be named, as in {.code epochs = 5}.")
  }
  object <- open_model(object)
  if (is.null(object$call) || was_continued(object$blueprint)) {
    cli_abort(c(
      "{.arg object} was not made by a single call, so there is no call to run again.",
      i = "Fit a new model on all the rows, or continue this one with {.fn partial_fit}."
    ))
  }
  call <- handle_object(object$full_call) %||% object$call
  if (!missing(formula.)) {
    call$formula <- edit_formula(stats::formula(object), stats::as.formula(formula.))
  }
  arguments <- as.list(call)
  arguments[names(changes)] <- changes
  is_reset <- names(arguments) %in% names(Filter(is.null, changes))
  call <- as.call(arguments[!is_reset])
  if (!evaluate) {
    return(call)
  }
  # These are the names that with_call() put in place of values.
  lost <- names(call)[paste0("<", names(call), ">") %in% all.vars(call)]
  if (length(lost) > 0L) {
    cli_abort("The model kept no copy of {.arg {lost}}: give {?it/them} again.")
  }
  eval(call, parent.frame())
}

# update.formula() cannot keep a `.` that stands for the data's columns, and overflows the stack on
# thousands of terms, so those cases substitute.
edit_formula <- function(old, new) {
  if (!"." %in% all.vars(old) && length(all.vars(old)) < 1000L) {
    return(as.call(as.list(unclass(stats::update.formula(old, new)))))
  }
  fill <- function(side, previous) do.call(substitute, list(side, list(. = previous)))
  left <- if (length(new) == 3L) fill(new[[2L]], old[[2L]]) else old[[2L]]
  right <- old[[3L]]
  # A former response must not turn up among the columns that `.` stands for.
  for (name in setdiff(all.vars(old[[2L]]), all.vars(left))) {
    right <- call("-", right, as.name(name))
  }
  call("~", left, fill(new[[length(new)]], right))
}

# The call is kept for update(). A saved model must hold no data, password or environment, so an
# argument that could is replaced by a name, such as `<data>`. In this R process update() still has
# it, through a handle, unless it is a large value that do.call() put there.
with_call <- function(fit, call, name) {
  call[[1L]] <- as.name(name)
  args <- rlang::names2(call)
  stand_ins <- lapply(paste0("<", args, ">"), as.name)
  full <- Map(bare_argument, as.list(call), stand_ins)
  settings <- c(names(formals(perceptron.default)), "formula", "na.action")
  is_data <- !args %in% settings | args %in% c("x", "y", "weights", "groups")
  is_private <- is_data
  is_private[is_data] <- !vapply(full[is_data], only_names_data, NA)
  fit$call <- as.call(replace(full, is_private, stand_ins[is_private]))
  fit$full_call <- if (any(is_private)) new_handle(as.call(full))
  fit
}

bare_argument <- function(value, stand_in) {
  if (rlang::is_call(value, "~")) {
    return(bare_formula(value))
  }
  if (is.call(value)) {
    return(without_source(value))
  }
  if (is.function(value) || !is.name(value) && utils::object.size(value) > 1e4) stand_in else value
}

# Whether code is made of names alone, apart from positions, as in `iris[1:100, ]`.
only_names_data <- function(x, is_position = FALSE) {
  if (!is.call(x)) {
    return(any(is.name(x), is.null(x), is_position && is.numeric(x) && length(x) == 1L))
  }
  is_position <- rlang::is_call(x, c("[", "[[", if (is_position) c(":", "-", "c")))
  !rlang::is_call(x, "function") && all(vapply(as.list(x), only_names_data, NA, is_position))
}
