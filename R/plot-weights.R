# The path of the weights.

max_path_points <- 5000L
max_numbered_steps <- 25L

weights_picture <- function(fit, view) {
  updates <- traced_updates(fit, view$call)
  names <- c("(Intercept)", feature_names(fit$blueprint))
  learnt <- if (fit$settings$intercept) names else names[-1]
  pair <- match(weight_pair(view$features, learnt, view$call), names)
  kept <- evenly_spaced(nrow(updates$weights), max_path_points)
  paths <- lapply(seq_len(ncol(fit$coefficients)) - 1, function(k) {
    updates$weights[kept, k * length(names) + pair, drop = FALSE]
  })
  fitted <- unname(t(fit$coefficients[pair, , drop = FALSE]))
  seen <- do.call(rbind, c(paths, list(fitted, c(0, 0))))
  labels <- ifelse(pair == 1, gettext("Intercept"), gettextf("Weight of %s", names[pair]))
  is_whole_space <- length(learnt) == 2 && length(paths) == 1
  window <- new_window(labels, seen, view, if (is_whole_space) 0.3 else 0.15)
  # On equal axes, each step is seen to be at right angles to its row's line.
  window <- shape_window(window, view$asp %||% if (is_whole_space && has_like_axes(window)) 1)

  numbers <- if (length(paths) == 1) step_numbers(paths[[1]], kept - 1, window)
  backdrop <- if (is_whole_space) {
    constraint_parts(fit, pair, window, rbind(seen, as.matrix(numbers[[1]]$data[1:2])), view)
  } else if (length(learnt) > 2) {
    list(note = gettextf("Showing 2 of %s weights.", show_count(length(learnt))))
  }
  layers <- c(backdrop$layers, path_layers(paths, fitted, model_class_labels(fit), view), numbers)
  subtitle <- c(describe_ending(fit), backdrop$note)
  new_picture(layers, window, gettext("Path through weight space"), subtitle)
}

# By default the first two weights, with the intercept last unless it is one of only two.
weight_pair <- function(features, learnt, call) {
  if (length(learnt) < 2) {
    cli_abort("A path needs two weights, but the model has only {.var {learnt}}.", call = call)
  }
  choices <- learnt[order(length(learnt) > 2 & learnt == "(Intercept)")]
  features <- features %||% choices[1:2]
  check_choice(features, "features", 2, choices, "two of the model's weights", call)
  features
}

# One path for two classes, else one for each of `classes`.
path_layers <- function(paths, fitted, classes, view) {
  keys <- paste("path", seq_along(paths))
  colours <- view_colours(view, length(paths))
  is_short <- nrow(paths[[1]]) <= 60
  label <- if (length(paths) == 1) gettext("Path") else NA
  starts <- t(vapply(paths, function(path) path[1, ], numeric(2)))
  c(
    line_layer(paths, keys, label, colours, width = 1 + is_short),
    if (is_short) do.call(c, Map(path_arrows, paths, paste(keys, "head"), colours)),
    point_layer(starts, "start", gettext("Start"), 21, "white", 1.5),
    if (length(paths) == 1) {
      point_layer(fitted, "fitted", gettext("Fitted weights"), 23, view_colours(view, 2)[2], 1.7)
    } else {
      class_layer(data.frame(fitted, class = seq_along(paths)), classes, 1.7, view)
    }
  )
}

# Heads part of the way along each step: clear of the marks, and apart if a step is retraced.
path_arrows <- function(path, key, colour) {
  from <- path[-nrow(path), , drop = FALSE]
  arrow_layer(from, from + 0.75 * (path[-1, , drop = FALSE] - from), key, NA, colour)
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
