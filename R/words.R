# Numbers and phrases for pictures, tables and printed results. Every fixed word passes through
# gettext(), and has its Japanese in po/R-ja.po. A sentence is translated whole, because the order
# of its words differs.

short_number <- function(x, digits = 3) {
  vapply(x, format, "", digits = digits, scientific = 5, USE.NAMES = FALSE)
}

vector_text <- function(values, fit = NULL, digits = 4) {
  decimals <- short_number(zapsmall(values, 14), digits)
  paste0("(", toString(fraction_text(values, fraction_denominator(fit), decimals)), ")")
}

# An exact run in thirds is written in thirds, and one in decimals stays in decimals.
fraction_denominator <- function(fit) if (!is.null(fit$settings$divisor)) exact_denominator(fit)

# The values that are fractions with this `denominator`, in lowest terms, or else `otherwise`.
fraction_text <- function(values, denominator, otherwise) {
  above <- round(values * denominator)
  at <- which(abs(values - above / denominator) < 1e-12 * abs(values) & values != round(values))
  common <- vapply(abs(above[at]), greatest_divisor, 1, denominator)
  replace(otherwise, at, sprintf("%.0f/%.0f", above[at] / common, denominator / common))
}

greatest_divisor <- function(a, b) if (b > 0) greatest_divisor(b, a %% b) else a

# ngettext() takes only counts that fit an integer.
plural <- function(n) min(n, .Machine$integer.max)

rows_text <- function(n) sprintf(ngettext(plural(n), "%s row", "%s rows"), show_count(n))

updates_text <- function(n) sprintf(ngettext(plural(n), "%s update", "%s updates"), show_count(n))

describe_ending <- function(fit) {
  epochs <- sprintf(ngettext(plural(fit$epochs), "%s epoch", "%s epochs"), show_count(fit$epochs))
  sentence <- switch(fit$stopped,
    converged = gettext("Converged after %s and %s."),
    cycle = gettext("Returned to earlier weights after %s and %s."),
    validation = gettext("Held-out error stopped improving after %s and %s."),
    gettext("Stopped without converging after %s and %s.")
  )
  sprintf(sentence, epochs, updates_text(fit$updates))
}
