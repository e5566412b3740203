# Installs myPerceptron and what it lacks, trains on ten points and draws the result.
#
#   Rscript tools/demo.R

source("tools/setup.R")
require_packages(declared_packages(c("Imports", "LinkingTo")))
use_writable_library()
install_folder(".", c("--preclean", "--clean"))
library(myPerceptron)

points <- read.csv(system.file("extdata", "testData0.csv", package = "myPerceptron"))
w <- myPerceptron.train(points[1:2], points$class, c(bias = 0.2, x = 0.3, y = 0.4), rho = 0.01)
print(w)

png("regions.png", width = 900, height = 900, res = 144)
myPerceptron.plot(w, points[1:2], points$class)
invisible(dev.off())
cat("The picture is in regions.png.\n")
