# What Unicode says of characters: which are the same, which go together, and which make words.

# The utf8 package is lighter, but version 1.2.6 overruns its buffer on U+FDFA.
normalise_text <- function(x, refine) {
  if (!isNamespaceLoaded("stringi")) {
    rlang::check_installed("stringi", "to use text as a predictor.", call = NULL)
  }
  is_special <- stringi::stri_detect_charclass(x, unicode$special)
  x[!is_special] <- stringi::stri_trans_nfkc_casefold(x[!is_special])
  if (any(is_special)) {
    cut <- stringi::stri_replace_all_regex(x[is_special], unicode$pile_of_marks, "$1")
    x[is_special] <- if (refine) fold_special(cut) else stringi::stri_trans_nfkc_casefold(cut)
  }
  stringi::stri_replace_all_fixed(x, "\u2019", "'")
}

# NFKC_Casefold drops what Unicode says to ignore. That would take emoji sequences apart, so they
# are set aside between two U+2063, which the core looks for: see src/core/text/tokens.h.
fold_special <- function(x) {
  x <- stringi::stri_replace_all_regex(
    x, c("[\\u2063\\uFE0E\\uFE0F]", unicode$word_break, unicode$emoji_sequence),
    c("", " ", "\u2063$0\u2063"),
    vectorize_all = FALSE
  )
  cut <- stringi::stri_split_fixed(x, "\u2063")
  runs <- unlist(cut)
  is_text <- sequence(lengths(cut)) %% 2L == 1L
  runs[is_text] <- stringi::stri_replace_all_regex(
    stringi::stri_trans_nfkc_casefold(runs[is_text]), c(unicode$optional, unicode$turkish_i),
    c("", "i"),
    vectorize_all = FALSE
  )
  stringi::stri_join_list(split(runs, rep(seq_along(cut), lengths(cut))), sep = "\u2063")
}

# Korean has spaces, but joins endings to its words, so that its syllables serve better too.
unspaced_scripts <- paste0("\\p{", collapse = "", c(
  "Han", "Hiragana", "Katakana", "Bopomofo", "Hangul", "Yi", "Thai", "Lao", "Khmer", "Myanmar",
  "Tibetan", "Tai_Le", "New_Tai_Lue", "Tai_Tham", "Tai_Viet", "Javanese", "Balinese"
), "}")

# Patterns for stringi, which knows the characters that have each property.
unicode <- local({
  picture <- "\\p{Extended_Pictographic}"
  ending <- "(?:\\p{Emoji_Modifier}|[\\U000E0020-\\U000E007E]{1,32}\\U000E007F)"
  joined <- paste0("\\u200D", picture, ending, "?")
  list(
    # Text without these needs only NFKC_Casefold.
    special = "[[\\p{Gr_Ext}\\p{M}\\p{DI}\\p{EComp}\\p{scx=Arab}\\u0130\\u0131]-[\\p{ASCII}]]",
    # Sorting marks takes quadratic time. A token with this many is too long to keep in any case.
    pile_of_marks = "([\\p{Gr_Ext}\\p{M}\\p{DI}]{200})[\\p{Gr_Ext}\\p{M}\\p{DI}]+",
    # Flags, keycaps, and pictures with a skin tone, tags or joiners, as in Unicode's report 51.
    emoji_sequence = paste0(
      "\\p{Regional_Indicator}{2}|[0-9#*]\\u20E3|",
      picture, "(?:", ending, "|", joined, ")(?:", joined, "){0,16}"
    ),
    # A zero-width space parts words. Scripts that have no spaces read the same without it.
    word_break = sprintf("(?<![%1$s\\u30FC])\\u200B(?![%1$s\\u30FC])", unspaced_scripts),
    # Tatweel only stretches an Arabic word, and these scripts mostly leave their vowel marks out.
    optional = "[[[\\p{Mn}]&[\\p{scx=Arab}\\p{scx=Hebr}\\p{scx=Syrc}]-[\\p{scx=Latn}]]\\u0640]",
    # Turkish pairs I with a dotless i, and i with a dotted I. They match only if all four are one.
    turkish_i = "i\\u0307|\\u0131"
  )
})

# The kind of each run of code points, numbered as in src/core/text/tokens.h. The table is made when
# the package is installed, from the Unicode data of R's regular expressions.
character_kinds <- local({
  codes <- c(0x80:0xD7FF, 0xE000:0x3FFFF)
  characters <- intToUtf8(codes, multiple = TRUE)
  has <- function(properties) grepl(paste0("[", properties, "]"), characters, perl = TRUE)
  # U+30FC lengthens a Japanese vowel. Thai is the first of these scripts, at U+0E00.
  is_unspaced <- codes == 0x30FC | codes >= 0xE00 & has(unspaced_scripts)
  kinds <- rep(3L, length(codes))
  kinds[has("\\p{Z}\\p{Cc}")] <- 0L
  kinds[has("\\p{L}\\p{N}")] <- 1L
  kinds[is_unspaced & has("\\p{L}\\p{Nl}")] <- 2L
  kinds[has("\\p{M}")] <- 4L
  changes <- c(TRUE, diff(kinds) != 0L)
  list(starts = c(codes[changes], 0x40000L), kinds = c(kinds[changes], 3L))
})
