// The bindings that describe columns and rows, for a fit's scaling and its folds.
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/data/outliers.h"
#include "core/data/row_keys.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::size_of;
using to_r::ListBuilder;
using namespace perceptron;

// [[Rcpp::export(rng = false)]]
SEXP core_summarise_columns(SEXP x, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features features = from_r::features(x, workers);
  const std::vector<ColumnSummary> columns =
      summarise_columns(features, from_r::engine(runtime).summarise_column, workers);
  return ListBuilder()
      .add("rows", static_cast<double>(features.rows))
      .add("means", columns, &ColumnSummary::mean)
      .add("spreads", columns, &ColumnSummary::spread)
      .add("nonzeros", columns, &ColumnSummary::nonzeros)
      .add("log_sizes", columns, &ColumnSummary::log_size)
      .add("lowest", columns, &ColumnSummary::lowest)
      .add("highest", columns, &ColumnSummary::highest)
      .list();
}

// The summary of the rows of both (Chan, Golub and LeVeque, 1979).
// [[Rcpp::export(rng = false)]]
SEXP core_merge_summaries(SEXP a, SEXP b) {
  const std::size_t columns = size_of(field(a, "means"));
  const double rows = from_r::number(a, "rows") + from_r::number(b, "rows");
  const double share = from_r::number(b, "rows") / rows;
  const auto parts = [&](const char* name) {
    return std::pair(from_r::reals(field(a, name), columns),
                     from_r::reals(field(b, name), columns));
  };
  ListBuilder merged;
  merged.add("rows", rows);
  const auto add = [&](const char* name, auto merge) {
    const auto own = parts(name);
    SEXP result = to_r::allocate(REALSXP, columns);
    double* values = REAL(result);
    for (std::size_t j = 0; j < columns; ++j) values[j] = merge(own.first[j], own.second[j], j);
    merged.add(name, result);
  };
  const auto means = parts("means");
  const auto nonzeros = parts("nonzeros");
  add("means", [&](double x, double y, auto) { return x + product(share, y - x); });
  add("spreads", [&](double x, double y, std::size_t j) {
    const double gap = means.second[j] - means.first[j];
    return std::hypot(std::sqrt(1 - share) * x, std::sqrt(share) * y,
                      std::sqrt(share * (1 - share)) * gap);
  });
  add("nonzeros", [](double x, double y, auto) { return x + y; });
  add("log_sizes", [&](double x, double y, std::size_t j) {
    const double count = nonzeros.first[j] + nonzeros.second[j];
    return count > 0 ? (product(nonzeros.first[j], x) + product(nonzeros.second[j], y)) / count : 0;
  });
  add("lowest", [](double x, double y, auto) { return std::min(x, y); });
  add("highest", [](double x, double y, auto) { return std::max(x, y); });
  add("limits", [](double x, double y, auto) { return std::min(x, y); });
  return merged.list();
}

// The bulk of each of `columns`, from a `sample` of the rows and the `summary` of them all.
// [[Rcpp::export(rng = false)]]
SEXP core_find_bulks(SEXP sample, SEXP columns, SEXP summary, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(sample, workers);
  from_r::require(x.rows > 0);
  const int* numbers = from_r::indices(columns, size_of(columns), 1, x.columns + 1);
  const double* lowest = from_r::reals(field(summary, "lowest"), x.columns);
  const double* highest = from_r::reals(field(summary, "highest"), x.columns);
  std::vector<std::size_t> places(numbers, numbers + size_of(columns));
  for (std::size_t& place : places) --place;
  const std::vector<Bulk> bulks = find_bulks(x, places, lowest, highest, workers);
  return ListBuilder()
      .add("means", bulks, &Bulk::mean)
      .add("spreads", bulks, &Bulk::spread)
      .add("limits", bulks, &Bulk::limit)
      .list();
}

// [[Rcpp::export(rng = false)]]
SEXP core_outlier_weights(SEXP r_x, SEXP scaling, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(r_x, workers);
  const Rcpp::Shield<SEXP> weights(to_r::allocate(REALSXP, x.rows));
  weigh_outliers(x, from_r::scaling(scaling, x.columns),
                 from_r::reals(field(scaling, "limits"), x.columns), workers, REAL(weights));
  return weights;
}

// A key for each half of each row: see hash_rows().
// [[Rcpp::export(rng = false)]]
SEXP core_row_keys(SEXP r_x, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(r_x, workers);
  const Rcpp::Shield<SEXP> keys(to_r::allocate(REALSXP, 2 * x.rows));
  hash_rows(x, workers, REAL(keys));
  return keys;
}

// For each key, a number from 0 to 1 that looks random and is the same on every platform.
// [[Rcpp::export(rng = false)]]
SEXP core_lots(SEXP r_keys, double seed) {
  const double* keys = from_r::reals(r_keys, size_of(r_keys));
  SEXP lots = to_r::allocate(REALSXP, size_of(r_keys));
  std::transform(keys, keys + size_of(r_keys), REAL(lots),
                 [start = scramble(to_bits(seed))](double key) {
                   return to_double(scramble(to_bits(key) + start) >> 11U) * 0x1p-53;
                 });
  return lots;
}

// A key for each string, by the FNV-1a hash of its bytes.
// [[Rcpp::export(rng = false)]]
SEXP core_text_keys(const std::vector<std::string>& texts) {
  return to_r::vector(texts, [](const std::string& text) {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3U;
    return to_double(scramble(hash) >> 11U);
  });
}
