#!/usr/bin/env bash
# Runs the core's checks under the thread sanitizer, with enough rows for several threads to work.
source "$(dirname "$0")/common.sh"
build_driver threads g++ -O1 -g1 -fsanitize=thread
TSAN_OPTIONS=halt_on_error=1 "$scratch/threads/driver.exe" "$scratch/cache" 12000 > /dev/null
echo "No data race on 3 or 8 threads."
