# Installs what the tests need, builds what has changed, and runs the test files side by side.
#
#   Rscript tools/test.R [--all] [REGEX]
#
# REGEX chooses test files. A test whose optional package is absent is skipped. The packages that
# take long to compile or need system libraries are installed only with --all, which also tries
# again those that failed to install before. The build is kept in .build/, which is safe to delete.

source("tools/setup.R")
arguments <- commandArgs(trailingOnly = TRUE)
filter <- setdiff(arguments, "--all")
slow_to_install <- c(
  "arrow", "butcher", "caret", "duckdb", "magick", "nanoarrow", "parsnip", "quanteda", "rmarkdown",
  "RMariaDB", "RPostgres", "rsample", "tidypredict", "tune", "vdiffr", "workflows"
)

suggested <- declared_packages("Suggests")
require_packages(c(declared_packages(c("Imports", "LinkingTo")), suggested["testthat"]))

failures <- file.path(".build", paste0(getRversion(), "-failed-to-install.txt"))
failed <- if (file.exists(failures)) readLines(failures) else character()
left_out <- if (!"--all" %in% arguments) c(slow_to_install, failed)
failed <- union(failed, install_missing(suggested[!names(suggested) %in% left_out]))
absent <- missing_packages(suggested)
dir.create(".build", showWarnings = FALSE)
writeLines(intersect(failed, absent), failures)
if (length(absent) > 0L) message("Not installed, so their tests are skipped: ", toString(absent))

# Compiling the R code takes longer than it saves in a few files.
build_checkout(byte_compile = length(filter) == 0L)
run_tests(if (length(filter) > 0L) filter)
