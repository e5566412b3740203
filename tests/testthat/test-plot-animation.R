skip_if_not(capabilities("png"))
skip_if_not_installed("knitr")

count_in <- function(text, pattern) sum(unlist(gregexpr(pattern, text, fixed = TRUE)) > 0)

knit_to <- function(format, code, options = "") {
  skip_if_not_installed("rmarkdown")
  withr::defer(knitr::opts_knit$set(rmarkdown.pandoc.to = NULL))
  knitr::opts_knit$set(rmarkdown.pandoc.to = format)
  fit <- and_gate_fit()
  chunks <- c(paste0("```{r", options, "}"), code, "```", "```{r}", "'the end'", "```")
  knitr::knit(text = chunks, quiet = TRUE, envir = environment())
}

test_that("a knitted page gets a player, and other documents a panel", {
  withr::local_dir(withr::local_tempdir())
  page <- knit_to("html", "replay(fit, steps = 1:3)")
  expect_identical(count_in(page, "data:image/png;base64"), 3L)
  expect_identical(count_in(page, "<script>"), 1L)
  expect_length(list.files(recursive = TRUE), 0)
  expect_false(grepl("<script>", knit_to("latex", "replay(fit, steps = 1:3)")))
  expect_length(list.files(recursive = TRUE), 1)
})

test_that("each turn of a knitted loop gets one player, in order", {
  loop <- "for (i in 1:2) replay(fit, steps = i)"
  printing <- "for (i in 1:2) print(replay(fit, steps = i))"
  asis <- ", results = 'asis'"
  pages <- c(knit_to("html", loop), knit_to("html", loop, asis), knit_to("html", printing, asis))
  for (page in pages) {
    expect_identical(count_in(page, "<script>"), 2L)
    expect_match(page, "Update 1 of 18.*Update 2 of 18.*the end")
  }
})

test_that("a chunk's fig.process applies to the frames of its player", {
  option <- ", fig.process = function(path, options) { writeBin(charToRaw('abc'), path); path }"
  expect_identical(count_in(knit_to("html", "replay(fit, steps = 1:2)", option), ",YWJj\""), 2L)
})

test_that("a GIF has a frame for each step", {
  skip_if_not_installed("magick")
  path <- withr::local_tempfile(fileext = ".GIF")
  devices <- dev.list()
  expect_identical(replay(and_gate_fit(), 1:3, file = path, width = 5, height = 4, res = 50), 1:3)
  expect_identical(dev.list(), devices)
  frames <- magick::image_info(magick::image_coalesce(magick::image_read(path)))
  expect_equal(list(frames$width, frames$height), list(rep(250, 3), rep(200, 3)))
})

test_that("a file is left alone when the replay fails", {
  path <- withr::local_tempfile(lines = "kept", fileext = ".html")
  expect_error(replay(and_gate_fit(), 1, file = path, cex = 20), "too small")
  expect_identical(readLines(path), "kept")
  expect_error(replay(and_gate_fit(), file = "steps.mp4"), "end in .gif or .html")
  expect_error(replay(and_gate_fit(), file = file.path(tempfile(), "a.gif")), "folder")
})

test_that("the page's buttons and keys work in a browser, and a title stays text", {
  skip_on_cran()
  browser <- Find(nzchar, Sys.which(c("chromium", "chromium-browser")))
  skip_if(is.null(browser), "Chromium is not installed")
  path <- withr::local_tempfile(fileext = ".html")
  replay(and_gate_fit(), 1:3, file = path, delay = 0.1, res = 30, main = c("1", "2", "\"><b>3"))
  cat(file = path, append = TRUE, "<script>
    const seen = [];
    const visible = () => [...document.images].filter((image) => image.offsetWidth);
    const look = () => seen.push(visible().map((image) => image.alt));
    const press = (name) => { document.getElementsByName(name)[0].click(); look(); };
    const hit = (key) => { document.dispatchEvent(new KeyboardEvent('keydown', { key })); look(); };
    ['PageDown', 'End', 'ArrowLeft', 'Home'].forEach(hit);
    ['previous', 'next', 'next', 'next', 'previous', 'previous', 'play'].forEach(press);
    setTimeout(() => { look(); document.title = seen.join(' ').replaceAll('\"><b>', ''); }, 1000);
  </script>")
  flags <- c(
    "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    paste0("--user-data-dir=", withr::local_tempdir()), "--virtual-time-budget=2000", "--dump-dom"
  )
  # tools/sanitize.sh preloads a library under which the browser hangs.
  withr::local_envvar(LD_PRELOAD = NA)
  page <- system2(browser, shQuote(c(flags, path)), stdout = TRUE, stderr = FALSE, timeout = 60)
  expect_match(page, "<title>2 3 2 1 1 2 3 3 2 1 1 3</title>", fixed = TRUE, all = FALSE)
})
