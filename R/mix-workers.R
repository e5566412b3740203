# Runs the tasks of rows_in_cache() as futures.

new_shards <- function(sources, reading, folder) {
  seeds <- sample.int(.Machine$integer.max, length(sources))
  lapply(seq_along(sources), function(index) {
    source <- sources[[index]]
    label <- c(rlang::names2(sources)[index], basename(as.character(source$paths)))
    label <- utils::head(setdiff(label, c("", index)), 1)
    list(
      source = source, index = index, folder = file.path(folder, index), reading = reading,
      name = paste(c(index, sprintf("(%s)", label)), collapse = " "), seed = seeds[index],
      needs = if (source$kind == "function") function_needs(source$next_chunk)
    )
  })
}

# The global variables and the packages that a user's function relies on.
function_needs <- function(fn) {
  found <- future::getGlobalsAndPackages(quote(.source()), envir = rlang::env(.source = fn))
  globals <- mget(intersect(names(found$globals), names(globalenv())), globalenv())
  list(globals = globals, packages = found$packages)
}

# Returns the `on_shards()` that rows_in_cache() needs. It calls `fail(shard, error)` if a task
# fails. Workers' own caches are removed when the function whose frame is `call` ends.
shard_runner <- function(shards, call, fail) {
  has_own_caches <- FALSE
  on_exit_from(call, function() {
    if (has_own_caches) remove_own_caches(basename(dirname(shards[[1]]$folder)), length(shards))
  })
  bar <- stage_bar(call)
  function(task, job, combine = NULL) {
    # Once the cache is made, only workers that cannot see it need the sources and their encoding.
    # Curves are the exception, as their ramps are made from each load.
    sent <- shards
    if (!is.null(job$layout) && has_own_caches) {
      sent <- lapply(shards, c, list(all = shards))
    } else if (!is.null(job$layout)) {
      sent <- lapply(shards, `[`, c("index", "folder", "name", "seed"))
      job$encoding <- if (has_curves(job$encoding$blueprint)) job$encoding
    }
    if (isTRUE(job$is_shuffled)) {
      sent <- sent[seq_len(job$layout$parts)]
    }
    total <- NULL
    run_on_workers(sent, task, job, fail, function(result, index) {
      has_own_caches <<- has_own_caches || !result$is_shared
      value <- if (is.null(combine)) list(result$value) else result$value
      total <<- if (index == 1) value else (combine %||% c)(total, value)
    })
    if (!is.null(job[["epoch"]])) bar(stage_of(job), job$epoch / job$epochs)
    total
  }
}

# Runs on the worker.
run_shard <- function(task, shard, job) {
  run_folder <- dirname(shard$folder)
  is_shared <- dir.exists(run_folder)
  if (!is_shared) {
    shard$folder <- file.path(tempdir(), basename(run_folder), shard$index)
    dir.create(dirname(shard$folder), showWarnings = FALSE, mode = "0700")
  }
  shard$report_rows <- shard$report_share <- function(done) NULL
  list(value = task(shard, job, NULL), is_shared = is_shared)
}

start_shard <- function(shard, task, job) {
  needs <- lapply(shard$all %||% list(shard), `[[`, "needs")
  globals <- do.call(c, lapply(needs, `[[`, "globals"))
  order <- list(run = run_shard, task = task, shard = shard[names(shard) != "needs"], job = job)
  future::future(
    quote(.order$run(.order$task, .order$shard, .order$job)),
    substitute = FALSE, envir = baseenv(), seed = shard$seed,
    globals = c(list(.order = order), globals[!duplicated(names(globals))]),
    packages = unlist(lapply(needs, `[[`, "packages"))
  )
}

# Calls `take(result, index)` for each shard in order, as soon as it can, so that few results are
# held at a time.
#
# A future is started only when a worker is free, since otherwise one shard's failure can surface
# while another starts. After a failure, those under way are left to finish, which frees their
# workers and stops them writing to a cache that is about to go.
run_on_workers <- function(shards, task, job, fail, take) {
  results <- futures <- vector("list", length(shards))
  n_taken <- 0
  waiting <- seq_along(shards)
  running <- integer()
  failure <- NULL
  attempt <- function(index, step) {
    tryCatch(step, error = function(error) {
      pass_on_interrupt(error, futures[[index]])
      failure <<- failure %||% list(index = index, error = error)
      waiting <<- integer()
      running <<- setdiff(running, index)
    })
  }
  n_workers <- future::nbrOfWorkers()
  while (length(c(waiting, running)) > 0) {
    before <- running
    n_startable <- min(length(waiting), n_workers - length(running))
    if (n_startable > 0) {
      index <- waiting[1]
      waiting <- waiting[-1]
      running <- c(running, index)
      attempt(index, futures[[index]] <- start_shard(shards[[index]], task, job))
      next
    }
    for (index in running) {
      attempt(index, if (future::resolved(futures[[index]])) {
        results[[index]] <- future::value(futures[[index]])
        futures[index] <- list(NULL)
        running <- setdiff(running, index)
      })
    }
    while (is_next_ready(results, n_taken)) {
      n_taken <- n_taken + 1
      take(results[[n_taken]], n_taken)
      results[n_taken] <- list(NULL)
    }
    if (identical(running, before)) Sys.sleep(0.005)
  }
  if (!is.null(failure)) {
    fail(shards[[failure$index]], failure$error)
  }
}

is_next_ready <- function(results, n_taken) {
  n_taken < length(results) && !is.null(results[[n_taken + 1]])
}

# When a shard runs in this process, future catches the user's interrupt and makes it an error.
pass_on_interrupt <- function(error, future) {
  if (inherits(error, "FutureInterruptError") && inherits(future, "UniprocessFuture")) {
    rlang::interrupt()
  }
}

remove_own_cache <- function(name) {
  unlink(file.path(tempdir(), name), recursive = TRUE, expand = FALSE)
}

# A future cannot be aimed at a worker. Any that this misses loses its cache when it exits.
remove_own_caches <- function(name, n_shards) {
  order <- as.call(list(remove_own_cache, name))
  try(silent = TRUE, future::value(lapply(
    seq_len(min(future::nbrOfWorkers(), n_shards)),
    function(i) future::future(order, substitute = FALSE, globals = FALSE)
  )))
}
