# What a model remembers of its training rows, as `fit$training`:
#
#   fitted            the class number predicted for each row, unless the vote is large
#   predictors, x, y  the raw variables, features and labels, if the rows are few or traced
#   all               the same three, with the rows of weight 0 among them, if there were any
#   covered           the numbers of all those rows in the data, or NULL if none was left out
#   excluded          the rows that na.exclude() dropped, for napredict()
#
# Only a traced model saves this. Any other has a handle on it: see src/bind_session.cpp.
with_training <- function(fit, examples, encoded, job, call) {
  threads <- job$settings$threads
  x <- examples$x
  training <- if (!is.null(job$split)) training_rows(examples, job)
  is_linear_vote <- fit$settings$combine == "vote" && is.null(fit$settings$kernel)
  sampled <- if (is_linear_vote) affordable_rows(fit, nrow(x), training)
  assessed <- if (is.null(sampled)) x else feature_rows(x, sampled, threads)
  predicted <- predict_codes(fit, assessed, threads, call)
  kept <- list(fitted = if (is.null(sampled)) predicted)
  examples$training <- sampled %||% training
  counted <- if (is.null(sampled) && !is.null(training)) predicted[training] else predicted
  fit <- with_confusion(fit, count_confusion(examples, counted, job, fit$classes, call))
  if (count_cells(x) <= 8e4 || !is.null(fit$trace)) {
    y <- as_classes(examples$codes, fit$classes)
    x <- as_stored(x)
    kept <- c(kept, list(predictors = as_stored(encoded$predictors), x = x, y = y))
  }
  kept$covered <- encoded$kept
  if (!is.null(encoded$weightless)) {
    kept <- suppressWarnings(
      with_weightless(kept, encoded$weightless, fit, threads, call),
      classes = "perceptron_unseen_level"
    )
  }
  kept$excluded <- if (isTRUE(encoded$excludes)) excluded_rows(encoded, kept$covered)
  fit$training <- if (is.null(fit$trace)) new_handle(kept) else kept
  fit
}

# As with lm(), fitted values cover the rows of weight 0, unless a missing value would drop them.
with_weightless <- function(kept, rows, fit, threads, call) {
  if (!is.null(rows$label_columns)) {
    rows$y <- encode_response(fit$blueprint, rows$label_columns, call)
    needed <- c(list(rows$y), if (!imputes(fit$blueprint)) rows$predictors)
    rows <- keep_rows(rows, which(do.call(stats::complete.cases, unname(needed))))
  }
  x <- encode_new(fit$blueprint, rows$predictors, "x", call)
  kept$covered <- c(kept$covered, rows$kept)
  join <- function(a, b) slice_of(bind_rows(a, b), order(kept$covered))
  if (!is.null(kept$fitted)) {
    kept$fitted <- join(kept$fitted, predict_codes(fit, x, threads, call))
  }
  if (!is.null(kept$x)) {
    codes <- join(as.integer(kept$y), label_codes(rows$y, fit$classes))
    kept$all <- list(
      predictors = join(kept$predictors, as_stored(rows$predictors)),
      x = join(kept$x, as_stored(x)), y = as_classes(codes, fit$classes)
    )
  }
  kept
}

excluded_rows <- function(encoded, covered) {
  n_rows <- length(encoded$kept) + encoded$dropped + length(encoded$weightless$kept)
  if (length(covered) < n_rows) {
    structure(which(!(encoded$subset %||% seq_len(n_rows)) %in% covered), class = "exclude")
  }
}

bind_rows <- function(a, b) {
  if (is.data.frame(a)) {
    return(new_table(Map(bind_rows, table_columns(a), table_columns(b)), nrow(a) + nrow(b)))
  }
  if (isS4(a)) rbind(as_dgc(a), as_dgc(b)) else if (is.matrix(a)) rbind(a, b) else c(a, b)
}

# A large vote takes far longer to score than to train, so its training error uses this sample of
# the `training` rows. NULL if it can afford all the rows.
affordable_rows <- function(fit, n_rows, training) {
  expansion <- fit$expansion
  values_per_move <- length(expansion$support$values) / max(expansion$size, 1) + 2 * fit$state$units
  affordable <- max(1e8 / (length(expansion$moves$row) * values_per_move), 64)
  if (affordable >= n_rows) {
    return(NULL)
  }
  # The core scores rows in groups, and a part of one costs as much as the whole.
  affordable <- 64 * floor(affordable / 64)
  rows <- training %||% seq_len(n_rows)
  rows[unique(round(seq(1, length(rows), length.out = affordable)))]
}

# NULL once a model without a trace has been saved and read back.
training_record <- function(fit) {
  if (is.list(fit$training)) fit$training else handle_object(fit$training)
}

# The `predictors`, features `x` and labels `y` of the rows that were trained on, or NULL. With
# `all`, the rows of weight 0 are there too, as in fitted().
training_data <- function(fit, all = FALSE) {
  record <- training_record(fit)
  if (!is.null(record$x)) (if (all) record$all) %||% record[c("predictors", "x", "y")]
}
