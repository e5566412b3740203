#include "core/data/outliers.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstddef>

namespace perceptron {
namespace {

using Values = std::vector<double>;

// The median of up to 63 of the values, evenly spaced. That is exact enough here, and quick.
double rough_median(const Values& values) {
  Values few(std::min<std::size_t>(values.size(), 63));
  for (std::size_t i = 0; i < few.size(); ++i) few[i] = values[i * values.size() / few.size()];
  const auto middle = few.begin() + static_cast<std::ptrdiff_t>(few.size() / 2);
  std::nth_element(few.begin(), middle, few.end());
  return *middle;
}

// A value is an outlier if it is this many times the typical distance from the median. That is
// about 20 standard deviations of a bell curve, so an ordinary long tail stays whole.
constexpr double kFarDistances = 30;

Bulk bulk_of(const Values& values, double lowest, double highest) {
  const double median = rough_median(values);
  Values distances;
  for (const double value : values) {
    if (value != median) distances.push_back(std::abs(value - median));
  }
  if (distances.empty()) return {};
  const double unit = rough_median(distances);
  const double farthest = std::max(highest - median, median - lowest) / unit;
  // Beyond the upper bound, the scaled outlier would overflow.
  if (farthest <= kFarDistances || !(farthest < 1e302)) return {};

  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    const double offset = (value - median) / unit;
    if (std::abs(offset) > kFarDistances) continue;
    ++count;
    sum += offset;
    squares += product(offset, offset);
  }
  const double mean = sum / count;
  const double spread = std::sqrt(squares / count - product(mean, mean));
  if (!(spread > 0)) return {};
  return {median + product(mean, unit), spread * unit, (kFarDistances + std::abs(mean)) / spread};
}

// All the values of some columns, zeros included.
std::vector<Values> gather(const Features& x, const std::vector<std::size_t>& columns) {
  std::vector<Values> gathered(columns.size(), Values(x.rows));
  std::vector<double*> targets(x.columns);
  for (std::size_t k = 0; k < columns.size(); ++k) targets[columns[k]] = gathered[k].data();
  SparseCursor(x, 0).walk(x.rows, [&](std::size_t row, std::size_t column, double value) {
    if (targets[column] != nullptr) targets[column][row] = value;
  });
  return gathered;
}

// A row's pull on a weight grows with the square of its value, so 0.1 / size^2 leaves it a tenth
// of an ordinary row's. Just past the limit, the weight falls quickly from 1 to that.
double weight_for(double scaled, double limit) {
  const double size = std::abs(scaled);
  if (!(size > limit)) return 1;
  if (size > 1e100) return 0;
  const double square = (limit / size) * (limit / size);
  return std::min(1.0, std::max((square * square) * (square * square), 0.1 / (size * size)));
}

}  // namespace

std::vector<Bulk> find_bulks(const Features& sample, const std::vector<std::size_t>& columns,
                             const double* lowest, const double* highest, Workers& workers) {
  const std::vector<Values> values = gather(sample, columns);
  std::vector<Bulk> bulks(columns.size());
  workers.run_ranges(columns.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t k = begin; k < end; ++k) {
      bulks[k] = bulk_of(values[k], lowest[columns[k]], highest[columns[k]]);
    }
  });
  return bulks;
}

void weigh_outliers(const Features& x, const Scaling& scaling, const double* limits,
                    Workers& workers, double* weights) {
  std::fill_n(weights, x.rows, 1.0);
  const auto weigh = [&](std::size_t row, std::size_t column, double value) {
    weights[row] = std::min(weights[row], weight_for(scaling.apply(column, value), limits[column]));
  };
  // A sparse matrix does not store its zeros, which matters only where 0 is an outlier.
  std::vector<std::size_t> listed;
  for (std::size_t column = 0; column < x.columns; ++column) {
    const double size = x.is_sparse() ? std::abs(scaling.apply(column, 0)) : DBL_MAX;
    if (size > limits[column]) listed.push_back(column);
  }
  if (!x.is_sparse()) {
    workers.run_ranges(x.rows, grain_for(listed.size()), [&](auto begin, auto end, auto) {
      for (const std::size_t column : listed) {
        for (std::size_t row = begin; row < end; ++row) weigh(row, column, x.dense[column][row]);
      }
    });
    return;
  }
  for_each_sparse_block(x, 16, workers, [&](SparseCursor& cursor, auto, auto end) {
    cursor.walk(end, [&](std::size_t row, std::size_t column, double value) {
      if (limits[column] < HUGE_VAL) weigh(row, column, value);
    });
  });
  if (listed.empty()) return;
  const std::vector<Values> values = gather(x, listed);
  for (std::size_t k = 0; k < listed.size(); ++k) {
    for (std::size_t row = 0; row < x.rows; ++row) weigh(row, listed[k], values[k][row]);
  }
}

}  // namespace perceptron
