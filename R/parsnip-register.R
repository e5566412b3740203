# Registering on load, whichever package comes first, lets parallel workers and saved workflows
# find the model without making everyone else load parsnip.
.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("parsnip", "onLoad"), function(...) register_parsnip_model())
  if (isNamespaceLoaded("parsnip")) {
    register_parsnip_model()
  }
}

register_parsnip_model <- function(model = "perceptron_model", engine = "myPerceptron") {
  if (model %in% parsnip::get_from_env("models")) {
    return(invisible())
  }
  mode <- "classification"
  parsnip::set_new_model(model)
  parsnip::set_model_mode(model, mode)
  parsnip::set_model_engine(model, mode, engine)
  parsnip::set_dependency(model, engine, "myPerceptron", mode)
  for (name in names(parsnip_arguments)) {
    argument <- parsnip_arguments[[name]]
    dial <- c(list(pkg = "dials"), argument$dial)
    parsnip::set_model_arg(model, engine, name, argument$original, dial, has_submodel = FALSE)
  }
  # Declaring the classes keeps a probability column for one that a resample happens to lack.
  parsnip::set_fit(model, mode, engine, list(
    interface = "matrix", protect = c("x", "y", "weights"),
    func = c(pkg = "myPerceptron", fun = "perceptron"),
    defaults = list(probability = TRUE, classes = quote(levels(y)))
  ))
  parsnip::set_encoding(model, mode, engine, list(
    predictor_indicators = "traditional", compute_intercept = TRUE, remove_intercept = TRUE,
    allow_sparse_x = TRUE
  ))
  for (type in c("class", "prob", "raw")) {
    parsnip::set_pred(model, mode, engine, type, parsnip_prediction(type))
  }
}

parsnip_arguments <- list(
  epochs = list(original = "epochs", dial = list(fun = "epochs", range = c(2L, 20L))),
  margin = list(
    original = "margin",
    dial = list(fun = "svm_margin", range = c(0, 2.5), trans = quote(scales::log10_trans()))
  ),
  penalty = list(original = "l2", dial = list(fun = "penalty", range = c(-7, -4))),
  l1 = list(original = "l1", dial = list(fun = "penalty_L1", range = c(-4, -1))),
  rbf_sigma = list(original = "rbf_sigma", dial = list(fun = "rbf_sigma", range = c(-3, 0)))
)

parsnip_prediction <- function(type) {
  list(
    pre = NULL,
    post = if (type == "prob") function(result, object) tibble::as_tibble(result),
    func = c(fun = "predict"),
    args = list(
      object = quote(object$fit), newdata = quote(new_data),
      type = if (type == "raw") "score" else type
    )
  )
}
