#!/usr/bin/env bash
# Builds the core for other platforms and runs its checks there. Each platform must also make the
# same fits as GCC does on this machine, which must be x86-64.
#
#   tools/cross.sh [windows] [arm64] [libc++14] [libc++19]    all of them by default
source "$(dirname "$0")/common.sh"
(($# > 0)) || set -- windows arm64 libc++14 libc++19

# Runs a platform's driver, through an emulator if one is named.
run_driver() {
  local folder=$scratch/$1
  shift
  "$@" "$folder/driver.exe" "$folder/checked" 1000 | tr -d '\r' > "$folder/fits.txt"
  diff "$scratch/native/fits.txt" "$folder/fits.txt"
  echo "${folder##*/}: the checks pass, with $(wc -l < "$folder/fits.txt") fingerprints."
  (($# > 0)) || "$folder/driver.exe" "$folder/timed"
}

compile_bindings() {
  "$@" "${binding_flags[@]}" -fsyntax-only src/units/bindings.cpp
  # Rcpp writes this file, so its warnings are not ours to mend.
  "$@" "${binding_flags[@]}" -w -fsyntax-only src/RcppExports.cpp
}

# The core as R compiles it for the package, which .ci/run has in its cache by now.
check_native() {
  local folder=$scratch/native
  mkdir -p "$folder/library"
  cp -r DESCRIPTION NAMESPACE src "$folder"
  R CMD INSTALL --preclean --libs-only --no-test-load --library="$folder/library" "$folder" \
    > /dev/null
  g++ -O2 "${core_flags[@]}" -pthread tools/core-driver.cpp \
    "$folder"/src/{core/engine_*,units/core}.o -o "$folder/driver.exe"
  run_driver native
}

check_windows() {
  local compiler=x86_64-w64-mingw32-g++-posix folder=$scratch/windows
  compile_core windows "$compiler" -S
  # Debian has patched its MinGW to make no aligned moves, which would leave the macros of
  # src/core/simd/unaligned_moves.h untested. So every move in the wide engines is made aligned.
  sed -i -E 's/^\tvmovup/\tvmovap/; s/^\tvmovdqu/\tvmovdqa/' "$folder"/engine_avx*.s
  grep -q 'vmovap.*%zmm' "$folder/engine_avx512.s"
  "$compiler" -static -pthread "$folder"/*.s -o "$folder/driver.exe"
  x86_64-w64-mingw32-objdump -d "$folder/driver.exe" > "$folder/code.txt"
  grep -q 'vmovup.*%ymm' "$folder/code.txt"
  grep -q 'vmovup.*%zmm' "$folder/code.txt"
  if grep -E 'vmov(ap|dqa|nt).*%[yz]mm' "$folder/code.txt"; then
    echo "These moves need a stack with more alignment than Windows gives."
    exit 1
  fi
  mkdir -p "$cache"
  WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' run_driver windows wine
}

# Here the compiler fuses multiplications with additions, and long double has 128 bits.
check_arm64() {
  build_driver arm64 aarch64-linux-gnu-g++ -static -ffp-contract=fast
  run_driver arm64 qemu-aarch64
}

# The library of older Macs. As on Apple's own processors, long double is here only a double.
# Debian installs one libc++ at a time, so this one is unpacked.
check_libc++14() {
  local llvm=$cache/libc++14/usr/lib/llvm-14
  [ -d "$llvm" ] || unpack_debs "$cache/libc++14" amd64 libc++-14-dev libc++abi-14-dev
  local compiler=(clang++-14 -stdlib=libc++ -nostdinc++ -isystem "$llvm/include/c++/v1"
    -L"$llvm/lib" "-Wl,-rpath,$llvm/lib" -Qunused-arguments -mlong-double-64 -ffp-contract=fast)
  build_driver libc++14 "${compiler[@]}"
  run_driver libc++14
  compile_bindings "${compiler[@]}"
}

check_libc++19() {
  build_driver libc++19 clang++-19 -stdlib=libc++
  run_driver libc++19
  compile_bindings clang++-19 -stdlib=libc++
}

set_compiler_flags
for platform in native "$@"; do "check_$platform"; done
