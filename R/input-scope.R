# A formula may use the workspace's values and functions, but a model keeps no environment. Values
# such as `config$cut` are written into its calls. The rest go whole into a scope: a plain list that
# describes just those objects, from which they are rebuilt.

free_names <- function(expressions) {
  if (!any(vapply(expressions, is.call, NA))) {
    return(list(functions = character(), variables = unlist(lapply(expressions, all.vars))))
  }
  body <- as.call(c(as.name("{"), unname(expressions)))
  # codetools does not look inside a formula, but the likes of case_when() read columns there.
  body <- do.call(substitute, list(body, c("~" = quote(c))))
  codetools::findGlobals(as.function(list(body), baseenv()), merge = FALSE)
}

# Replaces each part of a formula's term that reads the workspace and none of the `locals` by its
# value. `x` is a whole "term", a "part" of one, or is in a "function". There code may act as well
# as give a value, so only chains are replaced.
inline_values <- function(x, env, locals, keep, place = "term") {
  if (!is.call(x)) {
    return(x)
  }
  reads <- if (!all(all.vars(x) %in% locals)) free_names(list(x))$variables else all.vars(x)
  if (!any(reads %in% locals) && (place != "function" || is_chain(x))) {
    # get(target) stands for a column, which must be known by its name.
    is_get <- rlang::is_call(x, c("get", "eval"), n = 1L)
    code <- if (is_get) bquote(as.name(c(.(x[[2L]]))[[1L]])) else if (length(reads) > 0L) x
    value <- tryCatch(eval(code, new.env(parent = env)), error = identity)
    if (!inherits(value, "error") && (is_chain(x) || is.name(value) || rlang::is_atomic(value))) {
      # A whole term that reads no column is refused by check_terms().
      return(if (place == "term") value else keep(value, deparse1(x)))
    }
  }
  is_function <- rlang::is_call(x, "function")
  locals <- c(locals, if (is_function) names(x[[2L]]), codetools::findLocals(x))
  arguments <- as.list(without_source(x))[-1L]
  place <- if (is_function || place == "function") "function" else "part"
  as.call(c(x[[1L]], lapply(arguments, inline_values, env, locals, keep, place)))
}

# Such as `config$db[["cut"]]`.
is_chain <- function(x) {
  is_link <- rlang::is_call(x, "$") || rlang::is_call(x, "[[", n = 2L) && is.atomic(x[[3L]])
  is_link && (is.name(x[[2L]]) || is_chain(x[[2L]]))
}

# With keep.source, a function or a brace remembers the whole script that it was read from.
without_source <- function(x) {
  if (any(c("function", "{") %in% all.names(x))) utils::removeSource(x) else x
}

# `enclosing` holds the functions being described, so that a recursive one ends the descent.
capture_scope <- function(names, env, keep, enclosing = list()) {
  objects <- c(
    mget(names$functions, env, mode = "function", ifnotfound = list(NULL), inherits = TRUE),
    mget(as.character(names$variables), env, ifnotfound = list(NULL), inherits = TRUE)
  )
  is_wanted <- vapply(seq_along(objects), function(i) {
    name <- names(objects)[i]
    exists(name, env) && !identical(objects[i], enclosing[name])
  }, NA)
  objects <- objects[is_wanted]
  Map(function(object, name) capture_object(object, name, keep, enclosing), objects, names(objects))
}

capture_object <- function(object, name, keep, enclosing = list()) {
  if (!is.function(object) || is.primitive(object)) {
    return(list(value = if (is.function(object)) object else keep(object, name)))
  }
  package_reference(object, name) %||% {
    home <- environment(object)
    locals <- c(names(formals(object)), codetools::findFuncLocals(formals(object), body(object)))
    parts <- as.list(utils::removeSource(object))
    definition <- lapply(parts, inline_values, home, locals, keep, "function")
    keep(constants_in(definition), name)
    needs <- codetools::findGlobals(as.function(definition, baseenv()), merge = FALSE)
    enclosing[[name]] <- object
    list(definition = definition, scope = capture_scope(needs, home, keep, enclosing))
  }
}

# The package that has this function, and its name there. An S4 generic does not say where it is.
package_reference <- function(f, name) {
  own <- if (isNamespace(environment(f))) unname(getNamespaceName(environment(f)))
  for (package in union(own, loadedNamespaces())) {
    home <- asNamespace(package)
    for (known_as in c(name, attr(f, "generic"), if (identical(package, own)) names(home))) {
      if (identical(get0(known_as, home, inherits = FALSE), f)) {
        return(list(package = package, name = known_as))
      }
    }
  }
}

max_constant_bytes <- 1e6

# A function that gives a workspace value back if a model that is fitted to `data` may save it.
value_keeper <- function(data, call) {
  function(value, name) {
    is_plain <- rapply(list(value), function(x) is.null(x) || is.atomic(x) || is.name(x))
    if (!all(is_plain) || utils::object.size(value) > max_constant_bytes) {
      cli_abort(c(
        "A term depends on {.var {name}}, which a model cannot keep.",
        i = "It can keep functions, and vectors or lists of up to 1 MB.",
        i = "Compute the term beforehand, as a column of {.arg data}."
      ), call = call)
    }
    if (any(vapply(constants_in(value), holds_rows, NA, data))) {
      cli_abort(c(
        "A term depends on {.var {name}}, which holds training rows that a model must not save.",
        i = "Work out beforehand what you need from it, as in {.code spread <- IQR(d$pay)}, and use
             only that. Or compute the term beforehand, as a column of {.arg data}."
      ), call = call)
    }
    value
  }
}

# The vectors in a list or in some code.
constants_in <- function(x) {
  if (is.call(x) || is.list(x)) {
    return(unlist(lapply(as.list(unclass(x)), constants_in), FALSE, FALSE))
  }
  if (is.atomic(x)) list(x)
}

# With fewer rows, a vector may well have their number, or their values, by chance.
fewest_rows_to_compare <- 10L

# Whether `x` has a value for each row, or holds most of a column, repeats and all. Values in
# rising order are a list of keys or of breaks, and are not a column by that alone.
holds_rows <- function(x, data) {
  n_rows <- NROW(data)
  if (n_rows < fewest_rows_to_compare) {
    return(length(x) > 2L && any(vapply(data, identical, NA, x)))
  }
  shares_most <- function(column) {
    keys <- unique(as.vector(x))
    counts <- function(values) tabulate(match(as.vector(values), keys), length(keys))
    is.atomic(column) && sum(pmin(counts(x), counts(column))) > 0.8 * length(column)
  }
  NROW(x) == n_rows ||
    length(x) > 0.8 * n_rows && !isFALSE(is.unsorted(x, strictly = TRUE)) &&
      any(vapply(data, shares_most, NA))
}

# Functions and variables are looked up apart, as R does, so `c <- 2` does not hide c().
restore_scope <- function(scope, parent = baseenv()) {
  functions <- new.env(parent = parent)
  env <- new.env(parent = functions)
  for (i in seq_along(scope)) {
    name <- names(scope)[i]
    entry <- scope[[i]]
    object <- if (!is.null(entry$package)) {
      get(entry$name %||% name, asNamespace(entry$package))
    } else if (!is.null(entry$definition)) {
      as.function(entry$definition, restore_scope(entry$scope, env))
    } else {
      entry$value
    }
    assign(name, object, if (is.function(object)) functions else env)
  }
  env
}
