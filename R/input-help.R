#' How data becomes features
#'
#' The same rules hold for [perceptron()], [partial_fit()], streams, shards and
#' [predict()][predict.perceptron].
#'
#' # Columns
#'
#' | Column | Features |
#' |---|---|
#' | Numbers, or a numeric matrix | The numbers |
#' | Logicals | 0 and 1 |
#' | A factor or text | An indicator for each level in use, except the first |
#' | Text inside [bag_of_words()] | One for each word or phrase |
#' | `Date` and `difftime`; `POSIXct` and `hms` | Days; seconds. New data must have the class too |
#'
#' Any other class of numbers or text is read through its own methods, or refused. So an `integer64`
#' gives its values, and the missing codes of an SPSS column are missing. A first fit of 30 or more
#' rows refuses a category in which over 80% of them have a level of their own, such as an Id.
#'
#' New data is matched by column name, and a missing column is an error. Only in a document-term
#' matrix from tm or quanteda does an absent word count 0. A model of a bare vector of texts takes
#' strings, or a column with the name that the vector had.
#'
#' A level or a label may come back in another type, as it does from a file or a database: `"02"` as
#' the number 2, or `TRUE` as 1 or `"T"`. Numbers are refused if no level is a number, or if two are
#' the same number. The empty string is a level, not a missing value.
#'
#' # Labels
#'
#' A blank label is missing. Over 20 different numbers are refused as a quantity, unless they look
#' like numbered classes; [factor()] or `classes` makes them classes. Of two classes the second is
#' positive: for strings, the later in the alphabet. A label that starts with `+` is always positive
#' beside one with `-`. An `x` that still holds the labels, as in `perceptron(d, d$y)`, is refused.
#'
#' # Formulas
#'
#' Formulas work as in [lm()], without [offset()], and may be given as a string. Ordered factors
#' get indicators like any other. Interactions may multiply out to 50,000 terms. A term sees only
#' the functions that its code names directly: write `sapply(x, f)`, and not `sapply(x, "f")`. It
#' does not see your own S3 methods.
#'
#' A row's features never depend on the rows that come with it. [poly()], [scale()] and splines
#' keep what they learnt in training. Other terms that look across rows, such as `I(x - mean(x))` or
#' `cut(x, 3)`, are refused: use fixed numbers, or make a column beforehand. They are found by
#' trying each term on other rows, which cannot catch every function that could be written. A
#' response such as `x > median(x)` can be fitted in memory, but not continued.
#'
#' # Missing values
#'
#' By default a formula drops the rows that have a missing value, and without a formula they are an
#' error. In new data, a missing value or an unseen level gives `NA`.
#'
#' With `impute = TRUE`, only a missing label drops a row, and every new row gets a prediction.
#'
#' * If a column had gaps in training, they get a weight of their own. A category gets the level
#'   `NA`. A number becomes its column's median, and gets an indicator such as `is.na(age)`.
#' * Any other gap, and any unseen level, counts as the average training row. A message tells you if
#'   that happens to most of a column. A missing text counts as a text with no known word.
#'
#' Medians and means come from a fixed sample of up to 4,000 values, and means leave out far
#' outliers. An infinite value is never imputed: it is an error in training, and later gives `NA`.
#'
#' # Rows of weight 0
#'
#' They are dropped before anything is learnt, so the model is the one fitted without them. As with
#' [lm()], [fitted()] covers them and [nobs()] does not.
#'
#' # What a saved model holds
#'
#' [saveRDS()] writes the weights, the classes, the levels and words in use, summaries of the
#' columns, and the formula with the workspace's functions and values that it used. Of `config$cut`
#' it keeps only that element, but **a list that is used in any other way is saved whole**. A term
#' is refused if such a value looks like a column of the training data. Ordered factors that a term
#' reads keep all their levels, and so does a factor response of up to 1,000.
#'
#' It writes no training rows, row names or fitted values, and no part of the call that could hold
#' data or a password. A model keeps those only in the R process that made it, for `plot(fit)`,
#' `predict(fit)`, [fitted()] and [update()]. After [readRDS()], give them the data again.
#'
#' Three kinds of model **do hold training rows** when saved. Kernel and voted models predict from
#' the rows that they made a mistake on. A traced model, which [textbook_perceptron()] makes by
#' default, keeps them all.
#'
#' @name perceptron_input
#' @examples
#' fit <- perceptron(Month > 7 ~ Ozone + Temp, airquality, impute = TRUE)
#' coef(fit)
#' predict(fit, data.frame(Ozone = NA, Temp = 85))
NULL
