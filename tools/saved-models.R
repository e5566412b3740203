# Saves a model of each kind, with its predictions, for later versions to open and predict from.
#
#   Rscript tools/saved-models.R
#
# Run it, with the package installed, once for each new model format. Keep the older files.

library(myPerceptron)
set.seed(1)
flowers <- iris[seq(1L, 150L, by = 3L), ]
flowers$Size <- cut(flowers$Sepal.Length, 3L, c("small", "medium", "large"))
pair <- droplevels(flowers[flowers$Species != "setosa", ])
sparse <- Matrix::Matrix(as.matrix(flowers[1:4]), sparse = TRUE)
gappy <- transform(flowers, Sepal.Width = replace(Sepal.Width, c(3L, 30L), NA))
noted <- transform(flowers, Note = paste(Size, ifelse(Petal.Length > 4, "long", "short"), "petals"))
path <- tempfile(fileext = ".csv")
write.csv(flowers, path, row.names = FALSE)

saved <- function(fit, newdata, y) {
  types <- c("class", "score", "prob"[!is.null(fit$calibration)])
  predictions <- lapply(setNames(nm = types), function(type) predict(fit, newdata, type = type))
  list(fit = fit, newdata = newdata, y = y, predictions = predictions)
}
on_table <- function(fit, table = flowers) saved(fit, table, table$Species)
on_sparse <- function(fit) saved(fit, sparse, flowers$Species)

models <- list(
  averaged = on_table(perceptron(Species ~ . + log(Petal.Width):Size, flowers)),
  calibrated = on_table(
    perceptron(Species ~ ., pair, rule = rule_online(), probability = TRUE), pair
  ),
  textbook = on_table(textbook_perceptron(Species ~ ., pair, epochs = 5), pair),
  pocket = on_table(perceptron(Species ~ ., pair, combine = "best"), pair),
  voted = on_table(perceptron(Species ~ ., flowers, combine = "vote", epochs = 3)),
  batch = on_table(perceptron(Species ~ ., flowers, rule = rule_batch(size = 8))),
  aggressive = on_table(perceptron(Species ~ ., flowers, rule = rule_passive_aggressive())),
  penalised = on_sparse(perceptron(sparse, flowers$Species, l1 = 1e-3, l2 = 1e-3)),
  rbf = on_table(perceptron(Species ~ ., flowers, kernel = kernel_rbf(), epochs = 3)),
  polynomial = on_sparse(
    perceptron(sparse, flowers$Species, kernel = kernel_polynomial(), combine = "vote", epochs = 3)
  ),
  imputed = on_table(perceptron(Species ~ ., gappy, impute = TRUE), gappy),
  text = on_table(perceptron(Species ~ bag_of_words(Note) + Petal.Width, noted), noted),
  curved = on_table(perceptron(Species ~ ., iris, curves = TRUE, class_weights = 1:3)),
  streamed = on_table(perceptron_stream(csv_chunks(path), Species ~ .)),
  mixed = on_table(perceptron_mix(list(csv_chunks(path), csv_chunks(path)), Species ~ .))
)
name <- sprintf("models-format-%d.rds", models$averaged$fit$format)
saveRDS(models, file.path("tests", "testthat", "fixtures", name), compress = "xz")
