# Sourced by the checks: stop at the first failure, work from the checkout's root, tidy up after.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cores=$(getconf _NPROCESSORS_ONLN)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/myPerceptron
export MAKEFLAGS=${MAKEFLAGS:--j$cores}

# Prints the packages that the given fields of DESCRIPTION name, one a line, other than those built
# into R.
declared_packages() {
  Rscript -e 'source("tools/setup.R")' \
    -e 'named <- names(declared_packages(commandArgs(TRUE)))' \
    -e 'writeLines(setdiff(named, rownames(installed.packages(priority = "base"))))' "$@"
}

# The same, as the names of Debian's packages, for those that Debian has.
debian_packages() {
  apt-cache pkgnames r-cran- |
    grep -Fxf <(declared_packages "$@" | tr '[:upper:]' '[:lower:]' | sed 's/^/r-cran-/')
}

# Prints the folder of an R package's C++ headers.
headers_of() {
  Rscript -e 'cat(system.file("include", package = commandArgs(TRUE), mustWork = TRUE))' "$1"
}

# Builds the source package in the scratch folder and sets `tarball`; takes R CMD build's options.
build_tarball() {
  local checkout=$PWD
  (cd "$scratch" && R CMD build "$@" "$checkout")
  tarball=$(echo "$scratch"/myPerceptron_*.tar.gz)
}

# Adds the given lines to the Makevars that R builds with from here on.
use_makevars() {
  export R_MAKEVARS_USER=$scratch/Makevars
  printf '%s\n' "$@" > "$R_MAKEVARS_USER"
}

# Sets `core_flags`, which compile src/core without R, and `binding_flags`, which add R and Rcpp.
set_compiler_flags() {
  local package_flags
  read -ra package_flags < <(sed -n 's/^PKG_CPPFLAGS = -I\. //p' src/Makevars)
  core_flags=(-std=c++17 -Wall -Wextra -Werror -I"$PWD/src" "${package_flags[@]}"
    -isystem "$(headers_of RcppArmadillo)")
  binding_flags=("${core_flags[@]}" -isystem "$(Rscript -e 'cat(R.home("include"))')"
    -isystem "$(headers_of Rcpp)")
}

# Compiles the core without R in $scratch/NAME, as objects (-c) or as assembly (-S).
#   compile_core NAME COMPILER -c|-S [FLAG...]
compile_core() {
  local folder=$scratch/$1 checkout=$PWD compiler=$2
  shift 2
  set_compiler_flags
  mkdir "$folder"
  printf '%s\0' "$checkout"/{src/units/core,src/core/engine_*,tools/core-driver}.cpp | (
    cd "$folder"
    xargs -0 -n 1 -P "$cores" "$compiler" -O2 "${core_flags[@]}" "$@"
  )
}

# Builds the core and core-driver.cpp as $scratch/NAME/driver.exe.
#   build_driver NAME COMPILER [FLAG...]
build_driver() {
  local folder=$scratch/$1
  compile_core "$1" "$2" -c "${@:3}"
  "${@:2}" -pthread "$folder"/*.o -o "$folder/driver.exe"
}

# Unpacks Debian packages, with all that they depend on, in a folder. This needs no root, and suits
# packages that cannot be installed beside this machine's own.
#   unpack_debs FOLDER ARCHITECTURE PACKAGE...
unpack_debs() {
  local folder=$1 state=$scratch/apt-$2 deb
  local apt=(apt-get -qq -y -o "APT::Architecture=$2" -o "APT::Architectures=$2"
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
  shift 2
  mkdir -p "$folder" "$state"/{lists,archives}/partial
  touch "$state/status"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "$@"
  for deb in "$state"/archives/*.deb; do dpkg-deb -x "$deb" "$folder"; done
}
