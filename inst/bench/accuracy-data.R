# The data behind accuracy.R. Every table is a data frame whose response is `y`.

package_table <- function(package, name, response, drop = character()) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  table <- as.data.frame(found[[name]])
  y <- factor(table[[response]])
  cbind(table[setdiff(names(table), c(response, drop))], y = y)
}

target_tables <- function() {
  list(
    Sonar = package_table("mlbench", "Sonar", "Class"),
    PimaIndiansDiabetes = package_table("mlbench", "PimaIndiansDiabetes", "diabetes"),
    Ionosphere = package_table("mlbench", "Ionosphere", "Class"),
    BreastCancer = package_table("mlbench", "BreastCancer", "Class", drop = "Id"),
    LetterRecognition = package_table("mlbench", "LetterRecognition", "lettr")
  )
}

other_tables <- function() {
  list(
    iris = package_table("datasets", "iris", "Species"),
    Glass = package_table("mlbench", "Glass", "Type"),
    Vehicle = package_table("mlbench", "Vehicle", "Class"),
    Vowel = package_table("mlbench", "Vowel", "Class", drop = "V1"),
    HouseVotes84 = package_table("mlbench", "HouseVotes84", "Class"),
    Satellite = package_table("mlbench", "Satellite", "classes"),
    DNA = package_table("mlbench", "DNA", "Class"),
    Soybean = package_table("mlbench", "Soybean", "Class"),
    spam = package_table("kernlab", "spam", "type"),
    musk = package_table("kernlab", "musk", "Class"),
    crabs = package_table("MASS", "crabs", "sex", drop = "index"),
    birthwt = package_table("MASS", "birthwt", "low", drop = "bwt"),
    kyphosis = package_table("rpart", "kyphosis", "Kyphosis"),
    attrition = package_table("modeldata", "attrition", "Attrition"),
    cells = package_table("modeldata", "cells", "class", drop = "case"),
    credit_data = package_table("modeldata", "credit_data", "Status"),
    mlc_churn = package_table("modeldata", "mlc_churn", "churn"),
    hpc_data = package_table("modeldata", "hpc_data", "class"),
    penguins = package_table("modeldata", "penguins", "species"),
    wa_churn = package_table("modeldata", "wa_churn", "churn")
  )
}

# `part` is "train" or "t10k". Pixels are scaled to 0..1.
fashion_mnist <- function(part, folder) {
  read_bytes <- function(suffix, header) {
    connection <- gzfile(file.path(folder, paste0(part, suffix)), "rb")
    on.exit(close(connection))
    sizes <- readBin(connection, "integer", header, endian = "big")[-1]
    as.integer(readBin(connection, "raw", prod(sizes)))
  }
  y <- factor(read_bytes("-labels-idx1-ubyte.gz", 2))
  list(x = matrix(read_bytes("-images-idx3-ubyte.gz", 4) / 255, length(y), byrow = TRUE), y = y)
}
