max_constraint_lines <- 40L
max_path_points <- 5000L

weights_picture <- function(fit, features, xlim, ylim, call) {
  updates <- traced_updates(fit, call)
  names <- rownames(fit$coefficients)
  learnt <- if (fit$settings$intercept) names else names[-1]
  if (length(learnt) < 2) {
    cli_abort("A path needs two weights, but the model has only {.var {learnt}}.", call = call)
  }
  choices <- if (length(learnt) > 2) c(names[-1], intersect(names[1], learnt)) else learnt
  pair <- match(choose_pair(features, choices, "weight", call), names)
  kept <- evenly_spaced(nrow(updates$weights), max_path_points)
  paths <- lapply(seq_len(ncol(fit$coefficients)) - 1, function(k) {
    updates$weights[kept, k * length(names) + pair, drop = FALSE]
  })
  fitted <- t(fit$coefficients[pair, , drop = FALSE])
  seen <- do.call(rbind, c(paths, list(fitted, c(0, 0))))
  is_whole_space <- length(learnt) == 2 && length(paths) == 1
  limits <- apply(seen, 2, padded_range, share = 0.15)
  # On equal scales, each step is seen to be at right angles to its row's line.
  spans <- diff(limits)
  square <- is_whole_space && is.null(c(xlim, ylim)) && max(spans) < 5 * min(spans)
  if (square) {
    limits <- limits + outer(c(-0.5, 0.5), max(spans) - c(spans))
  }
  x <- new_axis(weight_label(names, pair[1]), xlim %||% limits[, 1])
  y <- new_axis(weight_label(names, pair[2]), ylim %||% limits[, 2])

  backdrop <- if (is_whole_space) {
    constraint_parts(fit, pair, window_corners(x, y))
  } else {
    list(note = if (length(learnt) > 2) paste("Showing 2 of", length(learnt), "weights."))
  }
  path <- path_parts(paths, fitted, if (length(paths) > 1) class_labels(fit))
  subtitle <- paste(c(describe_ending(fit), backdrop$note), collapse = " ")
  new_picture(
    c(backdrop$layers, path$layers), rbind(path$styles, backdrop$styles), x, y,
    "Path through weight space", subtitle, square
  )
}

weight_label <- function(names, position) {
  if (position == 1) "Intercept" else paste("Weight of", names[position])
}

# `weights` has a row for the start and one for each update. `row` lists the rows that were
# mistakes, and `update` says which update each one caused: the batch rule has several to each.
traced_updates <- function(fit, call) {
  if (is.null(fit$coefficients)) {
    cli_abort(c(
      "A kernel or voted model has no single set of weights to follow.",
      i = "Use {.code type = \"regions\"} or {.code type = \"history\"} in {.fn plot}."
    ), call = call)
  }
  if (is.null(fit$trace)) {
    cli_abort(c(
      "The model has no record of its updates.",
      i = "Fit it with {.code trace = TRUE}, or with {.fn textbook_perceptron}."
    ), call = call)
  }
  steps <- rlang::try_fetch(
    training_steps(fit, updates_only = TRUE),
    perceptron_limit = function(error) {
      cli_abort(c(
        "The {show_count(fit$updates)} updates of this run are too many to follow.",
        i = "Fit it with fewer {.arg epochs}, or draw {.code type = \"history\"}."
      ), call = call)
    }
  )
  weights <- rbind(c(attr(steps, "start")), as.matrix(steps[-(1:4)]), deparse.level = 0)
  moved <- rep(TRUE, nrow(steps))
  if (fit$settings$rule$name == "batch") {
    moved <- rowSums(weights[-1, , drop = FALSE] != weights[-nrow(weights), , drop = FALSE]) > 0
  }
  epoch <- steps$epoch[moved]
  update <- cumsum(moved) - moved + 1
  causes <- which(steps$updated & steps$epoch == epoch[update])
  list(
    weights = unname(weights[c(TRUE, moved), , drop = FALSE]), epoch = epoch,
    row = steps$row[causes], update = update[causes]
  )
}

# One path for two classes, else one for each of `classes`.
path_parts <- function(paths, fitted, classes) {
  keys <- paste("path", seq_along(paths))
  colours <- class_colours(length(paths))
  short <- nrow(paths[[1]]) <= 60
  steps <- c(list(shape_layer("line", paths, keys)), if (short) Map(path_arrows, paths, keys))
  starts <- t(vapply(paths, function(path) path[1, ], numeric(2)))
  if (is.null(classes)) {
    ends <- point_style("fitted", "Fitted weights", 23, class_colours(2)[2], 1.7)
    end_keys <- "fitted"
  } else {
    ends <- class_styles(classes, 1.7)
    end_keys <- class_key(seq_along(classes))
  }
  styles <- rbind(
    point_style("start", "Start", 21, "white", 1.5), ends,
    line_style(keys, if (is.null(classes)) "Updates" else NA, colours, width = 1 + short)
  )
  marks <- list(
    mark_layer("point", starts[, 1], starts[, 2], "start"),
    mark_layer("point", fitted[, 1], fitted[, 2], end_keys)
  )
  list(layers = c(steps, marks), styles = styles)
}

# Heads part of the way along each step: clear of the marks, and apart if a step is retraced.
path_arrows <- function(path, key) {
  from <- path[-nrow(path), , drop = FALSE]
  to <- from + 0.65 * (path[-1, , drop = FALSE] - from)
  moved <- rowSums(from != to) > 0
  mark_layer("arrow", from[moved, 1], from[moved, 2], key, xend = to[moved, 1], yend = to[moved, 2])
}

# Each row is right on one side of a line through the origin. The solutions are right for them all.
constraint_parts <- function(fit, pair, window) {
  sides <- ifelse(fit$training$y == fit$positive, 1, -1)
  normals <- sides * cbind(1, as.matrix(fit$training$x))[, pair, drop = FALSE]
  angle <- atan2(normals[, 2], normals[, 1])
  normals <- normals[order(angle)[!duplicated(sort(angle))], , drop = FALSE]
  bounding <- normals[outermost(sort(unique(angle))), , drop = FALSE]
  solutions <- clip_by_all(window, rbind(0, t(bounding)))
  solvable <- nrow(solutions) > 0 && all(normals %*% colMeans(solutions) > 0)

  drawn <- evenly_spaced(nrow(normals), max_constraint_lines)
  lines <- lapply(drawn, function(i) zero_line(window, c(0, normals[i, ])))
  styles <- rbind(
    line_style("constraint", "A row's score is 0", "#A6A6A6", width = 1),
    if (solvable) point_style("solutions", "Solution region", 22, tint(class_colours(3)[3], 0.35))
  )
  layers <- list(
    if (solvable) shape_layer("area", list(solutions), "solutions"),
    shape_layer("line", lines, "constraint")
  )
  note <- c(
    if (!solvable) "No weights in view get every row right.",
    if (length(drawn) < nrow(normals)) paste(length(drawn), "of", nrow(normals), "lines are drawn.")
  )
  list(layers = layers, styles = styles, note = note)
}

# Of directions sorted by angle, only the two beside the widest gap can bound the solutions.
outermost <- function(angle) {
  before_gap <- which.max(diff(c(angle, angle[1] + 2 * pi)))
  c(before_gap, before_gap %% length(angle) + 1)
}
