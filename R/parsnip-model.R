#' A perceptron for tidymodels
#'
#' Specifies a parsnip model whose engine is [perceptron()]. Each argument below can be marked with
#' `tune()`, and `NULL` leaves it at `perceptron()`'s default. The ranges of `epochs` and
#' `l1` run from the default model to a strongly regularised one. `penalty` hardly changes it.
#'
#' Other arguments of `perceptron()` go in `parsnip::set_engine("myPerceptron", ...)`. The engine
#' sets `probability = TRUE`, so that a fit with a `margin` or a `rule` also has the probabilities
#' that tune needs. Case weights and sparse data are supported.
#'
#' Rows with a missing value are left out of the fit, and are predicted as `NA`. With the engine
#' argument `impute = TRUE` they are filled in instead. Use a workflow or `parsnip::fit_xy()` for
#' that, because `parsnip::fit()` drops them before the engine sees them. `fit_xy()` and
#' `workflows::add_variables()` take numeric columns only.
#'
#' A formula with [bag_of_words()] goes in `parsnip::fit()`, or in `workflows::add_model(formula =
#' )` beside `workflows::add_variables()`. [perceptron()] then reads the whole formula itself, and
#' each resample learns its own vocabulary.
#'
#' `parsnip::extract_fit_engine()` gives the model for [var_imp()][var_imp.perceptron] and
#' [contributions()]. Its inputs are the columns that tidymodels made, with one for each level of a
#' factor.
#'
#' @param mode A string: only `"classification"`.
#' @param engine A string: only `"myPerceptron"`.
#' @param epochs A whole number: the most passes over the data.
#' @param margin A number: the `margin` of [rule_online()], which then replaces the default method.
#' @param penalty A number below 1: the `l2` penalty.
#' @param rbf_sigma A number: the `gamma` of [kernel_rbf()]. `NULL` gives a linear model.
#' @param l1 A number: the `l1` penalty, which sets the weights of useless inputs to 0.
#' @param object A specification from `perceptron_model()`.
#' @param parameters A one-row data frame or a named list of new values.
#' @param fresh `TRUE` to replace all arguments, `FALSE` to change only those given.
#' @param ... Engine arguments to change.
#' @return A parsnip model specification.
#' @examplesIf rlang::is_installed("parsnip")
#' specification <- perceptron_model(epochs = 20)
#' fit <- parsnip::fit(specification, Species ~ ., iris)
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#' @export
perceptron_model <- function(mode = "classification", engine = "myPerceptron", epochs = NULL,
                             margin = NULL, penalty = NULL, rbf_sigma = NULL, l1 = NULL) {
  rlang::check_installed("parsnip", version = "1.3.0")
  arguments <- list(
    epochs = rlang::enquo(epochs), margin = rlang::enquo(margin),
    penalty = rlang::enquo(penalty), rbf_sigma = rlang::enquo(rbf_sigma), l1 = rlang::enquo(l1)
  )
  parsnip::new_model_spec(
    "perceptron_model", arguments,
    eng_args = NULL, mode = mode, method = NULL, engine = engine
  )
}

#' @rdname perceptron_model
#' @export
update.perceptron_model <- function(object, parameters = NULL, epochs = NULL, margin = NULL,
                                    penalty = NULL, rbf_sigma = NULL, fresh = FALSE, l1 = NULL,
                                    ...) {
  changes <- list(
    epochs = rlang::enquo(epochs), margin = rlang::enquo(margin),
    penalty = rlang::enquo(penalty), rbf_sigma = rlang::enquo(rbf_sigma), l1 = rlang::enquo(l1)
  )
  parsnip::update_spec(object, parameters, changes, fresh, "perceptron_model", ...)
}

# Two of the tunable numbers reach perceptron() inside a rule and a kernel.
#' @exportS3Method parsnip::translate
translate.perceptron_model <- function(x, engine = x$engine, ...) {
  x <- parsnip::translate.default(x, engine, ...)
  arguments <- x$method$fit$args
  wrap <- function(arguments, from, into, constructor, parameter) {
    if (is.null(arguments[[from]])) {
      return(arguments)
    }
    if (into %in% names(arguments)) {
      cli_abort("Give {.arg {from}} or the engine argument {.arg {into}}, not both.", call = NULL)
    }
    value <- stats::setNames(arguments[from], parameter)
    arguments[[into]] <- rlang::call2(constructor, !!!value, .ns = "myPerceptron")
    arguments[names(arguments) != from]
  }
  arguments <- wrap(arguments, "margin", "rule", "rule_online", "margin")
  x$method$fit$args <- wrap(arguments, "rbf_sigma", "kernel", "kernel_rbf", "gamma")
  # augment() asks for every type of prediction that the specification lists.
  if (isFALSE(rlang::eval_tidy(arguments$probability))) {
    x$method$pred$prob <- NULL
  }
  x
}

# parsnip drops incomplete rows as it reads a formula, but not their weights.
#' @exportS3Method generics::fit
fit.perceptron_model <- function(object, formula, data, case_weights = NULL, ...) {
  is_marked <- is.list(data) && any(vapply(data, inherits, NA, "bag_of_words"))
  if (rlang::is_formula(formula) && (is_marked || "bag_of_words" %in% all.names(formula))) {
    return(fit_text_formula(object, formula, data, case_weights))
  }
  if (!is.null(case_weights) && rlang::is_formula(formula) && anyNA(data)) {
    check_row_count(case_weights, nrow(data), "weights", current_env())
    kept <- stats::complete.cases(stats::model.frame(formula, data, na.action = stats::na.pass))
    data <- data[kept, , drop = FALSE]
    case_weights <- case_weights[kept]
  }
  parsnip::fit.model_spec(object, formula, data, case_weights, ...)
}

# parsnip would make a category of each whole text, so perceptron() reads this formula itself.
fit_text_formula <- function(spec, formula, data, case_weights, call = caller_env()) {
  # A recipe makes a factor of strings, and then NA of each new one. add_formula() makes indicators.
  for (term in as.list(attr(stats::terms(formula, allowDotAsName = TRUE), "variables"))) {
    columns <- data[intersect(all.vars(term), names(data))]
    if ("bag_of_words" %in% all.names(term) && all(vapply(columns, is.factor, NA))) {
      cli_abort(c(
        "{.code {deparse1(term)}} needs a column of strings, not a factor or its indicators.",
        i = "In a workflow, use {.fn add_variables}. Or give {.fn add_recipe} the argument
             {.code blueprint = hardhat::default_recipe_blueprint(strings_as_factors = FALSE)}."
      ), call = call)
    }
  }
  y <- eval(rlang::f_lhs(formula), data, environment(formula))
  if (!is.factor(y)) {
    cli_abort("For parsnip, the outcome must be a factor, not {describe(y)}.", call = call)
  }
  spec <- parsnip::translate(spec)
  spec$method$fit$interface <- "formula"
  options <- spec$method$fit$args
  options[spec$method$fit$protect] <- NULL
  options$weights <- if (!is.null(case_weights)) quote(as.double(.env$case_weights))
  fitting <- rlang::call2("perceptron", quote(formula), quote(data), !!!options)
  took <- system.time(fit <- rlang::eval_tidy(fitting), gcFirst = FALSE)
  structure(class = c("_perceptron", "model_fit"), list(
    lvl = levels(y), ordered = is.ordered(y), spec = spec, fit = fit,
    preproc = list(y_var = all.vars(formula[[2L]])), elapsed = list(elapsed = took, print = FALSE)
  ))
}

# A workflow comes here instead, with its incomplete rows.
#' @exportS3Method parsnip::fit_xy
fit_xy.perceptron_model <- function(object, x, y, case_weights = NULL, ...) {
  is_complete <- stats::complete.cases(y)
  if (NROW(x) == length(is_complete) && !isTRUE(rlang::eval_tidy(object$eng_args$impute))) {
    is_complete <- is_complete & has_no_gap(x)
  }
  if (NROW(x) == length(is_complete) && !all(is_complete)) {
    x <- x[is_complete, , drop = FALSE]
    y <- take_rows(list(y), is_complete)[[1L]]
    case_weights <- case_weights[is_complete]
  }
  parsnip::fit_xy.model_spec(object, x, y, case_weights, ...)
}

# Only the columns that have a gap are read, so that the sparse ones of a recipe stay sparse.
has_no_gap <- function(x) {
  if (!is.data.frame(x)) {
    return(Matrix::rowSums(is.na(x)) == 0)
  }
  Reduce(`&`, lapply(Filter(anyNA, as.list(x)), stats::complete.cases), TRUE)
}
