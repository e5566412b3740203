# Legends in base graphics. Lengths are in inches.

# A legend's `place` has the `size` of its text, its number of `columns`, and its `left` and `top`.
# Returns the width and the height that the entries take.
draw_legend <- function(styles, place, plot = TRUE) {
  if (nrow(styles) == 0) {
    return(c(0, 0))
  }
  unit <- place$size * line_height()
  drawn <- graphics::legend(
    figure_x(place$left), figure_y(place$top + 0.45 * unit), paste0(styles$label, " "),
    col = styles$colour, lty = styles$linetype, lwd = styles$width, pch = styles$shape,
    pt.bg = styles$fill, pt.cex = place$size * ifelse(is.na(styles$fill), 2, 1.5),
    cex = place$size, ncol = place$columns, text.width = NA, seg.len = 1.6, x.intersp = 0.7,
    y.intersp = 1.2, bty = "n", xpd = NA, plot = plot
  )
  if (plot) {
    tips <- drawn$text$x - graphics::xinch(0.45 * unit)
    tails <- ifelse(styles$arrow, tips - graphics::xinch(unit), NA_real_)
    draw_arrows(tails, drawn$text$y, tips, drawn$text$y, styles, xpd = NA)
  }
  c(drawn$rect$w / graphics::xinch(), 1.2 * unit * ceiling(nrow(styles) / place$columns))
}

# The largest text that fits: beside the panels in as few columns as it can, or below them in as
# few rows. The `room` is what that takes from the panels.
plan_legend <- function(styles, is_below) {
  figure <- graphics::par("fin")
  limit <- if (is_below) figure * c(1, 0.4) else c(figure[1] / 3, figure[2] - 5 * line_height())
  n <- max(1, nrow(styles))
  place <- list(size = 0)
  for (columns in sort(unique(ceiling(n / seq_len(n))), decreasing = is_below)) {
    trial <- list(size = 0.9, columns = columns, left = 0, top = 0)
    trial$size <- 0.9 * max(0.1, min(1, limit / draw_legend(styles, trial, plot = FALSE)))
    place <- if (trial$size > place$size) trial else place
    if (place$size == 0.9) break
  }
  extent <- draw_legend(styles, place, plot = FALSE)
  c(place, list(is_below = is_below, extent = extent, room = extent * c(!is_below, is_below)))
}

# Adds an entry at a `place`, and returns the next. The margin was made for the earlier entries, so
# a longer name takes several lines. Only a single word that is too long makes the text smaller.
extend_legend <- function(place, style) {
  room <- graphics::par("fin")[1] - place$left
  width_of <- function(text) draw_legend(replace(style, "label", text), place, plot = FALSE)[1]
  lines <- as.character(wrap_text(style$label, room, width_of))
  styles <- style[rep(1, length(lines)), ]
  styles$label <- lines
  styles$linetype[-1] <- "blank"
  size <- place$size * min(1, room / vapply(lines, width_of, 1))
  replace(place, "top", place$top - draw_legend(styles, replace(place, "size", size))[2])
}
