#' Fit a perceptron
#'
#' Fits a classifier for two or more classes to dense or sparse data. The defaults need no tuning,
#' give probabilities, and say how good the model is. [textbook_perceptron()] has the settings of
#' the textbooks.
#'
#' # The default method
#'
#' The columns are standardised. The passive-aggressive rule of type 2 then learns from shuffled
#' rows, and its weights are averaged. Its steps start short and double at each epoch, so stopping
#' early guards against fitting noise.
#'
#' Four runs each leave out a quarter of the rows. The log loss of those rows says when to stop. It
#' also says whether to resist outliers, add an L1 penalty, decorrelate the columns, or change a
#' kernel's width. The model is the mean of the four runs; a kernel is run again on all the rows.
#' The left-out rows then turn the scores into log-odds, and give the figures that `print()` shows.
#'
#' Large data makes its choices on a sample, without L1. It takes one run, which stops when a few
#' left-out rows stop improving. Its steps have a limit, so that wrong labels do little harm. Fewer
#' than 20 rows take one run, and leave none out.
#'
#' # Curves
#'
#' With `curves = TRUE`, each numeric input may have a curve of up to 8 straight pieces, which bend
#' at its quantiles. The score is still a sum with one term for each input, and
#' `plot(fit, "curves")` draws the most important. The left-out rows compare this model with the
#' straight one, and the fit is the better of the two. `print()` says which.
#'
#' * A coefficient such as `age[25,34]` is the slope from 25 to 34.
#' * A curve is flat beyond about the 1st and 99th percentiles of its input, so an outlier in
#'   new data cannot run away. [partial_fit()] keeps the first fit's bends, or its straight lines.
#' * A common code such as -9999 gets one more piece, of its own.
#' * Interactions, terms with several columns, words, and columns that have two values or are 0 in
#'   about 99% of rows stay straight. An outlier can still run away through such a term.
#'
#' # Other rules
#'
#' With a `rule` of your own, the fit trains once, by that rule. So it does, by the plain
#' `rule_online()`, with `standardize = FALSE` or with any `combine` but the average.
#'
#' Such a fit has probabilities only with `probability = TRUE`: see [predict.perceptron()]. That
#' takes further runs, which leave rows out. The intercepts then move, so that the predicted class
#' is the most probable one. With `class_weights` they stay.
#'
#' # Weights, copies and groups
#'
#' A left-out row is a fair test only if training has not seen it in another form.
#'
#' * Copies of a row, as after oversampling, count as one row with their summed weight.
#' * In a table with few kinds of row, such as `as.data.frame(Titanic)`, equal rows are different
#'   cases, and whole `weights` count them. So do shares, if each kind has one row for each class.
#' * Otherwise `weights` are relative: multiplying them all by one number changes nothing.
#' * Rows with the same value of `groups`, such as a patient's visits, are left out together. One
#'   group may have up to 90% of the rows.
#' * In a default fit, `class_weights` are the costs of mistakes. `c(yes = 10)` says that missing a
#'   `"yes"` costs as much as ten false alarms. Their logarithms are added to the intercepts, which
#'   changes the predicted classes but not the probabilities. With another rule, they multiply the
#'   rows' weights.
#'
#' # Which weights are kept
#'
#' * `"average"`: the mean of the weights after every row visited. In a default fit, the later
#'   epochs count for more.
#' * `"last"`: the weights as training left them.
#' * `"best"`: the pocket algorithm, which keeps the weights with the fewest training errors. Up to
#'   5,000 rows times coefficients, every update is a candidate. Above that, the candidates are the
#'   weights that lasted longest in each epoch, and the last.
#' * `"vote"`: all the weights vote, each as many times as the rows it survived (Freund and
#'   Schapire, 1999). Prediction takes time in proportion to the updates, so a large vote measures
#'   its training error on a sample, and has fitted values only if it keeps the training rows.
#'   `validation` watches a linear vote through its average. A vote holds the rows that it made a
#'   mistake on, also when saved.
#'
#' # When training stops
#'
#' `fit$stopped` gives the reason.
#'
#' * `"converged"`: an epoch made no update, and the model gets every training row right. A
#'   penalty keeps changing the weights, so a penalised fit runs all its epochs.
#' * `"cycle"`: with rows in order and the last or best weights, an epoch ended on weights that an
#'   earlier one had, so the run would repeat for ever.
#' * `"validation"`: the held-out error stopped improving. The model is that of its best epoch,
#'   or for a large default fit that of its last.
#' * `"epochs"`: they ran out. This does not mean that the classes cannot be separated:
#'   [separability()] answers that.
#'
#' # Standardising
#'
#' Scaling depends on the values alone, so dense and sparse storage give the same model, up to
#' rounding. Coefficients are always in the data's own units.
#'
#' * A column is centred and divided by its standard deviation. With no intercept, it is only
#'   divided by the root mean square of its non-zero values.
#' * Outliers are values about 20 standard deviations from the bulk of their column, such as the
#'   code -9999. If that predicts left-out rows better, they are left out of the mean and standard
#'   deviation, and their rows take shorter steps. Predictions are still linear in the values, so a
#'   new row with such a value gets an extreme score. If a code means "missing", make it `NA` and
#'   use `impute`. Do so too for a code beyond 1e300, or one in nearly half of the rows.
#' * Columns that are over three quarters zero are not centred, so sparse data stays sparse. Those
#'   of about one size share a scale, which keeps the relative sizes of word counts and tf-idf.
#' * A column that is constant, or varies only by rounding, gets the weight 0.
#' * Data with more than 2,097,152 columns is taken to be hashed, and is not scaled.
#'
#' Training rounds standardised values to about six digits, which halves the memory that it reads.
#'
#' # Options that do not combine
#'
#' `r refused_pairs_table()`
#'
#' @param x A numeric, integer or logical matrix, a data frame, or a sparse matrix from the Matrix
#'   package, with one row per example. [perceptron_input] says how each column is read.
#' @param y A factor, or a vector of character, logical or whole-number labels.
#' @param formula A formula, such as `class ~ .`, or a string that holds one.
#' @param data A data frame with the formula's variables.
#' @param na.action A function, such as [na.omit()], for the rows that have missing values. It gets
#'   a data frame of the label, the inputs and the rows' numbers, and may drop rows or fill gaps.
#' @param rule A learning rule (see [rules]), or `NULL` for the default method.
#' @param combine A string that says which weights are kept: see below.
#' @param epochs A whole number: the most passes over the rows. `NULL` is 14 for the default method,
#'   and otherwise 10 to 50, more for small data.
#' @param shuffle `TRUE` to visit the rows in a new order each epoch. It follows [set.seed()].
#' @param standardize `TRUE` or `FALSE`. `NULL` is `TRUE`.
#' @param intercept `TRUE` to learn an intercept.
#' @param start A numeric vector or matrix of starting weights in the form of [coef()], or `NULL`
#'   for zeros.
#' @param weights A numeric vector with a weight per row, or `NULL`. With a formula it may name a
#'   column of `data`. Rows of weight 0 are left out.
#' @param groups A vector with a value per row, or `NULL`. With a formula it may name a column of
#'   `data`, which `.` then leaves out.
#' @param subset A logical vector, or row numbers or names: the rows to use, as in [glm()].
#' @param class_weights A numeric vector of weights named by class, `"balanced"` to give every class
#'   the same total weight, or `NULL`.
#' @param l1 A number, 0 or more, which sets the weights of useless columns to 0. The default method
#'   may choose a larger one, unless this is 0. `NULL` is none unless it does. Each row pulls the
#'   weights `rate * l1` towards zero, where they stop; for the passive-aggressive rule, `cost` is
#'   the rate. The pull is applied every `10 + ncol(x) %/% 16` rows (Langford, Li and Zhang, 2009),
#'   and once more to an average, so that it too has exact zeros.
#' @param l2 A number, 0 or more. Each row multiplies the weights, but not the intercept, by
#'   `1 - rate * l2` before its update.
#' @param kernel A kernel (see [kernels]), or `NULL` for a linear model. A kernel model holds
#'   training rows, also when saved.
#' @param validation A number from 0 to below 1: the share of each class held out for early
#'   stopping. With `groups`, whole groups are held out.
#' @param patience A whole number: the epochs without a lower held-out error before stopping.
#' @param probability `TRUE` to give probabilities to a fit that is not a default one.
#' @param positive The label of the class that scores above 0, when there are two. `NULL` takes the
#'   second level, as [glm()] does.
#' @param classes A vector of all the labels, if [partial_fit()] will bring some that `y` lacks.
#'   `NULL` keeps the labels in use.
#' @param trace `TRUE` to keep what [training_steps()] and [replay()] need, which includes the
#'   data. `NULL` is `TRUE` for data of up to a million values, the limit for a trace. A
#'   cross-validated default fit has the trace and the `history` of its first run.
#' @param threads A whole number of threads, or `NULL` for the default: see [myPerceptron-package].
#'   It never changes the model.
#' @param impute `TRUE` to train on rows with missing values, and to predict them: see
#'   [perceptron_input].
#' @param curves `TRUE` to let each numeric input have a curve in place of a straight line: see
#'   below.
#' @param ... For a formula, the other arguments above.
#' @return A list of class `perceptron`. [saveRDS()] stores it without the training rows, unless it
#'   is a kernel, voted or traced model: see [perceptron_input]. Its elements include `classes`,
#'   `positive`, `stopped`, `epochs`, `updates`, and `history`, a data frame with each epoch's
#'   `mistakes`, their `loss` (how far they fell short of the margin) and any `validation_error` or
#'   `held_out_log_loss`.
#' @references Freund and Schapire (1999). Large margin classification using the perceptron
#'   algorithm. *Machine Learning* 37, 277-296.
#'
#'   Langford, Li and Zhang (2009). Sparse online learning via truncated gradient. *Journal of
#'   Machine Learning Research* 10, 777-801.
#' @seealso [predict.perceptron()], [plot.perceptron()], [partial_fit()], [perceptron_stream()]
#' @export
#' @examples
#' set.seed(1)
#' fit <- perceptron(Species ~ ., iris)
#' fit
#' coef(fit)
#' predict(fit, iris[c(1, 51, 101), ])
#'
#' perceptron(mtcars[c("wt", "hp")], mtcars$am, class_weights = "balanced")
perceptron <- function(x, ...) {
  UseMethod("perceptron", dispatch_object(x, ...))
}

# A formula given by name decides the method wherever it stands, as in a pipe. So does a
# string that holds one.
dispatch_object <- function(x, ...) {
  position <- match("formula", ...names())
  is_unnamed <- identical((...names() %||% character(...length()))[1L], "")
  if (is.na(position) && is_unnamed && !inherits(x, "formula") && inherits(..1, "formula")) {
    cli_abort(c(
      "The formula must come before the data.",
      i = "Write {.code (y ~ x, data)}, or in a pipe {.code (y ~ x, data = _)}."
    ), call = caller_env())
  }
  object <- if (is.na(position)) x else ...elt(position)
  if (is_formula_text(object)) y ~ x else object
}

#' @rdname perceptron
#' @export
perceptron.default <- function(x, y, rule = NULL, combine = c("average", "last", "best", "vote"),
                               epochs = NULL, shuffle = TRUE, standardize = NULL, intercept = TRUE,
                               start = NULL, weights = NULL, class_weights = NULL, l1 = NULL,
                               l2 = 0, kernel = NULL, validation = 0, patience = 5,
                               probability = FALSE, positive = NULL, classes = NULL, trace = FALSE,
                               threads = NULL, impute = FALSE, groups = NULL, curves = FALSE, ...) {
  check_no_extras(...)
  options <- mget(option_names)
  with_call(fit_predictors(x, y, options), match.call(), "perceptron")
}

#' @rdname perceptron
#' @export
perceptron.formula <- function(formula, data = NULL, ..., weights = NULL, groups = NULL,
                               subset = NULL, na.action = stats::na.omit) {
  options <- fit_options(...)
  fit <- fit_formula(
    formula, data, rlang::enquo(weights), na.action, options,
    groups = rlang::enquo(groups), subset = rlang::enquo(subset)
  )
  with_call(fit, match.call(), "perceptron")
}
