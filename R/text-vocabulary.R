# Text as a kind of input. The `words` of its record, or its coding, hold the `settings` of
# bag_of_words() and a `vocabulary`, which is plain data:
#
#   spellings    the terms in UTF-8, as a raw vector with a zero byte after each
#   table        the lookup table: see src/core/text/vocabulary.h
#   documents    per term, the number of training documents that held it, out of `n_documents`
#   idf          per term, its inverse document frequency, times `piece_weight` for a piece
#
# `rare` has the counts of terms that are not yet in the vocabulary, for partial_fit(). It is never
# saved: even hashes would let a reader of the file test guesses, and so rebuild the training texts.

no_terms <- list(spellings = raw(), table = integer(3L), documents = double(), n_documents = 0)

# What the functions here are told of an input.
text_input <- function(plan, label, arg, call) {
  learnt <- plan$records[[label]]$words
  list(label = label, impute = plan$imputes, learnt = learnt, arg = arg, call = call)
}

# A tally holds one of: `batches` of documents, not yet counted; a `counter` in the core; or the
# `counts` that a counter held, as a vocabulary. Only one counter that meets every document in turn
# gives the same terms whatever the size of the chunks, so counting waits until tallies are merged.
tally_text <- function(x, input) {
  settings <- input$learnt$settings %||% text_settings(x, input$call)
  documents <- as_documents(x, settings, input)
  list(settings = settings, n_documents = sum(!documents$missing) + 0, batches = list(documents))
}

# A function's environment may hold the training data, so a model keeps only what the function uses.
text_settings <- function(x, call) {
  settings <- attr(x, "settings")
  if (!is.null(settings$tokenizer)) {
    keep <- value_keeper(new_table(list(x), length(x)), call)
    settings$tokenizer <- list(tokenizer = capture_object(settings$tokenizer, "tokenizer", keep))
  }
  settings
}

# Pieces of words help where texts are few or short, and there they also cost little. So they are
# used unless the first `texts` hold more than so many `bytes`.
default_pieces <- list(lengths = 2:5, texts = 20000, bytes = 1e6)

# The tally's settings, with `characters` chosen if the texts so far decide it, or if `is_last`.
choose_characters <- function(tally, is_last) {
  settings <- tally$settings
  if (is.null(settings$characters)) {
    bytes <- unlist(lapply(tally$batches, function(x) nchar(x$strings[!x$missing], "bytes")))
    if (sum(utils::head(bytes, default_pieces$texts), 0) > default_pieces$bytes) {
      settings$characters <- integer()
    } else if (is_last || length(bytes) >= default_pieces$texts) {
      settings$characters <- default_pieces$lengths
    }
  }
  settings
}

# `a` is NULL if the column has been empty so far.
merge_text <- function(a, b) {
  if (is.null(a)) {
    return(b)
  }
  a$n_documents <- a$n_documents + b$n_documents
  a$batches <- c(a$batches, b$batches)
  # A shard that has been counted has made its choice.
  a$settings$characters <- a$settings$characters %||% b$settings$characters
  a$settings <- choose_characters(a, is_last = FALSE)
  if (is.null(a$settings$characters)) {
    return(a)
  }
  counter <- counter_of(a, 1L)
  if (!is.null(b$counts)) core_add_counts(counter, b$counts)
  list(settings = a$settings, n_documents = a$n_documents, counter = counter)
}

# A counter cannot leave its process. Its rare terms go too, since other shards may have them.
export_text <- function(tally) {
  tally$settings <- choose_characters(tally, is_last = FALSE)
  if (is.null(tally$settings$characters)) {
    return(tally)
  }
  counts <- core_vocabulary(counter_of(tally, 1L), no_terms, 1, Inf)
  list(settings = tally$settings, n_documents = tally$n_documents, counts = counts)
}

# A counter of all that the tally holds. It spells the terms that it meets in `min_documents` texts.
counter_of <- function(tally, min_documents) {
  capacity <- max(4 * tally$settings$max_terms, 1e6)
  counter <- tally$counter %||% core_new_counter(tally$settings, capacity, min_documents)
  if (!is.null(tally$counts)) core_add_counts(counter, tally$counts)
  for (documents in tally$batches) core_count_documents(counter, documents, new_runtime())
  counter
}

# A word has about twenty pieces, which at full weight would drown the words and phrases.
piece_weight <- 0.5

# At 16 bytes each, the counts of rare terms take at most 4 MB.
most_rare_terms <- 250000L

learn_text <- function(tally, input) {
  settings <- tally$settings <- choose_characters(tally, is_last = TRUE)
  old <- input$learnt$vocabulary %||% no_terms
  earlier <- handle_object(input$learnt$rare) %||% raw()
  with_core_errors(call = input$call, {
    counter <- counter_of(tally, if (length(earlier) == 0L) settings$min_documents else 1L)
    rare <- core_carry_counts(counter, earlier, old, settings$min_documents, most_rare_terms)
    vocabulary <- core_vocabulary(counter, old, settings$min_documents, settings$max_terms)
  })
  if (length(vocabulary$documents) == 0L) {
    cli_abort(c(
      "No term of {.code {input$label}} is in {settings$min_documents} or more texts.",
      i = if (settings$min_documents > 1) "Give more rows, or a lower {.arg min_documents}."
    ), call = input$call)
  }
  vocabulary$n_documents <- old$n_documents + tally$n_documents
  idf <- 1 + log((1 + vocabulary$n_documents) / (1 + vocabulary$documents))
  vocabulary$idf <- idf * c(1, piece_weight)[vocabulary$is_piece + 1L]
  vocabulary$is_piece <- NULL
  # A string for each term would take longer to make than the model: see names_with_words().
  list(
    suffixes = seq_along(vocabulary$idf), settings = settings, vocabulary = vocabulary,
    rare = new_handle(rare)
  )
}

encode_text <- function(x, input, tally) {
  coding <- input$learnt
  documents <- tally$batches[[1L]] %||% as_documents(x, coding$settings, input)
  slots <- with_core_errors(call = input$call, core_tfidf(
    documents, documents$missing & !input$impute, coding$vocabulary, coding$settings,
    new_runtime()
  ))
  if (is.null(tally) && !is.null(slots)) {
    report_unknown_texts(x[diff(slots$p) == 0L], length(x), input$label)
  }
  sparse_rows(slots, c(length(x), length(coding$vocabulary$idf)), input$call)
}

# A few texts with no known term are usual. This `share` suggests a wrong column or language.
report_unknown_texts <- function(unknown, n_texts, label, share = 0.2) {
  n_unknown <- sum(nzchar(unknown) & !is.na(unknown))
  if (n_unknown >= max(fewest_unknown, share * n_texts)) {
    cli::cli_inform(
      "{n_unknown} of {n_texts} texts of {.var {label}} have no term that the model knows.",
      class = "perceptron_unseen_level", label = label
    )
  }
}

# The names of some features of a model with text. A word is prefixed where it would be unclear:
# with "title:" for bag_of_words(title), or the whole call if that would not tell the texts apart.
names_with_words <- function(blueprint, positions) {
  texts <- blueprint$texts
  words_before <- cumsum(c(0, texts$width))[findInterval(positions, texts$first) + 1L]
  names <- blueprint$columns[pmax.int(positions - words_before, 1)]
  columns <- vapply(texts$label, function(x) c(all.vars(input_calls(blueprint)[[x]]), x)[1L], "")
  prefixes <- paste0(if (anyDuplicated(columns) > 0L) texts$label else columns, ":")
  for (k in seq_along(texts$label)) {
    places <- as.integer(positions - texts$first[k] + 1)
    own <- which(places >= 1L & places <= texts$width[k])
    vocabulary <- text_codings(blueprint)[[k]]$vocabulary
    terms <- with_core_errors(core_spellings(vocabulary, places[own]), call = NULL)
    is_unclear <- length(texts$label) > 1L | terms %in% c("(Intercept)", blueprint$columns)
    names[own] <- replace(terms, is_unclear, paste0(prefixes[k], terms[is_unclear]))
  }
  names
}
