# Finds and matches the levels of categories and of labels.

# The values in use, and each element's position among them. Only a factor's are in any order.
categorise <- function(x) {
  if (is.factor(x)) {
    used <- tabulate(x, nlevels(x)) > 0L
    codes <- if (all(used)) as.integer(x) else cumsum(used)[x]
    return(list(values = levels(x)[used], codes = codes))
  }
  distinct <- function(values) unique(as.vector(values[!is.na(values)]))
  # A spread of rows nearly always shows every value, which saves hashing them all twice.
  probe <- seq.int(1L, length(x), length.out = min(length(x), 1000L))
  values <- distinct(x[probe])
  codes <- match(x, values)
  if (anyNA(codes)) {
    values <- c(values, distinct(x[is.na(codes)]))
    codes <- match(x, values)
  }
  list(values = values, codes = codes)
}

# A factor of the known `levels`, followed by any others that `x` has.
as_known_levels <- function(x, levels) {
  found <- categorise(x)
  positions <- match_levels(found$values, levels)
  new <- which(is.na(positions))
  if (length(new) > 0L) {
    new <- if (is.factor(x)) new else new[order(found$values[new])]
    positions[new] <- length(levels) + seq_along(new)
    levels <- c(levels, label_text(found$values[new]))
  }
  as_classes(positions[found$codes], levels)
}

# The position of each of the distinct `values` among `levels`, or NA. A level may come back in
# another spelling: read.csv() makes the number 2 of "02" and TRUE of "True", a database makes 1 of
# TRUE, and factor() writes the integer 100000 in full, but the double as "1e+05".
match_levels <- function(values, levels) {
  if (is.numeric(values)) {
    numbers <- level_numbers(levels)
    return(match(values, numbers, incomparables = c(NA, numbers[duplicated(numbers)])))
  }
  text <- mark_utf8(values)
  positions <- match(text, mark_utf8(levels))
  if (!anyNA(positions)) {
    return(positions)
  }
  numbers <- suppressWarnings(as.numeric(text))
  numbers[which(text != as.character(numbers) & text != label_text(numbers))] <- NA
  for (spelling in list(label_text(numbers), as.character(numbers), as_truth(text))) {
    lost <- which(is.na(positions) & !is.na(spelling))
    positions[lost] <- match(spelling[lost], levels)
  }
  lost <- which(is.na(positions) & text %in% c("FALSE", "TRUE"))
  replace(positions, lost, match(text[lost], as_truth(levels)))
}

level_numbers <- function(levels) {
  numbers <- suppressWarnings(as.numeric(levels))
  ifelse(is.na(numbers), match(levels, c("FALSE", "TRUE")) - 1, numbers)
}

# Numbers may be a factor's codes, so they stand for levels only where that is clear.
are_level_numbers <- function(x, levels) {
  numbers <- stats::na.omit(level_numbers(levels))
  length(numbers) > 0L && !any(numbers[duplicated(numbers)] %in% x)
}

# "TRUE" or "FALSE" for text that spells one of them, else NA.
as_truth <- function(text) {
  as.character(ifelse(text %in% c("0", "1"), text == "1", as.logical(text)))
}

# The same label reads the same whether it came as 100000L or as 1e5.
label_text <- function(values) {
  text <- as.character(values)
  if (is.numeric(values)) {
    whole <- which(values == trunc(values))
    text[whole] <- sprintf("%.0f", values[whole] + 0)
  }
  text
}

# In the C locale, read.csv() gives text beyond ASCII as bytes that equal no UTF-8 string.
mark_utf8 <- function(text) {
  text <- as.character(text)
  if (l10n_info()[["UTF-8"]]) {
    return(text)
  }
  is_bytes <- Encoding(text) == "unknown" & is.na(iconv(text, "", "UTF-8")) & validUTF8(text)
  replace(text, is_bytes, iconv(text[is_bytes], "UTF-8", "UTF-8"))
}

# The tally of a category or of the labels:
#
#   values, counts      the values as text, and the rows with each
#   order, ordered      the longest set of factor levels seen, and whether they were ordered
#   is_text, is_number  what they came as. Text sorts "10" before "9"
#   codes               each row's value. A merged tally has none
new_tally <- function(x, found = categorise(x)) {
  list(
    values = label_text(found$values), counts = tabulate(found$codes, length(found$values)),
    order = levels(x), ordered = is.ordered(x), is_text = is.character(x),
    is_number = is.numeric(x), codes = found$codes
  )
}

# `a` may be NULL. To look each chunk's values up among all the earlier ones would take quadratic
# time, so they wait in a list until they outnumber those. sum_tally() takes them in at any time.
merge_tallies <- function(a, b) {
  merged <- list(
    values = c(as_pieces(a$values), as_pieces(b$values)),
    counts = c(as_pieces(a$counts), as_pieces(b$counts)),
    order = if (length(b$order) > length(a$order)) b$order else a$order, ordered = b$ordered,
    is_text = any(a$is_text, b$is_text), is_number = all(a$is_number, b$is_number)
  )
  sizes <- lengths(merged$values)
  if (sum(sizes) >= 2 * sizes[1L]) sum_tally(merged) else merged
}

as_pieces <- function(x) {
  if (is.list(x)) x else list(x)
}

# Values stay in order of first appearance, so that a value's position never changes.
sum_tally <- function(tally) {
  values <- as.character(unlist(tally$values))
  tally$values <- unique(values)
  tally$counts <- c(rowsum(as.double(unlist(tally$counts)), match(values, tally$values)))
  tally
}

# The values in the order that factor() would give on all the rows.
tally_levels <- function(tally) {
  values <- tally$values
  if (all(values %in% tally$order)) {
    return(intersect(tally$order, values))
  }
  numbers <- suppressWarnings(as.numeric(values))
  values[order(if (tally$is_text || anyNA(numbers)) mark_utf8(values) else numbers)]
}
