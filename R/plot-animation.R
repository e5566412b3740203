# A replay as a GIF, as a web page, or as a player inside a knitted page.
# A `canvas` is a list of the `width` and `height` in inches, and the pixels per inch, `res`.

check_replay_file <- function(file, call) {
  if (!rlang::is_string(file) || !grepl("[.](gif|html?)$", file, ignore.case = TRUE)) {
    cli_abort("{.arg file} must end in .gif or .html, not {show_value(file)}.", call = call)
  }
  writable_path(file, "file", call)
  package <- if (is_gif(file)) "magick" else "knitr"
  rlang::check_installed(package, "to write this file.", call = call)
}

is_gif <- function(file) grepl("[.]gif$", file, ignore.case = TRUE)

# The file is written only when every frame has been drawn.
write_replay <- function(frames, file, delay, canvas, call) {
  images <- write_frames(frames, canvas)
  on.exit(unlink(images))
  bytes <- if (is_gif(file)) {
    # The last frame stays longer, to show where the loop ends. A GIF counts in hundredths.
    delays <- pmax(2, round(100 * delay)) * c(rep(1, length(images) - 1), 3)
    animation <- magick::image_animate(magick::image_read(images), delay = delays, optimize = TRUE)
    magick::image_write(animation, format = "gif")
  } else {
    title <- escape_html(gettext("Perceptron updates"))
    player <- player_html(frames, images, delay, canvas)
    page <- knitr::knit_expand(replay_asset("page.html"), title = title, player = player)
    charToRaw(enc2utf8(page))
  }
  write_whole(writable_path(file, "file", call), function(put) put(bytes), call)
}

# Returns the paths of temporary PNG files.
write_frames <- function(frames, canvas) {
  previous <- grDevices::dev.cur()
  pattern <- paste0(gsub("%", "%%", tempfile("frame"), fixed = TRUE), "-%04d.png")
  grDevices::png(pattern, canvas$width, canvas$height, units = "in", res = canvas$res)
  on.exit({
    grDevices::dev.off()
    if (previous > 1) grDevices::dev.set(previous)
  })
  play_frames(frames, 0)
  sprintf(pattern, seq_along(frames))
}

# The images go inside the page itself.
player_html <- function(frames, images, delay, canvas) {
  uris <- vapply(images, knitr::image_uri, "", USE.NAMES = FALSE)
  titles <- vapply(frames, function(frame) toString(frame$title), "")
  images <- sprintf(
    "<img src=\"%s\" alt=\"%s\" width=\"%.0f\" style=\"max-width: 100%%; display: %s\">",
    uris, escape_html(titles), 96 * canvas$width, ifelse(seq_along(frames) == 1, "block", "none")
  )
  knitr::knit_expand(
    replay_asset("player.html"),
    id = rlang::hash(uris), delay = round(1000 * delay), last = length(frames) - 1L,
    images = one_text(images), script = one_text(readLines(replay_asset("player.js"))),
    frame = gettext("Frame"), previous = gettext("Previous"), play = gettext("Play"),
    pause = gettext("Pause"), following = gettext("Next")
  )
}

replay_asset <- function(name) system.file("replay", name, package = "myPerceptron")

escape_html <- function(text) {
  codes <- c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;", "\"" = "&quot;")
  for (character in names(codes)) {
    text <- gsub(character, codes[[character]], text, fixed = TRUE)
  }
  text
}

# knitr shows the value that this returns only if R prints it, which inside a loop R does not. So a
# chunk whose output is taken as it is gets the player at once. Any other chunk gets, at its end,
# each player that it did not print.
knitted_animation <- function(frames, delay, canvas) {
  images <- write_frames(frames, canvas)
  on.exit(unlink(images))
  images <- vapply(images, process_figure, "")
  html <- player_html(frames, images, delay, canvas)
  player <- knitr::raw_html(html)
  if (identical(knitr::opts_current$get("results"), "asis")) {
    cat(player, "\n", sep = "")
    return(invisible(knitr::asis_output("")))
  }
  label <- knitr::opts_current$get("label")
  usual_hook <- knitr::knit_hooks$get("chunk")
  knitr::knit_hooks$set(chunk = function(x, options) {
    knitr::knit_hooks$set(chunk = usual_hook)
    is_due <- identical(options$label, label) && !any(grepl(sub("\n.*", "", html), x, fixed = TRUE))
    paste0(usual_hook(x, options), if (is_due) player)
  })
  player
}

# Frames are the chunk's figures, so its `fig.process` applies. That may ask for chunk options.
process_figure <- function(path) {
  options <- knitr::opts_current$get()
  process <- options$fig.process %||% identity
  offered <- c(list(options = options), options)
  do.call(process, c(path, offered[intersect(names(offered), names(formals(process)))]))
}
