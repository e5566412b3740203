# The frames of a replay: one picture for each of `steps`, all with the same window and legend.

# Step 0 is the start, and step Inf the fitted model. A frame's subtitle gives the sum that made the
# new weights, or if `is_brief` only the result.
replay_frames <- function(fit, updates, steps, view, is_brief) {
  slice <- new_slice(fit, labelled_rows(fit, view), view)
  previous <- pmax(steps - 1, 0)
  shown <- unique(c(steps, previous))
  models <- lapply(shown, function(step) {
    fit$coefficients[] <- if (is.finite(step)) updates$weights[step + 1, ] else fit$coefficients
    fit
  })
  planes <- lapply(models, slice_planes, slice, view$call)
  slice <- frame_boundaries(slice, planes, view$arrows, view)
  stages <- Map(function(model, planes) {
    c(find_regions(model, slice, view, planes), list(weights = model$coefficients))
  }, models, planes)
  Map(function(step, before, after) {
    before <- if (step > 0 && is.finite(step)) before
    rows <- updates$row[updates$update == step]
    cause <- slice$points[rows[evenly_spaced(length(rows), max_drawn_points)], ]
    lines <- c(
      line_layer(before$borders, "before", gettext("Boundary before"), faint_ink, "dashed"),
      boundary_layer(after, slice, "after", gettext("Boundary after")),
      update_arrows(slice, before$planes[2:3, 2], after$planes[2:3, 2])
    )
    marks <- c(
      ring_layer(cause, "cause", gettext("Caused the update"), slice$size, has_halo = TRUE),
      class_layer(cause, slice$classes, slice$size, view)
    )
    words <- describe_step(step, rows, updates, fit, is_brief)
    change <- describe_change(if (!is_brief) before$weights, after$weights, fit)
    scatter_picture(slice, view, after, lines, marks, words[1], c(words[-1], change, slice$note))
  }, steps, stages[match(previous, shown)], stages[match(steps, shown)])
}

# Any `old` weights, the added vector from their tip, and the `new` weights. Their widths differ so
# that all show when they lie along one line.
update_arrows <- function(slice, old, new) {
  weight_arrows(
    slice, rbind(0, old %||% new, 0), rbind(old %||% 0, new, new),
    key = c("old weights", "added", "new weights"),
    label = c(gettext("Weights before"), gettext("Added vector"), gettext("Weights after")),
    colour = c("#999999", accent_ink, ink), width = c(4.5, 3, 1.4)
  )
}

# A frame's title, and the line below it.
describe_step <- function(step, rows, updates, fit, is_brief) {
  if (step == 0) {
    return(c(gettext("Start"), gettext("Before any update")))
  }
  if (step == Inf) {
    total <- gettextf("After %s", updates_text(fit$updates))
    return(c(gettext("Result"), if (is_brief) total else describe_ending(fit)))
  }
  epoch <- show_count(updates$epoch[step])
  c(
    gettextf("Update %s of %s", show_count(step), show_count(length(updates$epoch))),
    if (length(rows) == 1) gettextf("Epoch %s, row %s", epoch, show_count(rows)),
    if (length(rows) != 1) gettextf("Epoch %s, %s", epoch, rows_text(length(rows)))
  )
}

describe_change <- function(before, after, fit) {
  text <- function(w) vector_text(w[if (adds_constant(fit$settings)) TRUE else -1], fit)
  sum <- if (!is.null(before)) paste(text(before), "+", text(after - before))
  if (length(after) <= 5) paste(c("w", sum, text(after)), collapse = " = ")
}
