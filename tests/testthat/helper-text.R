# bag_of_words() as its help describes it, in slow, plain R.

# Newer Unicode also counts the letter U+02BC, an apostrophe, as Thai.
unspaced_pattern <- paste0(
  "(?:(?!\u02bc)(?=[\\p{L}\\p{Nl}])[\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Hangul}\\p{Thai}\\p{Lao}",
  "\\p{Khmer}\\p{Myanmar}\\p{Tibetan}\u30fc])"
)

# Two flags, England's flag, a family, a skin tone, a keycap, and a skin tone within a sequence.
emoji_sequences <- c(
  "\U0001F1F8\U0001F1EA", "\U0001F1EB\U0001F1F7",
  "\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
  "\U0001F468\u200d\U0001F469\u200d\U0001F467", "\U0001F44D\U0001F3FD", "#\u20e3",
  "\U0001F469\U0001F3FF\u200d\u2695"
)
# Characters for private use stand in for them meanwhile.
stand_ins <- intToUtf8(0xE000 + seq_along(emoji_sequences), multiple = TRUE)

plain_normal_form <- function(text) {
  text <- stringi::stri_replace_all_fixed(text, emoji_sequences, stand_ins, vectorize_all = FALSE)
  text <- gsub("x\u200by", "x y", text, fixed = TRUE)
  text <- chartr("\u2019\u0131", "'i", stringi::stri_trans_nfkc_casefold(text))
  gsub("(?<=i)\u0307|[\u0640\u064b-\u065f\u05b0-\u05bd]", "", text, perl = TRUE)
}

plain_tokens <- function(text) {
  padded <- paste0(" ", plain_normal_form(text), " ")
  letter <- paste0("(?:(?!", unspaced_pattern, ")[\\p{L}\\p{N}])")
  word <- paste0(letter, "(?:", letter, "|\\p{M}|'(?=", letter, "))*")
  pieces <- regmatches(padded, gregexpr(
    paste0("[\\p{Z}\\p{Cc}]+|", word, "|\\p{Co}|[^\\p{Z}\\p{Cc}]\\p{M}*"), padded,
    perl = TRUE
  ))[[1]]
  starts_with <- function(pattern) grepl(paste0("^", pattern), pieces, perl = TRUE)
  is_unspaced <- starts_with(unspaced_pattern)
  is_space <- starts_with("[\\p{Z}\\p{Cc}]")
  is_word <- starts_with(paste0("(?![\u30fc])", letter))
  beside_unspaced <- c(FALSE, utils::head(is_unspaced, -1)) | c(is_unspaced[-1], FALSE)
  pieces <- c(emoji_sequences, pieces)[match(pieces, c(stand_ins, pieces))]
  tokens <- data.frame(text = replace(pieces, is_space, "\u2423"), is_unspaced, is_word)
  tokens[(!is_space | beside_unspaced) & nchar(tokens$text, "bytes") <= 200, ]
}

plain_pieces <- function(word, lengths) {
  edged <- paste0("<", word, ">")
  found <- unlist(lapply(lengths[lengths < nchar(edged)], function(n) {
    substring(edged, 1:(nchar(edged) - n + 1), n:nchar(edged))
  }))
  gsub("^[*]<|>[*]$", "", sprintf("*%s*", found[!found %in% c("<", ">")]))
}

# Each term, as often as it occurs. Those that are pieces have the name "piece".
plain_terms <- function(text, ngrams, characters) {
  tokens <- plain_tokens(text)
  spell <- function(at) {
    spaced <- !tokens$is_unspaced[at]
    paste0(tokens$text[at], ifelse(spaced & c(spaced[-1], FALSE), " ", ""), collapse = "")
  }
  characters <- characters[characters > 0]
  pieces <- as.character(unlist(lapply(tokens$text[tokens$is_word], plain_pieces, characters)))
  terms <- c(tokens$text, stats::setNames(pieces, rep("piece", length(pieces))))
  if (ngrams == 1) {
    return(terms)
  }
  for (first in seq_len(nrow(tokens))) {
    for (last in intersect(first + seq_len(ngrams), seq_len(nrow(tokens)))) {
      if (last - first < ngrams || any(tokens$is_unspaced[first:last])) {
        terms <- c(terms, spell(first:last))
      }
    }
  }
  is_symbol <- !tokens$is_word & !tokens$is_unspaced
  pairs <- unlist(lapply(list(which(is_symbol), which(!is_symbol)), function(alike) {
    vapply(which(diff(alike) > 1), function(i) spell(alike[i + 0:1]), "")
  }))
  long <- tokens$text[tokens$is_word & nchar(tokens$text) >= 5 & length(characters) == 0]
  c(terms, pairs, sprintf("%s*", substr(long, 1, 5)))
}

# A dense matrix with a column for each term of at least `min_documents` training texts.
plain_tfidf <- function(training, texts = training, ngrams = 2, min_documents = 2,
                        characters = 2:5) {
  found <- lapply(training, plain_terms, ngrams, characters)
  pieces <- unlist(found)[names(unlist(found)) %in% "piece"]
  held <- unlist(lapply(found, unique))
  terms <- unique(held)
  documents <- tabulate(match(held, terms))
  terms <- terms[documents >= min_documents]
  idf <- 1 + log((1 + length(training)) / (1 + documents[documents >= min_documents]))
  idf <- idf * ifelse(terms %in% pieces, 0.5, 1)
  rows <- lapply(texts, function(text) {
    own <- plain_terms(text, ngrams, characters)
    counts <- pmin(tabulate(match(own, terms), length(terms)), 255)
    values <- ifelse(counts > 0, 1 + log(counts), 0) * idf
    if (any(counts > 0)) values / sqrt(sum(values^2)) else values
  })
  matrix(unlist(rows), length(texts), byrow = TRUE, dimnames = list(NULL, terms))
}

# Strings of pieces from many scripts, joined with and without spaces.
random_texts <- function(n, most_pieces = 14) {
  from <- function(first, last) intToUtf8(sample(first:last, 4), multiple = TRUE)
  pieces <- c(
    "a", "The", "MOVIE", "movies", "wonderful", "Wonderfully", "don't", "don\u2019t", "42",
    "x1y2z3w4",
    "'", ",", "!", "_", "@", "[", "`", "{", "/", ":", "\t", "\r\n", "\u00a0", "\u3000", "\u0085",
    "caf\u00e9", "CAFE\u0301", "Stra\u00dfe", "\u0130", "\u03a3\u039f\u03a6\u039f\u03a3", "\ufb01",
    "\u041f\u0440\u0438\u0432\u0435\u0442", "\u0645\u064e\u0631\u062d\u0628\u0627",
    "\u05e9\u05dc\u05d5\u05dd",
    "\u0928\u092e\u0938\u094d\u0924\u0947", "\uff21\uff22\uff11", "\uff76\uff9e", "\u30ac\u30fc",
    "\u3002", "\u0e19\u0e49\u0e33", "\u1112\u1161\u11ab", "\u0301", "a\u200db", "\u00ad", "\u00a8",
    emoji_sequences, "x\u200by", "\u0131", "\u0628\u0640\u0640\u0627", "\u05e9\u05b8",
    "\U0001F600", "\u2764\ufe0f", "\U00020BB7", "\u337f", "\ufdfa",
    strrep("long", 50), strrep("o", 201),
    from(0x3041, 0x3096), from(0x4E00, 0x9FA5), from(0xAC00, 0xD7A3), from(0x0E01, 0x0E3A),
    from(0x1780, 0x17B3), from(0x1000, 0x1030), from(0x0F49, 0x0F6C), from(0xC0, 0x24F),
    from(0x2190, 0x22FF), from(0x0B85, 0x0B8A)
  )
  vapply(seq_len(n), function(i) {
    chosen <- sample(pieces, sample(0:most_pieces, 1), replace = TRUE)
    paste0(chosen, sample(c("", " "), length(chosen), replace = TRUE), collapse = "")
  }, "")
}

# Reviews whose label shows in a few of their words, and a little in their `stars`.
random_reviews <- function(n, moods = c("bad", "good")) {
  label <- sample(moods, n, replace = TRUE)
  text <- vapply(label, USE.NAMES = FALSE, FUN.VALUE = "", function(mood) {
    paste(sample(c(paste0(mood, sample(4, 2)), paste0("w", sample(30, 6)))), collapse = " ")
  })
  data.frame(label, text, stars = match(label, moods) + round(stats::rnorm(n), 2))
}

# A model's features for some rows, as a dense matrix with names.
features_of <- function(fit, newdata) {
  x <- as.matrix(encode_new(fit$blueprint, newdata))
  `dimnames<-`(x, list(NULL, feature_names(fit$blueprint)))
}
