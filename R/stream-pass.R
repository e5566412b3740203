# Training on a cache. The epoch driver in C++ decides what happens next, and calls back here for
# each pass over the rows: see Pass in src/core/train/epochs.h.
#
# The environment `progress` holds the `state`, the one that was `kept`, the number of `epochs`, and
# every answer that the driver was given. To resume a broken run, the driver starts again, and gets
# the same answers without a pass until it reaches the point where the run broke.
#
# For a job that stops early, `log_loss(state, epochs)` judges the left-out rows.
train_on_cache <- function(job, on_loads, reduce, progress, log_loss) {
  progress$state <- progress$state %||% job$state
  epoch <- 0
  once <- function(question, answer) {
    key <- paste(question, epoch)
    if (is.null(progress[[key]])) {
      # R would keep the states of several past epochs before it collected them.
      if (job$state$columns * job$state$units > large_state) gc()
      progress[[key]] <- answer
    }
    progress[[key]]
  }
  current_job <- function(state = progress$state) {
    replace(job, c("state", "epoch"), list(state, epoch))
  }
  error_of <- function(rows) {
    totals <- reduce(visit_task, c(current_job(), visit = rows), add_totals)
    totals$wrong / max(totals$weight, .Machine$double.xmin)
  }
  learn <- function() {
    before <- progress$state
    learning <- c(current_job(), is_shuffled = job$settings$shuffle)
    totals <- on_loads(learn_task, learning, function(a, b) {
      state <- core_mix_states(before, a$state, b$state, job$settings)
      list(state = state, mistakes = a$mistakes + b$mistakes, loss = a$loss + b$loss)
    })
    progress$state <- totals$state
    progress$epochs <- epoch
    totals[c("mistakes", "loss")]
  }
  held_out_error <- function() {
    if (is.null(log_loss)) error_of("held_out") else log_loss(progress$state, epoch)
  }
  forget <- function(share) {
    progress$state <- core_forget(progress$state, job$settings, share)
    TRUE
  }
  keep <- function() {
    progress$kept <- list(state = progress$state, epoch = epoch)
    TRUE
  }
  result <- core_train_by_callback(run = new_run(job), list(
    learn = function(next_epoch) {
      epoch <<- next_epoch
      once("learn", learn())
    },
    forget = function(share) once("forget", forget(share)),
    held_out_error = function() once("held_out", held_out_error()),
    fits_all_rows = function() once("fits_all_rows", error_of("training") == 0),
    fingerprint = function() once("fingerprint", fingerprint(progress$state$weights)),
    keep = function() once("keep", keep())
  ))
  if (!is.null(log_loss)) keep()
  result[c("state", "kept_epoch")] <- progress$kept
  result
}

# With more weights than this, copying a state takes longer than collecting R's garbage.
large_state <- 1e7

# Zeros are left out, since they may be -0, or absent from a new state.
fingerprint <- function(weights) {
  used <- which(weights != 0)
  rlang::hash(c(used, as.double(weights[used])))
}

# What train_on_cache() would have returned if the run had ended with its last whole epoch.
unfinished_result <- function(progress) {
  answers <- function(question) {
    mget(paste(question, seq_len(progress$epochs)), progress, ifnotfound = NA_real_)
  }
  totals <- function(part) vapply(answers("learn"), `[[`, 1, part, USE.NAMES = FALSE)
  errors <- unlist(answers("held_out"), use.names = FALSE)
  list(
    state = progress$kept$state %||% progress$state, stopped = "epochs", epochs = progress$epochs,
    kept_epoch = progress$kept$epoch %||% progress$epochs, mistakes = totals("mistakes"),
    loss = totals("loss"), validation_error = if (!all(is.na(errors))) errors
  )
}

visit_load <- function(examples, job, visit, call, ...) {
  run <- new_run(job, split_rows(examples, job$split), ...)
  with_core_errors(call = call, core_visit_load(
    for_core(examples, job, call), run, visit, job$epoch, new_runtime(job$layout$threads)
  ))
}

visit_task <- function(examples, job, call) {
  visit_load(examples, job, job$visit, call)
}

# One shard's part of an epoch: it carries the state through its loads.
learn_task <- function(shard, job, call) {
  seed <- job$seed
  plan <- plan_loads(job$layout, shard$index, if (job$is_shuffled) seed + 7919 * job$epoch)
  last <- last_training_load(shard, job, plan, call)
  totals <- c(mistakes = 0, loss = 0)
  each_load(shard, job, plan, call, function(examples, index) {
    job$seed <- seed + 2^31 * (index - 1)
    result <- visit_load(examples, job, "learn", call, ends_epoch = index == last)
    job$state <<- result$state
    totals <<- totals + c(result$mistakes, result$loss)
    shard$report_share((job$epoch - 1 + index / max(plan$loads)) / job$epochs)
  })
  c(list(state = job$state), totals)
}

# An epoch's last batch ends with its last training row, and the last loads may have none.
last_training_load <- function(shard, job, plan, call) {
  has_training_rows <- function(index) {
    found <- FALSE
    each_load(shard, job, replace(plan, "loads", index), call, function(examples, index) {
      found <<- length(split_rows(examples, job$split)$training) > 0
    })
    found
  }
  may_have_none <- is_batch_rule(job$settings$rule) && !is.null(job$split)
  (if (may_have_none) Find(has_training_rows, plan$loads, right = TRUE)) %||% max(plan$loads)
}
