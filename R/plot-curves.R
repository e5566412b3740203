# A panel for each of the `top` most important inputs: what it adds to the score, less what it adds
# for the average row. Interactions, words and terms of several numbers have no one curve.
curves_pictures <- function(fit, view, call = view$call) {
  top <- view$top %||% 6
  check_number(top, min = 1, max = 25, whole = TRUE, call = call)
  blueprint <- fit$blueprint
  drawable <- which(lengths(term_inputs(blueprint)) == 1L)
  records <- input_records(blueprint)[first_inputs(blueprint)]
  is_simple <- function(record) record$type != "text" && length(record$names) == 1L
  drawable <- drawable[vapply(records[drawable], is_simple, NA)]
  ranked <- match(importance_table(fit, view$data, call = call)$term, names(records)[drawable])
  shown <- drawable[utils::head(ranked[!is.na(ranked)], top)]
  if (length(shown) == 0L) {
    cli_abort("This model has no number or factor that is a term by itself.", call = call)
  }
  rows <- view$data %||% training_data(fit)$predictors
  x <- if (!is.null(rows)) encode_new(straightened(blueprint), rows, "data", call)
  x <- if (!is.null(x)) feature_rows(x, spread_rows(seq_len(nrow(x)), 200))
  curves <- Map(term_curve, shown, records[shown], names(records)[shown], list(fit), list(x))

  name <- if (is.null(fit$calibration)) gettext("Score") else gettext("Log-odds")
  fitting <- padded_range(unlist(lapply(curves, `[[`, "heights")), 0.1)
  y <- new_axis(name, fitting, view$ylim, grid = TRUE)
  keys <- paste("class", seq_len(ncol(fit$coefficients)))
  colours <- view_colours(view, length(keys))
  labels <- if (length(keys) > 1L) fit$classes else NA
  subtitle <- if (length(keys) == 1L) gettextf("Higher speaks for %s.", quoted(fit$positive))
  lapply(curves, function(curve) {
    lines <- lapply(seq_along(keys), function(unit) cbind(curve$places, curve$heights[, unit]))
    marks <- lapply(curve$marks, cbind, y$limits[1L] + c(0, 0.04) * diff(y$limits))
    levels <- curve$x$levels
    is_crowded <- length(levels) * max(0, nchar(levels, "width")) > panel_letters
    dots <- do.call(rbind, lines)
    unit <- c(col(curve$heights))
    layers <- c(
      line_layer(marks, "rug", width = 0.8), if (is_crowded) upright_levels(curve, y),
      line_layer(if (is.null(levels)) lines, keys, labels, colours),
      if (!is.null(levels)) point_layer(dots, paste(keys, "point"), NA, 21, colours, kind = unit)
    )
    curve$x$levels <- if (is_crowded) character() else levels
    new_picture(layers, list(x = curve$x, y = y), gettext("What each input adds"), subtitle)
  })
}

# Names that would not fit along the axis stand in the panel, at the edge away from their points.
upright_levels <- function(curve, y) {
  is_low <- rowMeans(curve$heights) < mean(y$limits)
  data <- data.frame(
    x = curve$places, y = padded_range(y$limits, -0.02)[1 + is_low], key = "level",
    label = curve$x$levels, side = ifelse(is_low, 2, 4), angle = 90
  )
  new_layer("text", data, "level", colour = faint_ink, size = min(0.7, 10 / nrow(data)))
}

# The `heights` of term `k`, with a column for each unit, at some `places` on its axis `x`. The
# `marks` are its values in the straight columns of some `rows`, or without those its bends.
term_curve <- function(k, record, label, fit, rows) {
  blueprint <- fit$blueprint
  ramps <- feature_ramps(blueprint)
  columns <- which(rep(seq_along(term_inputs(blueprint)), term_widths(blueprint)) == k)
  own <- which(ramps$source %in% columns)
  if (is_category(record)) {
    x <- category_axis(label, cut_short(paste(record$levels), 12L))
    places <- seq_along(record$levels)
    features <- outer(places, term_positions(blueprint, k)[[1L]], `==`)
    marks <- NULL
  } else {
    bends <- term_bends(blueprint, k)
    marks <- if (is.null(rows)) bends else unique(stats::na.omit(rows[, columns]))
    span <- bends %||% marks %||% c(fit$summary$lowest[own], fit$summary$highest[own])
    time <- attributes(empty_column(record))
    title <- if (record$type == "difftime") gettextf("%s, in days", label) else label
    x <- new_axis(title, padded_range(span, 0.05), time = time, n_ticks = 3)
    places <- c(x$limits[1L], bends, x$limits[2L])
    held <- outer(places, ramps$lower[own], pmax)
    features <- t(pmin(t(held), ramps$upper[own]) - ramps$at_zero[own])
  }
  slopes <- fit$coefficients[own + 1L, , drop = FALSE] * (fit$calibration$parameters[1L] %||% 1)
  heights <- sweep(features, 2L, reference_row(fit)[own]) %*% slopes
  # What an input adds to every class alike decides nothing.
  heights <- heights - (ncol(heights) > 1L) * rowMeans(heights)
  list(x = x, places = places, heights = heights, marks = marks)
}
