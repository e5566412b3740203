# Legends in base graphics. They are laid out here, in inches, because the margins depend on their
# size, which graphics::legend() can tell only after the margins are set.

# Entries fill each column from the top. `x` and `y` are their places from the top left corner.
legend_grid <- function(styles, size, n_rows) {
  unit <- size * line_height()
  index <- seq_len(nrow(styles)) - 1
  column <- index %/% n_rows + 1
  widths <- graphics::strwidth(styles$label, "inches", cex = size) + 2.4 * unit
  widths <- vapply(split(widths, column), max, 1)
  list(
    styles = styles, size = size, x = cumsum(c(0, widths))[column],
    y = (index %% n_rows + 0.5) * 1.2 * unit, width = sum(widths),
    height = min(n_rows, nrow(styles)) * 1.2 * unit
  )
}

legend_entries <- function(styles) styles[!is.na(styles$label) & nzchar(styles$label), ]

# The largest text, in as many columns as it needs, that takes at most a third of the width.
side_legend <- function(styles) {
  figure <- graphics::par("fin")
  for (size in 0.9 * 0.93^(0:30)) {
    key <- legend_grid(styles, size, max(1, floor((figure[2] / line_height() - 5) / (1.2 * size))))
    if (key$width <= figure[1] / 3) break
  }
  c(key, list(room = c(key$width, 0)))
}

# The fewest rows that fit in the figure's width.
bottom_legend <- function(styles) {
  for (n_rows in seq_len(max(1, nrow(styles)))) {
    key <- legend_grid(styles, 0.9, n_rows)
    if (key$width <= graphics::par("fin")[1]) break
  }
  c(key, list(room = c(0, key$height)))
}

# Returns the place where a further entry would go.
draw_legend <- function(key, left, top) {
  styles <- key$styles
  if (nrow(styles) > 0) {
    x <- function(offset) left + key$x + offset * key$size * line_height()
    ends <- list(figure_x(x(0.3)), figure_y(top - key$y), figure_x(x(1.7)))
    styles$size <- key$size * ifelse(is.na(styles$fill), 2, 1.5)
    draw_points(figure_x(x(1)), ends[[2]], styles, xpd = NA)
    is_remark <- is.na(styles$linetype) & is.na(styles$shape)
    styles$linetype[is.na(styles$linetype)] <- "blank"
    draw_arrows(ends[[1]], ends[[2]], ends[[3]], ends[[2]], styles, xpd = NA)
    colours <- ifelse(is_remark, faint_ink, graphics::par("fg"))
    text_at(x(2.1 - 1.8 * is_remark), top - key$y, styles$label, cex = key$size, col = colours)
  }
  list(left = left, top = top - key$height, size = key$size)
}
