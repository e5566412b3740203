# The classes of column that can be read. To support one more, change this file alone.

# Without its package a class has no methods, and its stored bits would pass for its values.
class_packages <- c(integer64 = "bit64", haven_labelled = "haven", Timespan = "lubridate")

# The type of each class that is not read as plain numbers or strings. The first that fits counts.
class_types <- c(
  bag_of_words = "text", Date = "Date", POSIXt = "POSIXct", hms = "hms", difftime = "difftime"
)

# A column with nothing in it is "empty", whatever it stands for. Only a call can read an "other".
column_type <- function(x) {
  types <- class_types[inherits(x, names(class_types), which = TRUE) > 0L]
  if (length(types) > 0L) {
    types[[1L]]
  } else if ((is.factor(x) || is.character(x)) && NCOL(x) == 1L) {
    "character"
  } else if (is.logical(x) && NCOL(x) == 1L) {
    if (is_empty_column(x)) "empty" else "logical"
  } else {
    if (is_number_like(x) && length(dim(x)) <= 2L) "numeric" else "other"
  }
}

is_number_like <- function(x) {
  is.numeric(x) || is.logical(x)
}

is_empty_column <- function(x) {
  is.logical(x) && is.na(x[1L]) && all(is.na(x))
}

# The unit that a column's class gives it, or "".
unit_of <- function(x) {
  if (inherits(x, "units")) {
    parts <- vapply(attr(x, "units"), paste, "", collapse = " ")
    return(sub("/$", "", paste(parts, collapse = "/")))
  }
  if (inherits(x, c("Timespan", "hms"))) {
    return("seconds")
  }
  if (inherits(x, "difftime")) units(x) else ""
}

# Gives plain numbers, logicals or strings, or a matrix of those. Any other type stays what it is,
# and so does a factor.
read_column <- function(x) {
  if (inherits(x, "AsIs")) {
    oldClass(x) <- setdiff(oldClass(x), "AsIs")
  }
  if (inherits(x, "POSIXlt")) {
    return(as.POSIXct(x))
  }
  if (is.object(x) && !is.factor(x) && !column_type(x) %in% c(class_types, "other")) {
    x <- values_by_class(x)
  }
  if (is.atomic(x) && length(dim(x)) == 1L) c(x) else x
}

values_by_class <- function(x) {
  for (package in class_packages[inherits(x, names(class_packages), which = TRUE) > 0L]) {
    rlang::check_installed(package, "to read a column of its class.", call = NULL)
    loadNamespace(package)
  }
  values <- if (is.character(x)) as.character(x) else as.vector(as.double(x))
  if (is.logical(x)) {
    values <- as.logical(values)
  }
  # A class may call values missing that are stored as numbers, such as 999 in an SPSS file.
  values[as.vector(is.na(x))] <- NA
  attributes(values) <- attributes(x)[names(attributes(x)) %in% c("dim", "dimnames", "names")]
  values
}

plain_numbers <- function(x) {
  if (is.object(x) || is.array(x)) as.double(read_column(x)) else x
}

# A column that has been read, as a list of numeric columns. A factor gives its codes.
number_columns <- function(x) {
  switch(column_type(x),
    character = list(as.integer(x)),
    hms = list(as.double(x, units = "secs")),
    difftime = list(as.double(x, units = "days")),
    lapply(if (is.matrix(x)) select_columns(x, seq_len(ncol(x))) else list(x), plain_numbers)
  )
}

# A column of no rows that has this record.
empty_column <- function(record) {
  switch(record$type,
    Date = .Date(numeric()),
    POSIXct = .POSIXct(numeric(), record$zone),
    difftime = .difftime(numeric(), record$unit),
    hms = .difftime(numeric(), "secs", c("hms", "difftime")),
    logical = logical(),
    text = ,
    character = character(),
    numeric()
  )
}
