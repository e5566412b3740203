# `curves = TRUE`, the last step of encoding. The features of the straight model are its `columns`
# here. A column with a curve becomes a ramp for each piece between its bends: its value, held
# within that piece, less what 0 would give. So zeros stay zeros, and a weight is a piece's slope.
#
# A blueprint's `curves` is NULL, or has the positions of some `terms` and the `bends` of each.

has_curves <- function(blueprint) !is.null(blueprint$curves)

curved_terms <- function(blueprint) blueprint$curves$terms

straightened <- function(blueprint) replace(blueprint, "curves", list(NULL))

term_bends <- function(blueprint, k) unlist(blueprint$curves$bends[curved_terms(blueprint) == k])

# The curves for the columns `x` of a sample of rows, or NULL if none can bend.
learn_curves <- function(blueprint, x) {
  widths <- term_widths(blueprint)
  coded <- match(names(Filter(is_coded, blueprint$records)), blueprint$inputs)
  terms <- which(widths == 1 & lengths(blueprint$terms) == 1L & !first_inputs(blueprint) %in% coded)
  sample <- new_sample(x)
  terms <- terms[tabulate(sample$column, ncol(x))[cumsum(widths)[terms]] >= fewest_rows_to_judge]
  columns <- as.integer(cumsum(widths)[terms])
  values <- split(sample$value, factor(sample$column, columns))
  bends <- unname(Map(find_bends, values, 1 - sample$zeros[columns] / nrow(x)))
  can_bend <- lengths(bends) > 2L
  if (any(can_bend)) list(terms = terms[can_bend], bends = bends[can_bend])
}

# `values` are those that are not 0, which are this `share` of the column.
find_bends <- function(values, share) {
  codes <- find_codes(values)
  values <- values[!values %in% codes]
  places <- seq(flat_tail, 1 - flat_tail, length.out = ceiling(most_pieces * sqrt(share)) + 1L)
  quantiles <- sort.int(values)[ceiling(places * length(values))]
  # Values that differ only by rounding are one bend.
  quantiles <- sort.int(c(quantiles, if (share < 1 - flat_tail) 0))
  bends <- quantiles[!duplicated(signif(quantiles, 12L))]
  # A bend has only the digits that it needs beside its neighbours, so that its name is readable.
  # The ends are rounded inwards, to stay within the data.
  digits <- 1 - floor(log10(pmin.int(c(Inf, diff(bends)), c(diff(bends), Inf))))
  rounded <- round(bends, digits)
  rounded <- round(rounded + ((rounded < min(bends)) - (rounded > max(bends))) / 10^digits, digits)
  sort.int(union(rounded, codes))
}

# A code such as -9999 is an outlier that is too common for the flat tails to hold. It gets a piece
# of its own, so that the other values keep all theirs. Outliers are as in src/core/data/outliers.h.
find_codes <- function(values, far_distances = 30) {
  distances <- abs(values - stats::median(values))
  outliers <- which(distances > far_distances * stats::median(distances[distances > 0]))
  runs <- rle(sort.int(values[outliers]))
  runs$values[runs$lengths > max(flat_tail * length(values), 1)]
}

# For each feature, the column that is its `source`, its `lower` and `upper` bend, and its value
# `at_zero` before that is taken off. Only the features that are `bent` have finite bends.
feature_ramps <- function(blueprint) {
  bends <- blueprint$curves$bends
  columns <- if (has_curves(blueprint)) cumsum(term_widths(blueprint))[curved_terms(blueprint)]
  n_ramps <- replace(rep(1L, blueprint$n_features), columns, lengths(bends) - 1L)
  source <- rep(seq_along(n_ramps), n_ramps)
  bent <- which(n_ramps[source] > 1L)
  upper <- rep(Inf, length(source))
  lower <- replace(-upper, bent, unlist(lapply(bends, function(x) x[-length(x)])))
  upper[bent] <- unlist(lapply(bends, `[`, -1L))
  at_zero <- pmin.int(pmax.int(0, lower), upper)
  list(source = source, lower = lower, upper = upper, at_zero = at_zero, bent = bent)
}

# The features for the columns `x`. Dense ones are not stored: the core works them out as it reads.
with_ramps <- function(x, blueprint, is_sparse = isS4(x)) {
  if (!has_curves(blueprint)) {
    return(x)
  }
  ramps <- feature_ramps(blueprint)
  view <- list(
    x = x, source = ramps$source, ramps = rbind(ramps$lower, ramps$upper, ramps$at_zero),
    dim = c(nrow(x), length(ramps$source))
  )
  if (is_sparse) {
    return(sparse_rows(with_core_errors(core_sparse_ramps(view, new_runtime())), view$dim))
  }
  structure(view, class = "perceptron_ramps")
}

# Each piece of a curve is named by its column and its bends.
ramp_names <- function(blueprint, positions = NULL) {
  ramps <- lapply(feature_ramps(blueprint), `[`, positions %||% TRUE)
  names <- feature_names(straightened(blueprint), ramps$source)
  ifelse(ramps$lower > -Inf, sprintf("%s[%.12g,%.12g]", names, ramps$lower, ramps$upper), names)
}

#' @export
dim.perceptron_ramps <- function(x) x$dim

# Rows as plain data, which R code can index and a model can keep.
as_stored <- function(x) {
  if (is.data.frame(x)) {
    return(new_table(lapply(x, read_column), nrow(x)))
  }
  if (inherits(x, "perceptron_ramps")) feature_rows(x, seq_len(nrow(x))) else x
}
