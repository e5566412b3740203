# The path of the weights.

max_path_points <- 5000L
max_numbered_steps <- 25L

weights_picture <- function(fit, view, call) {
  updates <- traced_updates(fit, call)
  names <- c("(Intercept)", feature_names(fit$blueprint))
  learnt <- if (fit$settings$intercept) names else names[-1]
  pair <- match(weight_pair(view$features, learnt, call), names)
  kept <- evenly_spaced(nrow(updates$weights), max_path_points)
  paths <- lapply(seq_len(ncol(fit$coefficients)) - 1, function(k) {
    updates$weights[kept, k * length(names) + pair, drop = FALSE]
  })
  fitted <- unname(t(fit$coefficients[pair, , drop = FALSE]))
  seen <- do.call(rbind, c(paths, list(fitted, c(0, 0))))
  labels <- ifelse(pair == 1, gettext("Intercept"), gettextf("Weight of %s", names[pair]))
  is_whole_space <- length(learnt) == 2 && length(paths) == 1
  padding <- if (is_whole_space) 0.3 else 0.15
  window <- list(
    x = numeric_axis(labels[1], view$xlim, padded_range(seen[, 1], padding)),
    y = numeric_axis(labels[2], view$ylim, padded_range(seen[, 2], padding))
  )
  # On equal axes, each step is seen to be at right angles to its row's line.
  window <- shape_window(window, view$asp %||% if (is_whole_space && has_like_axes(window)) 1)

  path <- path_parts(paths, fitted, if (length(paths) > 1) model_class_labels(fit), view, call)
  numbers <- if (length(paths) == 1) step_numbers(paths[[1]], kept - 1, window)
  backdrop <- if (is_whole_space) {
    constraint_parts(fit, pair, window, rbind(seen, cbind(numbers$data$x, numbers$data$y)), view)
  } else if (length(learnt) > 2) {
    list(note = gettextf("Showing 2 of %s weights.", show_count(length(learnt))))
  }
  new_picture(
    c(backdrop$layers, path$layers, list(numbers)),
    rbind(path$styles, backdrop$styles, text_style("number", colour = ink)), window$x, window$y,
    gettext("Path through weight space"), c(describe_ending(fit), backdrop$note), window$asp
  )
}

# By default the first two weights, with the intercept last unless it is one of only two.
weight_pair <- function(features, learnt, call) {
  if (length(learnt) < 2) {
    cli_abort("A path needs two weights, but the model has only {.var {learnt}}.", call = call)
  }
  choices <- learnt[order(length(learnt) > 2 & learnt == "(Intercept)")]
  features <- features %||% choices[1:2]
  check_features(features, choices, "weight", call)
  features
}

# One path for two classes, else one for each of `classes`.
path_parts <- function(paths, fitted, classes, view, call) {
  keys <- paste("path", seq_along(paths))
  colours <- view_colours(view, length(paths))
  short <- nrow(paths[[1]]) <= 60
  steps <- c(list(shape_layer("line", paths, keys)), if (short) Map(path_arrows, paths, keys))
  starts <- t(vapply(paths, function(path) path[1, ], numeric(2)))
  last <- point_style("fitted", gettext("Fitted weights"), 23, view_colours(view, 2)[2], 1.7)
  ends <- if (is.null(classes)) last else class_styles(classes, view, 1.7, call)
  styles <- rbind(
    point_style("start", gettext("Start"), 21, "white", 1.5), ends,
    line_style(keys, if (is.null(classes)) gettext("Path") else NA, colours, width = 1 + short)
  )
  marks <- list(
    mark_layer("point", starts[, 1], starts[, 2], "start"),
    mark_layer("point", fitted[, 1], fitted[, 2], ends$key)
  )
  list(layers = c(steps, marks), styles = styles)
}

# Heads part of the way along each step: clear of the marks, and apart if a step is retraced.
path_arrows <- function(path, key) {
  from <- path[-nrow(path), , drop = FALSE]
  arrow_layer(from, from + 0.75 * (path[-1, , drop = FALSE] - from), key)
}

# Each step's number stands beside it. A long path has a few, to show its direction and pace.
step_numbers <- function(path, numbers, window) {
  n_steps <- nrow(path) - 1
  steps <- evenly_spaced(n_steps, if (n_steps <= max_numbered_steps) n_steps else 6)
  along <- function(step, shares) places_along(path[step + 0:1, ], shares)
  taken <- do.call(rbind, c(list(path), lapply(evenly_spaced(n_steps, 100), along, 1:19 / 20)))
  anchors <- lapply(steps, along, c(0.5, 0.35, 0.65, 0.2, 0.85))
  label_layer(anchors, trimws(show_count(numbers[steps + 1])), taken, window)
}
