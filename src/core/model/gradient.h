#pragma once

#include <algorithm>
#include <vector>

#include "core/model/scoring.h"
#include "core/runtime/errors.h"

namespace perceptron {

// The sum of -sign * (1, x) over the rows with sign * score <= 0, added in row order as the
// batch rule adds it. Throws NotFinite for a missing or infinite value.
inline std::vector<double> hinge_gradient(const Features& x, const double* signs,
                                          const LinearModel& model, SumDenseBlock* sum_dense,
                                          Workers& workers) {
  std::vector<double> factors(x.rows);
  score_linear(x, model, false, {x.rows, 1, factors.data()}, sum_dense, workers);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(factors.begin(), factors.end(), is_finite)) {
    check_finite(x, workers);
    throw Overflow();
  }

  std::vector<double> gradient(x.columns + 1);
  std::vector<int> mistakes(x.rows);
  std::size_t count = 0;
  for (std::size_t row = 0; row < x.rows; ++row) {
    const auto is_mistake = static_cast<int>(signs[row] * factors[row] <= 0);
    factors[row] = -signs[row] * is_mistake;
    gradient[0] += factors[row];
    mistakes[count] = static_cast<int>(row);
    count += is_mistake;
  }
  if (x.is_sparse()) {
    SparseCursor(x, 0).walk(x.rows, [&](std::size_t row, std::size_t column, double value) {
      gradient[column + 1] += factors[row] * value;
    });
  }
  workers.for_each(x.dense.size(), count, [&](std::size_t j) {
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += factors[mistakes[i]] * x.dense[j][mistakes[i]];
    gradient[j + 1] = sum;
  });
  if (!std::all_of(gradient.begin(), gradient.end(), is_finite)) throw Overflow();
  return gradient;
}

}  // namespace perceptron
