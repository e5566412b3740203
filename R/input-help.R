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
#' Any other class of numbers or text is read through its own methods. So an `integer64` gives its
#' values, and the missing codes of an SPSS column are missing. A class that cannot be read is
#' refused.
#'
#' A first fit refuses a categorical column if it has 30 or more rows and over 80% of them have a
#' level of their own. It is then an Id or free text, so nearly every new row's level would be new.
#'
#' New data is matched by column name, and a missing column is an error. The exception is a
#' document-term matrix from tm or quanteda: there a word that is absent counts 0.
#'
#' A level may come back in another type, as it does from a file or a database: `"02"` as the number
#' 2, or `TRUE` as 1 or `"T"`. Dates in place of levels are an error. So are numbers, such as a
#' factor's codes, if no level is a number or if two are the same number. The empty string is a
#' level, not a missing value.
#'
#' # Formulas
#'
#' Formulas work as in [lm()], without [offset()], and may be given as a string. Ordered factors
#' get indicators like any other. Interactions may multiply out to 50,000 terms.
#'
#' A row's features never depend on the rows that come with it. [poly()], [scale()] and splines
#' keep what they learnt in training. Other terms that look across rows, such as `I(x - mean(x))`,
#' `cut(x, 3)` or `scale(poly(x, 2))`, are refused: use fixed numbers, or make a column beforehand.
#' They are found by trying each term on other sets of rows, which cannot catch every function that
#' could be written. A response such as `x > median(x)` can be fitted in memory, but not continued.
#'
#' # Missing values
#'
#' By default a formula drops the rows that have a missing value, and without a formula they are an
#' error. In new data, a missing value or an unseen level gives `NA`.
#'
#' With `impute = TRUE`, only a missing label drops a row, and every new row gets a prediction.
#'
#' * A missing number becomes its column's median in the first fit. In long data, this is the
#'   median of a fixed sample of up to 4,000 values. If training had a
#'   missing value there, the model also gets an indicator, such as `is.na(age)`.
#' * A missing or unseen category is one more level, `NA`. If training had no such row, this level
#'   has no weight of its own, and counts as the first level does.
#'
#' An infinite value is never imputed. It is an error in training, and gives `NA` in new data.
#'
#' # Rows of weight 0
#'
#' They are dropped before anything is learnt, so the model is the one fitted without them. As with
#' [lm()], [fitted()] covers them and [nobs()] does not.
#'
#' # What a saved model holds
#'
#' [saveRDS()] writes the weights, the classes, the levels and words in use, summaries of the
#' columns, and the formula with the workspace's functions and values that it used: of
#' `config$cut`, only that element. A factor response of up to 1,000 levels keeps them all, so that
#' predictions can be compared with it.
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
