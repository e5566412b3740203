# The rows as seen from weight space. Each row is right on one side of a line through the origin,
# and the solutions are the weights that are right for them all.

max_constraint_lines <- 40L
max_labelled_lines <- 10L

# `taken` holds the places of the path, which labels should keep away from.
constraint_parts <- function(fit, pair, window, taken, view) {
  rows <- traced_rows(fit)
  normals <- rows$sign * cbind(1, as.matrix(rows$x))[, pair, drop = FALSE]
  angle <- atan2(normals[, 2], normals[, 1])
  angles <- sort(unique(angle))
  normals <- normals[match(angles, angle), , drop = FALSE]
  solutions <- positive_part(window, rbind(0, t(normals[outermost(angles), , drop = FALSE])))
  solvable <- nrow(solutions) > 0 && all(normals %*% colMeans(solutions) > 0)

  drawn <- evenly_spaced(nrow(normals), max_constraint_lines)
  lines <- lapply(drawn, function(i) zero_line(c(0, normals[i, ]), window))
  shade <- tint(view_colours(view, 3)[3], 0.35)
  layers <- c(
    if (solvable) area_layer(list(solutions), "solutions", shade, gettext("Solution region")),
    line_layer(lines, "constraint", gettext("A row's score is 0"), "#A6A6A6", width = 1)
  )
  if (length(angles) <= max_labelled_lines) {
    numbers <- vapply(split(rows$number, match(angle, angles)), toString, "", width = 12)
    labels <- gettextf("Row %s", numbers)
    layers <- c(layers, label_constraints(lines, normals, labels, window, taken))
  }
  note <- c(
    if (!solvable) gettext("No weights in view get every row right."),
    if (length(drawn) < nrow(normals)) {
      gettextf("%s of %s lines are drawn.", show_count(length(drawn)), show_count(nrow(normals)))
    }
  )
  list(layers = layers, note = note)
}

# Of directions sorted by angle, only the two beside the widest gap can bound the solutions.
outermost <- function(angle) {
  before_gap <- which.max(diff(c(angle, angle[1] + 2 * pi)))
  c(before_gap, before_gap %% length(angle) + 1)
}

# Each line in view gets its rows' numbers where there is most room, and there a short arrow to the
# side where those rows are right.
label_constraints <- function(lines, normals, labels, window, taken) {
  in_view <- which(vapply(lines, nrow, 1L) == 2)
  spans <- window_spans(window)
  places <- tips <- matrix(0, 0, 2)
  for (i in in_view) {
    choices <- places_along(lines[[i]], c(0.08, 0.92, 0.16, 0.84, 0.26, 0.74))
    place <- choices[roomiest(choices, rbind(taken, places, tips), window, 0.13), ]
    direction <- normals[i, ] * spans
    direction <- direction / sqrt(sum(direction^2))
    places <- rbind(places, place)
    tips <- rbind(tips, place + 0.06 * spans * direction)
  }
  anchors <- lapply(asplit(places, 1), rbind)
  taken <- rbind(taken, tips, do.call(rbind, lapply(lines[in_view], places_along, 0:40 / 40)))
  names <- label_layer(anchors, labels[in_view], taken, window, "row", faint_ink)
  c(arrow_layer(places, tips, "side", NA, faint_ink, width = 1), names)
}
