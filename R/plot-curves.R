# A panel for each of the `top` most important inputs: what it adds to the score, less what it adds
# for the average row. Interactions, words and terms of several numbers have no one curve.
curves_pictures <- function(fit, view, call) {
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
  y <- new_axis(name, view$ylim %||% padded_range(unlist(lapply(curves, `[[`, "heights")), 0.1))
  keys <- class_key(seq_len(ncol(fit$coefficients)))
  colours <- view_colours(view, length(keys))
  styles <- rbind(
    line_style(keys, if (length(keys) > 1L) fit$classes else NA, colours),
    point_style(paste(keys, "point"), NA, 21, colours),
    line_style("rug", NA, width = 0.8)
  )
  subtitle <- if (length(keys) == 1L) gettextf("Higher speaks for %s.", quoted(fit$positive))
  lapply(curves, function(curve) {
    lines <- lapply(seq_along(keys), function(unit) cbind(curve$places, curve$heights[, unit]))
    marks <- lapply(curve$marks, cbind, y$limits[1L] + c(0, 0.04) * diff(y$limits))
    layers <- list(shape_layer("line", marks, "rug"), if (is.null(curve$x$levels)) {
      shape_layer("line", lines, keys)
    } else {
      point_keys <- rep(paste(keys, "point"), each = length(curve$places))
      mark_layer("point", rep(curve$places, length(keys)), c(curve$heights), point_keys)
    })
    title <- gettext("What each input adds")
    new_picture(layers, styles, curve$x, c(y, grid = TRUE), title, subtitle)
  })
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
    x <- new_axis(label, padded_range(span, 0.05))
    x[c("time", "n_ticks")] <- list(attributes(empty_column(record)), 3)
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
