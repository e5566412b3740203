# How each tested database spells a model's expressions. An entry is a format for sprintf(), named
# after the function that it writes. Any other function keeps its name and its arguments.
#
#   number_column, ...   a column as a double (NULL for NaN or text), or as text that equals only
#                        the very same text
#   number, string       a constant. `hex` is for a string with a backslash, if that is an escape
#   infinity             absent where a double is always finite
#   defined, decoded     a result with NULL for NaN; a string as the user should get it
#   lacks                the types that a column cannot be declared to have
#   fence                a LIMIT that keeps a subquery from being copied into each use of it
#   ignores_case         whether two column names must differ in more than case
sql_standard <- list(
  `(` = "(%s)", `!` = "NOT %s", is.na = "(%s IS NULL)", `%in%` = "%s IN (%s)",
  ifelse = "CASE (%s) WHEN TRUE THEN %s WHEN FALSE THEN %s END", `^` = "POWER(%s, %s)",
  log = "LN(%s)", pmax = "GREATEST(%s)", pmin = "LEAST(%s)", as.numeric = "CAST(%s AS DOUBLE)",
  nchar = "CAST(LENGTH(%s) AS DOUBLE)", substr = "SUBSTR(%1$s, %2$s, %3$s - %2$s + 1)",
  logical_column = "CAST(%s AS DOUBLE)", number = "%s", string = "%s", defined = "(%s)",
  decoded = "%s", fence = 1e15, ignores_case = TRUE
)

sql_dialects <- list(
  SQLiteConnection = list(
    number_column = "CASE WHEN TYPEOF(%1$s) IN ('integer', 'real') THEN %1$s + 0e0 END",
    text_column = "CAST(%s AS TEXT) COLLATE BINARY",
    # RSQLite stores days since 1970. A larger number counts something else, such as seconds.
    date_column = paste(
      "CASE WHEN %1$s LIKE '____-__-__%%' THEN JULIANDAY(DATE(%1$s)) - 2440587.5",
      "WHEN %1$s + 0 BETWEEN -1e6 AND 1e6 AND TYPEOF(%1$s) <> 'text' THEN %1$s + 0e0 END"
    ),
    # RSQLite's FLOOR() gives an integer, which cannot be very large.
    floor = "CASE WHEN ABS(%1$s) < 1e18 THEN FLOOR(%1$s) + 0e0 ELSE %1$s END",
    log = "LOG(%s)", pmax = "MAX(%s)", pmin = "MIN(%s)", infinity = "9e999",
    logical_column = NULL, lacks = c("logical", "Date")
  ),
  duckdb_connection = list(
    number_column = "NULLIF(CAST(%s AS DOUBLE), 'NaN')", defined = "NULLIF(%s, 'NaN')",
    text_column = "CAST(%s AS TEXT) COLLATE \"binary\"",
    date_column = "DATE_PART('epoch', %s) / 864e2", infinity = "'Infinity'::DOUBLE", fence = NULL
  ),
  PqConnection = list(
    # R gets a REAL as its decimal digits, and a CHAR with its padding.
    number_column = paste(
      "NULLIF(CASE WHEN PG_TYPEOF(%1$s) = 'real'::regtype THEN %1$s::text::float8",
      "ELSE %1$s::float8 END, 'NaN')"
    ),
    text_column = "CASE WHEN %1$s IS NOT NULL THEN CONCAT(%1$s) END COLLATE \"C\"",
    logical_column = "%s::int::float8", date_column = "DATE_PART('epoch', %s) / 86400",
    number = "%s::float8", as.numeric = "(%s)::float8", nchar = "LENGTH(%s)::float8",
    infinity = "'Infinity'::float8", defined = "NULLIF(%s, 'NaN')", ignores_case = FALSE
  ),
  # Text is compared as bytes, because most collations ignore case, accents and final spaces.
  MariaDBConnection = list(
    number_column = "CAST(%s AS DOUBLE)", text_column = "CAST(CONVERT(%s USING utf8mb4) AS BINARY)",
    date_column = "CAST(DATEDIFF(%s, '1970-01-01') AS DOUBLE)",
    string = "_binary %s", hex = "X'%s'", decoded = "CONVERT(%s USING utf8mb4)",
    nchar = "CAST(CHAR_LENGTH(CONVERT(%s USING utf8mb4)) AS DOUBLE)",
    substr = "CAST(SUBSTR(CONVERT(%1$s USING utf8mb4), %2$s, %3$s - %2$s + 1) AS BINARY)"
  )
)

# NULL for any other database, for which dbplyr translates the expression from plain_r().
sql_dialect <- function(connection) {
  engine <- Find(function(class) inherits(connection, class), names(sql_dialects))
  if (!is.null(engine)) {
    c(utils::modifyList(sql_standard, sql_dialects[[engine]]), connection = list(connection))
  }
}

sql_operators <- c(
  `+` = "+", `-` = "-", `*` = "*", `/` = "/", `==` = "=", `!=` = "<>", `<` = "<", `<=` = "<=",
  `>` = ">", `>=` = ">=", `&` = "AND", `|` = "OR", `~` = "THEN"
)

write_sql <- function(x, dialect) {
  if (!is.call(x)) {
    return(toString(vapply(c(x), write_leaf, "", dialect)))
  }
  name <- rlang::call_name(x)
  arguments <- vapply(as.list(x)[-1L], write_sql, "", dialect, USE.NAMES = FALSE)
  if (name %in% names(sql_operators)) {
    return(paste(append(arguments, sql_operators[[name]], length(arguments) - 1L), collapse = " "))
  }
  if (name == "case_when") {
    return(paste("CASE", paste("WHEN", arguments, collapse = " "), "END"))
  }
  if (name %in% c("pmin", "pmax") || is.null(dialect[[name]])) {
    arguments <- toString(arguments)
  }
  do.call(sprintf, as.list(c(dialect[[name]] %||% paste0(toupper(name), "(%s)"), arguments)))
}

# dbplyr would round a number to 15 digits, and write it with the decimal mark of `OutDec`.
write_leaf <- function(x, dialect) {
  escape <- function(x) as.character(dbplyr::escape(x, con = dialect$connection))
  if (is.name(x)) {
    escape(dbplyr::ident(rlang::as_string(x)))
  } else if (is.na(x)) {
    "NULL"
  } else if (is.character(x)) {
    bytes <- charToRaw(enc2utf8(x))
    needs_hex <- !is.null(dialect$hex) && charToRaw("\\") %in% bytes
    text <- if (needs_hex) sprintf(dialect$hex, paste(bytes, collapse = "")) else escape(x)
    sprintf(dialect$string, text)
  } else if (!is.double(x)) {
    as.character(x)
  } else if (is.infinite(x) && !is.null(dialect$infinity)) {
    paste0(if (x < 0) "-", dialect$infinity)
  } else {
    sprintf(dialect$number, sub("^([^e]*)$", "\\1e0", all_digits(x)))
  }
}

# The largest double stands for infinity where there is none.
all_digits <- function(x) {
  sprintf("%.17g", pmin(pmax(x, -.Machine$double.xmax), .Machine$double.xmax))
}

# The expression in functions that both R and dbplyr know. A number that dbplyr would change goes as
# text.
plain_r <- function(x) {
  if (is.double(x) && length(x) == 1L && !is.na(x)) {
    is_kept <- is.finite(x) && identical(suppressWarnings(as.double(as.character(x))), unname(x))
    return(if (is_kept) x else call("as.numeric", all_digits(x)))
  }
  if (!is.call(x)) {
    return(without_backslash(x))
  }
  arguments <- lapply(as.list(x)[-1L], plain_r)
  switch(rlang::call_name(x),
    number_column = call("as.numeric", x[[2L]]),
    logical_column = bquote(as.numeric(ifelse(.(x[[2L]]), 1, 0))),
    text_column = call("as.character", x[[2L]]),
    defined = , decoded = call("(", arguments[[1L]]),
    pmin = , pmax = as.call(c(x[[1L]], arguments, na.rm = TRUE)),
    as.call(c(x[[1L]], arguments))
  )
}

# Some databases read a backslash as an escape, and dbplyr does not double it. The quote after it
# could then end a string early, and the rest of the user's text would run as SQL.
without_backslash <- function(x) {
  unsafe <- grep("\\", as.character(x), fixed = TRUE, value = TRUE)
  if (length(unsafe) > 0L) {
    cli_abort(c(
      "{.val {unsafe[1L]}} has a backslash, which dbplyr cannot quote safely for every database.",
      i = "Rename it and fit again, or use {.fn augment} on SQLite, DuckDB, PostgreSQL or MariaDB."
    ), class = "perceptron_no_sql", call = NULL)
  }
  x
}
