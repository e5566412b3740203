// Platt scaling for any number of classes: probabilities are softmax(slope * scores + offsets).
// Scores have a column per class, and the parameters are the slope and then the offsets.
#include <RcppArmadillo.h>

namespace {

// Armadillo works on R's memory in place.
arma::mat view(SEXP matrix) {
  return {REAL(matrix), static_cast<arma::uword>(Rf_nrows(matrix)),
          static_cast<arma::uword>(Rf_ncols(matrix)), false, true};
}

void softmax(const arma::mat& scores, const arma::mat& parameters, arma::mat& probabilities) {
  if (parameters.n_elem != scores.n_cols + 1) Rcpp::stop("The model's calibration is damaged.");
  probabilities = parameters(0) * scores;
  probabilities.each_row() += parameters.tail_rows(scores.n_cols).t();
  probabilities.each_col() -= arma::max(probabilities, 1);
  probabilities = arma::exp(probabilities);
  probabilities.each_col() /= arma::sum(probabilities, 1);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_probabilities(SEXP scores, SEXP parameters) {
  const Rcpp::Shield<SEXP> result(Rf_allocMatrix(REALSXP, Rf_nrows(scores), Rf_ncols(scores)));
  arma::mat probabilities = view(result);
  softmax(view(scores), view(parameters), probabilities);
  return result;
}

// The mean cross-entropy against `targets`, followed by its gradient.
// [[Rcpp::export(rng = false)]]
SEXP core_calibration_loss(SEXP scores, SEXP targets, SEXP parameters) {
  const Rcpp::Shield<SEXP> result(Rf_allocVector(REALSXP, Rf_xlength(parameters) + 1));
  arma::mat values = view(result);
  const arma::mat wanted = view(targets);
  arma::mat errors;
  softmax(view(scores), view(parameters), errors);
  values(0) = -arma::accu(wanted % arma::log(errors + DBL_MIN));
  // A row of targets sums to the row's weight.
  errors.each_col() %= arma::sum(wanted, 1);
  errors -= wanted;
  values(1) = arma::accu(errors % view(scores));
  values.tail_rows(errors.n_cols) = arma::sum(errors, 0).t();
  values /= arma::accu(wanted);
  return result;
}
