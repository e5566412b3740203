# How a model that goes on learning adds new rows to the summary of its past: see R/fit-summary.R.
#
# A few rows cannot show which of them are outliers, so the past judges them. These distances are
# from the past's mean, in its spreads.
far_spreads <- 6 # A value beyond this may be an outlier.
wild_spreads <- 30 # A long tail seldom reaches this far.
code_spreads <- 2 # Where a code such as -9999 is counted instead.

# Adds the summary of `new` rows to a model's `past` one, of which the share `forget` is let go.
continue_summary <- function(past, new, forget = 0) {
  kept <- if (is.null(past)) 0 else share_kept(past$rows, new$rows, forget)
  if (kept == 0) {
    return(new)
  }
  new <- limit_by_past(new, past)
  past[c("rows", "nonzeros")] <- lapply(past[c("rows", "nonzeros")], `*`, kept)
  merge_summaries(past, new)
}

# The share of the past that the scaling and the probabilities keep. A few new rows cannot give
# either, so enough of the past stays to make up their number, whatever `forget` is.
share_kept <- function(n_past, n_new, forget) {
  max(1 - forget, min((fewest_rows_to_judge - n_new) / max(n_past, 1), 1))
}

# How far the values of the `new` rows reach from the `past` means, in each column.
farthest_from <- function(past, new) {
  pmax.int(new$highest - past$means, past$means - new$lowest)
}

# The `new` summary, with each wild value counted as if it were only `far_spreads` away. If a column
# has really moved, its spread still grows at each call, and soon catches up. A code that keeps
# coming back must not do that, so it counts as nearer still.
limit_by_past <- function(new, past) {
  farthest <- farthest_from(past, new)
  is_code <- repeats_outlier(past, farthest)
  is_unjudged <- (new$rows < fewest_rows_to_judge & !has_moved(new, past)) |
    (is_code & new$limits == Inf)
  is_wild <- past$spreads > 0 & farthest > wild_spreads * past$spreads
  columns <- intersect(full_columns(past), which(is_wild & is_unjudged))
  reach <- ifelse(is_code[columns], code_spreads, far_spreads)
  move_in(new, past, columns, farthest[columns], reach)
}

# Whether the `farthest` new value of each column is the very same outlier as in the past.
repeats_outlier <- function(past, farthest) {
  past$limits < Inf & (farthest == past$highest - past$means | farthest == past$means - past$lowest)
}

# A column has moved if its lowest and highest new values differ, and both are wild.
has_moved <- function(new, past) {
  nearest <- pmin.int(abs(new$highest - past$means), abs(new$lowest - past$means))
  nearest > wild_spreads * past$spreads & new$lowest < new$highest
}

# The `new` summary as it would be if, in some `columns`, the values at `distance` from the past's
# mean were only `reach` spreads from it. The other values are taken to be like those of the past.
move_in <- function(new, past, columns, distance, reach) {
  offsets <- (new$means - past$means)[columns] / distance
  wild_share <- offsets^2 + (new$spreads[columns] / distance)^2
  variances <- 1 - wild_share + (wild_share - offsets^2) * reach^2
  new$means[columns] <- past$means[columns] + offsets * reach * past$spreads[columns]
  new$spreads[columns] <- sqrt(pmax.int(variances, 0)) * past$spreads[columns]
  new$limits[columns] <- 2 * far_spreads
  new
}
