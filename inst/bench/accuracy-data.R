# The data behind accuracy.R. Every table is a data frame whose response is `y`.

# The complete rows of a data set, without classes that are too small to cross-validate and
# columns that do not vary. `response` is evaluated in the data, and its columns are left out.
package_table <- function(package, name, response, drop = character(), rows = 10000) {
  found <- new.env()
  # survival keeps several tables in one file, where data() does not find them by name.
  suppressWarnings(utils::data(list = name, package = package, envir = found))
  table <- if (name %in% names(found)) found[[name]] else getExportedValue(package, name)
  table <- as.data.frame(table)
  response <- substitute(response)
  y <- factor(eval(response, table), ordered = FALSE)
  table <- stats::na.omit(cbind(table[setdiff(names(table), c(all.vars(response), drop))], y = y))
  table <- table[unique(round(seq(1, nrow(table), length.out = rows))), ]
  table <- table[table$y %in% names(which(table(table$y) >= 12)), ]
  is_category <- !vapply(table, is.numeric, NA)
  table[is_category] <- lapply(table[is_category], factor, ordered = FALSE)
  names(table) <- make.names(names(table), unique = TRUE)
  table[vapply(table, function(column) length(unique(column)) > 1, NA)]
}

# The defaults were chosen on these tables, and on the next.
choosing_tables <- function() {
  list(
    kyphosis = package_table("rpart", "kyphosis", Kyphosis),
    birthwt = package_table("MASS", "birthwt", low, "bwt"),
    crabs = package_table("MASS", "crabs", sex, "index"),
    ischemic_stroke = package_table("modeldata", "ischemic_stroke", stroke),
    Sonar = package_table("mlbench", "Sonar", Class),
    HouseVotes84 = package_table("mlbench", "HouseVotes84", Class),
    credit_data = package_table("modeldata", "credit_data", Status),
    # Imbalanced
    attrition = package_table("modeldata", "attrition", Attrition),
    lending_club = package_table("modeldata", "lending_club", Class),
    stackoverflow = package_table("modeldata", "stackoverflow", Remote),
    taxi = package_table("modeldata", "taxi", tip),
    # Wide
    pd_speech = package_table("modeldata", "pd_speech", class),
    promotergene = package_table("kernlab", "promotergene", Class),
    hepatic_injury = package_table("modeldata", "hepatic_injury_qsar", class == "none"),
    chem_proc_yield = package_table("modeldata", "chem_proc_yield", yield > 40),
    # Heavy-tailed or sparse
    spam = package_table("kernlab", "spam", type),
    permeability = package_table("modeldata", "permeability_qsar", permeability > 10),
    hpc_data = package_table("modeldata", "hpc_data", class, rows = 2000),
    # Many classes
    iris = package_table("datasets", "iris", Species),
    Glass = package_table("mlbench", "Glass", Type),
    Vehicle = package_table("mlbench", "Vehicle", Class),
    Soybean = package_table("mlbench", "Soybean", Class),
    Satellite = package_table("mlbench", "Satellite", classes, rows = 2000)
  )
}

more_choosing_tables <- function() {
  list(
    Melanoma = package_table("MASS", "Melanoma", status == 1, "time"),
    Ionosphere = package_table("mlbench", "Ionosphere", Class),
    BreastCancer = package_table("mlbench", "BreastCancer", Class, "Id"),
    GermanCredit = package_table("caret", "GermanCredit", Class),
    cells = package_table("modeldata", "cells", class, "case"),
    cat_adoption = package_table("modeldata", "cat_adoption", event, "time"),
    wa_churn = package_table("modeldata", "wa_churn", churn),
    # Imbalanced
    mlc_churn = package_table("modeldata", "mlc_churn", churn),
    ticdata = package_table("kernlab", "ticdata", CARAVAN, rows = 5000),
    nwtco = package_table("survival", "nwtco", rel, c("seqno", "edrel", "in.subcohort")),
    # Wide
    ad_data = package_table("modeldata", "ad_data", Class),
    dhfr = package_table("caret", "dhfr", Y),
    musk = package_table("kernlab", "musk", Class),
    # Heavy-tailed or sparse
    steroidogenic = package_table("modeldata", "steroidogenic_toxicity", class),
    flchain = package_table("survival", "flchain", death, c("futime", "chapter")),
    check_times = package_table("modeldata", "check_times", check_time > 60, "package"),
    DNA = package_table("mlbench", "DNA", Class),
    Shuttle = package_table("mlbench", "Shuttle", Class, rows = 3000),
    # Many classes
    scat = package_table("modeldata", "scat", Species),
    penguins = package_table("modeldata", "penguins", species),
    Vowel = package_table("mlbench", "Vowel", Class, "V1"),
    LetterRecognition = package_table("mlbench", "LetterRecognition", lettr, rows = 2000)
  )
}

# These are reported, and are never used for choosing anything.
unseen_tables <- function() {
  list(
    Pima = package_table("MASS", "Pima.te", type),
    OJ = package_table("ISLR", "OJ", Purchase),
    College = package_table("ISLR", "College", Private),
    Carseats = package_table("ISLR", "Carseats", Sales > 8),
    Wage = package_table("ISLR", "Wage", health_ins, "logwage"),
    Auto = package_table("ISLR", "Auto", origin == 1, "name"),
    rotterdam = package_table("survival", "rotterdam", death, c("pid", "rtime", "recur", "dtime")),
    gbsg = package_table("survival", "gbsg", status, c("pid", "rfstime")),
    concrete = package_table("modeldata", "concrete", compressive_strength > 35),
    ames = package_table("modeldata", "ames", Sale_Price > 160000),
    # Imbalanced
    Default = package_table("ISLR", "Default", default, rows = 5000),
    nafld1 = package_table("survival", "nafld1", status, c("id", "case.id", "futime"), 5000),
    Boston = package_table("MASS", "Boston", medv > 30),
    # Wide
    meats = package_table("modeldata", "meats", fat > 20, c("water", "protein")),
    # Many classes
    income = package_table("kernlab", "income", MARITAL.STATUS, "DUAL.INCOMES", 3000),
    Sacramento = package_table("modeldata", "Sacramento", type, c("city", "zip"))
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
