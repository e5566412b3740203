local_japanese <- function(env = parent.frame()) {
  skip_if_not(l10n_info()[["UTF-8"]])
  withr::defer(bindtextdomain(NULL), env)
  withr::local_envvar(LANGUAGE = "ja", .local_envir = env)
  bindtextdomain(NULL)
  # R's own messages show whether this system can translate at all.
  skip_if(gettext("invalid arguments", domain = "R") == "invalid arguments", "No translations")
}

# The English of every call to gettext() and its kin inside some code.
translated_texts <- function(code) {
  if (rlang::is_call(code, c("gettext", "gettextf", "ngettext"))) {
    return(Find(is.character, as.list(code)))
  }
  if (is.call(code)) unlist(lapply(as.list(code), translated_texts))
}

test_that("every word has its Japanese", {
  local_japanese()
  functions <- Filter(is.function, as.list(asNamespace("myPerceptron")))
  english <- unique(unlist(lapply(functions, function(f) translated_texts(body(f)))))
  expect_gt(length(english), 50)
  expect_identical(english[gettext(english, domain = "R-myPerceptron") == english], character())
})

test_that("Japanese pictures draw on the default PDF device, and leave its font as it was", {
  local_japanese()
  local_null_device()
  line <- textbook_perceptron(c(-1, 0.5, 1.5, 3), c(0, 0, 1, 1))
  for (type in c("regions", "points", "weights", "pocket")) {
    expect_silent(picture <- plot(line, type))
    expect_no_match(picture_words(picture), "[a-z]{3}")
  }
  expect_silent(replay(line, layout = "panel"))
  expect_silent(plot(line, "history"))
  expect_identical(par("family"), "")
  expect_true("w" %in% plot(line, labels = c(Boundary = "w"))$styles$label)
  skip_if_not_installed("ggplot2", "3.4.0")
  expect_silent(print(ggplot2::autoplot(line, "weights") + ggplot2::labs(x = "b")))
})

test_that("a Mac is given a font for Japanese, and other screens find their own", {
  expect_identical(japanese_family("RStudioGD", "Darwin"), "Hiragino Sans")
  expect_true(japanese_family("pdf", "Darwin") %in% names(pdfFonts()))
  expect_null(japanese_family("windows", "Windows"))
})

test_that("long sentences break between words, or between Japanese letters", {
  expect_identical(wrap_text("one two three", 7, nchar), c("one two", "three"))
  # The full stop may not start a line.
  lines <- wrap_text("\u3042\u3044\u3046\u3002", 3, nchar)
  expect_identical(lines, c("\u3042\u3044", "\u3046\u3002"))
})

test_that("`pch` gives each class its symbol, and one without a fill takes the class's colour", {
  local_null_device()
  styles <- plot(and_gate_fit(), pch = c(16, 22), col = c("#FF0000", "#0000FF"))$styles
  styles <- styles[match(paste("class", 1:2), styles$key), ]
  expect_identical(styles$shape, c(16, 22))
  expect_identical(styles$colour, c("#FF0000", ink))
  expect_error(replay(and_gate_fit(), pch = "x"), "from 0 to 25")
})

test_that("a model and its separability name the classes alike", {
  skip_if_not_installed("nnls")
  local_null_device()
  data <- data.frame(x = 1:3, ill = c(0, 1, 0))
  words <- picture_words(plot(separability(ill ~ x, data)))
  expect_identical(words[1:2], picture_words(plot(textbook_perceptron(ill ~ x, data)))[1:2])
  expect_true("Hull of ill = 1" %in% words)
})

test_that("every word of a picture can be replaced, and is never read as a template", {
  local_null_device()
  line <- textbook_perceptron(c(-1, 0.5, 1.5, 3), c("no", "no", "yes", "yes"), combine = "best")
  for (type in c("regions", "weights", "pocket", "importance")) {
    words <- picture_words(plot(line, type))
    labels <- setNames(paste("{%s}", seq_along(words)), words)
    expect_setequal(picture_words(plot(line, type, labels = labels)), labels)
  }
  expect_error(plot(line, labels = c(Border = "a")), "Border.*not in the picture")
  expect_error(plot(line, labels = "a"), "named character vector")
})

test_that("a table of steps prints in Japanese, and keeps its columns' names for programs", {
  local_japanese()
  withr::local_options(width = 60)
  fit <- and_gate_fit(rule = rule_batch(0.125), exact = FALSE)
  steps <- training_steps(fit, 1:2, show = c("predicted", "average", "pocket"))
  expect_no_match(capture.output(steps), "[a-z]{2}")
  expect_true(all(c("epoch", "score", "predicted", "updated") %in% names(steps)))
  expect_no_match(grep("=|Interc", capture.output(fit), value = TRUE, invert = TRUE), "[a-z]{2}")
  skip_if_not_installed("nnls")
  expect_no_match(capture.output(separability(1:3, c(0, 1, 0))), "[a-z]{2}")
})
