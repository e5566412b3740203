#' Replay the updates
#'
#' Draws the start, a frame for each update, and the result. An update's frame shows the boundary
#' before it (dashed) and after it. A ring marks the row that caused it, or the rows under the batch
#' rule. With two classes and two features, arrows show the old weights, the added vector, and their
#' sum. The arrows leave out the intercept, so the new weights are at right angles to the boundary.
#'
#' `layout` chooses where the frames go:
#'
#' * `"frames"` draws them one after another, with a pause on a screen. On a file device each is a
#'   page, so `png("step%02d.png")` or `pdf()` saves them for slides.
#' * `"panel"` draws them side by side in one figure.
#' * `"animation"` puts a player in a page that \pkg{knitr} renders to HTML. Inside a loop, the
#'   players come at the end of the chunk, or in their place if the chunk has `results = "asis"`.
#' * `"auto"` is an animation in a knitted HTML page, a panel in any other knitted document, and
#'   frames elsewhere.
#'
#' @param fit A linear model with a trace: from [textbook_perceptron()], or from [perceptron()] with
#'   `trace = TRUE`.
#' @param steps A vector of whole numbers: the updates to show, where 0 is the start and `Inf` the
#'   result. By default all of them, thinned evenly to `max_frames`.
#' @param layout A string: `"auto"`, `"frames"`, `"panel"` or `"animation"`.
#' @param max_frames A whole number from 2 to 1,000. By default 6 in a panel and 40 otherwise.
#' @param delay A number: the seconds that each frame shows on a screen or in an animation.
#' @param features A character vector: the one or two variables on the axes.
#' @param file A path to write to, instead of drawing. `.gif` gives an animated GIF, and needs
#'   \pkg{magick}. `.html` gives a web page that works offline, and needs \pkg{knitr}. The page
#'   fills the window. The arrow and page keys step, Home and End jump, and the space bar plays.
#' @param width,height,res Numbers: the size of a file's or an animation's frames in inches, and
#'   their pixels per inch. By default 8 by 5 at 120, or in \pkg{knitr} the chunk's figure size.
#' @param arrows `TRUE` or `FALSE`: whether to draw the weights as arrows, on equal axes. `NULL`
#'   draws them unless one feature's range is over five times the other's.
#' @param ... Words, colours and sizes, as in [plot.perceptron()]. `main` and `sub` may have a
#'   string for each frame.
#' @inheritParams plot.perceptron
#' @return For an animation, HTML that \pkg{knitr} inserts in the page. Otherwise, invisibly, the
#'   numbers of the updates shown.
#' @seealso [training_steps()] for the same updates as a table.
#' @examples
#' gate <- expand.grid(a = 0:1, b = 0:1)
#' fit <- textbook_perceptron(gate, gate$a & gate$b)
#' replay(fit, steps = c(0, 1, 2, Inf), layout = "panel")
#' replay(fit, max_frames = 5, delay = 0.2)
#' if (rlang::is_installed("knitr") && capabilities("png")) {
#'   replay(fit, steps = 1:3, file = tempfile(fileext = ".html"))
#' }
#' @export
replay <- function(fit, steps = NULL, layout = c("auto", "frames", "panel", "animation"),
                   max_frames = NULL, delay = 0.8, features = NULL, at = NULL,
                   xlim = NULL, ylim = NULL, resolution = NULL, ..., file = NULL, width = NULL,
                   height = NULL, res = NULL, arrows = NULL) {
  call <- current_env()
  fit <- open_model(fit)
  layout <- replay_layout(rlang::arg_match(layout), file, call)
  check_number(delay, min = 0)
  given <- c(mget(c("features", "at", "xlim", "ylim", "resolution", "arrows")), list(...))
  takes <- c(setdiff(picture_types()$regions[[2]], c("data", "y")), every_picture, axis_parameters)
  view <- new_view(given, takes, call)
  canvas <- new_canvas(width, height, res, layout == "animation", call)
  updates <- traced_updates(fit, call)
  max_frames <- max_frames %||% if (layout == "panel") 6 else 40
  steps <- chosen_steps(steps, length(updates$epoch), max_frames, call)
  if (layout == "panel" && length(steps) > max_panel_frames) {
    cli_abort("A panel holds at most {max_panel_frames} frames, not {length(steps)}.")
  }
  frames <- with_view(replay_frames(fit, updates, steps, view, layout == "panel"), view)
  switch(layout,
    animation = return(knitted_animation(frames, delay, canvas)),
    file = write_replay(frames, file, delay, canvas, call),
    panel = draw_pictures(frames, wordiest(frames)),
    frames = play_frames(frames, delay)
  )
  invisible(as.integer(unique(pmin(steps, length(updates$epoch)))))
}

max_replay_frames <- 1000L
max_panel_frames <- 36L

replay_layout <- function(layout, file, call) {
  if (!is.null(file)) {
    check_replay_file(file, call)
    if (layout == "panel") {
      cli_abort("A {.arg file} holds single frames. Save a panel with {.fn png}.", call = call)
    }
    return("file")
  }
  knitting <- isTRUE(getOption("knitr.in.progress"))
  in_html <- knitting && knitr::is_html_output(excludes = c("markdown", "gfm", "epub"))
  if (layout == "animation" && !in_html) {
    cli_abort(c(
      "An animation needs a page that knitr is rendering to HTML.",
      i = "Use {.code layout = \"frames\"} on a screen, or give a {.arg file}."
    ), call = call)
  }
  suited <- if (in_html) "animation" else if (knitting) "panel" else "frames"
  if (layout == "auto") suited else layout
}

chosen_steps <- function(steps, n_updates, max_frames, call) {
  check_number(max_frames, min = 2, max = max_replay_frames, whole = TRUE, call = call)
  if (is.null(steps)) {
    return(c(0, evenly_spaced(n_updates, max_frames - 2), Inf))
  }
  outside <- if (is.numeric(steps)) steps[!steps %in% c(0:n_updates, Inf)] else describe(steps)
  if (length(outside) > 0) {
    cli_abort(
      "{.arg steps} must be Inf or whole numbers from 0 to {n_updates}, not {outside[1]}.",
      call = call
    )
  }
  check_number(length(steps), min = 1, max = max_replay_frames, call = call)
  steps
}

new_canvas <- function(width, height, res, is_knitted, call) {
  chunk <- if (is_knitted) knitr::opts_current$get()
  canvas <- list(
    width = width %||% chunk$fig.width %||% 8, height = height %||% chunk$fig.height %||% 5,
    res = res %||% if (is_knitted) 96 else 120
  )
  check_number(canvas$width, min = 2, max = 40, arg = "width", call = call)
  check_number(canvas$height, min = 2, max = 40, arg = "height", call = call)
  check_number(canvas$res, min = 20, max = 600, arg = "res", call = call)
  canvas
}

play_frames <- function(frames, delay) {
  alike <- wordiest(frames)
  for (i in seq_along(frames)) {
    Sys.sleep(if (i > 1 && grDevices::dev.interactive()) delay else 0)
    draw_pictures(frames[i], alike)
  }
}

# The few frames whose headings need the most room. All frames leave that much, so none jumps.
wordiest <- function(frames) {
  longest <- function(part) order(-vapply(frames, function(frame) sum(nchar(frame[[part]])), 1))
  frames[c(longest("title")[1], utils::head(longest("subtitle"), 4))]
}
