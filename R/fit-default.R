# The default method, for a standardised and averaged fit with no rule of the user's own.
#
# Its rule is passive-aggressive, of type 2. The steps start short and double at each epoch, so the
# time of training is what guards against fitting noise: see Path in src/core/train/settings.h.
# Left-out rows say when to stop, choose among the candidates (R/fit-candidates.R), turn the scores
# into log-odds (R/fit-calibration.R) and give the report (R/fit-report.R).
#
# `settings$chosen` marks such a fit. It holds the `pace` of its last epoch, a typical row's
# `weight`, and the `names` of the candidates that won.

is_default <- function(settings) {
  !is.null(settings$chosen)
}

# An RBF kernel with no `gamma` gets the width of the data.
with_kernel_width <- function(job, data) {
  if (is.null(job$scaling)) {
    job$summary <- data$reduce(summarise_columns, job, merge_summaries)
  }
  total <- typical_squared_length(job, from_means = TRUE)
  # Any two texts share few words. At the usual width, each would resemble only itself.
  sharpness <- if (job$n_texts > 0) 0.5 else 2
  job$settings$kernel$gamma <- if (total > 0) sharpness / total else 1
  job
}

# The candidate with the default rule, whatever it had.
with_default_rule <- function(job) {
  settings <- job$settings
  cases <- job$cases
  if (!is_default(settings)) {
    settings[c("combine", "l1", "l2", "kernel")] <- list("average", 0, 0, NULL)
    job$state["weights"] <- list(NULL)
    job$epochs <- most_default_epochs
  }
  # Heavy rows take the long steps, so they count for more in what is typical.
  shares <- cases$weights / max(cases$weights)
  weight <- sum(shares * cases$weights) / sum(shares)
  settings$chosen <- list(pace = full_pace, weight = weight, names = character())
  settings$path <- list(
    first_pace = first_pace / full_pace, kept_share = kept_share, in_floats = FALSE, slack = 0,
    lowest_margin = -Inf
  )
  if (!is.null(settings$kernel)) {
    # Each step of a kernel is compared with every row, so it takes few and long ones.
    settings$path[c("first_pace", "kept_share", "slack")] <- list(1, 1, kernel_slack)
  }
  job$settings <- settings
  job$settings$path$in_floats <- job$n_texts > 0 && !is_tiny(cases) && can_use_floats(job)
  # Hashed columns have no summary.
  is_hashed <- is.null(job$scaling)
  with_cost(job, if (is_hashed) sum(cases$x^2) / nrow(cases$x) else typical_squared_length(job))
}

# Gives the rule the cost at which a row of this squared length goes at the chosen pace.
with_cost <- function(job, squared_length) {
  kernel <- job$settings$kernel
  own_score <- switch(kernel$name %||% "linear",
    linear = squared_length,
    rbf = 1,
    polynomial = (kernel$gamma * squared_length + kernel$offset)^kernel$degree
  )
  # With more than two classes, each step moves two units.
  own_score <- (own_score + 1) * if (is.na(job$positive)) 2 else 1
  cost <- two_digits(job$settings$chosen$pace / own_score / 2)
  job$settings$rule <- new_rule("passive_aggressive", list(cost = cost, type = 2))
  job
}

# Rounding twice keeps the order of summation from tipping a value such as 1.25 either way.
two_digits <- function(x) {
  max(signif(signif(x, 8L), 2L), .Machine$double.xmin)
}

# The same path, written so that the rule has the cost of its last epoch.
end_path <- function(settings, epochs) {
  last <- min(settings$path$first_pace * 2^(epochs - 1), 1)
  settings$rule$cost <- last * settings$rule$cost
  settings$chosen$pace <- last * settings$chosen$pace
  settings$path$first_pace <- settings$path$first_pace / last
  settings
}

# The model of small data is the mean of the runs that cross-validated it.
plan_small <- function(job) {
  job$left_out <- new_left_out(job$result$scored, "cross-validation", job$cases$lines)
  job$epochs <- job$result$epochs
  # That mean of kernels would be slow to predict with, so a kernel is run again on all the rows.
  if (is.null(job$settings$kernel)) job$folds <- job$cases$folds else job["result"] <- list(NULL)
  if (is.null(job$cases$lines)) job["cases"] <- list(NULL)
  job
}

# Large data takes one run, with one small `fold` left out. If a linear model cannot spare those
# rows, a twin run leaves them out instead. A kernel's run takes too long to have a twin.
plan_large <- function(job, fold, n_rows) {
  job[c("folds", "stopping")] <- list(list(fold), stopping$large)
  if (!is.null(job$settings$kernel)) {
    return(job)
  }
  if (length(fold) > spared_share * n_rows) {
    job$folds <- list(integer(), fold)
  }
  # With few rows for each weight, short steps would only take longer to reach the same model.
  pace <- 2 * min(max(2^round(log2(job$n_columns / n_rows) / 2), first_pace), full_pace / 4)
  job$settings$path[c("first_pace", "lowest_margin", "in_floats")] <-
    list(pace / full_pace, lowest_margin, can_use_floats(job))
  job
}

# Large data and text are learnt in floats where they can be: see src/core/train/float_learner.h.
can_use_floats <- function(job) {
  !has_penalty(job) && !job$is_traced && job$settings$validation == 0
}

# How a model that goes on to more rows learns from them: by the rule of its last epoch.
# An L1 penalty that it chose fades, as the rows leave less to chance.
continue_default <- function(job, past_share) {
  job$settings$path <- NULL
  if ("l1" %in% job$settings$chosen$names) {
    job$settings$l1 <- job$settings$l1 * sqrt(past_share)
  }
  if (is.null(job$scaling)) job else with_cost(job, typical_squared_length(job))
}
