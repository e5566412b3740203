// The bindings for the state's arithmetic, which R/fit-state.R calls.
#include "from_r.h"
#include "to_r.h"

using namespace perceptron;

// The weights that a linear model predicts with, in the data's units.
// [[Rcpp::export(rng = false)]]
SEXP core_coefficients(SEXP r_state, SEXP r_settings, SEXP scaling) {
  const Settings settings = from_r::settings(r_settings);
  State state = from_r::state(r_state, settings);
  const std::size_t columns = state.columns;
  Coefficients coefficients = combined_weights(std::move(state), settings);
  unscale(coefficients, columns, from_r::scaling(scaling, columns));
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(coefficients.begin(), coefficients.end(), is_finite)) throw Overflow();
  return to_r::vector(coefficients);
}

// Takes any number of weight vectors into the data's units, or out of them.
// [[Rcpp::export(rng = false)]]
SEXP core_convert_weights(SEXP r_weights, int columns, SEXP scaling, bool to_data_units) {
  Coefficients weights = from_r::coefficients(r_weights);
  (to_data_units ? unscale : scale)(weights, columns, from_r::scaling(scaling, columns));
  return to_r::vector(weights);
}

// [[Rcpp::export(rng = false)]]
SEXP core_mix_states(SEXP before, SEXP a, SEXP b, SEXP r_settings) {
  const Settings settings = from_r::settings(r_settings);
  return to_r::state(
      mix(from_r::state(before, settings), from_r::state(a, settings), from_r::state(b, settings)));
}

// `positions` count from 0.
// [[Rcpp::export(rng = false)]]
SEXP core_convert_state(SEXP r_state, SEXP settings, SEXP from, SEXP to, SEXP r_positions,
                        int columns) {
  State state = from_r::state(r_state, from_r::settings(settings));
  const int* first = from_r::indices(r_positions, state.columns, 0, columns);
  const std::vector<int> positions(first, first + state.columns);
  return to_r::state(convert(std::move(state), from_r::scaling(from, positions.size()),
                             from_r::scaling(to, columns), positions, columns));
}

// [[Rcpp::export(rng = false)]]
SEXP core_forget(SEXP state, SEXP settings, double share) {
  return to_r::state(forget(from_r::state(state, from_r::settings(settings)), share));
}
