// The bindings for the fixed sample of each column: see R/input-sample.R.
#include <cmath>
#include <utility>

#include "from_r.h"
#include "to_r.h"

using from_r::size_of;
using to_r::ListBuilder;
using namespace perceptron;

namespace {

// As R's median() gives it.
double median_of(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  const double low = values.size() % 2 == 1 ? *middle : *std::max_element(values.begin(), middle);
  return low == *middle ? low : product(0.5, low) + product(0.5, *middle);
}

struct Centres {
  double median = NA_REAL;
  double mean = NA_REAL;
};

// Of a column's sampled `values` and so many `zeros`.
Centres centres_of(std::vector<double> values, std::size_t zeros) {
  // A code such as -9999 is no part of the mean, so values this far from the median, in median
  // absolute deviations, are left out. A long tail seldom reaches so far.
  constexpr double kFarthest = 30;
  if (values.size() + zeros == 0) return {};
  const bool is_full = zeros < values.size();
  double median = 0;
  // That is the median of a column that is mostly zeros, which then need not be listed.
  if (zeros <= values.size()) {
    values.resize(values.size() + std::exchange(zeros, 0));
    median = median_of(values);
  }
  std::vector<double> distances = values;
  for (double& value : distances) value = std::abs(value - median);
  const double reach = is_full ? kFarthest * median_of(distances) : 0;
  long double total = 0;
  std::size_t count = zeros;
  for (const double value : values) {
    if (reach > 0 && std::abs(value - median) > reach) continue;
    total += value;
    ++count;
  }
  return {median, static_cast<double>(total / count)};
}

}  // namespace

// A sample of each column of `x`, whose rows have these `keys`.
// [[Rcpp::export(rng = false)]]
SEXP core_sample(SEXP r_x, SEXP r_keys, double size, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(r_x, workers);
  const double* keys = from_r::reals(r_keys, x.rows);
  std::vector<double> known(x.columns, static_cast<double>(x.rows));
  std::vector<double> zeros = known;
  SparseCursor(x, 0).walk(x.rows, [&](auto, std::size_t column, double value) {
    if (std::isnan(value)) --known[column];
    if (value != 0) --zeros[column];
  });
  // Most rows of long data are in no column's sample, which one comparison shows.
  const double fewest_known = x.columns > 0 ? *std::min_element(known.begin(), known.end()) : 0;
  std::vector<Cell> cells;
  SparseCursor(x, 0).walk(x.rows, [&](std::size_t row, std::size_t column, const double& value) {
    if (keys[row] * fewest_known >= size || keys[row] * known[column] >= size) return;
    if (value != 0 && !std::isnan(value)) cells.push_back({row, column, value});
  });
  return ListBuilder()
      .add("known", known)
      .add("zeros", zeros)
      .add("column", cells, [](const Cell& cell) { return static_cast<int>(cell.column + 1); })
      .add("key", cells, [keys](const Cell& cell) { return keys[cell.row]; })
      .add("value", cells, &Cell::value)
      .list();
}

// The `medians` and `means` of a sample's columns, which are NA where no value is known.
// [[Rcpp::export(rng = false)]]
SEXP core_sample_centres(SEXP sample) {
  const std::vector<double> known = from_r::real_vector(from_r::field(sample, "known"));
  const double* zeros = from_r::reals(from_r::field(sample, "zeros"), known.size());
  const std::size_t count = size_of(from_r::field(sample, "value"));
  const double* values = from_r::reals(from_r::field(sample, "value"), count);
  const int* places = from_r::indices(from_r::field(sample, "column"), count, 1, known.size() + 1);
  const double size = from_r::number(sample, "size");
  std::vector<std::vector<double>> columns(known.size());
  for (std::size_t k = 0; k < count; ++k) columns[places[k] - 1].push_back(values[k]);
  std::vector<Centres> centres;
  for (std::size_t j = 0; j < known.size(); ++j) {
    const auto sampled_zeros = std::llround(zeros[j] * size / std::max(known[j], size));
    centres.push_back(centres_of(std::move(columns[j]), sampled_zeros));
  }
  return ListBuilder()
      .add("medians", centres, &Centres::median)
      .add("means", centres, &Centres::mean)
      .list();
}
