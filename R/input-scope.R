# A formula may use the workspace's constants and functions. A model keeps no environment, so it
# keeps a scope: a plain list that describes just those objects, from which they are rebuilt.

max_constant_bytes <- 1e6

free_names <- function(expressions) {
  calls <- vapply(expressions, is.call, NA)
  bare <- vapply(expressions[!calls], as.character, "", USE.NAMES = FALSE)
  if (!any(calls)) {
    return(list(functions = character(), variables = unique(bare)))
  }
  body <- as.call(c(as.name("{"), unname(expressions[calls])))
  found <- codetools::findGlobals(as.function(list(body), baseenv()), merge = FALSE)
  list(functions = found$functions, variables = union(bare, found$variables))
}

# `enclosing` holds the functions being described, so that a recursive one ends the descent.
capture_scope <- function(names, env, call, enclosing = list()) {
  objects <- c(
    mget(names$functions, env, mode = "function", ifnotfound = list(NULL), inherits = TRUE),
    mget(names$variables, env, ifnotfound = list(NULL), inherits = TRUE)
  )
  found <- vapply(names(objects), exists, NA, envir = env)
  is_enclosing <- vapply(seq_along(objects), function(i) {
    is.function(objects[[i]]) && identical(objects[[i]], enclosing[[names(objects)[i]]])
  }, NA)
  objects <- objects[found & !is_enclosing]
  Map(function(object, name) capture_object(object, name, call, enclosing), objects, names(objects))
}

capture_object <- function(object, name, call, enclosing) {
  if (!is.function(object)) {
    check_constant(object, name, call)
    return(list(value = object))
  }
  if (is.primitive(object)) {
    return(list(value = object))
  }
  home <- environment(object)
  if (isNamespace(home) && identical(object, home[[name]])) {
    return(list(package = unname(getNamespaceName(home))))
  }
  object_names <- codetools::findGlobals(object, merge = FALSE)
  enclosing[[name]] <- object
  list(
    definition = as.list(utils::removeSource(object)),
    scope = capture_scope(object_names, home, call, enclosing)
  )
}

check_constant <- function(object, name, call) {
  if (!is_plain_data(object) || utils::object.size(object) > max_constant_bytes) {
    cli_abort(c(
      "{.arg formula} depends on {.var {name}}, which a model cannot keep.",
      i = "It can keep functions, and vectors or lists of up to 1 MB.",
      i = "Compute the term beforehand, as a column of {.arg data}."
    ), call = call)
  }
}

is_plain_data <- function(x) {
  is.null(x) || is.atomic(x) || (is.list(x) && all(vapply(unclass(x), is_plain_data, NA)))
}

# Functions and variables are looked up apart, as R does, so `c <- 2` does not hide c().
restore_scope <- function(scope, parent = baseenv()) {
  functions <- new.env(parent = parent)
  env <- new.env(parent = functions)
  for (i in seq_along(scope)) {
    name <- names(scope)[i]
    entry <- scope[[i]]
    object <- if (!is.null(entry$package)) {
      get(name, asNamespace(entry$package))
    } else if (!is.null(entry$definition)) {
      as.function(entry$definition, restore_scope(entry$scope, env))
    } else {
      entry$value
    }
    assign(name, object, if (is.function(object)) functions else env)
  }
  env
}
