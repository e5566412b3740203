#!/usr/bin/env bash
# Installs as users do, from a tarball and from a git URL (the last commit), each into an empty
# library outside the checkout. Prints the time each took, and runs the main job from each.
source "$(dirname "$0")/common.sh"
checkout=$PWD
build_tarball
cd "$scratch"

install_and_use() {
  local library=$scratch/$1 started=$SECONDS
  mkdir "$library"
  R_LIBS=$library Rscript -e "$2" "$3"
  echo "Installed from $1 in $((SECONDS - started)) s with MAKEFLAGS=$MAKEFLAGS."
  Rscript - "$library" <<'R'
library(myPerceptron, lib.loc = commandArgs(TRUE))
points <- read.csv(system.file("extdata", "testData0.csv", package = "myPerceptron"))
w <- myPerceptron.train(points[1:2], points$class, c(0.2, 0.3, 0.4), rho = 0.01)
png("regions.png")
z <- myPerceptron.plot(w, points[1:2], points$class)
fit <- perceptron(Species ~ ., iris)
stopifnot(
  all.equal(unname(w), c(0.12, -0.2, 0.255)), sum(z == 1) == 26306,
  mean(predict(fit, iris) == iris$Species) > 0.9
)
R
}

install_and_use tarball 'install.packages(commandArgs(TRUE), repos = NULL, type = "source")' \
  "$tarball"
install_and_use git \
  'remotes::install_git(commandArgs(TRUE), git = "external", dependencies = FALSE, force = TRUE)' \
  "file://$checkout"
