# Where the parts of a figure go in base graphics. Lengths are in inches.

# `alike` are the pictures whose headings must all fit, such as the other frames of a replay.
# Returns the plan, of those with each number of columns and place of the legend, that has the
# largest panels.
plan_figure <- function(pictures, alike) {
  line <- line_height()
  n <- length(pictures)
  shared <- shared_parts(pictures)
  axes <- c(max(vapply(pictures, left_margin, 1)), 3.1 * line)
  texts <- c("title", "subtitle")
  heading <- plan_heading(alike, texts[shared[texts]], graphics::par("fin")[1] - axes[1] - line, 1)
  gaps <- 0.7 * line + axes * !shared[c("y", "x")]
  shape <- panel_shape(pictures[[1]])
  plan_grid <- function(columns, key) {
    grid <- c(columns, ceiling(n / columns))
    room <- graphics::par("fin") - axes - key$room - c(0, heading$height) - 0.7 * line
    cell <- (room + gaps) / grid - gaps
    caption <- plan_heading(alike, texts[!shared[texts]], max(cell[1], line), 0.85)
    size <- cell - c(0, caption$height)
    # Panels that may have any shape are judged by the part of them that is 4 by 3.
    width <- min(size[1], size[2] / (shape %||% 0.75))
    size <- if (is.null(shape)) size else width * c(1, shape)
    step <- c(max(size[1], caption$width), size[2] + caption$height) + gaps
    spare <- room + gaps - grid * step
    list(
      merit = width * 0.95^(prod(grid) - n), columns = columns, size = size, step = step,
      left = axes[1] + max(0, min(spare[1] / 2, heading$room - heading$width)),
      top = graphics::par("fin")[2] - 0.7 * line - heading$height - spare[2] / 2,
      key = key, heading = heading, caption = caption, shared = shared, axes = axes,
      block = room - spare
    )
  }
  styles <- legend_entries(pictures[[1]]$styles)
  keys <- lapply(c(FALSE, if (n > 1) TRUE), plan_legend, styles = styles)
  columns <- rep(if (is_stack(shared)) 1 else seq_len(n), each = length(keys))
  plans <- Map(plan_grid, columns, keys)
  best <- plans[[which.max(vapply(plans, `[[`, 1, "merit"))]]
  if (best$merit <= 0) {
    cli_abort("The figure is too small. Enlarge it, or lower {.arg cex}.", call = NULL)
  }
  best
}

left_margin <- function(picture) {
  ticks <- text_width(axis_ticks(picture$y)$labels, cex = picture$look$axes$cex.axis %||% 1)
  ticks + line_height() * if (any(nzchar(picture$y$label))) 2.4 else 1
}

# A title shrinks to fit the `room`, and a subtitle is wrapped. Only the `parts` named are shown.
plan_heading <- function(pictures, parts, room, size) {
  shown <- function(part) if (part %in% parts) unique(lapply(pictures, `[[`, part))
  titles <- do.call(c, as.list(shown("title")))
  title_width <- text_width(titles, font = 2)
  title_size <- if (title_width > 0) min(1.15 * size, room / title_width) else 0
  measure <- function(text) text_width(text, cex = 0.85 * size)
  subtitles <- lapply(shown("subtitle"), wrap_text, room, measure)
  lines <- 1.25 * title_size + 0.95 * size * max(0, lengths(subtitles))
  list(
    parts = parts, room = room, title_size = title_size, size = 0.85 * size, measure = measure,
    width = max(title_size * title_width, vapply(subtitles, measure, 1)),
    height = (lines + 0.2 * (lines > 0)) * line_height()
  )
}

draw_heading <- function(picture, heading, left, bottom) {
  top <- bottom + heading$height
  if (heading$title_size > 0 && length(picture$title) > 0) {
    y <- top - 0.45 * heading$title_size * line_height()
    text_at(left, y, picture$title, cex = heading$title_size, font = 2)
  }
  lines <- wrap_text(picture$subtitle, heading$room, heading$measure)
  if ("subtitle" %in% heading$parts && length(lines) > 0) {
    below <- 1.25 * heading$title_size + 1.1 * heading$size * (seq_along(lines) - 0.65)
    text_at(left, top - below * line_height(), lines, cex = heading$size, col = faint_ink)
  }
}

# From inches within the figure to the units of the latest panel.
figure_x <- function(x) graphics::grconvertX(x / graphics::par("fin")[1], "nfc")

figure_y <- function(y) graphics::grconvertY(y / graphics::par("fin")[2], "nfc")

text_at <- function(x, y, text, ...) {
  graphics::text(figure_x(x), figure_y(y), text, adj = c(0, 0.5), xpd = NA, ...)
}

line_height <- function() graphics::par("cin")[2] * graphics::par("cex")

text_width <- function(text, ...) max(0, graphics::strwidth(text, "inches", ...))
