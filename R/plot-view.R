# A `view` is what the user asked of a picture: each argument that it takes, NULL if not given.
# It also has the `call` that errors are to name.

every_picture <- c("main", "sub", "xlab", "labels", "col", "cex", "family")
one_window <- c("xlim", "ylim", "ylab", "asp", "lwd")
# Those of graphics::axis(), which ggplot2 has no use for.
axis_parameters <- c(
  "cex.axis", "col.axis", "font.axis", "cex.lab", "col.lab", "font.lab", "col.ticks", "lwd.ticks",
  "las", "tcl", "tck", "mgp", "xaxt", "yaxt"
)

new_view <- function(given, takes, call) {
  given <- Filter(Negate(is.null), given)
  unused <- setdiff(rlang::names2(given), takes)
  if (length(unused) > 0) {
    cli_abort(c(
      "This picture has no use for {.arg {sub('^$', 'an unnamed argument', unused)}}.",
      i = "It takes {.arg {setdiff(takes, axis_parameters)}}.",
      i = if ("lty" %in% unused) "{.arg lty} is for a line that is drawn with {.code add = TRUE}."
    ), call = call)
  }
  view <- stats::setNames(c(given, cex = 1, lwd = 1)[takes], takes)
  view$call <- call
  view$axes <- given[names(given) %in% axis_parameters]
  for (name in intersect(names(given), c("cex", "lwd", if (!anyNA(given$asp)) "asp"))) {
    check_number(given[[name]], above = 0, arg = name, call = call)
  }
  check_number(view$resolution %||% 2, 2, 2000, whole = TRUE, arg = "resolution", call = call)
  check_limits(view$xlim, "xlim", call)
  check_limits(view$ylim, "ylim", call)
  check_flag(view$arrows %||% FALSE, "arrows", call)
  expect <- function(name, is_fine, wanted) {
    if (!is.null(view[[name]]) && !is_fine) {
      cli_abort("{.arg {name}} must be {wanted}, not {show_value(view[[name]])}.", call = call)
    }
  }
  expect("family", rlang::is_string(view$family), "a string")
  expect("pch", is.numeric(view$pch) && all(view$pch %in% 0:25), "whole numbers from 0 to 25")
  is_named_text <- is.character(view$labels) && rlang::is_named(view$labels)
  expect("labels", is_named_text, "a named character vector, such as c(Boundary = \"Line\")")
  rlang::try_fetch(grDevices::col2rgb(view$col), error = function(error) {
    cli_abort("{.arg col} must hold colours.", parent = error, call = call)
  })
  view
}

# Gives pictures that belong together the user's words, and the `look` that a renderer needs.
# `main` and `sub` may have an element for each picture.
with_view <- function(pictures, view) {
  replacements <- known_labels(view$labels, unlist(lapply(pictures, picture_words)), view$call)
  # A formula for plotmath, as from bquote(), becomes an expression so that it has length 1.
  as_text <- function(text) if (is.language(text)) as.expression(text) else text
  share_of <- function(text, i) if (length(text) == length(pictures)) text[i] else text
  Map(function(picture, i) {
    picture <- replace_words(picture, replacements)
    picture["title"] <- list(share_of(as_text(view$main), i) %||% picture$title)
    picture["subtitle"] <- list(share_of(as_text(view$sub), i) %||% picture$subtitle)
    picture$x$label <- as_text(view$xlab) %||% picture$x$label
    picture$y$label <- as_text(view$ylab) %||% picture$y$label
    picture$asp <- view$asp %||% picture$asp
    picture$styles$width <- picture$styles$width * (view$lwd %||% 1)
    c(picture, list(look = list(cex = view$cex, family = view$family, axes = view$axes)))
  }, pictures, seq_along(pictures))
}

# A word is named as it is shown, or in English, so that a script works in either language.
known_labels <- function(labels, words, call) {
  given <- names(labels) %||% character()
  shown <- ifelse(given %in% words, given, gettext(given))
  if (!all(shown %in% words)) {
    cli_abort(c(
      "{.arg labels} names {.val {given[!shown %in% words][1]}}, which is not in the picture.",
      i = "Its words are {.val {unique(words)}}."
    ), call = call)
  }
  stats::setNames(as.character(labels), shown)
}

replace_words <- function(picture, replacements) {
  swap <- function(words) {
    found <- match(words, names(replacements))
    if (any(!is.na(found))) ifelse(is.na(found), words, replacements[found]) else words
  }
  picture[c("title", "subtitle")] <- lapply(picture[c("title", "subtitle")], swap)
  for (axis in c("x", "y")) {
    picture[[axis]][c("label", "levels")] <- lapply(picture[[axis]][c("label", "levels")], swap)
  }
  picture$styles$label <- swap(picture$styles$label)
  for (i in which(vapply(picture$layers, function(layer) layer$geom == "text", NA))) {
    picture$layers[[i]]$data$label <- swap(picture$layers[[i]]$data$label)
  }
  picture
}
