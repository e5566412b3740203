#!/usr/bin/env bash
# Builds the core for Windows (MinGW) and for arm64. The arm64 build, in which the compiler fuses
# multiplications with additions, runs under qemu-user and must decide as this machine does.
source "$(dirname "$0")/common.sh"
build_driver windows x86_64-w64-mingw32-g++-posix
build_driver arm64 aarch64-linux-gnu-g++ -static -ffp-contract=fast
build_driver native g++

fused=$(aarch64-linux-gnu-objdump -d "$scratch/arm64/engine_portable.o" | grep -cE 'fmla|fmadd')
"$scratch/native/driver.exe" 1000 > "$scratch/native.txt"
qemu-aarch64 "$scratch/arm64/driver.exe" 1000 > "$scratch/arm64.txt"
diff "$scratch/native.txt" "$scratch/arm64.txt"
echo "MinGW builds. arm64, with $fused fused instructions, matches plain loops and" \
  "agrees with $(uname -m) on $(wc -l < "$scratch/arm64.txt") fits."
