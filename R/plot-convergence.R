# The proof that the online rule converges, as a picture. Let u be the unit vector that separates
# the rows by the widest margin. Each update adds at least `step * margin` to w.u, and at most
# `(step * radius)^2` to |w|^2, or a little more if the rule demands a margin of its own.
# As w.u is at most |w|, the updates end before these two bounds cross.

convergence_picture <- function(fit, view, call = view$call) {
  check_provable(fit, call)
  rows <- traced_rows(fit)
  is_used <- rows$weights > 0
  intercept <- fit$settings$intercept
  best <- separability(rows$x[is_used, , drop = FALSE], rows$sign[is_used], intercept = intercept)
  if (!isTRUE(best$separable)) {
    cli_abort(c(
      "The proof needs classes that a line can separate, and none was found for these.",
      i = "See {.fn separability}, or draw {.code type = \"pocket\"}."
    ), call = call)
  }
  path <- traced_updates(fit, call)$weights
  path <- path[, if (intercept) TRUE else -1, drop = FALSE]
  lengths <- sqrt(rowSums(path^2))
  along <- as.vector(path %*% best$weights) / sqrt(sum(best$weights^2))

  steps <- fit$settings$rule$rate * range(rows$weights[is_used])
  gain <- steps[1] * best$margin
  growth <- (steps[2] * best$radius)^2 + 2 * steps[2] * fit$settings$rule$margin
  lower <- function(k) along[1] + gain * k
  upper <- function(k) sqrt(lengths[1]^2 + growth * k)
  # The larger root of lower(k)^2 = upper(k)^2.
  half <- growth / 2 - along[1] * gain
  crossing <- (half + sqrt(half^2 + gain^2 * max(0, lengths[1]^2 - along[1]^2))) / gain^2

  n_updates <- nrow(path) - 1
  last <- if (crossing <= 10 * n_updates) 1.12 * crossing else max(1, n_updates)
  x <- new_axis(gettext("Updates"), c(-0.03, 1.02) * last, view$xlim, whole = TRUE)
  k <- max(x$limits[2], 1) * seq(0, 1, length.out = 200)^2
  heights <- range(0, along, lengths, lower(k), upper(k))
  y <- new_axis(gettext("Length"), padded_range(heights, 0.04), view$ylim)
  kept <- evenly_spaced(nrow(path), max_path_points)
  curves <- list(
    upper = cbind(k, upper(k)), length = cbind(kept - 1, lengths[kept]),
    along = cbind(kept - 1, along[kept]), lower = cbind(k, lower(k))
  )
  labels <- c(
    gettext("Upper bound"), gettext("Length of w"), gettext("Part of w along u"),
    gettext("Lower bound")
  )
  colours <- rep(view_colours(view, 2), each = 2)
  is_in_view <- crossing <= x$limits[2]
  meeting <- cbind(crossing, lower(crossing))
  layers <- c(
    line_layer(curves, names(curves), labels, colours, c("dashed", "solid", "solid", "dashed")),
    if (is_in_view) point_layer(meeting, "crossing", gettext("The bounds cross"), 21, "white")
  )
  subtitle <- c(
    gettextf(
      "The rule made %s. The bounds allow at most %s.", updates_text(n_updates),
      updates_text(floor(crossing * (1 + 1e-9)))
    ),
    if (!is_in_view) gettext("The bounds cross there, beyond the right edge."),
    gettextf(
      "u is the direction with the widest margin, %s. The radius is %s.",
      short_number(best$margin), short_number(best$radius)
    )
  )
  new_picture(layers, list(x = x, y = y), gettext("Why the updates must end"), subtitle)
}

check_provable <- function(fit, call) {
  check_traced(fit, call)
  settings <- fit$settings
  obstacles <- c(
    "more than two classes" = length(fit$classes) > 2,
    "another rule" = settings$rule$name != "online",
    "a penalty" = has_penalty(fit),
    "standardised columns" = settings$standardize
  )
  if (any(obstacles)) {
    cli_abort(c(
      "The proof is about the plain online rule on two classes.",
      x = "This model has {names(which(obstacles))}.",
      i = "Fit it with {.fn textbook_perceptron} and its default settings."
    ), call = call)
  }
}
