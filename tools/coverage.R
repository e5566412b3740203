# Line coverage of R and C++ by the tests; fails below 95%. Needs covr and gcov.
#
#   Rscript tools/coverage.R [FILE]    FILE receives the lines that no test reached

Sys.setenv(NOT_CRAN = "true")
options(covr.rstudio_source_markers = FALSE)
# covr's own flags include -O0, under which the tests on real data take too long.
options(covr.flags = c(CXX17FLAGS = "-O1 -fno-inline --coverage", LDFLAGS = "--coverage"))
coverage <- covr::package_coverage(line_exclusions = list("R/RcppExports.R", "src/RcppExports.cpp"))
print(coverage)
for (file in commandArgs(trailingOnly = TRUE)) {
  utils::write.csv(covr::zero_coverage(coverage), file, row.names = FALSE)
}
quit(status = as.integer(covr::percent_coverage(coverage) < 95))
