# A draft says what is known before any row has been read. A blueprint adds what rows have taught.
# Both are plain data, and code that takes either calls it a `plan`.
#
#   variables   the raw columns that new data must have; `named` is FALSE if we made the names up
#   width       their number. A matrix without names has only this, and no strings
#   positions   NULL, or where the variables are among `width` columns after butcher dropped some
#   zero_based  for LIBSVM rows, whether their indices start at 0
#   formula     NULL, or see new_formula()
#   response    the label of the formula's response
#   inputs      the labels of what terms are made of: variables, and the formula's calls
#   terms       for each term, the positions of the inputs that it multiplies
#   plain       whether a matrix of the variables is features as it stands, and is read in place
#
# Rows teach these:
#
#   records     see R/input-columns.R
#   full        see full_coding()
#   imputation  see learn_imputation()
#   outcome     a factor response's `levels`, and whether they are `ordered`
#   rows        how many it has learnt from, and whether it was `continued` after the first call
#   curves      see R/input-curves.R
new_draft <- function(variables, named = TRUE, width = length(variables), imputes = FALSE,
                      formula = NULL, response = NULL, inputs = variables, terms = NULL,
                      intercept = TRUE) {
  list(
    variables = variables, named = named, width = width, positions = NULL, zero_based = NULL,
    formula = formula, response = response, inputs = inputs, intercept = intercept,
    terms = terms %||% seq_len(if (is.null(inputs)) width else length(inputs)),
    plain = is.null(formula), imputes = imputes, records = NULL, full = NULL, imputation = NULL,
    outcome = NULL, rows = 0, continued = FALSE, curves = NULL
  )
}

is_draft <- function(plan) {
  is.null(plan$records)
}

# `x` is a data frame or features.
predictors_draft <- function(x, impute, call) {
  if (nrow(x) == 0L || ncol(x) == 0L) {
    cli_abort(
      "{.arg x} must have rows and columns, but it is {nrow(x)} by {ncol(x)}.",
      call = call
    )
  }
  given <- column_names(x)
  named <- has_names(given)
  variables <- if (named || is.data.frame(x)) complete_names(given, ncol(x))
  check_text_not_expanded(x, variables, call)
  check_distinct(variables, "x", call)
  new_draft(variables, named, ncol(x), impute)
}

# The plan of a matrix that has gained columns at its end: new words, or larger LIBSVM indices.
widened <- function(plan, variables, width = length(variables)) {
  wider <- list(variables = variables, inputs = variables, width = width, terms = seq_len(width))
  replace(plan, names(wider), wider)
}

# The blueprint that a draft becomes, or that a model's own grows into, from a tally of rows.
learn_blueprint <- function(plan, tally, outcome, arg, call) {
  is_first <- is_draft(plan)
  records <- replace(as.list(plan$records), names(tally$records), tally$records)
  labels <- names(tally$levels)
  records[labels] <- Map(function(record, levels, label) {
    learn_levels(record, levels, label, plan, tally$rows, call)
  }, records[labels], tally$levels, labels)
  for (label in names(tally$words)) {
    records[[label]]$words <- learn_text(tally$words[[label]], text_input(plan, label, arg, call))
  }
  plan$records <- records
  if (!is.null(tally$forms)) {
    plan$formula$computed[] <- tally$forms[names(plan$formula$computed)]
    plan$formula$response <- tally$forms[[plan$response]] %||% plan$formula$response
  }
  if (is_first) {
    is_additive <- !is.list(plan$terms) && plan$intercept
    plan["full"] <- list(if (!is_additive) full_coding(plan, call))
    plan["outcome"] <- list(if (length(outcome$levels) %in% 1:most_outcome_levels) outcome)
  }
  if (plan$imputes) {
    plan$imputation <- learn_imputation(plan, tally$sample)
  }
  plan$rows <- plan$rows + tally$rows
  plan$continued <- !is_first
  new_blueprint(plan, call)
}

# The blueprint for only the variables that are `used`, or NULL if others are needed to encode them.
# Data without names is still matched by the positions that the columns had in training.
narrowed_blueprint <- function(blueprint, used) {
  if (blueprint$plain && blueprint$named && !blueprint$imputes && !has_curves(blueprint)) {
    narrow <- widened(blueprint, blueprint$variables[used])
    narrow$positions <- (blueprint$positions %||% seq_len(blueprint$width))[used]
    narrow$width <- blueprint$width
    new_blueprint(narrow)
  }
}
