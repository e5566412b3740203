#!/usr/bin/env bash
# R CMD build, then R CMD check --as-cran. Any error, warning or note fails the script.
# It needs every suggested package: `Rscript tools/test.R --all` installs them.
#
#   tools/check.sh [--clang] [options for R CMD check]
source "$(dirname "$0")/common.sh"
if [ "${1:-}" = --clang ]; then
  # R's own flags may be ones that only its GCC knows.
  use_makevars 'CXX17 = clang++' 'CXX17FLAGS = -g -O2' 'CPPFLAGS ='
  shift
fi

# These two parts of the check need the network.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
# Debug symbols, which R adds by default, would make up most of the installed size.
export _R_SHLIB_STRIP_=true R_STRIP_SHARED_LIB='strip --strip-debug'
# conda-forge's R adds this flag to every build; the package does not.
export _R_CHECK_COMPILATION_FLAGS_KNOWN_=-march=nocona
# The check would also ask Bioconductor, from which the package takes nothing.
export R_REPOSITORIES=$scratch/repositories
Rscript -e 'source("tools/setup.R"); use_cran_mirror()' \
  -e 'known <- read.delim(file.path(R.home("etc"), "repositories"), comment.char = "#")' \
  -e 'known$URL <- getOption("repos")[["CRAN"]]' \
  -e 'write.table(known, Sys.getenv("R_REPOSITORIES"), sep = intToUtf8(9))'

build_tarball
R CMD check --as-cran --no-manual --output="$scratch" "$@" "$tarball"
grep -qx 'Status: OK' "$scratch/myPerceptron.Rcheck/00check.log"
