# Replays a design: inputs become numbers or level codes, then terms become columns.

conform_inputs <- function(blueprint, inputs, arg, call) {
  design <- blueprint$design
  labels <- names(inputs)
  ready <- design$kinds == "numeric" & lengths(design$suffixes) == 1L & are_plain_numbers(inputs)
  values <- lapply(unname(inputs), list)
  values[!ready] <- lapply(which(!ready), function(j) {
    conform <- if (design$kinds[j] == "categorical") level_codes else input_numbers
    conform(inputs[[j]], design$kinds[j], design$suffixes[[j]], labels[j], arg, call)
  })
  values
}

level_codes <- function(x, kind, levels, label, arg, call) {
  if (!is.atomic(x) || NCOL(x) != 1L) {
    abort_changed_kind(x, kind, label, arg, call)
  }
  found <- categorise(x)
  positions <- match(as.character(found$values), levels)
  positions[is.na(positions)] <- match(label_text(found$values[is.na(positions)]), levels)
  if (anyNA(positions)) {
    unseen <- label_text(found$values[is.na(positions)])
    cli_warn(c(
      paste0(
        "Column {.var {label}} of {.arg {arg}} has {cli::qty(length(unseen))}{?a level/levels} ",
        "not seen in training: {.val {first_few(unseen)}}{and_more(unseen)}."
      ),
      i = "Those rows give NA."
    ), class = "perceptron_unseen_level")
  }
  if (identical(positions, seq_along(positions))) found$codes else positions[found$codes]
}

# A list of numeric columns: one, or one for each column of a matrix.
input_numbers <- function(x, kind, suffixes, label, arg, call) {
  if (!input_kind(x) %in% c(kind, "numeric")) {
    abort_changed_kind(x, kind, label, arg, call)
  }
  if (NCOL(x) != length(suffixes)) {
    cli_abort(
      "{.var {label}} in {.arg {arg}} must have {length(suffixes)} column{?s}, not {NCOL(x)}.",
      call = call
    )
  }
  if (inherits(x, "difftime")) {
    return(list(as.double(x, units = "days")))
  }
  if (NCOL(x) == 1L) {
    return(list(plain_numbers(x)))
  }
  lapply(matrix_positions(x, suffixes, label, call), function(j) as.double(x[, j]))
}

matrix_positions <- function(x, suffixes, label, call) {
  by_position <- is.null(colnames(x)) || identical(colnames(x), suffixes) ||
    identical(suffixes, as.character(seq_along(suffixes)))
  if (by_position) seq_along(suffixes) else locate_columns(suffixes, colnames(x), label, call)
}

abort_changed_kind <- function(x, kind, label, arg, call) {
  cli_abort(
    "Column {.var {label}} of {.arg {arg}} must be {kind}, as in training, not {describe(x)}.",
    call = call
  )
}

expand_inputs <- function(blueprint, values, n_rows) {
  if (blueprint$design$sparse) {
    return(expand_sparse(blueprint$design, values, n_rows, blueprint$columns))
  }
  new_table(stats::setNames(expand_dense(blueprint$design, values), blueprint$columns), n_rows)
}

expand_dense <- function(design, values) {
  columns <- function(j, positions) {
    if (is.list(values[[j]])) values[[j]] else lapply(positions, `==`, values[[j]])
  }
  multiply <- function(a, b) Map(`*`, lapply(a, as.double), rep(b, each = length(a)))
  unlist(map_terms(design, columns, multiply, function(js) values[js]), recursive = FALSE)
}

# A block is `width` columns, held as entries: each gives every row one value and its column.
expand_sparse <- function(design, values, n_rows, names) {
  block <- function(j, positions) {
    entries <- if (is.list(values[[j]])) {
      Map(function(column, value) list(column = column, value = value), positions, values[[j]])
    } else {
      list(indicator_entry(values[[j]], positions[1L]))
    }
    list(width = length(positions), entries = entries)
  }
  blocks <- map_terms(design, block, multiply_blocks, function(js) lapply(js, block, 1L))
  offsets <- cumsum(c(0L, vapply(blocks, `[[`, 1L, "width")))
  triplets <- unlist(recursive = FALSE, lapply(seq_along(blocks), function(k) {
    lapply(blocks[[k]]$entries, stored_cells, offset = offsets[k])
  }))
  gather <- function(part) unlist(lapply(triplets, `[[`, part), use.names = FALSE)
  Matrix::sparseMatrix(
    i = gather("row"), j = gather("column"), x = as.double(gather("value")),
    dims = c(n_rows, length(names)), dimnames = list(NULL, names)
  )
}

# The baseline level is a zero and a missing level an NA, both in the block's first column.
indicator_entry <- function(codes, first_level) {
  list(column = pmax.int(codes - first_level + 1L, 1L, na.rm = TRUE), value = codes >= first_level)
}

multiply_blocks <- function(a, b) {
  product <- function(u, v) {
    list(column = u$column + (v$column - 1L) * a$width, value = as.double(u$value) * v$value)
  }
  entries <- Map(product, a$entries, rep(b$entries, each = length(a$entries)))
  list(width = a$width * b$width, entries = entries)
}

stored_cells <- function(entry, offset) {
  rows <- which(entry$value != 0 | is.na(entry$value))
  columns <- rep_len(entry$column, length(entry$value))
  list(row = rows, column = columns[rows] + offset, value = entry$value[rows])
}
