# The settings that depend on the data. inst/bench/accuracy.R measures what they achieve.

default_epochs <- function(n_rows, settings) {
  if (!is.null(settings$kernel)) {
    return(if (n_rows > 20000) 3 else 10)
  }
  min(max(ceiling(3e5 / n_rows), 10), 50)
}

# A margin has a natural size only on standardised columns: a typical row's squared length.
default_rule <- function(n_columns, settings) {
  if (!settings$standardize || settings$combine != "average") {
    return(rule_online())
  }
  kernel <- settings$kernel
  squared_length <- switch(kernel$name %||% "linear",
    linear = n_columns + 1,
    rbf = 1,
    polynomial = (kernel$gamma * n_columns + kernel$offset)^kernel$degree + (kernel$offset == 0)
  )
  rule_online(margin = squared_length)
}

default_gamma <- function(total_variance) {
  if (total_variance > 0) 2 / total_variance else 1
}
