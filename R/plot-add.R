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
  view$features <- view$features %||% base$plane$features
  held <- base$plane$held[lengths(base$plane$held) == 1]
  holdable <- setdiff(variable_names(fit$blueprint), view$features)
  view$at <- view$at %||% held[intersect(names(held), holdable)]
  view[c("xlim", "ylim")] <- list(base$x$limits, base$y$limits)
  slice <- new_slice(fit, labelled_rows(fit, view), view)
  slice$y$limits <- base$y$limits
  add_lines(base, find_regions(fit, slice, view)$borders, NULL, view, name)
}

# Adds the pieces of a boundary, and any thinner lines for a margin's `edges`. Each addition takes
# the next colour and line type, and the next place in the legend.
add_lines <- function(base, borders, edges, view, name) {
  base$turn <- (base$turn %||% 0) %% 4 + 1
  colour <- view$col[1] %||% c("#6A3D9A", accent_ink, "#006D2C", "#08519C")[base$turn]
  lty <- view$lty %||% c("dashed", "dotdash", "dotted", "longdash")[base$turn]
  if (is.numeric(lty)) {
    lty <- c("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash")[lty + 1]
  }
  name <- as.character(view$main %||% name)[1]
  if (!any(vapply(borders, nrow, 1L) > 1)) {
    name <- gettextf("%s (out of view)", name)
  }
  width <- view$lwd * (base$scale %||% 1)
  layers <- c(
    line_layer(borders, "added", name, colour, lty, 2 * width),
    line_layer(edges, "edge", NA, colour, "dotted", width)
  )
  picture <- new_picture(layers, base)
  clip_to_window()
  lapply(picture$layers, draw_layer, picture)
  if (!is.null(base$legend)) {
    saved <- graphics::par(replace(base$par, "family", view$family %||% base$par$family))
    on.exit(restore_settings(saved))
    base$legend <- extend_legend(base$legend, picture$styles[1, ])
    remember_picture(base)
  }
  invisible(picture)
}
