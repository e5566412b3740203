# A tally gathers the values of a class or a factor over chunks, without its rows:
#
#   values   as text, in order of first appearance, so that a value's position never changes
#   counts   the rows with each
#   order    the longest set of factor levels seen
#   is_text  whether they came as text, which sorts "10" before "9"
most_levels <- 1e5

new_tally <- function(x) {
  found <- categorise(x)
  list(
    values = label_text(found$values), counts = tabulate(found$codes, length(found$values)),
    order = levels(x), is_text = is.character(x), codes = found$codes
  )
}

# `a` may be NULL.
merge_tallies <- function(a, b) {
  values <- union(a$values, b$values)
  counts <- c(a$counts, numeric(length(values) - length(a$values)))
  positions <- match(b$values, values)
  counts[positions] <- counts[positions] + b$counts
  list(
    values = values, counts = counts, is_text = isTRUE(a$is_text) || b$is_text,
    order = if (length(b$order) > length(a$order)) b$order else a$order
  )
}

# Both are lists of tallies, named by input.
merge_levels <- function(a, b, call) {
  for (name in names(b)) {
    a[[name]] <- merge_tallies(a[[name]], b[[name]])
    if (length(a[[name]]$values) > most_levels) {
      cli_abort(c(
        "{.var {name}} has more than {show_count(most_levels)} levels, the limit for a stream.",
        i = "If it identifies rows, leave it out of the formula, as in {.code y ~ . - id}."
      ), class = "perceptron_limit", call = call)
    }
  }
  a
}

# The order that factor() would give on all the rows.
tally_levels <- function(tally) {
  values <- tally$values
  if (all(values %in% tally$order)) {
    return(intersect(tally$order, values))
  }
  numbers <- suppressWarnings(as.numeric(values))
  if (tally$is_text || anyNA(numbers)) sort(values) else values[order(numbers)]
}
