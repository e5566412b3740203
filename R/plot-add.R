# Adding boundaries to the picture that is on the device.

# For each device, what the latest picture showed, so that an addition can use its axes and legend.
latest_pictures <- new.env(parent = emptyenv())

remember_picture <- function(drawn) latest_pictures[[as.character(grDevices::dev.cur())]] <- drawn

added_line <- c("main", "col", "lty", "lwd", "family")

# The picture to add to. One that this package did not draw is known only by its window.
picture_on_device <- function(call) {
  if (grDevices::dev.cur() == 1) {
    cli_abort("{.code add = TRUE} needs a picture to add to. Draw one first.", call = call)
  }
  window <- graphics::par("usr")
  latest <- latest_pictures[[as.character(grDevices::dev.cur())]]
  if (!isTRUE(all.equal(window, c(latest$x$limits, latest$y$limits)))) {
    return(list(x = new_axis(NULL, sort(window[1:2])), y = new_axis(NULL, sort(window[3:4]))))
  }
  if (is.null(latest$plane)) {
    cli_abort(c(
      "A boundary can be added only to a picture with variables on its axes.",
      i = "Draw the regions first, and choose the axes with {.arg features}."
    ), call = call)
  }
  latest
}

add_model <- function(fit, type, given, name, call) {
  if (!identical(type, "regions")) {
    cli_abort("Only a boundary can be added, so {.arg type} must be {.val regions}.", call = call)
  }
  view <- new_view(given, c("data", "y", "features", "at", "resolution", added_line), call)
  base <- picture_on_device(call)
  features <- view$features %||% base$plane$features
  held <- base$plane$held[lengths(base$plane$held) == 1]
  held <- held[intersect(names(held), setdiff(variable_names(fit$blueprint), features))]
  slice <- new_slice(
    fit, labelled_rows(fit, view$data, view$y, call), features, view$at %||% held,
    base$x$limits, base$y$limits, call
  )
  slice$y$limits <- base$y$limits
  borders <- find_regions(fit, slice, view$resolution, call)$borders
  add_lines(base, list(borders), view, name)
}

# `lines` is a list: the boundary's pieces, then any thinner ones, such as a margin's edges.
# Each addition takes the next colour and line type, and the next place in the legend.
add_lines <- function(base, lines, view, name) {
  base$turn <- (base$turn %||% 0) %% 4 + 1
  colour <- view$col[1] %||% c("#6A3D9A", accent_ink, "#006D2C", "#08519C")[base$turn]
  lty <- view$lty %||% c("dashed", "dotdash", "dotted", "longdash")[base$turn]
  if (is.numeric(lty)) {
    lty <- c("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash")[lty + 1]
  }
  name <- as.character(view$main %||% name)[1]
  if (!any(vapply(lines[[1]], nrow, 1L) > 1)) {
    name <- gettextf("%s (out of view)", name)
  }
  keys <- c("added", "edge")
  widths <- c(2, 1) * view$lwd * (base$scale %||% 1)
  styles <- line_style(keys, c(name, NA), colour, c(lty, "dotted"), widths)
  layers <- Map(shape_layer, "line", lines, keys[seq_along(lines)], USE.NAMES = FALSE)
  picture <- new_picture(layers, styles, base$x, base$y)
  clip_to_window()
  lapply(picture$layers, draw_layer, picture)
  if (!is.null(base$legend)) {
    saved <- graphics::par(replace(base$text, "family", view$family %||% base$text$family))
    on.exit(graphics::par(saved))
    base$legend <- extend_legend(base$legend, styles[1, ])
    remember_picture(base)
  }
  invisible(picture)
}

# The margin was made for the earlier entries, so a longer name takes several lines. Only a single
# word that is too long makes the text smaller.
extend_legend <- function(place, style) {
  room <- graphics::par("fin")[1] - place$left
  width_of <- function(text) legend_grid(replace(style, "label", text), place$size, 1)$width
  lines <- wrap_text(style$label, room, width_of)
  if (length(lines) == 0) {
    return(place)
  }
  styles <- style[rep(1, length(lines)), ]
  styles$label <- lines
  styles$linetype[-1] <- "blank"
  size <- place$size * min(1, room / max(vapply(lines, width_of, 1)))
  below <- draw_legend(legend_grid(styles, size, length(lines)), place$left, place$top)
  replace(place, "top", below$top)
}
