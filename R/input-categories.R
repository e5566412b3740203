# Categorical inputs: see input-kinds.R.

# A logical has both its levels, seen or not, as in model.matrix().
tally_categories <- function(x, input) {
  tally <- new_tally(as_known_levels(x, input$suffixes, input))
  tally$declared <- if (is.logical(x) && length(tally$values) > 0L) c("FALSE", "TRUE")
  tally
}

learn_levels <- function(tally, known, input) {
  tally[c("values", "order")] <- list(mark_utf8(tally$values), mark_utf8(tally$order))
  levels <- tally_levels(tally)
  if (is.null(known)) {
    levels <- union(tally$declared, levels)
    check_not_id(tally, input)
  } else {
    levels <- c(known$suffixes, levels[is.na(match_levels(levels, known$suffixes))])
  }
  has_missing <- input$impute && sum(tally$counts) < input$n_rows
  list(suffixes = as.character(union(levels, if (has_missing) NA)))
}

# The share of rows whose level occurs only once is the chance that a new row's level is unseen.
check_not_id <- function(tally, input) {
  n_rows <- sum(tally$counts)
  if (n_rows >= 30 && sum(tally$counts == 1) > 0.8 * n_rows) {
    cli_abort(c(
      "{.var {input$label}} has {show_count(length(tally$counts))} different values in
       {show_count(n_rows)} rows, so as categories they would say nothing about a new row.",
      id_advice
    ), call = input$call)
  }
}

id_advice <- c(
  i = "If it identifies rows, leave it out, as in {.code y ~ . - id}.",
  i = "If it is text, use its words, as in {.code y ~ bag_of_words(text)}."
)

# With imputation, a missing or unseen value is the level NA; if there is none, its code is 0.
encode_levels <- function(x, coding, input, tally) {
  codes <- level_codes(x, coding$suffixes, input, tally)
  if (input$impute && anyNA(codes)) {
    codes[is.na(codes)] <- match(NA, coding$suffixes, nomatch = 0L)
  }
  codes
}

level_codes <- function(x, levels, input, found = NULL) {
  found <- found %||% categorise(as_known_levels(x, levels, input), sorted = FALSE)
  positions <- match_levels(found$values, levels)
  if (anyNA(positions) && !input$impute) {
    unseen <- label_text(found$values[is.na(positions)])
    cli_warn(c(
      paste0(
        "Column {.var {input$label}} of {.arg {input$arg}} has {cli::qty(length(unseen))}",
        "{?a level/levels} not seen in training: {.val {first_few(unseen)}}{and_more(unseen)}."
      ),
      i = "Those rows give NA."
    ), class = "perceptron_unseen_level")
  }
  if (identical(positions, seq_along(positions))) found$codes else positions[found$codes]
}

# A level may be spelt in several ways. read.csv() turns "True" and "False" into logicals, and a
# database may turn logicals into 0 and 1.
match_levels <- function(values, levels) {
  positions <- match(as.character(values), levels)
  lost <- is.na(positions) & !is.na(values)
  if (any(lost)) {
    text <- one_spelling(values[lost])
    spellings <- c(one_spelling(levels), as_truth(levels))
    found <- (match(text, spellings) - 1L) %% length(levels) + 1L
    as_logical <- match(as_truth(text), levels, incomparables = NA)
    positions[lost] <- ifelse(is.na(found), as_logical, found)
  }
  positions
}

# "TRUE" or "FALSE" for text that spells one of them, else NA.
as_truth <- function(text) {
  digits <- c("FALSE", "TRUE")[match(text, c("0", "1"))]
  ifelse(is.na(digits), as.character(as.logical(text)), digits)
}

# read.csv() makes the number 2 of the level "02", and data.matrix() makes codes of any levels.
# Numbers become a factor of the `levels` that they stand for, or are refused if that is not clear.
as_known_levels <- function(x, levels, input) {
  is_number <- input_kind(x) %in% number_kinds & !is.logical(x)
  if (is.null(levels) || !is_number || all(is.na(x))) {
    return(x)
  }
  numbers <- suppressWarnings(as.numeric(levels))
  numbers <- ifelse(is.na(numbers), match(levels, c("FALSE", "TRUE")) - 1, numbers)
  ambiguous <- numbers[duplicated(numbers, incomparables = NA)]
  if (any(!is.numeric(x), all(is.na(numbers)), x %in% ambiguous)) {
    cli_abort(c(
      "Column {.var {input$label}} of {.arg {input$arg}} must be text or a factor, as in training,
       not {describe(x)}.",
      i = "Its levels are {.val {first_few(levels)}}{and_more(levels)}."
    ), call = input$call)
  }
  found <- categorise(x)
  known <- levels[match(found$values, numbers)]
  as_classes(found$codes, ifelse(is.na(known), label_text(found$values), known))
}

# factor() writes the integer 100000 in full, but the double as "1e+05".
one_spelling <- function(values) {
  text <- mark_utf8(label_text(values))
  is_power <- grepl("^-?\\d([.]\\d+)?e[+]\\d\\d$", text, perl = TRUE, useBytes = TRUE)
  replace(text, is_power, label_text(as.numeric(text[is_power])))
}

# In the C locale, read.csv() gives text beyond ASCII as bytes that equal no UTF-8 string.
mark_utf8 <- function(text) {
  text <- as.character(text)
  is_bytes <- Encoding(text) == "unknown" & is.na(iconv(text, "", "UTF-8")) & validUTF8(text)
  replace(text, is_bytes, iconv(text[is_bytes], "UTF-8", "UTF-8"))
}
