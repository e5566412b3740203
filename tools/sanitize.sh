#!/usr/bin/env bash
# Runs the tests with the package built under GCC's address and undefined-behaviour sanitizers.
#
#   tools/sanitize.sh [--address] [REGEX]    REGEX chooses test files
#
# --address leaves out the second sanitizer, which takes three quarters of the time to compile.
source "$(dirname "$0")/common.sh"
flags='-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
if [ "${1:-}" = --address ]; then
  flags='-Og -fsanitize=address'
  shift
fi
use_makevars "CXX17 = g++ $flags" 'CXX17FLAGS = -g1 -D_GLIBCXX_ASSERTIONS'

# This builds first, because the sanitizer's runtime would slow the compiler down.
Rscript -e 'source("tools/setup.R"); build_checkout()'

# R itself is not instrumented, so the runtime must be loaded first. R never frees all it holds.
LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" \
  ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
  Rscript tools/test.R "$@"
