# Frames as images inside the page itself, with the small player of inst/replay/player.js.
knitted_animation <- function(frames, delay) {
  inches <- c(knitr::opts_current$get("fig.width"), knitr::opts_current$get("fig.height"))
  images <- sprintf(
    "<img src=\"%s\" alt=\"%s\" width=\"%d\" style=\"max-width: 100%%; display: %s\">",
    vapply(frames, frame_uri, "", inches), vapply(frames, `[[`, "", "title"),
    as.integer(96 * inches[1]), ifelse(seq_along(frames) == 1, "block", "none")
  )
  player <- readLines(system.file("replay", "player.js", package = "myPerceptron", mustWork = TRUE))
  knitr::raw_html(c(
    sprintf("<div class=\"perceptron-replay\" data-delay=\"%.0f\">", 1000 * delay),
    images,
    "<button type=\"button\" style=\"width: 5em\">Play</button>",
    sprintf(
      "<input type=\"range\" aria-label=\"Frame\" min=\"0\" max=\"%d\" value=\"0\" style=\"%s\">",
      length(frames) - 1L, "display: inline; width: 60%; vertical-align: middle"
    ),
    "<script>", player, "</script>",
    "</div>"
  ))
}

frame_uri <- function(frame, inches) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  write_frame(frame, path, inches)
  knitr::image_uri(path)
}

write_frame <- function(frame, path, inches) {
  previous <- grDevices::dev.cur()
  grDevices::png(path, inches[1], inches[2], units = "in", res = 96)
  on.exit({
    grDevices::dev.off()
    if (previous > 1) grDevices::dev.set(previous)
  })
  draw_picture(frame)
}
