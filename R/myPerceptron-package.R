#' @keywords internal
#' @useDynLib myPerceptron, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% caller_env current_env
#' @importFrom cli cli_abort cli_warn
"_PACKAGE"
