// The bindings for the fixed sample of each column: see R/input-sample.R.
#include <cmath>

#include "from_r.h"
#include "to_r.h"

using from_r::size_of;
using to_r::ListBuilder;
using namespace perceptron;

namespace {

// The sampled values of one column. Its zeros are only counted.
struct SampledColumn {
  std::vector<double> values;
  std::size_t zeros = 0;

  std::size_t size() const { return values.size() + zeros; }

  // The value of this rank, from 0. It reorders the values.
  double at_rank(std::size_t rank) {
    const auto negatives = static_cast<std::size_t>(
        std::count_if(values.begin(), values.end(), [](double value) { return value < 0; }));
    if (rank >= negatives && rank < negatives + zeros) return 0;
    const auto place = static_cast<std::ptrdiff_t>(rank < negatives ? rank : rank - zeros);
    std::nth_element(values.begin(), values.begin() + place, values.end());
    return values[place];
  }

  // As R's quantile() gives it.
  double quantile(double probability) {
    const double rank = product(probability, static_cast<double>(size() - 1));
    const double share = rank - std::floor(rank);
    const double low = at_rank(static_cast<std::size_t>(rank));
    const double high = share > 0 ? at_rank(static_cast<std::size_t>(rank) + 1) : low;
    return low == high ? low : product(1 - share, low) + product(share, high);
  }

  // A code such as -9999 is no part of the average, so values this far from the median, in median
  // absolute deviations, are left out. A long tail seldom reaches so far.
  static constexpr double kFarthest = 30;

  double mean() const {
    double median = 0;
    double reach = 0;
    if (zeros < values.size()) {
      SampledColumn others = *this;
      median = others.quantile(0.5);
      others.values.resize(size());
      others.zeros = 0;
      for (double& value : others.values) value = std::abs(value - median);
      reach = kFarthest * others.quantile(0.5);
    }
    const auto is_near = [&](double x) { return reach == 0 || std::abs(x - median) <= reach; };
    long double total = 0;
    std::size_t count = is_near(0) ? zeros : 0;
    for (const double value : values) {
      if (!is_near(value)) continue;
      total += value;
      ++count;
    }
    return static_cast<double>(total / count);
  }
};

// What `measure` gives for each column of a sample, or NA where no value is known.
template <class Measure>
SEXP measure_sample(SEXP sample, Measure measure) {
  const std::vector<double> known = from_r::real_vector(from_r::field(sample, "known"));
  const double* zeros = from_r::reals(from_r::field(sample, "zeros"), known.size());
  const std::size_t count = size_of(from_r::field(sample, "value"));
  const double* values = from_r::reals(from_r::field(sample, "value"), count);
  const int* places = from_r::indices(from_r::field(sample, "column"), count, 1, known.size() + 1);
  const double size = from_r::number(sample, "size");
  std::vector<SampledColumn> columns(known.size());
  for (std::size_t k = 0; k < count; ++k) columns[places[k] - 1].values.push_back(values[k]);
  std::vector<double> results(known.size(), NA_REAL);
  for (std::size_t j = 0; j < known.size(); ++j) {
    columns[j].zeros = std::llround(zeros[j] * size / std::max(known[j], size));
    if (columns[j].size() > 0) results[j] = measure(columns[j]);
  }
  return to_r::vector(results);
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

// [[Rcpp::export(rng = false)]]
SEXP core_sample_quantile(SEXP sample, double probability) {
  from_r::require(probability >= 0 && probability <= 1);
  return measure_sample(sample, [=](SampledColumn& x) { return x.quantile(probability); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_sample_means(SEXP sample) {
  return measure_sample(sample, [](const SampledColumn& x) { return x.mean(); });
}
