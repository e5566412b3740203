# Inputs that fit their records become numbers, and then terms become features.

# The inputs as features, with a column for each and several for a matrix: see number_columns().
# Those that are `texts` only show where they are missing.
input_numbers <- function(inputs, texts) {
  others <- if (is.data.frame(inputs)) which(!are_plain_numbers(inputs))
  if (length(others) == 0L) {
    return(inputs)
  }
  parts <- lapply(inputs, list)
  parts[others] <- lapply(others, function(j) {
    x <- .subset2(inputs, j)
    if (names(inputs)[j] %in% texts) list(ifelse(is.na(x), NA, 0L)) else number_columns(x)
  })
  new_table(unlist(parts, FALSE, FALSE), nrow(inputs), rep(names(inputs), lengths(parts)))
}

# For each column of input_numbers(), the position of its input, and its name.
number_inputs <- function(blueprint) {
  if (length(blueprint$records) == 0L) {
    return(seq_along(blueprint$inputs %||% blueprint$terms))
  }
  rep(seq_along(blueprint$inputs), lengths(lapply(input_records(blueprint), `[[`, "names")))
}

number_names <- function(blueprint) {
  suffixes <- unlist(lapply(input_records(blueprint), `[[`, "names"), use.names = FALSE)
  paste0(input_labels(blueprint)[number_inputs(blueprint)], suffixes)
}

# `words` are the tallies of these very texts, if they are at hand.
encode_inputs <- function(blueprint, inputs, arg, call, words = NULL) {
  x <- numbers <- input_numbers(inputs, blueprint$texts$label)
  if (blueprint$imputes) {
    x <- fill_missing(numbers, number_gaps(blueprint)$fill)
  }
  if (!blueprint$plain) {
    values <- split(unname(table_columns(x)), factor(names(x), blueprint$inputs))
    for (label in blueprint$texts$label) {
      input <- text_input(blueprint, label, arg, call)
      values[[label]] <- encode_text(.subset2(inputs, label), input, words[[label]])
    }
    expand <- if (blueprint$sparse) expand_sparse else expand_dense
    x <- expand(blueprint, values, input_records(blueprint), nrow(x))
  }
  if (length(blueprint$imputation$flagged) > 0L) {
    x <- with_indicators(x, numbers, blueprint$imputation$flagged)
  }
  if (blueprint$plain || has_text(blueprint)) x else `colnames<-`(x, blueprint$columns)
}

# `values` has the columns of each input. A category has its codes, and one beyond its levels
# stands for the average row, which has a share of each.
expand_dense <- function(blueprint, values, records, n_rows) {
  columns <- function(j, positions) {
    if (!is_category(records[[j]])) {
      return(values[[j]])
    }
    codes <- values[[j]][[1L]]
    average <- which(codes > length(records[[j]]$levels))
    if (length(average) == 0L) {
      return(lapply(positions, `==`, codes))
    }
    shares <- c(level_shares(records[[j]]), 0)
    lapply(positions, function(level) replace(codes == level, average, shares[level]))
  }
  multiply <- function(a, b) Map(`*`, lapply(a, as.double), rep(b, each = length(a)))
  new_table(unlist(map_terms(blueprint, columns, multiply, values), FALSE, FALSE), n_rows)
}

# A term is a sparse matrix already if it is text. Any other is `width` columns, held as cells that
# each have a `row`, a `column` and a `value`. Every row has a cell, even if it is 0, so that a
# product is missing whenever a part of it is.
expand_sparse <- function(blueprint, values, records, n_rows) {
  cells <- function(j, positions) {
    x <- values[[j]]
    if (isS4(x)) {
      return(x)
    }
    if (is_category(records[[j]])) {
      return(level_cells(x[[1L]], positions, records[[j]]))
    }
    row <- rep(seq_len(n_rows), length(x))
    list(width = length(x), row = row, column = rep(positions, each = n_rows), value = unlist(x))
  }
  blocks <- map_terms(blueprint, cells, multiply_cells, seq_along(values))
  # Zeros go term by term, so that those of a wide table are never all held at once.
  blocks <- lapply(blocks, function(x) stored_cells(if (is.numeric(x)) cells(x, 1L) else x))
  is_matrix <- vapply(blocks, isS4, NA)
  runs <- split(blocks, cumsum(is_matrix | c(TRUE, is_matrix[-length(blocks)])))
  parts <- lapply(runs, function(run) if (isS4(run[[1L]])) run[[1L]] else join_cells(run, n_rows))
  if (length(parts) == 1L) parts[[1L]] else bind_sparse(parts)
}

# The level that has no feature is a zero, and a missing level an NA, both in the first column.
level_cells <- function(codes, positions, record) {
  average <- which(codes > length(record$levels))
  shares <- if (length(average) > 0L) level_shares(record)
  blend <- which(shares > 0)
  level <- c(replace(codes, average, 0L), rep(blend, length(average)))
  value <- c(rep(1, length(codes)), rep(shares[blend], length(average)))
  list(
    width = length(positions), row = c(seq_along(codes), rep(average, each = length(blend))),
    column = pmax.int(level - positions[1L] + 1L, 1L, na.rm = TRUE),
    value = value * (level >= positions[1L])
  )
}

# Pairs each cell of `a` with each cell of `b` in the same row.
multiply_cells <- function(a, b) {
  counts <- tabulate(b$row)
  i <- rep(seq_along(a$row), counts[a$row])
  k <- order(b$row)[sequence(counts[a$row], (cumsum(counts) - counts + 1L)[a$row])]
  list(
    width = a$width * b$width, row = a$row[i], column = a$column[i] + (b$column[k] - 1L) * a$width,
    value = as.double(a$value[i]) * b$value[k]
  )
}

stored_cells <- function(x) {
  if (isS4(x)) x else c(x["width"], take_rows(x[-1L], which(x$value != 0 | is.na(x$value))))
}

join_cells <- function(blocks, n_rows) {
  part <- function(name) lapply(blocks, `[[`, name)
  widths <- unlist(part("width"), use.names = FALSE)
  offsets <- rep(cumsum(widths) - widths, lengths(part("row")))
  Matrix::sparseMatrix(
    i = unlist(part("row"), use.names = FALSE),
    j = unlist(part("column"), use.names = FALSE) + offsets,
    x = as.double(unlist(part("value"), use.names = FALSE)), dims = c(n_rows, sum(widths))
  )
}

bind_sparse <- function(parts) {
  do.call(cbind, lapply(unname(parts), as_dgc))
}
