# What a formula or a model wants of a source. A reader of text needs to know:
#
#   columns   the names to look for in a header, of which those `required` must be there
#   all       whether the other columns are used too, except for those `ignored`
#   label     the column of labels
#   types     the columns' types, where known, as in `cell_types`; `zones` are their time zones
#   levels    for each column, the levels that a model knows
#   texts     the columns that bag_of_words() reads
#   model     TRUE if a fitted model is asking
#   fits      TRUE if the rows are for training
#   written   TRUE to get each row's text too

# A `formula` that travels to workers, with the workspace's functions and small values but not its
# data, and what is `wanted` for it. `others` are the expressions for weights and groups.
portable_formula <- function(formula, others, call) {
  formula <- as_formula(formula, call)
  env <- environment(formula)
  sum <- summands(formula[[3]])
  used <- c(formula[[2]], sum$parts[sum$signs > 0], Filter(is.language, c(others)))
  needs <- free_names(c(used, sum$parts))
  columns <- setdiff(needs$variables, ".")
  objects <- mget(columns, env, ifnotfound = list(NULL), inherits = TRUE)
  is_function <- vapply(objects, is.function, NA)
  is_small <- vapply(objects, function(x) utils::object.size(x) <= max_constant_bytes, NA)
  is_constant <- is_small & !is_function & !vapply(objects, is.null, NA)
  needs$variables <- columns[is_function]
  functions <- restore_scope(capture_scope(needs, env, value_keeper(NULL, call)))
  environment(formula) <- list2env(objects[is_constant], parent = functions)

  label <- if (is.name(formula[[2]])) as.character(formula[[2]])
  texts <- text_variables(formula[[3]])
  list(formula = formula, wanted = list(
    columns = columns, required = union(columns[!is_constant & !is_function], label),
    # Which column get(name) stands for is known only once the header is.
    all = any(c(".", "get", "eval") %in% all.names(formula)),
    ignored = setdiff(as.character(Filter(is.name, sum$parts)), unlist(lapply(used, all.vars))),
    label = label, types = stats::setNames(rep("character", length(texts)), texts), texts = texts,
    fits = TRUE
  ))
}

wanted_by_model <- function(fit) {
  blueprint <- fit$blueprint
  if (!blueprint$named) {
    return(list(all = TRUE, model = TRUE))
  }
  columns <- variable_names(blueprint)
  types <- column_types(blueprint)
  texts <- c(columns[types == "text"], unlist(lapply(input_calls(blueprint), text_variables)))
  types[types == "text"] <- "character"
  records <- column_records(blueprint, columns)
  list(
    columns = columns, required = columns, all = FALSE, types = types[types %in% cell_types],
    zones = lapply(records, `[[`, "zone"), texts = texts, model = TRUE,
    levels = lapply(records, function(record) record$levels %||% record$factor$levels)
  )
}

# How partial_fit() reads a source. `weights` is an expression in the columns, written in `env`.
continued_reading <- function(fit, weights, threads, env = globalenv()) {
  formula <- fit$blueprint$formula
  wanted <- c(wanted_by_model(fit), fits = TRUE)
  wanted$required <- c(wanted$required, formula$label_columns)
  wanted$columns <- c(wanted$required, all.vars(weights))
  wanted$label <- if (is.name(formula$response)) as.character(formula$response)
  # Otherwise a file with only the class "1" of "01", "1" and "other" would give a number.
  if (!identical(label_text(suppressWarnings(as.numeric(fit$classes))), fit$classes)) {
    wanted$types[wanted$label] <- "character"
  }
  list(
    blueprint = fit$blueprint, classes = fit$classes, positive = fit$positive, weights = weights,
    weights_env = env, drops_missing = TRUE, threads = threads, wanted = wanted
  )
}
