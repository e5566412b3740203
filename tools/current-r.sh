#!/usr/bin/env bash
# Runs a command with conda-forge's current R and packages, and actionlint, first on the PATH:
#
#   tools/current-r.sh Rscript tools/test.R
#
# micromamba keeps them in $MYPERCEPTRON_CURRENT_R, by default under ~/.cache.
source "$(dirname "$0")/common.sh"
prefix=${MYPERCEPTRON_CURRENT_R:-$cache/current-r}

# conda-forge lacks these packages for this R. They come from CRAN below; RPostgres needs libpq.
from_cran=(nanoarrow RPostgres tidypredict)

missing=()
from_conda=$(declared_packages Imports LinkingTo Suggests |
  grep -vxFf <(printf '%s\n' "${from_cran[@]}") | tr '[:upper:]' '[:lower:]' | sed 's/^/r-/')
for name in actionlint libpq r-base r-lintr r-remotes $from_conda; do
  compgen -G "$prefix/conda-meta/$name-[0-9]*" > /dev/null || missing+=("$name")
done
if ((${#missing[@]} > 0)); then
  [ -d "$prefix/conda-meta" ] && action=install || action=create
  micromamba "$action" -y -q -p "$prefix" -c conda-forge 'r-base>=4.5' "${missing[@]}"
fi

# Libraries and compiler settings meant for the other R must not reach this one.
run() { env -u R_LIBS -u R_MAKEVARS_USER micromamba run -p "$prefix" "$@"; }

run Rscript -e 'source("tools/setup.R")' \
  -e 'require_packages(declared_packages("Suggests")[commandArgs(TRUE)])' "${from_cran[@]}"
run "$@"
