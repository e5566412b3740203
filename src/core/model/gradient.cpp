#include "core/model/gradient.h"

#include <algorithm>
#include <array>

#include "core/runtime/errors.h"

namespace perceptron {
namespace {

void add_dense(const Features& x, const std::vector<double>& factors, double* gradient,
               Workers& workers) {
  // Each sum is serial, so several columns run side by side to hide its latency.
  constexpr std::size_t kColumnsAtOnce = 4;
  std::vector<int> rows(x.rows);
  std::size_t count = 0;
  for (std::size_t row = 0; row < x.rows; ++row) {
    rows[count] = static_cast<int>(row);
    count += static_cast<std::size_t>(factors[row] != 0);
  }
  const std::size_t grain = round_up(grain_for(count), kColumnsAtOnce);
  workers.run_ranges(x.columns, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t first = begin; first < end; first += kColumnsAtOnce) {
      std::array<Column, kColumnsAtOnce> columns;
      std::array<double, kColumnsAtOnce> sums{};
      for (std::size_t c = 0; c < kColumnsAtOnce; ++c) {
        columns[c] = x.dense[std::min(first + c, end - 1)];
      }
      for (std::size_t i = 0; i < count; ++i) {
#pragma GCC unroll 4
        for (std::size_t c = 0; c < kColumnsAtOnce; ++c) {
          sums[c] += factors[rows[i]] * columns[c][rows[i]];
        }
      }
      std::copy_n(sums.begin(), std::min(kColumnsAtOnce, end - first), gradient + first);
    }
  });
}

}  // namespace

std::vector<double> hinge_gradient(const Features& x, const double* signs, const LinearModel& model,
                                   SumDenseBlock* sum_dense, Workers& workers) {
  std::vector<double> factors(x.rows);
  Predictions predictions;
  predictions.rows = x.rows;
  predictions.scores = factors.data();
  score_linear(x, model, false, predictions, sum_dense, workers);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(factors.begin(), factors.end(), is_finite)) {
    check_finite(x, workers);
    throw Overflow();
  }

  std::vector<double> gradient(x.columns + 1);
  double bias = 0;
  for (std::size_t row = 0; row < x.rows; ++row) {
    factors[row] = -signs[row] * static_cast<int>(signs[row] * factors[row] <= 0);
    bias += factors[row];
  }
  gradient[0] = bias;
  if (x.is_sparse()) {
    SparseCursor(x, 0).walk(x.rows, [&](std::size_t row, std::size_t column, double value) {
      gradient[column + 1] += factors[row] * value;
    });
  } else {
    add_dense(x, factors, gradient.data() + 1, workers);
  }
  if (!std::all_of(gradient.begin(), gradient.end(), is_finite)) throw Overflow();
  return gradient;
}

}  // namespace perceptron
