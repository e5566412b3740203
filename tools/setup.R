# Installs dependencies and the package, and runs its tests, with base R alone and without root.

# The packages that DESCRIPTION names in `fields`, each with its lowest version.
declared_packages <- function(fields) {
  text <- stats::na.omit(read.dcf("DESCRIPTION", fields)[1L, ])
  entries <- trimws(unlist(strsplit(text, ","), use.names = FALSE))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

missing_packages <- function(wanted) {
  present <- function(name) {
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= wanted[[name]]
  }
  Filter(Negate(present), names(wanted))
}

# Installs only what is absent or too old, so that an older R keeps the versions that suit it
# (the newest Matrix needs R 4.4). Returns the names that are still missing.
install_missing <- function(wanted) {
  missing <- missing_packages(wanted)
  if (length(missing) > 0L) {
    use_writable_library()
    use_cran_mirror()
    # Without this, the fs package wants libuv's headers from the system.
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
    utils::install.packages(missing, Ncpus = cores())
  }
  missing_packages(wanted)
}

require_packages <- function(wanted) {
  missing <- install_missing(wanted)
  if (length(missing) > 0L) {
    stop("Could not install ", toString(missing), " for R ", getRversion(), ". The reason is ",
         "above; your system's package manager may have a version that suits.", call. = FALSE)
  }
}

# A script cannot ask which mirror to use, so it takes R's first unless the user has set one.
use_cran_mirror <- function() {
  if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
}

cores <- function() max(1L, parallel::detectCores(), na.rm = TRUE)

# Child processes see the library too.
use_library <- function(path) {
  dir.create(path, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(path, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

use_writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    use_library(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep, fixed = TRUE)[[1L]][1L])
  }
}

# Fills a folder with links to the packages that the smallest check needs, and to no others.
link_minimal_library <- function(path) {
  wanted <- c(declared_packages(c("Imports", "LinkingTo")),
              declared_packages("Suggests")[c("testthat", "knitr", "rmarkdown")])
  require_packages(wanted)
  installed <- utils::installed.packages()
  installed <- installed[!duplicated(rownames(installed)), ]
  needed <- tools::package_dependencies(names(wanted), installed, recursive = TRUE)
  # What a package only links to need not be installed.
  needed <- intersect(c(names(wanted), unlist(needed)), rownames(installed))
  dir.create(path)
  stopifnot(file.symlink(find.package(setdiff(needed, dir(.Library))), path))
}

# Installs a package's folder in the first library. Vignettes are left out, so pandoc is not needed.
install_folder <- function(folder, options) {
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", cores()))
  library <- paste0("--library=", shQuote(.libPaths()[1L]))
  if (tools::Rcmd(c("INSTALL", options, library, shQuote(folder))) != 0L) {
    stop("myPerceptron did not install; the reason is above.", call. = FALSE)
  }
}

# The folder that keeps a build between runs. It differs with all that changes the compiled code
# and that make does not watch.
build_folder <- function() {
  settings <- tempfile()
  versions <- lapply(names(declared_packages("LinkingTo")), utils::packageVersion)
  makevars <- lapply(c("src/Makevars", tools::makevars_user()), readLines)
  dput(list(R.home(), R.version$platform, versions, makevars), settings)
  file.path(".build", paste0(getRversion(), "-", substr(tools::md5sum(settings), 1L, 8L)))
}

# Copies only the files that differ, so that make compiles only what depends on them.
copy_changes <- function(parts, to) {
  sources_in <- function(root) {
    files <- dir(root, recursive = TRUE)
    files[sub("/.*", "", files) %in% parts & !grepl("[.](o|so|dll)$", files)]
  }
  files <- sources_in(".")
  unlink(file.path(to, setdiff(sources_in(to), files)))
  copies <- file.path(to, files)
  differs <- !file.exists(copies) | tools::md5sum(files) != tools::md5sum(copies)
  lapply(unique(dirname(copies)), dir.create, showWarnings = FALSE, recursive = TRUE)
  stopifnot(file.copy(files[differs], copies[differs], overwrite = TRUE, copy.mode = FALSE))
}

# Brings the kept build up to date, and puts its library first. Returns its folder.
build_checkout <- function(byte_compile = FALSE) {
  require_packages(declared_packages(c("Imports", "LinkingTo")))
  folder <- build_folder()
  copy <- file.path(folder, "source")
  copy_changes(c("DESCRIPTION", "NAMESPACE", "R", "inst", "src"), copy)
  use_library(file.path(folder, "library"))
  # A lock would outlive an interrupted run, and stop the next.
  install_folder(copy, c("--no-docs", "--no-test-load", "--no-lock",
                         if (!byte_compile) "--no-byte-compile"))
  invisible(folder)
}

# Tests the installed package, and ends R with the result as its status.
run_tests <- function(filter = NULL) {
  # The tests run from a copy, because testthat deletes the snapshots of those that are skipped.
  stopifnot(file.copy("tests/testthat", tempdir(), recursive = TRUE))
  Sys.setenv(NOT_CRAN = "true", TESTTHAT_PARALLEL = Sys.getenv("TESTTHAT_PARALLEL", "true"),
             TESTTHAT_CPUS = Sys.getenv("TESTTHAT_CPUS", parallelly::availableCores()))
  results <- as.data.frame(testthat::test_dir(
    file.path(tempdir(), "testthat"), filter = filter, package = "myPerceptron",
    load_package = "installed", reporter = "check", stop_on_failure = FALSE
  ))
  failed <- results$failed > 0L | results$error
  skipped <- results$skipped & !failed
  cat(sprintf("%d passed, %d failed, %d skipped\n", sum(!failed & !skipped), sum(failed),
              sum(skipped)))
  quit(status = as.integer(any(failed)))
}
