library(testthat)
library(myPerceptron)

test_check("myPerceptron")
