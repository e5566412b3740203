#!/usr/bin/env bash
# R CMD build, then R CMD check.
#
#   tools/check.sh [--clang] [--minimal] [options for R CMD check]
#
# By default it is CRAN's check, and needs every suggested package: `Rscript tools/test.R --all`
# installs them. Any error, warning or note fails the script.
# With --minimal, R sees only its own packages, the Imports, testthat, knitr and rmarkdown. Then
# there must be no error or warning; notes about the absent packages are expected.
source "$(dirname "$0")/common.sh"
if [ "${1:-}" = --clang ]; then
  # R's own flags may be ones that only its GCC knows.
  use_makevars 'CXX17 = clang++' 'CXX17FLAGS = -g -O2' 'CPPFLAGS ='
  shift
fi

# Debug symbols, which R adds by default, would make up most of the installed size.
export _R_SHLIB_STRIP_=true R_STRIP_SHARED_LIB='strip --strip-debug'
# The log goes with the scratch folder, so show all the output of tests that fail.
export _R_CHECK_TESTS_NLINES_=0
# The check would also ask Bioconductor, from which the package takes nothing.
export R_REPOSITORIES=$scratch/repositories
Rscript -e 'source("tools/setup.R"); use_cran_mirror()' \
  -e 'known <- read.delim(file.path(R.home("etc"), "repositories"), comment.char = "#")' \
  -e 'known$URL <- getOption("repos")[["CRAN"]]' \
  -e 'write.table(known, Sys.getenv("R_REPOSITORIES"), sep = intToUtf8(9))'

use_minimal_library() {
  local library=$scratch/library
  Rscript -e 'source("tools/setup.R"); link_minimal_library(commandArgs(TRUE))' "$library"
  # Debian names its libraries in the site's Renviron, so that file is left out.
  export R_LIBS=$library R_LIBS_USER=$library R_LIBS_SITE=$library R_ENVIRON=/dev/null
  export _R_CHECK_FORCE_SUGGESTS_=false
  Rscript -e 'stopifnot(setequal(.libPaths(), normalizePath(c(commandArgs(TRUE), .Library))))' \
    "$library"
}

use_cran_settings() {
  # These two parts of the check need the network.
  export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
  # conda-forge's R adds this flag to every build; the package does not.
  export _R_CHECK_COMPILATION_FLAGS_KNOWN_=-march=nocona
}

if [ "${1:-}" = --minimal ]; then
  shift
  use_minimal_library
  accepted='Status: (OK|[0-9]+ NOTEs?)'
else
  # Without the second option, the examples would run twice.
  set -- --as-cran --run-donttest "$@"
  use_cran_settings
  accepted='Status: OK'
fi

build_tarball
R CMD check --no-manual --output="$scratch" "$@" "$tarball"
grep -qxE "$accepted" "$scratch/myPerceptron.Rcheck/00check.log"
