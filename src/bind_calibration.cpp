// Platt scaling for any number of classes: probabilities are softmax(slope * scores + offsets).
// Scores have a column per class, and the parameters are the slope and then the offsets.
#include <RcppArmadillo.h>

#include "from_r.h"

namespace {

// Armadillo works on R's memory in place.
arma::mat view(SEXP matrix) {
  return {REAL(matrix), static_cast<arma::uword>(Rf_nrows(matrix)),
          static_cast<arma::uword>(Rf_ncols(matrix)), false, true};
}

// Leaves exp(logit - the row's largest) in `odds`, and returns those largest logits.
arma::vec relative_odds(SEXP r_scores, SEXP r_parameters, SEXP runtime, arma::mat& odds) {
  const arma::mat scores = view(r_scores);
  const double* parameters = from_r::reals(r_parameters, scores.n_cols + 1);
  arma::vec largest(scores.n_rows, arma::fill::value(-HUGE_VAL));
  for (arma::uword k = 0; k < scores.n_cols; ++k) {
    odds.col(k) = parameters[0] * scores.col(k) + parameters[k + 1];
    largest = arma::max(largest, odds.col(k));
  }
  odds.each_col() -= largest;
  from_r::engine(runtime).exponentiate(odds.memptr(), odds.n_elem);
  return largest;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_probabilities(SEXP scores, SEXP parameters, SEXP runtime) {
  const Rcpp::Shield<SEXP> result(Rf_allocMatrix(REALSXP, Rf_nrows(scores), Rf_ncols(scores)));
  arma::mat probabilities = view(result);
  relative_odds(scores, parameters, runtime, probabilities);
  probabilities.each_col() /= arma::sum(probabilities, 1);
  return result;
}

// The weighted sum of the rows' log-sum-exp, followed by its gradient. The rest of the
// cross-entropy is linear in the parameters.
// [[Rcpp::export(rng = false)]]
SEXP core_log_partition(SEXP r_scores, SEXP r_weights, SEXP parameters, SEXP runtime) {
  const Rcpp::Shield<SEXP> result(Rf_allocVector(REALSXP, Rf_xlength(parameters) + 1));
  arma::mat values = view(result);
  const arma::mat scores = view(r_scores);
  const arma::mat weights = view(r_weights);
  arma::mat odds(arma::size(scores), arma::fill::none);
  const arma::vec largest = relative_odds(r_scores, parameters, runtime, odds);
  const arma::vec totals = arma::sum(odds, 1);
  values(0) = arma::accu(weights % (largest + arma::log(totals)));
  odds.each_col() %= weights / totals;
  values(1) = arma::accu(odds % scores);
  values.tail_rows(odds.n_cols) = arma::sum(odds, 0).t();
  return result;
}
