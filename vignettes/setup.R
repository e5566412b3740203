# Every page starts with this file. The pages use the engine rmarkdown_notangle, because R 4.2's
# check would run their extracted code without it.

# The pages hold their pictures. With a palette of 256 colours, these take under half the space.
if (requireNamespace("magick", quietly = TRUE)) {
  knitr::opts_chunk$set(fig.process = function(path) {
    picture <- magick::image_quantize(magick::image_read(path), 256, "sRGB", dither = FALSE)
    magick::image_write(magick::image_strip(picture), path)
  })
}

# A page must build without the suggested packages. From the first chunk that lacks one, the code
# is shown and not run. Any other error stops the build, as does every error if none is lacking.
local({
  installed <- utils::installed.packages()
  suggested <- tools::package_dependencies("myPerceptron", installed, "Suggests")[[1L]]
  has_all <- all(suggested %in% rownames(installed))
  not_found <- c("packageNotFoundError", "rlib_error_package_not_found")
  run <- knitr::knit_hooks$get(c("evaluate", "evaluate.inline"))
  has_stopped <- FALSE

  as_source <- function(code) structure(list(src = paste0(code, "\n")), class = "source")
  run_chunk <- function(code, ...) {
    if (has_stopped) return(list(as_source(code)))
    tryCatch(run$evaluate(code, ...), error = function(error) {
      # To add a backtrace, a recent knitr wraps each of R's own errors in another.
      cause <- if (is.null(error[["error"]])) error else error[["error"]]
      if (has_all || !rlang::cnd_inherits(cause, not_found)) stop(error)
      has_stopped <<- TRUE
      note <- paste("The code is not run from here on:", conditionMessage(error))
      list(as_source(code), simpleMessage(note))
    })
  }
  run_inline <- function(code, ...) if (has_stopped) "(not run)" else run$evaluate.inline(code, ...)
  knitr::knit_hooks$set(evaluate = run_chunk, evaluate.inline = run_inline)
})
