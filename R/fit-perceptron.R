#' Fit a perceptron
#'
#' Fits a classifier for two or more classes to dense or sparse data. The defaults need no tuning:
#' columns are standardised in a way that resists outliers, rows are shuffled, the weights are
#' averaged, and the fit chooses its own margin and L1 penalty. [textbook_perceptron()] has the
#' settings of the textbooks.
#'
#' # The default rule
#'
#' With `rule = NULL`, a standardised and averaged fit uses `rule_passive_aggressive(type = 2)`. Its
#' steps shrink as a row nears the margin, so it ranks rare classes well. A lower `cost` acts as a
#' wider margin, which guards against fitting noise. `print()` gives the margin in steps: about how
#' many updates a typical row would need to reach it.
#'
#' Small or wide data is cross-validated: short runs try three margins and up to three L1 penalties,
#' and the fit takes the one with the best area under the ROC curve. In wide data, the left-out
#' rows also set the intercepts. There are no trials if the rows outside the largest class number
#' 30 or more for each weight, or for more than 50,000 rows, or for a large matrix of words.
#'
#' These fits use `rule_online()` instead, with a margin of a typical row's squared length:
#'
#' * those with a `kernel`, `class_weights`, a `start`, or an `l1` or `l2` above 0;
#' * fewer than 20 rows, or one of `classes` that has no rows yet;
#' * tall data with no rare class, from 4 million non-zero values, or from 10,000 rows of three or
#'   more classes;
#' * [bag_of_words()], with a margin four times as wide, or eight for three or more classes.
#'
#' A fit that is not standardised, or not averaged, uses the plain `rule_online()`.
#'
#' # Which weights are kept
#'
#' * `"average"`: the mean of the weights after every row visited.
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
#' * `"validation"`: the held-out error stopped improving. The model is that of its best epoch.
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
#' * Outliers, codes such as -9999 and the end of a very heavy tail are left out of that mean and
#'   standard deviation, and their rows take shorter steps. If they are more than a few, a trial run
#'   first checks that this helps. Predictions are still linear in the values, so a new row with
#'   such a value gets an extreme score. If a code means "missing", make it `NA` and use `impute`.
#'   Do so too for a code beyond 1e300, or one in over a quarter of the rows, which is not found.
#' * Columns that are over three quarters zero are not centred, so sparse data stays sparse. They
#'   share one scale, which keeps the relative sizes of word counts and tf-idf. One that is over
#'   eight times off that scale gets its own, and with a kernel they all do.
#' * A column that is constant, or varies only by rounding, gets the weight 0.
#' * The terms of [bag_of_words()] keep their relative sizes. Data with more than 2,097,152 columns
#'   is taken to be hashed, and is not scaled.
#'
#' Training rounds standardised values to 21 significant bits, about six digits, which halves the
#' memory that it reads.
#'
#' # Probabilities
#'
#' `probability = TRUE` fits a slope and an offset for each class to the scores: see
#' [predict.perceptron()]. The scores come from runs that left those rows out, except in tall data,
#' which a linear model cannot overfit. The offsets are moved into the intercepts, so the predicted
#' class is the most probable one. With `class_weights` the intercepts stay, and the probabilities
#' still estimate the classes' real shares.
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
#' @param rule A learning rule (see [rules]), or `NULL` to let the fit choose: see below.
#' @param combine A string that says which weights are kept: see below.
#' @param epochs A whole number: the most passes over the rows. `NULL` chooses 10 to 50, more for
#'   small data, and up to 1,000 for a table of counts.
#' @param shuffle `TRUE` to visit the rows in a new order each epoch. It follows [set.seed()].
#' @param standardize `TRUE` or `FALSE`. `NULL` is `TRUE`.
#' @param intercept `TRUE` to learn an intercept.
#' @param start A numeric vector or matrix of starting weights in the form of [coef()], or `NULL`
#'   for zeros.
#' @param weights A numeric vector with a weight per row, which multiplies its step, or `NULL`.
#'   With a formula it may name a column of `data`. Rows of weight 0 are left out. Whole numbers in
#'   a table of counts, such as `as.data.frame(Titanic)`, act as repeated rows. So do its shares.
#' @param class_weights A numeric vector of weights named by class, `"balanced"` to give every class
#'   the same total, or `NULL`.
#' @param l1 A number, 0 or more, or `NULL` for none unless the default rule chooses one. Each row
#'   pulls the weights `rate * l1` towards zero, where they stop; for the passive-aggressive rule it
#'   is `cost * l1`. The pull is applied every `10 + ncol(x) %/% 16` rows (Langford, Li and Zhang,
#'   2009), and once more to an average, so that it too has exact zeros.
#' @param l2 A number, 0 or more. Each row multiplies the weights, but not the intercept, by
#'   `1 - rate * l2` before its update.
#' @param kernel A kernel (see [kernels]), or `NULL` for a linear model. A kernel model holds
#'   training rows, also when saved.
#' @param validation A number from 0 to below 1: the share of each class held out for early
#'   stopping.
#' @param patience A whole number: the epochs without a lower held-out error before stopping.
#' @param probability `TRUE` to calibrate probabilities: see below.
#' @param positive The label of the class that scores above 0, when there are two. `NULL` takes the
#'   second level, as [glm()] does.
#' @param classes A vector of all the labels, if [partial_fit()] will bring some that `y` lacks.
#'   `NULL` keeps the labels in use.
#' @param trace `TRUE` to keep what [training_steps()] and [replay()] need, which includes the
#'   data. `NULL` is `TRUE` for data of up to a million values, the limit for a trace.
#' @param threads A whole number of threads, or `NULL` for the default: see [myPerceptron-package].
#'   It never changes the model.
#' @param impute `TRUE` to train on rows with missing values, and to predict them: see
#'   [perceptron_input].
#' @param ... For a formula, the other arguments above.
#' @return A list of class `perceptron`. [saveRDS()] stores it without the training rows, unless it
#'   is a kernel, voted or traced model: see [perceptron_input]. Its elements include `classes`,
#'   `positive`, `stopped`, `epochs`, `updates`, and `history`, a data frame with each epoch's
#'   `mistakes`, their `loss` (how far they fell short of the margin) and any `validation_error`.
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
                               threads = NULL, impute = FALSE, ...) {
  check_no_extras(...)
  options <- mget(setdiff(names(formals()), c("x", "y", "...")))
  with_call(fit_predictors(x, y, options), match.call(), "perceptron")
}

#' @rdname perceptron
#' @export
perceptron.formula <- function(formula, data = NULL, ..., weights = NULL,
                               na.action = stats::na.omit) {
  options <- fit_options(...)
  fit <- fit_formula(formula, data, rlang::enquo(weights), na.action, options)
  with_call(fit, match.call(), "perceptron")
}
