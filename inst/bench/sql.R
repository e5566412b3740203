# Times augment() on PostgreSQL against a query written by hand, for 100,000 rows of 20 columns and
# 4 classes. Each query stores its result in a table, so no time goes to sending rows to R.
#
#   tools/databases.sh Rscript inst/bench/sql.R

library(myPerceptron)
database <- DBI::dbConnect(
  RPostgres::Postgres(),
  host = Sys.getenv("MYPERCEPTRON_DATABASES", NA), port = 5432, user = "tester", dbname = "postgres"
)
set.seed(1)
rows <- as.data.frame(matrix(rnorm(1e5 * 20), ncol = 20, dimnames = list(NULL, paste0("x", 1:20))))
fit <- perceptron(rows, max.col(rows[1:4] + rnorm(4e5)), probability = TRUE)
table <- dplyr::copy_to(database, rows, "points")

# The same columns as augment() adds, with no care for NaN, infinities or overflow.
weights <- coef(fit) * fit$calibration$parameters[1]
scores <- apply(weights, 2, function(w) {
  paste(sprintf("%.17g::float8%s", w, c("", paste(" *", names(rows)))), collapse = " + ")
})
classes <- paste0("WHEN s", 1:4, " THEN '", 1:4, "'", collapse = " ")
probabilities <- sprintf("EXP(s%1$d) / (EXP(s1) + EXP(s2) + EXP(s3) + EXP(s4)) AS p%1$d", 1:4)
by_hand <- paste(
  "SELECT *, CASE GREATEST(s1, s2, s3, s4)", classes, "END AS class,", toString(probabilities),
  "FROM (SELECT *,", toString(paste0(scores, " AS s", 1:4)), "FROM points OFFSET 0) AS scored"
)

seconds <- function(sql) {
  on.exit(DBI::dbExecute(database, "DROP TABLE result"))
  system.time(DBI::dbExecute(database, paste("CREATE TEMP TABLE result AS", sql)))[["elapsed"]]
}
queries <- c(augment = as.character(dbplyr::sql_render(augment(fit, table))), by_hand = by_hand)
best <- apply(replicate(5, vapply(queries, seconds, 1)), 1, min)
print(round(c(best, ratio = best[["augment"]] / best[["by_hand"]]), 3))
DBI::dbDisconnect(database)
