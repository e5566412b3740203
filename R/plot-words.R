# Words in pictures.

# A bare 0 or TRUE in a legend says little, so it gets the response's name.
class_labels <- function(classes, response = NULL) {
  if (!all(grepl("^(-?[0-9]+|TRUE|FALSE)$", classes))) {
    return(classes)
  }
  is_short_name <- isTRUE(nchar(response) <= 10 && make.names(response) == response)
  if (is_short_name) paste(response, "=", classes) else gettextf("Class %s", classes)
}

model_class_labels <- function(fit) class_labels(fit$classes, response_name(fit$blueprint))

# Kana and kanji, as ranges for a regular expression.
japanese_letters <- "\u3040-\u30ff\u3400-\u9fff"

# Breaks sentences into lines that `measure()` finds no wider than `room`. Japanese has no spaces,
# so it may break after any letter, but not before a comma, a full stop or a closing bracket.
wrap_text <- function(sentences, room, measure) {
  if (!is.character(sentences)) {
    return(sentences)
  }
  word <- sprintf("([%1$s]|[^ %1$s]+)[\u3001\u3002\u30fc\uff09]* *", japanese_letters)
  sentences <- unlist(strsplit(enc2utf8(sentences), "\n", fixed = TRUE))
  unlist(lapply(regmatches(sentences, gregexpr(word, sentences, perl = TRUE)), function(words) {
    lines <- words[1]
    for (word in words[-1]) {
      longer <- paste0(lines[length(lines)], word)
      fits <- measure(trimws(longer)) <= room
      lines <- if (fits) c(lines[-length(lines)], longer) else c(lines, word)
    }
    trimws(lines[!is.na(lines)])
  }))
}

# Every piece of text that a picture shows.
picture_words <- function(picture) {
  headings <- picture[c("title", "subtitle")]
  axes <- c(picture$x[c("label", "levels")], picture$y[c("label", "levels")])
  marks <- lapply(picture$layers, function(layer) layer$data$label)
  words <- unlist(Filter(is.character, c(list(picture$styles$label), marks, axes, headings)))
  unique(unname(words[!is.na(words) & nzchar(words)]))
}

has_japanese <- function(picture) {
  any(grepl(paste0("[", japanese_letters, "]"), enc2utf8(picture_words(picture)), perl = TRUE))
}

# Most devices find a font for Japanese by themselves. These draw empty boxes, or fail, unless they
# are given one that their system has.
japanese_family <- function(device = names(grDevices::dev.cur()),
                            system = Sys.info()[["sysname"]]) {
  if (device == "pdf") {
    "Japan1GothicBBB"
  } else if (system == "Darwin" && device != "postscript") {
    "Hiragino Sans"
  } else if (system == "Windows" && device %in% c("cairo_pdf", "cairo_ps", "svg")) {
    "Yu Gothic"
  }
}
