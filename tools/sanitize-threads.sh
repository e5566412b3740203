#!/usr/bin/env bash
# Runs the core on four threads under the thread sanitizer, with enough rows for all to have work.
source "$(dirname "$0")/common.sh"
build_driver threads g++ -g1 -fsanitize=thread
TSAN_OPTIONS=halt_on_error=1 "$scratch/threads/driver.exe" 52000 > "$scratch/fits.txt"
echo "No data race in $(wc -l < "$scratch/fits.txt") fits and an interrupt."
