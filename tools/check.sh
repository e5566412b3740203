#!/usr/bin/env bash
# R CMD build, then R CMD check --as-cran. Any error, warning or note fails the script.
#
#   tools/check.sh [--clang] [options for R CMD check]
source "$(dirname "$0")/common.sh"
if [ "${1:-}" = --clang ]; then
  use_makevars 'CXX17 = clang++'
  shift
fi

# These parts of the check need the network or a package that CRAN already has. Tests that use
# an absent optional package skip themselves.
export _R_CHECK_CRAN_INCOMING_=false _R_CHECK_SYSTEM_CLOCK_=false _R_CHECK_FORCE_SUGGESTS_=false

build_tarball
R CMD check --as-cran --no-manual --output="$scratch" "$@" "$tarball"
grep -qx 'Status: OK' "$scratch/myPerceptron.Rcheck/00check.log"
