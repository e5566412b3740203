engines <- c("SQLite", "sqlite3", "DuckDB", "PostgreSQL", "MariaDB")

# A connection that closes with the test, or a skip. tools/databases.sh starts the two servers.
local_engine <- function(engine, env = parent.frame()) {
  driver <- c(
    SQLite = "RSQLite", sqlite3 = "RSQLite", DuckDB = "duckdb", PostgreSQL = "RPostgres",
    MariaDB = "RMariaDB"
  )[[engine]]
  folder <- Sys.getenv("MYPERCEPTRON_DATABASES")
  skip_if(engine %in% c("PostgreSQL", "MariaDB") && !nzchar(folder), "No database servers")
  skip_if(engine == "sqlite3" && !sqlite3_has_maths(), "No sqlite3 program with EXP()")
  skip_if_not_installed("dbplyr")
  skip_if_not_installed(driver)
  # Otherwise a driver asks the system for its time zone, which warns in a container.
  withr::local_envvar(TZ = "UTC", .local_envir = env)
  connection <- switch(engine,
    SQLite = DBI::dbConnect(RSQLite::SQLite()),
    sqlite3 = DBI::dbConnect(RSQLite::SQLite(), withr::local_tempfile(.local_envir = env)),
    DuckDB = DBI::dbConnect(duckdb::duckdb()),
    PostgreSQL = DBI::dbConnect(
      RPostgres::Postgres(),
      host = folder, port = 5432, user = "tester", dbname = "postgres"
    ),
    MariaDB = DBI::dbConnect(
      RMariaDB::MariaDB(),
      unix.socket = file.path(folder, "mariadb.sock"), username = "root", dbname = "test",
      group = NULL
    )
  )
  withr::defer(DBI::dbDisconnect(connection), env)
  list(name = engine, connection = connection)
}

sqlite3_has_maths <- function() {
  nzchar(Sys.which("sqlite3")) &&
    system2("sqlite3", input = "SELECT EXP(1);", stdout = FALSE, stderr = FALSE) == 0L
}

# One test for each engine, so that each reports its own skip.
test_on_engines <- function(description, check, on = engines) {
  for (name in on) {
    test_that(paste0(name, ": ", description), {
      withr::local_seed(1)
      engine <- local_engine(name)
      check(engine)
    })
  }
}

# `data` as a table, with a column `id` that keeps the order of its rows. `types` are SQL's.
table_in <- function(engine, data, types = NULL) {
  name <- basename(tempfile("rows"))
  data$id <- seq_len(nrow(data))
  declared <- vapply(data, function(x) DBI::dbDataType(engine$connection, x), "")
  declared[names(types)] <- types
  DBI::dbWriteTable(engine$connection, name, data, field.types = declared)
  dplyr::tbl(engine$connection, name)
}

run_query <- function(engine, query) {
  rows <- if (engine$name == "sqlite3") {
    run_in_sqlite3(engine, dbplyr::sql_render(query))
  } else {
    as.data.frame(dplyr::collect(query))
  }
  rows[order(rows$id), , drop = FALSE]
}

# The program computes the result, and leaves it in the file with all its digits.
run_in_sqlite3 <- function(engine, sql) {
  script <- withr::local_tempfile()
  result <- basename(script)
  writeLines(c(paste("CREATE TABLE", result, "AS"), enc2utf8(sql), ";"), script, useBytes = TRUE)
  file <- shQuote(engine$connection@dbname)
  said <- system2("sqlite3", c("-bail", file), stdin = script, stdout = TRUE, stderr = TRUE)
  if (length(said) > 0L) stop(said[1L])
  DBI::dbGetQuery(engine$connection, paste("SELECT * FROM", result))
}

# "" if the database gives what augment() gives for `data` in R, or else the first difference.
sql_difference <- function(engine, fit, data, table, ...) {
  added <- function(rows) rows[grepl("^[.](pred|score)", names(rows))]
  expected <- added(as.data.frame(suppressMessages(suppressWarnings(augment(fit, data, ...)))))
  found <- added(run_query(engine, augment(fit, table, ...)))
  for (j in seq_along(expected)) {
    same <- if (j == 1L) {
      as.character(found[[j]]) == as.character(expected[[j]])
    } else {
      abs(found[[j]] - expected[[j]]) <= 1e-9 * pmax(1, abs(expected[[j]]))
    }
    row <- which(!same | is.na(found[[j]]) != is.na(expected[[j]]))[1L]
    if (!is.na(row)) {
      return(paste(names(found)[j], "of row", row, "is", found[row, j], "for", expected[row, j]))
    }
  }
  if (identical(dim(found), dim(expected))) "" else "Other rows or columns"
}

expect_same_in_sql <- function(engine, fit, data, table = table_in(engine, data), ...) {
  expect_identical(sql_difference(engine, fit, data, table, ...), "")
}

# A model in which every feature counts, whatever training made of it.
with_random_weights <- function(fit) {
  fit$coefficients[] <- stats::rnorm(length(fit$coefficients))
  fit
}

sql_fit <- function(...) {
  with_random_weights(suppressWarnings(perceptron(..., rule = rule_online(), epochs = 1)))
}
