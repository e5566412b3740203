// A product and a sum never share a statement here, so that no compiler fuses them: see product().
#include "core/train/state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/runtime/matrix.h"

namespace perceptron {
namespace {

// The coefficients themselves, seen as a matrix with a column per unit and the biases on top.
arma::mat view(Coefficients& coefficients, std::size_t columns) {
  return {coefficients.data(), columns + 1, coefficients.size() / (columns + 1), false, true};
}

void multiply(Coefficients& coefficients, std::size_t columns, double biases, double weights) {
  arma::mat matrix = view(coefficients, columns);
  matrix.row(0) *= biases;
  matrix.tail_rows(columns) *= weights;
}

// Moves each weight towards zero by the L1 penalty of `rows` rows.
void truncate(Coefficients& coefficients, std::size_t columns, const Settings& settings,
              double rows) {
  if (settings.l1 == 0) return;
  const double amount = product(rows, settings.rule.rate * settings.l1);
  arma::mat matrix = view(coefficients, columns);
  matrix.tail_rows(columns) -= arma::clamp(matrix.tail_rows(columns), -amount, amount);
}

// Takes a state apart into its true weights and their sums, which can each be changed like any
// weights. set_sums() puts it together again. The sums are empty if no average is kept.
Coefficients take_sums(State& state) {
  Coefficients sums = state.correction.empty() ? Coefficients() : summed_weights(state);
  multiply(state.weights, state.columns, 1, state.clock.scale);
  return sums;
}

// Adds `sign` times the sum of weight * centre to each bias, as R's sum() would.
void shift_biases(arma::mat& matrix, const double* centres, double sign) {
  for (arma::uword unit = 0; unit < matrix.n_cols; ++unit) {
    ExactDot dot;
    for (arma::uword j = 1; j < matrix.n_rows; ++j) {
      if (centres[j - 1] != 0) dot.add(matrix.at(j, unit), centres[j - 1]);
    }
    matrix.at(0, unit) += sign * dot.value();
  }
}

}  // namespace

Coefficients summed_weights(State state) {
  multiply(state.weights, state.columns, state.clock.rows, state.clock.scale_sum);
  view(state.weights, state.columns) -= view(state.correction, state.columns);
  return std::move(state.weights);
}

void set_sums(State& state, Coefficients sums) {
  state.clock.scale = 1;
  state.clock.scale_sum = state.clock.rows;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double correction = product(state.clock.rows, state.weights[i]) - sums[i];
    if (correction != sums[i]) sums[i] = correction;  // Zeros are not written: see ZeroedAllocator.
  }
  state.correction = std::move(sums);
}

void State::begin(const Settings& settings) {
  if (weights.empty()) weights.resize((columns + 1) * units);
  if (settings.keeps_average()) correction.resize(weights.size());
  if (settings.rule.is_batch) pending.resize(weights.size());
  if (settings.combine == Combine::kBest) pocket = weights;
}

Coefficients last_weights(State state, const Settings& settings) {
  multiply(state.weights, state.columns, 1, state.clock.scale);
  const double unpaid_rows = std::fmod(state.clock.rows, truncation_period(state.columns));
  truncate(state.weights, state.columns, settings, unpaid_rows);
  return std::move(state.weights);
}

Coefficients combined_weights(State state, const Settings& settings) {
  const double rows = state.clock.rows;
  const std::size_t columns = state.columns;
  if (settings.combine == Combine::kBest) return std::move(state.pocket);
  if (settings.combine == Combine::kLast || rows == 0) {
    return last_weights(std::move(state), settings);
  }
  Coefficients average = summed_weights(std::move(state));
  view(average, columns) /= rows;
  if (!view(average, columns).is_finite()) throw Overflow();
  // A mean is never exactly zero by itself, so it is truncated once like any other weights.
  truncate(average, columns, settings, std::min(truncation_period(columns), rows));
  return average;
}

State mix(State before, State a, State b) {
  const double rows_of_a = a.clock.rows - before.clock.rows;
  const double rows_of_b = b.clock.rows - before.clock.rows;
  if (rows_of_b == 0) return a;
  const auto as_matrix = [columns = a.columns](Coefficients&& part) { return view(part, columns); };
  Coefficients sums = take_sums(a);
  view(sums, a.columns) += as_matrix(take_sums(b)) - as_matrix(take_sums(before));
  view(a.weights, a.columns) *= rows_of_a;
  view(b.weights, a.columns) *= rows_of_b;
  view(a.weights, a.columns) += view(b.weights, a.columns);
  view(a.weights, a.columns) /= rows_of_a + rows_of_b;
  a.clock.rows += rows_of_b;
  a.clock.updates += b.clock.updates - before.clock.updates;
  set_sums(a, std::move(sums));
  return a;
}

State convert(State state, const Scaling& from, const Scaling& to,
              const std::vector<int>& positions, std::size_t columns) {
  arma::uvec places(state.columns + 1, arma::fill::zeros);
  places.tail(state.columns) = arma::conv_to<arma::uvec>::from(positions) + 1;
  Coefficients sums = take_sums(state);
  for (Coefficients* part : {&state.weights, &sums, &state.pending, &state.pocket}) {
    if (part->empty()) continue;
    unscale(*part, state.columns, from);
    Coefficients grown((columns + 1) * state.units);
    view(grown, columns).rows(places) = view(*part, state.columns);
    scale(grown, columns, to);
    *part = std::move(grown);
  }
  state.columns = columns;
  set_sums(state, std::move(sums));
  return state;
}

State forget(State state, double share) {
  view(state.correction, state.columns) *= state.clock.forget(share);
  return state;
}

void unscale(Coefficients& coefficients, std::size_t columns, const Scaling& scaling) {
  if (!scaling.is_active()) return;
  arma::mat matrix = view(coefficients, columns);
  matrix.tail_rows(columns).each_col() %= arma::vec(scaling.multipliers, columns);
  shift_biases(matrix, scaling.centres, -1);
}

void scale(Coefficients& coefficients, std::size_t columns, const Scaling& scaling) {
  if (!scaling.is_active()) return;
  arma::mat matrix = view(coefficients, columns);
  shift_biases(matrix, scaling.centres, 1);
  // A multiplier of 0 leaves its column out, which gives it the weight 0.
  matrix.tail_rows(columns).each_col() /=
      arma::vec(scaling.multipliers, columns).replace(0, arma::datum::inf);
}

}  // namespace perceptron
