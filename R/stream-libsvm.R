#' Read LIBSVM text in chunks
#'
#' Describes one or more files of sparse rows as a source for [perceptron_stream()],
#' [perceptron_mix()] or [predict()][predict.perceptron]. Nothing is read until then.
#'
#' Each line is `label index:value index:value ...`. The label is a whole number, and may be left
#' out of a file that is only used for prediction. Indices may come in any order. Blank lines,
#' `qid:` fields and comments after `#` are passed over. Anything else is an error that gives the
#' file and the line.
#'
#' Index 7 becomes the feature `x7`, and the model has a weight for every index up to the largest
#' that training saw. Prediction gives larger ones no weight.
#'
#' @inheritParams csv_chunks
#' @param zero_based `TRUE` or `FALSE`: whether indices start at 0, as scikit-learn writes them,
#'   rather than at 1.
#' @param max_index A whole number: the largest index to accept. It keeps a stray large index from
#'   asking for gigabytes of weights.
#' @inherit csv_chunks return
#' @export
#' @examples
#' path <- tempfile(fileext = ".svm")
#' writeLines(c("+1 1:0.5 3:1", "-1 2:1", "+1 1:2", "-1 2:0.5 4:1"), path)
#' fit <- perceptron_stream(libsvm_chunks(path))
#' coef(fit)
#' predict(fit, libsvm_chunks(path))
#' unlink(path)
libsvm_chunks <- function(paths, rows = NULL, zero_based = FALSE, max_index = 2^24) {
  if (!is.null(rows)) check_number(rows, min = 1, max = 1e9, whole = TRUE)
  check_flag(zero_based)
  check_number(max_index, min = 1, max = 1e8, whole = TRUE)
  new_source(
    "libsvm",
    paths = check_paths(paths), rows = rows, zero_based = zero_based, max_index = max_index
  )
}

# An empty file gives one chunk with no rows.
read_libsvm <- function(path, source, threads, give, call) {
  text <- local_text(path, "UTF-8", call)
  first_index <- if (source$zero_based) 0L else 1L
  runtime <- new_runtime(threads)
  rows <- NULL
  while ((count <- min(text$fill(source$rows)$records, source$rows)) > 0 || is.null(rows)) {
    rows <- libsvm_take(text$buffer, count, first_index, source$max_index, rows, runtime)
    give(list(
      x = new_sparse_rows(rows, rows$n_columns), y = rows$labels, ragged = TRUE,
      place = line_places(path, rows$lines)
    ))
  }
}

new_sparse_rows <- function(rows, n_columns) {
  shape <- as.integer(c(length(rows$starts) - 1L, n_columns))
  new_sparse("dgRMatrix", list(Dim = shape, p = rows$starts, j = rows$columns, x = rows$values))
}

# Pads a ragged chunk to `n_columns`, or drops the entries beyond them.
set_width <- function(x, n_columns) {
  rows <- list(starts = x@p, columns = x@j, values = x@x)
  if (ncol(x) > n_columns) {
    kept <- x@j < n_columns
    rows <- list(starts = c(0L, cumsum(kept))[x@p + 1L], columns = x@j[kept], values = x@x[kept])
  }
  new_sparse_rows(rows, n_columns)
}
