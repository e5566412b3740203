# Strings become documents, which the core reads: a list with
#
#   strings  UTF-8 text with its case, width and composition normalised; or the user's own tokens
#   kinds    for text: character_kinds
#   lengths  for tokens: how many belong to each document
#   missing  whether each document is NA
#
# Of the `settings`, `tokenizer` is NULL or the scope that text_settings() made of the user's
# function, and `refine` says whether to go beyond NFKC_Casefold.
as_documents <- function(x, settings, input) {
  x <- if (is.list(x)) bag_of_words(x) else x
  is_cut <- isTRUE(settings$is_cut)
  if (isTRUE(attr(x, "settings")$is_cut) != is_cut && !all(is.na(x))) {
    form <- if (is_cut) "a list of tokens" else "strings"
    cli_abort("{.var {input$label}} must be {form}, as in training.", call = input$call)
  }
  x <- as.character(x)
  tokenizer <- if (is_cut) {
    function(text) strsplit(text, token_separator, fixed = TRUE)
  } else if (!is.null(settings$tokenizer)) {
    get("tokenizer", restore_scope(settings$tokenizer))
  }
  wide <- which(!core_are_ascii(x))
  x[wide] <- as_utf8(x[wide], wide, input)
  if (is.null(tokenizer)) {
    # The core lowers the case of ASCII, which needs nothing else.
    x[wide] <- normalise_text(x[wide], isTRUE(settings$refine))
    documents <- list(strings = x, kinds = character_kinds)
  } else {
    documents <- user_tokens(x, tokenizer, input)
  }
  c(documents, list(missing = is.na(x)))
}

# `rows` gives each string's row, for an error. An unmarked string is in the locale's encoding, or
# else in UTF-8, which is how a script that runs in the C locale reads a UTF-8 file.
as_utf8 <- function(x, rows, input) {
  marks <- Encoding(x)
  x[marks == "latin1"] <- enc2utf8(x[marks == "latin1"])
  if (!l10n_info()[["UTF-8"]]) {
    native <- which(marks == "unknown")
    converted <- iconv(x[native], "", "UTF-8")
    x[native[!is.na(converted)]] <- converted[!is.na(converted)]
  }
  is_valid <- validUTF8(x)
  if (!all(is_valid)) {
    abort_in_row(
      rows[!is_valid][1L], cli::format_inline("has invalid bytes in {.var {input$label}}."),
      "Give the text's encoding when you read it, or convert it to UTF-8 with iconv().",
      input$arg, input$call
    )
  }
  `Encoding<-`(x, "UTF-8")
}

user_tokens <- function(x, tokenizer, input) {
  present <- which(!is.na(x))
  tokens <- if (length(present) > 0L) tokenizer(x[present]) else list()
  # A function that returns bare tokens was written for one string at a time.
  if (is.character(tokens)) {
    tokens <- lapply(x[present], tokenizer)
  } else if (is.list(tokens)) {
    tokens <- as.list(tokens)
  }
  is_text <- function(part) is.character(part) || length(part) == 0L
  if (!is.list(tokens) || length(tokens) != length(present) || !all(vapply(tokens, is_text, NA))) {
    cli_abort(c(
      "{.arg tokenizer} must return a list with one character vector for each string.",
      x = "For {length(present)} string{?s} it gave {describe(tokens)} of length {length(tokens)}."
    ), call = input$call)
  }
  counts <- replace(integer(length(x)), present, lengths(tokens))
  strings <- as.character(unlist(tokens, use.names = FALSE))
  wide <- which(!core_are_ascii(strings))
  strings[wide] <- as_utf8(strings[wide], rep(seq_along(x), counts)[wide], input)
  list(strings = strings, lengths = counts)
}
