# The data of wide.R: its shapes, and the kinds of input that each shape is given as.

many_class_data <- function(rows, columns, classes) {
  x <- dense_data(rows, columns)$x
  list(x = x, y = max.col(x %*% matrix(stats::rnorm(columns * classes), columns)))
}

# Each text has a made-up word for each entry in a row of sparse data.
text_data <- function(rows) {
  data <- sparse_data(rows, 3e4)
  words <- chartr("0123456789", "aeiostnrlm", 1000L + seq_len(ncol(data$x)))
  entries <- Matrix::summary(data$x)
  texts <- vapply(split(words[entries$j], entries$i), paste, "", collapse = " ", USE.NAMES = FALSE)
  list(x = texts, y = label_by_plane(abs(sign(data$x)), noise = 0.05)$y)
}

# A name that ends in "-x10" has ten times the rows of its namesake.
wide_shapes <- list(
  "ten-rows" = function() dense_data(10, 4),
  small = function() dense_data(2000, 11),
  usual = function() dense_data(5e4, 20),
  "usual-x10" = function() dense_data(5e5, 20),
  "odd-width" = function() dense_data(50001, 131),
  "100-classes" = function() many_class_data(2e4, 37, 100),
  "many-columns" = function() dense_data(200, 20001),
  sparse = function() sparse_data(2e4, 3e4),
  "sparse-x10" = function() sparse_data(2e5, 3e4),
  "text-small" = function() text_data(500),
  text = function() text_data(2e4),
  "text-x10" = function() text_data(2e5)
)

# An input in memory has `x` to predict from, and `given`, the leading arguments of a fit.
plain_input <- function(x, y) list(x = x, given = list(x, y))

formula_input <- function(frame, y, formula = y ~ ., ...) {
  list(x = frame, given = list(formula, cbind(frame, y), ...), formula = TRUE)
}

# A source has `open()`, because some can be read only once, and `read()`, with which its own
# library reads it whole. `paths` is TRUE if it can be sent to another process.
source_input <- function(open, read, formula = y ~ ., paths = FALSE) {
  list(open = open, read = read, formula = formula, paths = paths)
}

csv_input <- function(table, path, formula = y ~ .) {
  data.table::fwrite(table, path)
  read <- function() readr::read_csv(path, show_col_types = FALSE, progress = FALSE)
  source_input(function() csv_chunks(path), read, formula, paths = TRUE)
}

# The next two are NULL when a package is absent.
database_input <- function(table) {
  if (ncol(table) <= 2000L && rlang::is_installed("RSQLite")) {
    database <- DBI::dbConnect(RSQLite::SQLite())
    DBI::dbWriteTable(database, "points", table)
    query <- "SELECT * FROM points"
    source_input(
      function() DBI::dbSendQuery(database, query), function() DBI::dbGetQuery(database, query)
    )
  }
}

parquet_input <- function(table, path) {
  if (rlang::is_installed(c("arrow", "nanoarrow"))) {
    arrow::write_parquet(table, path)
    read <- function() as.data.frame(arrow::read_parquet(path))
    source_input(function() arrow::open_dataset(path), read)
  }
}

dense_inputs <- function(x, y, folder) {
  frame <- as.data.frame(x)
  with_factors <- replace(frame, 1:2, lapply(frame[1:2], cut, breaks = 4L))
  with_times <- frame
  with_times[[1L]] <- as.Date("2020-01-01") + round(300 * x[, 1L])
  with_times[[2L]] <- as.POSIXct("2020-01-01", tz = "UTC") + round(1e7 * x[, 2L])
  with_gaps <- frame
  with_gaps[seq(1L, nrow(x), by = 20L), 1:2] <- NA
  table <- cbind(frame, y)
  list(
    matrix = plain_input(x, y), integers = plain_input(array(as.integer(100 * x), dim(x)), y),
    "data-frame" = plain_input(frame, y), formula = formula_input(frame, y),
    factors = formula_input(with_factors, y), times = formula_input(with_times, y),
    missing = formula_input(with_gaps, y),
    csv = csv_input(table, file.path(folder, "x.csv")),
    "csv-gzip" = csv_input(table, file.path(folder, "x.csv.gz")),
    "csv-times" = csv_input(cbind(with_times, y), file.path(folder, "times.csv")),
    database = database_input(table), parquet = parquet_input(table, file.path(folder, "x.parquet"))
  )
}

sparse_inputs <- function(data, y, folder) {
  path <- write_sparse_text(data, file.path(folder, "x.txt"))
  list(
    dgCMatrix = plain_input(data$x, y),
    dgRMatrix = plain_input(methods::as(data$x, "RsparseMatrix"), y),
    dgTMatrix = plain_input(methods::as(data$x, "TsparseMatrix"), y),
    ngCMatrix = plain_input(methods::as(data$x, "nMatrix"), y),
    libsvm = source_input(function() libsvm_chunks(path), NULL, NULL, paths = TRUE)
  )
}

text_inputs <- function(text, y, folder) {
  frame <- data.frame(text, size = nchar(text))
  list(
    strings = list(x = text, given = list(bag_of_words(text), y)),
    formula = formula_input(frame, y, y ~ bag_of_words(text)),
    "with-number" = formula_input(frame, y, y ~ bag_of_words(text) + size),
    csv = csv_input(cbind(frame, y), file.path(folder, "x.csv"), y ~ bag_of_words(text))
  )
}

# The first input is the baseline of the others.
wide_inputs <- function(data, folder) {
  y <- factor(data$y)
  inputs <- if (is.character(data$x)) {
    text_inputs(data$x, y, folder)
  } else if (is.matrix(data$x)) {
    dense_inputs(data$x, y, folder)
  } else {
    sparse_inputs(data, y, folder)
  }
  Filter(Negate(is.null), inputs)
}
