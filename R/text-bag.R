#' Use text as a predictor
#'
#' Marks strings as text, so that a model learns a weight for each word and short phrase in them.
#' Write it in a formula, beside any other predictors, or give it as `x`. The model keeps its
#' vocabulary, so [predict()][predict.perceptron] and [partial_fit()] take plain strings.
#' It needs the stringi package.
#'
#' A `.` in the formula leaves out the column of text, so `y ~ . + bag_of_words(text)` uses its
#' words and all the other columns. Text cannot be part of an interaction. For tidymodels, see
#' [perceptron_model()]. Give caret `x = data.frame(text = bag_of_words(text))`.
#'
#' # Terms
#'
#' Case makes no difference, nor do other ways to write the same letters: full or half width, the
#' two forms of an accent, Turkish's dotted and dotless i, invisible characters, and the tatweel and
#' vowel marks of Arabic, Hebrew and Syriac.
#'
#' A *token* is a word, a punctuation mark, a symbol or a whole emoji, of at most 200 bytes. In
#' scripts such as Chinese, Japanese, Korean and Thai, each character is a token, so no dictionary
#' is needed. Beside such a character, white space is a token too, and so are the text's start and
#' end. All three are shown as an open box (U+2423).
#'
#' The *terms* are the tokens, and runs of up to `ngrams` of them, such as `not good`. In those
#' scripts a run may be one longer. There are also pairs across punctuation, and pieces of words
#' (character n-grams) or else their beginnings, in which `*` stands for the rest of the word.
#' [model.matrix()][model.matrix.perceptron] shows any text's terms.
#'
#' Coefficients are named by their terms, with the most common term first. With several text
#' columns, or if another predictor has the same name, the column comes first: `title:good`.
#'
#' # Values
#'
#' A term's value is its tf-idf, `(1 + log(count)) * (1 + log((1 + n) / (1 + d)))`, where `d` of the
#' `n` training texts hold the term, and a count above 255 is taken as 255. A piece gets half of
#' that. Each text's values are then scaled so that their squares add up to 1.
#'
#' Terms that are not in the vocabulary are ignored. A text with no known term, such as `""`, gets
#' the classes' shares of the training rows, in a model of text alone with probabilities. Otherwise
#' it gets the prediction of the intercept and the other predictors. `NA` gives `NA`, or counts as
#' `""` with `impute = TRUE`. [csv_chunks()] reads an empty cell of the text's column as `""`.
#' Invalid bytes are an error that names the row.
#'
#' # The vocabulary
#'
#' The vocabulary is all that a saved linear model keeps of its training text. It does hold every
#' name or number that was in `min_documents` texts.
#'
#' Threads and the size of a stream's chunks never change it. To bound memory, at most
#' `max(4 * max_terms, 1e6)` terms are counted at a time. When there are more, the rarer half is
#' forgotten, so the counts of rare terms can be too low, and can depend on how the rows are
#' divided into shards.
#'
#' [partial_fit()] adds each term that reaches `min_documents`, until there are `max_terms`. For
#' that, a model counts up to 250,000 rarer terms, but never saves those counts, as they would give
#' the training texts away. If you save it after every few texts, use `min_documents = 1`. The
#' weights are an average over all the earlier rows too, so give `forget` when the new texts matter
#' most.
#'
#' @param text A character vector or factor, with one text per row, in any encoding that R knows. Or
#'   a list of each text's tokens, or quanteda's `tokens`; new data must then be tokens too.
#' @param ngrams A whole number from 1 to 10: the most tokens in a term.
#' @param min_documents A whole number: a term must be in at least this many training texts.
#' @param max_terms A whole number up to 10 million: the most terms to keep. Those in the most texts
#'   are kept.
#' @param tokenizer A function, or `NULL` for the tokens above. It gets a character vector in UTF-8,
#'   with no `NA` and otherwise unchanged, and returns a list with each string's tokens. The terms
#'   are then those tokens, and runs of up to `ngrams` of them. A function that returns a
#'   character vector is called on one string at a time. The model keeps the function.
#' @param characters Whole numbers from 1 to 10, the lengths of the pieces, or 0 for none. `NULL` is
#'   `2:5`, unless the first 20,000 texts hold more than a million bytes, or the tokens are your
#'   own.
#' @return `text` as a character vector of class `bag_of_words`, which carries the other arguments.
#' @seealso `vignette("text", package = "myPerceptron")`, [contributions()]
#' @export
#' @examplesIf requireNamespace("stringi", quietly = TRUE)
#' reviews <- data.frame(
#'   text = c(
#'     "Good food, good price.", "The food was not good.", "A good place.", "Not good at all.",
#'     "Slow and cold.", "Cold food, slow service.", "Friendly service.", "A friendly place."
#'   ),
#'   minutes = c(10, 15, 20, 10, 45, 40, 15, 25),
#'   liked = c("yes", "no", "yes", "no", "no", "no", "yes", "yes")
#' )
#' set.seed(1)
#' fit <- perceptron(bag_of_words(reviews$text), reviews$liked)
#' predict(fit, c("Friendly and good!", "NOT GOOD"))
#' sort(coef(fit))
#'
#' perceptron(liked ~ bag_of_words(text) + minutes, reviews)
#'
#' at_spaces <- function(text) strsplit(text, " ")
#' coef(perceptron(liked ~ bag_of_words(text, ngrams = 1, tokenizer = at_spaces), reviews))
bag_of_words <- function(text, ngrams = 2, min_documents = 2, max_terms = 1e6, tokenizer = NULL,
                         characters = NULL) {
  is_cut <- is.list(text) && !is.data.frame(text) || inherits(text, "tokens")
  if (is_cut) {
    text <- join_tokens(as.list(text), tokenizer)
  }
  if (!(is.character(text) || is.factor(text) || is_empty_column(text)) || NCOL(text) != 1L) {
    cli_abort("{.arg text} must be strings, a factor or a list of tokens, not {describe(text)}.")
  }
  check_number(ngrams, min = 1, max = 10, whole = TRUE)
  check_number(min_documents, min = 1, max = 1e9, whole = TRUE)
  check_number(max_terms, min = 1, max = max_encoded_columns, whole = TRUE)
  if (!is.null(tokenizer) && !is.function(tokenizer)) {
    cli_abort("{.arg tokenizer} must be a function or {.code NULL}, not {describe(tokenizer)}.")
  }
  is_range <- length(characters) > 0L && all(characters %in% 1:10)
  if (!is.null(characters) && !(is.numeric(characters) && (is_range || isTRUE(characters == 0)))) {
    cli_abort("{.arg characters} must be lengths from 1 to 10, such as {.code 2:5}, or 0 for none.")
  }
  characters <- characters %||% if (is_cut || !is.null(tokenizer)) 0
  new_bag_of_words(as.character(text), list(
    ngrams = ngrams, min_documents = min_documents, max_terms = max_terms,
    tokenizer = tokenizer, is_cut = is_cut, refine = TRUE,
    characters = if (!is.null(characters)) which(1:10 %in% characters)
  ))
}

# Each text's tokens become one string, which any table can hold. ASCII has this separator for that.
token_separator <- "\x1f"

join_tokens <- function(tokens, tokenizer, call = caller_env()) {
  if (!is.null(tokenizer)) {
    cli_abort("{.arg text} is tokens already, so it takes no {.arg tokenizer}.", call = call)
  }
  row <- which(!is.na(tokens) & lengths(tokens) > 0L & !vapply(tokens, is.character, NA))[1L]
  if (!is.na(row)) {
    cli_abort("Tokens are strings, but element {row} is {describe(tokens[[row]])}.", call = call)
  }
  join <- function(x) paste(x[!is.na(x)], collapse = token_separator)
  replace(vapply(tokens, join, ""), is.na(tokens), NA)
}

new_bag_of_words <- function(text, settings) {
  structure(text, settings = settings, class = c("bag_of_words", "character"))
}

# add_formula() and caret read a formula with model.matrix(), which takes each whole text for a
# category. Its indicators are named by the call, followed by the text.
check_text_not_expanded <- function(x, names, call) {
  names <- as.character(names)
  marked <- which(startsWith(names, "bag_of_words(") | startsWith(names, "`bag_of_words("))
  if (length(marked) > 0L && is.numeric(x[, marked[1L], drop = TRUE])) {
    cli_abort(c(
      "The formula was read by another package, which made a category of each whole text.",
      i = "Give a formula with {.fn bag_of_words} to {.fn perceptron} or {.fn parsnip::fit}.",
      i = "In a workflow, use {.fn add_variables}, and give it to {.code add_model(formula = )}.",
      i = "In caret, give {.code x = data.frame(text = bag_of_words(text))} and {.arg y}."
    ), call = call)
  }
}

#' @export
`[.bag_of_words` <- function(x, ...) {
  new_bag_of_words(NextMethod(), attr(x, "settings"))
}

#' @export
print.bag_of_words <- function(x, ...) {
  cat("<bag_of_words>\n")
  print(as.character(x), ...)
  invisible(x)
}
