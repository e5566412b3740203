# Sparse matrices, as features.

is_matrix_package_object <- function(x) {
  isS4(x) && methods::is(x, "Matrix")
}

standard_matrix <- function(x, arg, call) {
  loadNamespace("Matrix")
  # The matrices of slam and tm. A row of features is a document.
  if (inherits(x, "simple_triplet_matrix")) {
    matrix <- Matrix::sparseMatrix(
      x$i, x$j,
      x = as.double(x$v), dims = c(x$nrow, x$ncol), dimnames = unname(x$dimnames)
    )
    return(if (inherits(x, "TermDocumentMatrix")) Matrix::t(matrix) else matrix)
  }
  if (inherits(x, "dfm")) {
    return(new_sparse("dgCMatrix", attributes(x)))
  }
  if (class(x) %in% c("dgCMatrix", "dgRMatrix", "ngCMatrix", "ngRMatrix")) {
    return(x)
  }
  check_slots(x, arg, call)
  if (methods::is(x, "sparseMatrix")) as_dgc(x) else methods::as(x, "matrix")
}

as_dgc <- function(x) {
  methods::as(methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix"), "dMatrix")
}

# Takes what it needs from `slots`, unchecked: the core checks them as it reads.
new_sparse <- function(class, slots) {
  x <- methods::new(methods::getClass(class, where = asNamespace("Matrix")))
  for (name in intersect(methods::slotNames(x), names(slots))) {
    methods::slot(x, name, check = FALSE) <- slots[[name]]
  }
  x
}

# The core gives NULL for the `slots` of a matrix with too many values.
sparse_rows <- function(slots, shape, call = NULL, dimnames = list(NULL, NULL)) {
  if (is.null(slots)) {
    cli_abort(c(
      "The features hold more than 2 billion values, which is the limit of a sparse matrix.",
      i = "Give the rows in chunks: see {.fn perceptron_stream}."
    ), class = "perceptron_limit", call = call)
  }
  new_sparse("dgRMatrix", c(slots, list(Dim = shape, Dimnames = dimnames)))
}

# The core checks what it reads, but Matrix trusts the slots when it converts or subsets.
check_slots <- function(x, arg, call) {
  rlang::try_fetch(methods::validObject(x), error = function(error) {
    cli_abort("{.arg {arg}} is a damaged sparse matrix.", parent = error, call = call)
  })
}
