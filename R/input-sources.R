# Calls such as as.integer(grade), I(wait > 2) and format(time, "%H") must see their columns with
# the codes, units and time zones of training.

# The columns that the formula's calls read. In training, a factor `grows` to take new levels.
call_sources <- function(blueprint, columns, grows, arg, call) {
  record <- blueprint$formula
  read <- unlist(lapply(c(record$computed, list(record$response)), all.vars))
  sources <- .subset(columns, intersect(read, names(columns)))
  # haven::as_factor() needs the labels, so those columns lose only their missing codes.
  is_labelled <- vapply(sources, inherits, NA, "haven_labelled")
  sources[is_labelled] <- lapply(sources[is_labelled], function(x) {
    replace(x, is.na(read_column(x)), NA)
  })
  sources[!is_labelled] <- read_columns(sources[!is_labelled], arg, call)
  if (!is.null(blueprint$draft)) {
    return(sources)
  }
  Map(function(x, name) {
    prototype <- record$factors[[name]] %||% blueprint$prototypes[[name]]
    input <- input_of(blueprint, name, input_kind(prototype %||% numeric()), arg, call)
    if (is.factor(prototype)) {
      return(conform_factor(x, prototype, grows, input))
    }
    if (name %in% blueprint$variables && !is.list(x)) conform_source(x, prototype, input) else x
  }, sources, names(sources))
}

conform_source <- function(x, prototype, input) {
  check_kind(x, input)
  if (is.character(prototype)) {
    return(as.character(x))
  }
  # A database may give logicals as 0 and 1, which paste() would write in another way.
  if (is.logical(prototype) && all(is.numeric(x), x %in% c(0, 1, NA))) {
    return(x == 1)
  }
  if (inherits(x, "difftime") && !is.null(attr(prototype, "units"))) {
    units(x) <- units(prototype)
  }
  if (inherits(x, "POSIXct") && !is.null(attr(prototype, "tzone"))) {
    attr(x, "tzone") <- attr(prototype, "tzone")
  }
  x
}

conform_factor <- function(x, trained, grows, input) {
  check_kind(x, input)
  positions <- attr(trained, "positions") %||% seq_len(nlevels(trained))
  size <- attr(trained, "size") %||% nlevels(trained)
  if (nlevels(x) == size && identical(levels(x)[positions], levels(trained))) {
    return(structure(x, class = class(trained)))
  }
  levels <- replace(sprintf("<unused level %d>", seq_len(size)), positions, levels(trained))
  x <- as_known_levels(x, levels, input)
  if (grows) {
    values <- categorise(x)$values
    levels <- c(levels, label_text(values[is.na(match_levels(values, levels))]))
  }
  structure(level_codes(x, levels, input), levels = levels, class = class(trained))
}

# An empty copy of each factor that a call reads. It has only the levels that rows used or the code
# names, with their `positions` among the `size` levels that there were.
learn_factors <- function(blueprint, tallies) {
  record <- blueprint$formula
  named <- words_in(record[c("computed", "response", "scope")])
  factors <- Map(function(tally, name) {
    all <- union(tally$order, tally$values)
    positions <- which(all %in% c(tally$values, named, levels(record$factors[[name]])))
    structure(
      integer(),
      levels = all[positions], positions = positions, size = length(all),
      class = c(if (tally$ordered) "ordered", "factor")
    )
  }, tallies, names(tallies))
  utils::modifyList(as.list(record$factors), factors)
}
