#!/usr/bin/env bash
# clang-format, compiler warnings and clang-tidy on the C++ source, and the order of its includes.
# Also that no test leaves out cases without reporting a skip.
# Rcpp's generated files are exempt. Every tool runs, and any finding fails the script.
source "$(dirname "$0")/common.sh"
status=0
mapfile -t cpp < <(find src tools -name '*.cpp' -o -name '*.h' | grep -v RcppExports)
set_compiler_flags
flags=("${binding_flags[@]}" -Wpedantic)

in_parallel() { xargs -P "$cores" -I{} "$@"; }

# Includes point down: the files of a folder include only from it and from the folders named.
#   includes_only FOLDER 'FOLDER|...'
includes_only() {
  if grep -rnP "#include \"(?!core/($1|$2)/)" "src/core/$1"; then
    echo "These includes in $1/ point up."
    status=1
  fi
}
includes_only runtime runtime
includes_only simd runtime
includes_only data 'runtime|simd'
includes_only model 'runtime|simd|data'
includes_only text 'runtime|simd|data'

if grep -rnE 'is_installed|requireNamespace' tests --include='*.R'; then
  echo "These tests can drop cases silently. Use skip_if_not_installed()."
  status=1
fi

clang-format --dry-run --Werror "${cpp[@]}" || status=1

# Each file is compiled alone, so that it cannot lean on the rest of its unit.
printf '%s\n' src/bind_*.cpp src/core/{.,*}/*.cpp |
  in_parallel g++ -fsyntax-only "${flags[@]}" {} || status=1

# clang-tidy is slow to read headers, so it gets whole units. Its analyser looks into the files that
# a unit includes only if the unit has "UnifiedSource" in its name.
for unit in src/units/*.cpp; do cp "$unit" "$scratch/UnifiedSource-${unit##*/}"; done
cp .clang-tidy "$scratch"
# The analyser's time goes to the functions whose paths it can never exhaust. It leaves each after a
# third of its usual steps.
flags+=(-Xclang -analyzer-config -Xclang max-nodes=75000)
printf '%s\n' "$scratch"/UnifiedSource-*.cpp src/core/engine_*.cpp |
  in_parallel clang-tidy --quiet --checks=-bugprone-suspicious-include {} -- "${flags[@]}" ||
  status=1
exit $status
