#!/usr/bin/env bash
# Runs a command with conda-forge's current R and packages first on the PATH:
#
#   tools/current-r.sh Rscript tools/test.R
#
# micromamba keeps them in $MYPERCEPTRON_CURRENT_R, by default under ~/.cache.
source "$(dirname "$0")/common.sh"
prefix=${MYPERCEPTRON_CURRENT_R:-${XDG_CACHE_HOME:-$HOME/.cache}/myPerceptron/current-r}

missing=()
for name in base lintr remotes $(declared_packages | tr '[:upper:]' '[:lower:]'); do
  compgen -G "$prefix/conda-meta/r-$name-[0-9]*" > /dev/null || missing+=("r-$name")
done
if ((${#missing[@]} > 0)); then
  [ -d "$prefix/conda-meta" ] && action=install || action=create
  micromamba "$action" -y -q -p "$prefix" -c conda-forge 'r-base>=4.5' "${missing[@]}"
fi

# Libraries and compiler settings meant for the other R must not reach this one.
env -u R_LIBS -u R_MAKEVARS_USER micromamba run -p "$prefix" "$@"
