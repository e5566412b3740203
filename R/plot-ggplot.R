# Draws pictures with ggplot2. Several pictures become facets.

#' @importFrom rlang .data
ggplot_pictures <- function(pictures) {
  first <- pictures[[1]]
  layers <- lapply(seq_along(pictures), function(panel) {
    lapply(pictures[[panel]]$layers, ggplot_layer, pictures[[panel]], panel)
  })
  size <- 12 * first$look$cex
  grid <- function(axis) ggplot2::element_line(colour = if (isTRUE(axis$grid)) grid_ink else NA)
  chart <- ggplot2::ggplot(mapping = ggplot2::aes(.data$x, .data$y)) +
    unlist(layers) +
    ggplot_legend(first) +
    ggplot2::labs(
      title = first$title, x = first$x$label, y = first$y$label,
      subtitle = if (is.character(first$subtitle)) one_text(first$subtitle) else first$subtitle
    ) +
    ggplot2::theme_bw(size, first$look$family %||% "") +
    ggplot2::theme(
      plot.title = ggplot2::element_text(face = "bold"), plot.title.position = "plot",
      plot.subtitle = ggplot2::element_text(colour = faint_ink, size = ggplot2::rel(0.85)),
      legend.justification = "top",
      panel.grid.major.x = grid(first$x), panel.grid.major.y = grid(first$y),
      panel.grid.minor = ggplot2::element_blank(), aspect.ratio = panel_shape(first),
      strip.placement = "outside", strip.background = ggplot2::element_blank(),
      strip.text = ggplot2::element_text(size = ggplot2::rel(0.9)), strip.clip = "off"
    ) +
    if (length(pictures) == 1) ggplot_window(first) else ggplot_facets(pictures)
  attr(chart, "figure") <- list(size = size, n = length(pictures), japanese = has_japanese(first))
  class(chart) <- c("perceptron_ggplot", class(chart))
  chart
}

one_text <- function(lines) paste(lines, collapse = "\n")

ggplot_window <- function(picture) {
  list(
    ggplot_axis(ggplot2::scale_x_continuous, picture$x),
    ggplot_axis(ggplot2::scale_y_continuous, picture$y),
    ggplot2::coord_cartesian(picture$x$limits, picture$y$limits, expand = FALSE)
  )
}

ggplot_axis <- function(scale, axis, ...) {
  ticks <- axis_ticks(axis)
  guide <- ggplot2::guide_axis(check.overlap = is.null(axis$levels))
  scale(breaks = ticks$at, labels = ticks$labels, guide = guide, ...)
}

# Each facet gets the scales of its own picture, and its strip names the axis that differs.
ggplot_facets <- function(pictures) {
  shared <- shared_parts(pictures)
  own <- if (is_stack(shared)) "y" else "x"
  names <- vapply(pictures, function(picture) toString(picture[[own]]$label), "")
  # A name that is too long for its panel breaks, if it can after a separator.
  full_line <- sprintf("(?=.{%1$d}.)(.{8,%1$d}[_. ]|.{%1$d})", panel_letters)
  names <- gsub(full_line, "\\1\n", names, perl = TRUE)
  facet <- ggplot2::facet_wrap(
    ggplot2::vars(panel = factor(.data$panel, seq_along(pictures))),
    ncol = if (own == "y") 1, drop = FALSE, strip.position = if (own == "y") "left" else "bottom",
    scales = c("free", "free_y", "free_x", "fixed")[1 + shared[["x"]] + 2 * shared[["y"]]],
    labeller = ggplot2::as_labeller(function(panel) names[as.integer(panel)])
  )
  scales_of <- function(scale, name) {
    lapply(lapply(pictures, `[[`, name), function(axis) {
      ggplot_axis(scale, axis, limits = axis$limits, oob = function(x, ...) x, expand = c(0, 0))
    })[if (shared[[name]]) 1 else TRUE]
  }
  scales <- list(x = ggplot2::scale_x_continuous, y = ggplot2::scale_y_continuous)
  init_scales <- function(...) Map(scales_of, scales, names(scales))
  no_name <- stats::setNames(list(NULL), own)
  list(ggplot2::ggproto(NULL, facet, init_scales = init_scales), ggplot2::labs(!!!no_name))
}

ggplot_layer <- function(layer, picture, panel) {
  data <- cbind(layer$data, panel = panel)
  style <- styles_of(data, picture)
  # ggplot2 measures in millimetres.
  width <- 0.35 * style$width
  size <- style$size * picture$look$cex
  switch(layer$geom,
    area = ggplot2::geom_polygon(
      ggplot2::aes(group = .data$key, subgroup = .data$group), data,
      fill = style$fill
    ),
    line = ggplot2::geom_path(
      ggplot2::aes(group = .data$group), data,
      colour = style$colour, linetype = style$linetype, linewidth = width,
      arrow = if (style$arrow[1]) ggplot2::arrow(20, ggplot2::unit(0.028, "snpc"))
    ),
    point = ggplot2::geom_point(
      NULL, data,
      shape = style$shape, fill = style$fill, colour = style$colour, size = 2.2 * size,
      stroke = 1.4 * width
    ),
    text = ggplot2::geom_text(
      NULL, data,
      label = paste0("   ", data$label, "   "), colour = style$colour, size = 4 * size,
      hjust = c(0.5, 1, 0.5, 0, 0.5)[data$side %||% 5], family = picture$look$family %||% "",
      vjust = c(1.9, 0.5, -0.9, 0.5, 0.5)[data$side %||% 5], angle = data$angle %||% 0
    )
  )
}

# The marks have their looks without scales. So the legend is that of a scale that changes nothing,
# on marks that have no position.
ggplot_legend <- function(picture) {
  listed <- legend_entries(picture$styles)
  if (nrow(listed) == 0) {
    return(NULL)
  }
  listed$linetype[is.na(listed$linetype)] <- "blank"
  looks <- as.list(listed[c("colour", "fill", "shape", "linetype")])
  guide <- ggplot2::guide_legend(NULL, override.aes = looks, ncol = 1 + nrow(listed) %/% 13)
  nowhere <- data.frame(x = NA_real_, y = NA_real_, key = factor(listed$key, listed$key))
  keyed <- function(geom, ...) geom(ggplot2::aes(alpha = .data$key), nowhere, ..., na.rm = TRUE)
  list(
    keyed(ggplot2::geom_point, shape = 21, size = 3.2 * picture$look$cex),
    keyed(ggplot2::geom_path, linewidth = 0.7),
    ggplot2::scale_alpha_manual(values = rep(1, nrow(listed)), labels = listed$label, guide = guide)
  )
}

# The device, and so the room and the font for Japanese, are known only at printing. A size or a
# font that the user's own theme has set stays.
#' @export
print.perceptron_ggplot <- function(x, ...) {
  chart <- x
  class(chart) <- class(x)[-1]
  figure <- attr(x, "figure")
  room <- grDevices::dev.size()
  text <- chart$theme$text
  scale <- if (identical(text$size, figure$size)) text_scale(room, figure$n) else 1
  size <- (text$size %||% figure$size) * scale
  family <- if (figure$japanese && !isTRUE(nzchar(text$family))) japanese_family()
  chart <- chart + ggplot2::theme(
    text = ggplot2::element_text(family, size = size),
    legend.key.size = chart$theme$legend.key.size * scale
  )
  # The letters that fit across the figure, at about 0.55 of their size each. An axis has less.
  across <- 72 * room[c(1, 1, 1, 2)] / (0.55 * size) * c(0.75, 1.1, 0.6, 0.75)
  names(across) <- c("title", "subtitle", "x", "y")
  for (name in intersect(names(across), names(Filter(is.character, as.list(chart$labels))))) {
    lines <- wrap_text(chart$labels[[name]], across[[name]], function(text) nchar(text, "width"))
    chart$labels[[name]] <- one_text(lines)
  }
  # A layer is an environment, so each is copied.
  chart$layers <- lapply(chart$layers, function(layer) {
    look <- layer$aes_params
    sizes <- intersect(names(look), c("size", "linewidth", "stroke"))
    look[sizes] <- lapply(look[sizes], `*`, scale)
    look$family <- if (identical(look$family, "")) family else look$family
    ggplot2::ggproto(NULL, layer, aes_params = look)
  })
  print(chart, ...)
  invisible(x)
}
