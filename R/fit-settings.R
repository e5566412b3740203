# R reads R/fit-perceptron.R before this file, as it goes by their names.
option_names <- setdiff(names(formals(perceptron.default)), c("x", "y", "..."))
option_defaults <- lapply(formals(perceptron.default)[option_names], eval)

# perceptron()'s options as a list: its defaults, with any given in `...` in their place.
fit_options <- function(..., call = caller_env()) {
  check_no_extras(..., allowed = option_names, call = call)
  replace(option_defaults, ...names(), list(...))
}

# What myPerceptron.train() and other libraries call perceptron()'s options.
other_names <- c(
  stats::setNames(rep("rule = rule_online(rate = )", 6L), c(
    "rho", "eta", "eta0", "lr", "learning_rate", "learn_rate"
  )),
  w.first = "start", w = "start", init = "start", its = "epochs", maxit = "epochs",
  max_iter = "epochs", iterations = "epochs", t = "y", standardise = "standardize",
  scale = "standardize", class_weight = "class_weights", sample_weight = "weights",
  fit_intercept = "intercept", epoch = "epochs", foldid = "groups",
  bias = "intercept = FALSE, or start = c(bias, w1, w2)"
)

# Looks at the names alone, because an argument meant for another function may not evaluate.
check_no_extras <- function(..., allowed = character(), call = caller_env()) {
  name <- setdiff(...names() %||% character(...length()), allowed)[1L]
  if (is.na(name)) {
    return(invisible())
  }
  cli_abort(c(
    if (nzchar(name)) "There is no argument {.arg {name}}." else "Options must be given by name.",
    i = if (name %in% c("rate", "margin", "ties")) "Give it to the rule: see {.fn rule_online}.",
    i = if (name %in% names(other_names)) "Use {.code {other_names[[name]]}}."
  ), call = call)
}

most_epochs <- 1e8

# The options that say how to train, checked, and as complete as they can be without the data.
checked_settings <- function(options, call) {
  of_data <- c("start", "weights", "groups", "positive", "classes")
  settings <- options[!names(options) %in% of_data]
  settings$combine <- rlang::arg_match0(settings$combine, option_defaults$combine, "combine", call)
  settings$standardize <- settings$standardize %||% TRUE
  settings$l1 <- settings$l1 %||% 0
  for (name in c("shuffle", "standardize", "intercept", "probability")) {
    check_flag(settings[[name]], name, call)
  }
  check_number(settings$l1, min = 0, arg = "l1", call = call)
  check_number(settings$l2, min = 0, arg = "l2", call = call)
  check_number(settings$validation, min = 0, below = 1, arg = "validation", call = call)
  check_number(settings$patience, min = 1, whole = TRUE, arg = "patience", call = call)
  check_number(settings$epochs %||% 1, 1, most_epochs, whole = TRUE, arg = "epochs", call = call)
  check_number(settings$threads %||% 1, min = 1, whole = TRUE, arg = "threads", call = call)
  check_flag(settings$curves %||% FALSE, "curves", call)
  check_flag(settings$trace %||% FALSE, "trace", call)
  check_made_by(settings$rule, "rule", "rule_online", call)
  check_made_by(settings$kernel, "kernel", "kernel_rbf", call)
  if (is.null(settings$rule) && settings$standardize && settings$combine == "average") {
    # The rule and the rest are set once the columns are scaled: see with_default_rule().
    settings$chosen <- list()
    settings$epochs <- settings$epochs %||% most_default_epochs
  } else {
    settings$rule <- settings$rule %||% rule_online()
  }
  settings
}

fit_settings <- function(options, data, call) {
  settings <- checked_settings(options, call)
  settings$intercept <- settings$intercept && data$intercept
  settings$epochs <- settings$epochs %||% usual_epochs(sum(data$counts), settings$kernel)
  settings$class_weights <- if (!is.null(settings$class_weights)) {
    totals <- stats::setNames(data$weights, data$labels$classes)
    class_weight_vector(settings$class_weights, totals, call)
  }
  check_combination(settings, !is.null(options$start), length(data$counts), call)
  check_model_size(settings, data, call)
  settings
}

# For a rule of the user's own.
usual_epochs <- function(n_rows, kernel) {
  if (!is.null(kernel)) {
    return(if (n_rows > 20000) 6 else 10)
  }
  min(max(ceiling(3e5 / n_rows), 10), 50)
}

check_made_by <- function(x, arg, maker, call) {
  if (!is.null(x) && !inherits(x, paste0("perceptron_", arg))) {
    cli_abort(
      "{.arg {arg}} must come from a call such as {.fn {maker}}, not {show_value(x)}.",
      call = call
    )
  }
}

# The pairs of options that do not combine. This drives both the errors and the help page.
refused_pairs <- list(
  c("a kernel", "the batch rule", "A kernel model learns one row at a time."),
  c("a kernel", "the pocket", "The pocket keeps a weight vector, and a kernel model has none."),
  c("a kernel", "a penalty", "A penalty shrinks a weight vector, and a kernel model has none."),
  c("a kernel", "`start`", "`start` is a weight vector, and a kernel model has none."),
  c("`curves`", "a kernel", "A kernel bends the boundary in its own way."),
  c("`curves`", "`start`", "The bends, and so the weights, are not known before the fit."),
  c("`curves`", "`standardize = FALSE`", "The pieces of the curves must be put on one scale."),
  c("the vote", "a penalty", "A penalty changes the weights at every row, so no voter survives."),
  c("an infinite `cost`", "a penalty", "The passive-aggressive rule pays it at the rate `cost`."),
  c("`ties = \"positive\"`", "more than two classes", "Only two classes have a positive one.")
)

refused_pairs_table <- function() {
  rows <- vapply(refused_pairs, paste, "", collapse = " | ")
  paste0("| ", c("This | with this | because", "--- | --- | ---", rows), " |", collapse = "\n")
}

check_combination <- function(settings, has_start, n_classes, call) {
  in_use <- c(
    "a kernel" = !is.null(settings$kernel),
    "the batch rule" = is_batch_rule(settings$rule),
    "the pocket" = settings$combine == "best",
    "the vote" = settings$combine == "vote",
    "a penalty" = settings$l1 > 0 || settings$l2 > 0,
    "`ties = \"positive\"`" = identical(settings$rule$ties, "positive"),
    "more than two classes" = n_classes > 2L,
    "an infinite `cost`" = identical(settings$rule$cost, Inf),
    "`start`" = has_start,
    "`curves`" = settings$curves,
    "`standardize = FALSE`" = !settings$standardize
  )
  for (pair in refused_pairs) {
    if (all(in_use[pair[1:2]])) {
      cli_abort(c("Cannot combine {pair[1]} with {pair[2]}.", i = "{pair[3]}"), call = call)
    }
  }
  decay <- settings$l2 * (settings$rule$rate %||% settings$rule$cost %||% 1)
  if (settings$l2 > 0 && decay >= 1) {
    cli_abort(c(
      "{.arg l2} times the rule's {.arg rate} or {.arg cost} must be below 1, not {decay}.",
      i = "Each row multiplies the weights by {.code 1 - rate * l2}."
    ), call = call)
  }
}

check_model_size <- function(settings, data, call) {
  check_limit <- function(size, limit, what, advice) {
    if (size > limit) {
      cli_abort(
        c("{what} is limited to {show_count(limit)}, but here is {show_count(size)}.", i = advice),
        class = "perceptron_limit", call = call
      )
    }
  }
  n_classes <- length(data$counts)
  n_units <- count_units(n_classes)
  check_limit(n_classes, 1e4, "The number of classes", "Are the labels a quantity, or an Id?")
  n_weights <- (feature_count(data$blueprint) + 1) * n_units
  check_limit(n_weights, 1e8, "The number of weights", "Use fewer columns or classes.")
  if (isTRUE(settings$trace)) {
    advice <- "A trace keeps the training data. Use {.code trace = FALSE}, or fewer rows."
    check_limit(data$cells, most_traced_cells, "A trace's number of values", advice)
  }
  if (!is.null(settings$kernel)) {
    advice <- "Use a sample of the rows, or a linear model."
    n_rows <- sum(as.double(data$counts))
    check_limit(n_rows, 1e6, "A kernel model's number of rows", advice)
    check_limit(n_rows * n_units, 1e8, "A kernel model's rows times classes", advice)
  }
}

# Two classes share one weight vector; more have one each.
count_units <- function(n_classes) {
  if (n_classes == 2L) 1L else n_classes
}
