# The jobs that wide.R times. Each is a function without arguments.

# Ways to fit a linear model, each held against the default.
linear_variants <- function(rows) {
  list(
    default = list(),
    margin = list(rule = rule_online(margin = 1)),
    "ties-predict" = list(rule = rule_online(ties = "predict")),
    batch = list(rule = rule_batch()),
    "mini-batch" = list(rule = rule_batch(size = 32)),
    "pa-1" = list(rule = rule_passive_aggressive(type = 1)),
    "pa-2" = list(rule = rule_passive_aggressive(type = 2)),
    last = list(combine = "last"),
    best = list(combine = "best"),
    vote = list(combine = "vote"),
    l1 = list(l1 = 1e-5),
    l2 = list(l2 = 1e-5),
    weights = list(weights = rep_len(1:2, rows)),
    "in-order" = list(shuffle = FALSE),
    "raw-units" = list(standardize = FALSE),
    validation = list(validation = 0.2),
    probability = list(probability = TRUE),
    impute = list(impute = TRUE)
  )
}

# Calls `fun` with names bound to the arguments, as a user would: do.call() would put the data
# itself into the model's call.
call_with <- function(fun, arguments, epochs = 5L) {
  arguments <- c(arguments, epochs = epochs)
  symbols <- paste0("argument", seq_along(arguments))
  scope <- list2env(stats::setNames(arguments, symbols))
  call <- as.call(c(as.name(fun), stats::setNames(lapply(symbols, as.name), names(arguments))))
  function() eval(call, scope)
}

original_jobs <- function(x, classes) {
  w <- rep(0.5, ncol(x) + 1L)
  signs <- 3 - 2 * classes
  list(
    train = function() myPerceptron.train(x, classes, its = 5),
    f = function() myPerceptron.f(x, w),
    classes = function() myPerceptron.predict(x, w),
    hinge = function() myPerceptron.hinge(signs, x, w),
    grad = function() myPerceptron.update(w, myPerceptron.grad(signs, x, w))
  )
}

# The cost of these grows faster than the data by their nature, so they run on small data only.
small_data_jobs <- function(input, fit) {
  textbook <- call_with("textbook_perceptron", input$given)
  traced <- suppressWarnings(textbook())
  list(
    rbf = call_with("perceptron", c(input$given, kernel = list(kernel_rbf()))),
    polynomial = call_with("perceptron", c(input$given, kernel = list(kernel_polynomial()))),
    textbook = textbook,
    steps = function() training_steps(traced),
    worksheet = function() format(training_steps(traced, blank = TRUE)),
    dual = function() coef(traced, type = "dual"),
    history = function() plot(fit, type = "history")
  )
}

source_jobs <- function(input, folder) {
  with_source <- function(fun, before = NULL, after = NULL, ...) {
    function() call_with(fun, c(before, list(input$open()), after), ...)()
  }
  stream <- with_source("perceptron_stream", after = input$formula)
  fit <- stream()
  output <- file.path(folder, "scored.csv")
  c(
    read = input$read,
    stream = stream,
    "partial-source" = with_source("partial_fit", before = list(fit), epochs = 1L),
    "predict-source" = function() predict(fit, input$open()),
    "augment-function" = function() augment(fit, input$open(), into = function(chunk) NULL),
    "augment-file" = function() {
      unlink(output)
      augment(fit, input$open(), into = output)
    },
    mix = if (input$paths) {
      call_with("perceptron_mix", c(list(list(input$open(), input$open())), input$formula))
    }
  )
}

model_jobs <- function(fit, input) {
  update_data <- if (isTRUE(input$formula)) input$given[2L] else input$given
  list(
    predict = function() predict(fit, input$x),
    scores = function() predict(fit, input$x, type = "score"),
    partial = call_with("partial_fit", c(list(fit), update_data), epochs = 1L),
    forget = call_with("partial_fit", c(list(fit), update_data, forget = 0.5), epochs = 1L),
    importance = function() var_imp(fit),
    "importance-plot" = function() plot(fit, type = "importance"),
    contributions = function() contributions(fit, input$x),
    tidy = function() tidy(fit),
    summary = function() utils::capture.output(print(summary(fit)))
  )
}

# Jobs for dense data of two classes. `fits` are the jobs that fit it.
two_class_jobs <- function(input, data, fits) {
  fit <- fits$probability()
  c(
    terms = function() predict(fit, input$x, type = "terms"),
    threshold = function() predict(fit, input$x, threshold = 0.2),
    augment = function() augment(fit, newdata = input$x),
    if (!isTRUE(input$formula)) original_jobs(input$x, data$y),
    if (ncol(data$x) <= 20L) {
      list(separability = call_with("separability", input$given, epochs = NULL))
    },
    if (ncol(data$x) <= 20L && nrow(data$x) <= 2000L) small_data_jobs(input, fit)
  )
}

wide_jobs <- function(input, data, folder) {
  if (!is.null(input$open)) {
    return(source_jobs(input, folder))
  }
  fits <- lapply(linear_variants(length(data$y)), function(options) {
    call_with("perceptron", c(input$given, options))
  })
  c(
    fits,
    model_jobs(fits$default(), input),
    if (max(data$y) == 2L && is.matrix(data$x)) two_class_jobs(input, data, fits),
    if (isS4(data$x)) original_jobs(input$x, data$y)
  )
}

# Jobs on data of their own, with a limit in seconds where there is one.
single_jobs <- function() {
  plane <- iris[1:100, c(1:2, 5L)]
  fit <- textbook_perceptron(Species ~ ., plane)
  axis <- seq(0, 9, length.out = 4000L)
  w <- c(0.12, -0.2, 0.255)
  gate <- textbook_perceptron(cbind(c(0, 0, 1, 1), c(0, 1, 0, 1)), c(0, 0, 0, 1))
  few_rows <- dense_data(300, 1000)
  wide <- perceptron(as.data.frame(few_rows$x), few_rows$y)
  replay_into <- function(type) function() replay(gate, file = tempfile(fileext = type))
  list(
    iris = list(call = function() perceptron(Species ~ ., iris), limit = 0.005),
    grid = list(call = function() myPerceptron.grid(w, axis, axis), result_bytes = 8 * 4000^2),
    regions = list(call = function() plot(fit, resolution = 1000L), limit = 1),
    weights = list(call = function() plot(fit, type = "weights"), limit = 1),
    convergence = list(call = function() plot(fit, type = "convergence"), limit = 1),
    proof = list(call = function() plot(separability(Species ~ ., plane)), limit = 1),
    "max-margin" = list(call = function() separability(few_rows$x, few_rows$y), limit = 1),
    replay = list(call = function() replay(fit)),
    "replay-gif" = list(call = replay_into(".gif"), limit = 5),
    "replay-html" = list(call = replay_into(".html"), limit = 5),
    sql = list(call = function() tidypredict::tidypredict_fit(wide), limit = 1),
    butcher = list(call = function() butcher::butcher(wide), limit = 1),
    plot = list(call = function() myPerceptron.plot(w, plane[1:2], rep(1:2, each = 50L))),
    boundary = list(call = function() myPerceptron.boundary(w, plane[1:2], rep(1:2, each = 50L)))
  )
}
