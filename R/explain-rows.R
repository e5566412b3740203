#' Why a row got its class
#'
#' Lists, for each row, the inputs that moved its score the most. A positive contribution speaks
#' for the class, and a negative one against it.
#'
#' A contribution is what an input adds to the score, less what it adds for the average training
#' row. A factor is one input. A numeric column that is zero in over three quarters of the training
#' rows, such as the count of a word, is measured from zero, so it is listed only where it occurs.
#' So is each word or phrase of [bag_of_words()]: for a text, the result has the words that decided.
#'
#' These are the numbers of `predict(fit, newdata, type = "terms")`, which add up to the score with
#' their constant. There, a text has one column, with the sum of its words. With two classes, the
#' score is that of the positive class, so the signs are reversed for the other. Kernel and voted
#' models cannot be explained in this way.
#'
#' @param fit A linear model from [perceptron()].
#' @param newdata A data frame, matrix or sparse matrix of rows to explain, or strings for a model
#'   of one text.
#' @param top A whole number: the most inputs to list for each row. `Inf` lists all but those that
#'   contribute 0.
#' @param class The label of one class to explain for every row, or `NULL` for the class that each
#'   row is given. Name the rare class to explain the rows that a `threshold` flagged.
#' @return A tibble, or a data frame if the tibble package is not installed. It has the columns
#'   `row` (the position in `newdata`), `class`, `term` and `contribution`. Within a row, the
#'   largest contribution comes first, whatever its sign. A row that has no prediction lists the
#'   inputs that prevent one, with `NA`.
#' @seealso [var_imp.perceptron()] for the inputs that matter over all rows.
#' @examples
#' fit <- perceptron(Species ~ ., iris)
#' contributions(fit, iris[c(1, 101), ], top = 2)
#' contributions(fit, iris[101, ], class = "versicolor")
#' @export
contributions <- function(fit, newdata, top = 5, class = NULL) {
  call <- current_env()
  fit <- open_model(fit)
  check_linear(fit, "contributions", call)
  rlang::check_required(newdata)
  check_number(top, min = 1, whole = TRUE, infinite = TRUE)
  x <- encode_new(fit$blueprint, newdata)
  codes <- if (is.null(class)) predict_codes(fit, x) else rep(class_code(fit, class), nrow(x))
  terms <- model_terms(fit$blueprint, by_word = TRUE)
  positive <- positive_of(fit)
  if (!is.na(positive)) {
    # The negative class has the opposite of the positive one's score.
    fit$coefficients <- outer(c(fit$coefficients), ifelse(1:2 == positive, 1, -1))
  }
  # For a row that has no class, any class shows which values are missing.
  units <- replace(codes, is.na(codes), 1L)
  cells <- largest_contributions(x, explanation(fit, terms), units, top, new_runtime(), call)
  if (anyNA(cells$value)) {
    is_missing <- is.na(cells$value)
    cells <- lapply(cells, `[`, is_missing | !cells$row %in% cells$row[is_missing])
  }
  tidy_table(n_rows = length(cells$row), list(
    row = cells$row, class = response_classes(codes[cells$row], fit),
    term = contribution_labels(fit$blueprint, terms, cells), contribution = cells$value
  ))
}

contribution_labels <- function(blueprint, terms, cells) {
  listed <- which(tabulate(cells$term) > 0L)
  labels <- replace(character(), listed, terms$labels(listed))[cells$term]
  if (anyNA(cells$value)) {
    # A missing text shows as a missing value of one word, so name the whole input instead.
    gaps <- which(is.na(cells$value))
    inputs <- model_terms(blueprint)
    labels[gaps] <- inputs$labels(inputs$term[match(cells$term[gaps], terms$term)])
  }
  labels
}

class_code <- function(fit, class, call = caller_env()) {
  code <- if (is.atomic(class)) match_levels(class, fit$classes)
  if (length(code) != 1L || is.na(code)) {
    cli_abort(c(
      "{.arg class} must be one of the model's classes, not {show_value(class)}.",
      i = "They are {.val {first_few(fit$classes)}}{and_more(fit$classes)}."
    ), call = call)
  }
  code
}

# predict(type = "terms"), from features.
predict_terms <- function(fit, x, runtime, call) {
  check_linear(fit, "terms", call)
  terms <- model_terms(fit$blueprint)
  model <- explanation(fit, terms)
  shape <- c(nrow(x), model$n_terms)
  names <- list(NULL, terms$labels())
  by_unit <- lapply(seq_len(ncol(fit$coefficients)), function(unit) {
    units <- rep(unit, nrow(x))
    if (isS4(x) && reads_in_place(fit$blueprint)) {
      cells <- largest_contributions(x, model, units, top = Inf, runtime, call)
      values <- Matrix::sparseMatrix(cells$row, cells$term, x = cells$value, dims = shape)
    } else {
      values <- with_core_errors(
        core_term_values(x, model, units - 1L, runtime), x, "newdata", call
      )
      dim(values) <- shape
    }
    dimnames(values) <- names
    attr(values, "constant") <- fit$coefficients[[1L, unit]] + sum(model$offsets[, unit])
    values
  })
  if (length(by_unit) == 1L) by_unit[[1L]] else stats::setNames(by_unit, fit$classes)
}

largest_contributions <- function(x, model, units, top, runtime, call) {
  top <- min(top, model$n_terms)
  with_core_errors(core_contributions(x, model, units - 1L, top, runtime), x, "newdata", call)
}

# A model as src/core/model/contributions.h describes it.
explanation <- function(fit, terms) {
  centres <- reference_row(fit)
  centred <- which(centres != 0)
  at_centres <- fit$coefficients[centred + 1L, , drop = FALSE] * centres[centred]
  list(
    coefficients = fit$coefficients, term = terms$term - 1L, n_terms = length(terms$has_levels),
    centred = unique(terms$term[centred]) - 1L,
    offsets = rowsum(at_centres, terms$term[centred], reorder = FALSE)
  )
}

# The features of the row that others are compared with. Words and other mostly zero numbers stay at
# zero, so that the explanation of sparse rows is sparse too.
reference_row <- function(fit) {
  statistics <- column_statistics(fit)
  centres <- if (is.null(statistics)) {
    fit$scaling$centres %||% numeric(feature_count(fit$blueprint))
  } else {
    terms <- model_terms(fit$blueprint)
    is_centred <- replace(terms$has_levels, terms$term[statistics$full], TRUE)
    statistics$means * is_centred[terms$term]
  }
  replace(centres, unlist(text_columns(fit$blueprint)), 0)
}
