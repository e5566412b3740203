#!/usr/bin/env bash
# Runs the tests with the package built under GCC's address and undefined-behaviour sanitizers.
#
#   tools/sanitize.sh [REGEX]    REGEX chooses test files
source "$(dirname "$0")/common.sh"
sanitizers='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
use_makevars "CXX17 = g++ $sanitizers" 'CXX17FLAGS = -O1 -g1 -D_GLIBCXX_ASSERTIONS'

# R itself is not instrumented, so the runtime must be loaded first. R never frees all it holds.
LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" \
  ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
  Rscript tools/test.R "$@"
