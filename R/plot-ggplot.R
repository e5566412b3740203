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
    ggplot_legend(first, unlist(lapply(pictures, `[[`, "layers"), recursive = FALSE)) +
    ggplot2::labs(
      title = first$title, x = first$x$label, y = first$y$label,
      subtitle = if (is.character(first$subtitle)) one_text(first$subtitle) else first$subtitle
    ) +
    ggplot2::theme_bw(size, first$look$family %||% "") +
    ggplot2::theme(
      plot.title = ggplot2::element_text(face = "bold"), plot.title.position = "plot",
      plot.subtitle = ggplot2::element_text(colour = faint_ink, size = ggplot2::rel(0.85)),
      legend.justification = "top", legend.spacing.y = ggplot2::unit(0, "lines"),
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
  if (layer$geom == "raster") {
    limits <- c(picture$x$limits, picture$y$limits)
    colours <- raster_colours(layer, picture$styles)
    return(do.call(ggplot2::annotation_raster, c(list(colours), limits)))
  }
  data <- cbind(layer$data, panel = panel)
  style <- styles_of(data, picture)
  # ggplot2 measures in millimetres.
  width <- 0.35 * style$width
  size <- style$size * picture$look$cex
  marks <- function(geom, mapping, ...) geom(mapping, data, ..., show.legend = FALSE)
  switch(layer$geom,
    area = marks(ggplot2::geom_polygon, ggplot2::aes(group = .data$group, fill = .data$key)),
    line = marks(
      ggplot2::geom_path,
      ggplot2::aes(group = .data$group, colour = .data$key, linetype = .data$key),
      linewidth = width
    ),
    arrow = marks(
      ggplot2::geom_segment, ggplot2::aes(xend = .data$xend, yend = .data$yend, colour = .data$key),
      linewidth = width, arrow = ggplot2::arrow(20, ggplot2::unit(0.028, "snpc"))
    ),
    point = marks(
      ggplot2::geom_point, ggplot2::aes(fill = .data$key, shape = .data$key),
      colour = style$colour, size = 2.2 * size, stroke = 1.4 * width
    ),
    text = marks(
      ggplot2::geom_text, NULL,
      label = paste0("   ", data$label, "   "), colour = style$colour, size = 4 * size,
      hjust = c(0.5, 1, 0.5, 0, 0.5)[data$side %||% 5], family = picture$look$family %||% "",
      vjust = c(1.9, 0.5, -0.9, 0.5, 0.5)[data$side %||% 5]
    )
  )
}

# Layers without positions, so that the legend lists a class even when none of it is in view.
ggplot_legend <- function(picture, layers) {
  styles <- picture$styles
  listed <- legend_entries(styles)
  listed$x <- listed$y <- rep(NA_real_, nrow(listed))
  points <- listed[is.na(listed$linetype), ]
  lines <- listed[!is.na(listed$linetype), ]
  manual <- function(scale, aesthetic, listed, order, ...) {
    scale(
      name = NULL, values = stats::setNames(styles[[aesthetic]], styles$key),
      breaks = listed$key, labels = listed$label, na.value = NA,
      guide = ggplot2::guide_legend(order = order, ncol = 1 + nrow(listed) %/% 11, ...)
    )
  }
  outlines <- as.list(points["colour"])
  # ggplot2 warns of a scale that no layer uses.
  drawn <- lapply(layers, function(layer) if (layer$geom != "raster") layer$data$key)
  is_used <- colSums(!is.na(styles[styles$key %in% c(listed$key, unlist(drawn)), ])) > 0
  list(
    ggplot2::geom_point(
      ggplot2::aes(fill = .data$key, shape = .data$key), points,
      size = 3.2 * picture$look$cex, na.rm = TRUE
    ),
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$x, yend = .data$y, colour = .data$key, linetype = .data$key), lines,
      linewidth = 0.7, na.rm = TRUE
    ),
    list(
      fill = manual(ggplot2::scale_fill_manual, "fill", points, 1, override.aes = outlines),
      shape = manual(ggplot2::scale_shape_manual, "shape", points, 1),
      colour = manual(ggplot2::scale_colour_manual, "colour", lines, 2),
      linetype = manual(ggplot2::scale_linetype_manual, "linetype", lines, 2)
    )[is_used[c("fill", "shape", "linetype", "linetype")]]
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
