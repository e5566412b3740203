# Which rows a job leaves out of training, in the same way for rows in memory and for streams.
#
# For `validation`, a split says how many are `held_out`, and src/core/train/split.h chooses them.
# Or it lists the positions of those that are `left_out`. A job that leaves none out has no split.

new_split <- function(class_counts, validation, seed, call) {
  n_rows <- sum(class_counts)
  n_held <- round(validation * n_rows)
  if (n_held < 1 || n_held >= n_rows) {
    cli_abort(
      "{.code validation = {validation}} holds out {n_held} of {n_rows} rows;
       both parts need some.",
      call = call
    )
  }
  list(counts = as.double(class_counts), seed = seed, held_out = n_held, left_out = NULL)
}

split_by_fold <- function(fold) {
  list(left_out = fold)
}

# The positions among the examples of the `training` and `held_out` rows. NULL if all are for
# training. A stream's examples bring their `ranks`, which count the rows of earlier loads.
split_rows <- function(examples, split) {
  if (is.null(split)) {
    return(NULL)
  }
  held_out <- if (is.null(split$left_out)) {
    ranks <- examples$ranks %||% core_class_ranks(examples$codes, 0 * split$counts)
    core_held_out_rows(examples$codes, ranks, split)
  } else {
    which(examples$rows %in% split$left_out)
  }
  list(training = which(tabulate(held_out, length(examples$codes)) == 0L), held_out = held_out)
}

# The rows that the training error counts: all but those held out for `validation`. NULL for all.
training_rows <- function(examples, job) {
  if (!is.null(job$split$held_out)) split_rows(examples, job$split)$training
}

# The share of large data to leave out: enough outside the largest class, and a fifth as many in
# each class, but no more than can be spared.
left_out_share <- function(counts) {
  n_rows <- sum(counts)
  wanted <- rarer_left_out_rows / c(n_rows - max(counts), 5 * counts[counts > 0])
  min(max(wanted, 1 / 50), 1 / 10, most_scored_rows(counts) / n_rows)
}

# Their scores must be a small matrix, even with thousands of classes.
most_scored_rows <- function(counts) {
  min(most_folded_rows, most_folded_work / 4 / length(counts))
}

# The positions of about a `share` of the rows. Each row draws a lot, and those of a group draw the
# same one, as do copies. So no row needs to know of any other.
leave_out <- function(data, job, share, cases, call, fewest_lots = 0) {
  drawing <- c(job[c("runtime", "seed")], cases[c("are_copies", "common_keys")])
  drawing[c("share", "largest")] <- list(share, which.max(data$counts))
  join <- function(a, b) Map(c, a, b)
  drawn <- data$reduce(leave_out_task, drawing, join)
  if (length(drawn$rows) == sum(data$counts)) {
    cli_abort("{.arg groups} has too few groups to leave one out.", call = call)
  }
  n_lots <- length(unique(drawn$lots))
  if (length(drawn$rows) > 0L && (n_lots >= fewest_lots || share >= 1 / n_folds)) {
    return(drawn$rows)
  }
  leave_out(data, job, 1.5 * share, cases, call, fewest_lots)
}

# The one fold of large data. Where its rarer rows are of a few groups or copies, it takes more.
one_fold <- function(data, job, cases, call) {
  share <- left_out_share(data$counts)
  n_rarer <- share * (sum(data$counts) - max(data$counts))
  leave_out(data, job, share, cases, call, min(n_rarer, rarer_left_out_rows) / 2)
}

leave_out_task <- function(examples, job, call) {
  keys <- examples$groups %||%
    if (job$are_copies) rowSums(half_keys(examples$x, job, call)) else as.double(examples$rows)
  if (length(job$common_keys) > 0L) {
    keys <- ifelse(keys %in% job$common_keys, examples$rows, keys)
  }
  lots <- core_lots(keys, job$seed)
  drawn <- which(lots < job$share)
  list(rows = examples$rows[drawn], lots = lots[drawn][examples$codes[drawn] != job$largest])
}

# The positions of the rows that `validation` holds out, or of an even sample of them.
validation_rows <- function(data, job) {
  drawing <- list(split = job$split, share = most_scored_rows(data$counts) / job$split$held_out)
  data$reduce(validation_task, drawing, c)
}

validation_task <- function(examples, job, call) {
  rows <- examples$rows[split_rows(examples, job$split)$held_out]
  rows[core_lots(as.double(rows), 0) < job$share]
}

# Rows of one group have the same key, in whatever chunk they come.
group_keys <- function(groups, call) {
  if (!is.atomic(groups)) {
    cli_abort("{.arg groups} must have one value per row, not {describe(groups)}.", call = call)
  }
  values <- unique(groups)
  core_text_keys(enc2utf8(label_text(values)))[match(groups, values)]
}
