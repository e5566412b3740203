# The frames of a replay: one picture for each of `steps`, all with the same window and legend.

# Step 0 is the start, and step Inf the fitted model. A frame's subtitle gives the sum that made the
# new weights, or if `is_brief` only the result.
replay_frames <- function(fit, updates, steps, view, is_brief, call) {
  slice <- new_slice(fit, labelled_rows(fit), view$features, view$at, view$xlim, view$ylim, call)
  previous <- ifelse(steps == 0, 0, steps - 1)
  shown <- unique(c(steps, previous))
  models <- lapply(shown, function(step) {
    fit$coefficients[] <- if (is.finite(step)) updates$weights[step + 1, ] else fit$coefficients
    fit
  })
  planes <- lapply(models, slice_planes, slice, call)
  slice <- frame_boundaries(slice, planes, view$arrows, view$asp, call)
  stages <- Map(function(model, planes) {
    slice$planes <- planes
    regions <- find_regions(model, slice, view$resolution, call)
    c(regions, list(planes = planes, weights = model$coefficients))
  }, models, planes)
  points <- drawn_points(slice)
  size <- point_size(NROW(points))
  dots <- class_layer(points)
  classes <- class_styles(model_class_labels(fit), view, size, call)
  Map(function(step, before, after) {
    is_update <- step > 0 && is.finite(step)
    rows <- updates$row[updates$update == step]
    cause <- slice$points[rows[evenly_spaced(length(rows), max_drawn_points)], ]
    arrows <- weight_arrows(slice$arrows, after$planes, if (is_update) before$planes)
    rings <- ring_parts(cause, "cause", gettext("Caused the update"), size, boldest = 1)
    styles <- rbind(
      classes, rings$styles, line_style("before", gettext("Boundary before"), faint_ink, "dashed"),
      line_style("after", gettext("Boundary after")), arrows$styles
    )
    layers <- list(
      if (is_update) shape_layer("line", before$borders, "before"),
      shape_layer("line", after$borders, "after"), arrows$layer, dots, rings$halo, rings$ring,
      class_layer(cause), missing_boundary(after$borders, after$planes, slice)
    )
    words <- describe_step(step, rows, updates, fit, is_brief)
    change <- describe_change(if (is_update && !is_brief) before$weights, after$weights, fit)
    slice_picture(layers, styles, slice, words[1], c(words[-1], change, slice$note), after$fill)
  }, steps, stages[match(previous, shown)], stages[match(steps, shown)])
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
