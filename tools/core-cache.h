// The part of core-driver.cpp that writes rows to a stream's cache and reads them back.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core-fits.h"
#include "core/data/row_cache.h"

namespace perceptron {

// Appends the rows one run at a time, and returns the runs.
inline std::vector<RowRun> write_cache(const Problem& problem, const std::string& stem,
                                       bool is_sparse, std::size_t run_rows) {
  std::vector<RowRun> runs;
  for (std::size_t first = 0; first < problem.rows; first += run_rows) {
    std::vector<CachedRow> rows;
    std::vector<double> values;
    std::vector<int> columns;
    for (std::size_t row = first; row < std::min(first + run_rows, problem.rows); ++row) {
      const auto begin = static_cast<std::int32_t>(values.size());
      for (std::size_t j = 0; j < problem.columns; ++j) {
        if (is_sparse && problem.at(row, j) == 0) continue;
        values.push_back(problem.at(row, j));
        columns.push_back(static_cast<int>(j));
      }
      const auto size = static_cast<std::int32_t>(values.size()) - begin;
      rows.push_back({begin, size, problem.labels[row], 0, 1});
    }
    Workers workers(2, [](double) {});
    append_rows(stem, rows, values.data(), is_sparse ? columns.data() : nullptr, workers);
    runs.push_back({stem, is_sparse, static_cast<std::int64_t>(first), rows.size()});
  }
  return runs;
}

// Rows from a dense cache, a sparse one, or both, must train as they did before they were written.
inline void check_cache(const std::string& stem) {
  const Problem problem(3000, 21, 3);
  const std::vector<RowRun> dense = write_cache(problem, stem + "-dense", false, 37);
  const std::vector<RowRun> sparse = write_cache(problem, stem + "-sparse", true, 37);
  std::vector<RowRun> mixed = dense;
  for (std::size_t r = 0; r < mixed.size(); r += 2) mixed[r] = sparse[r];

  Fit fit{problem.examples(false), problem.units, variants().at("original")};
  const std::uint64_t expected = fingerprint(fit, portable_engine(), 1);
  Load load;
  for (const std::vector<RowRun>& runs : {dense, sparse, mixed}) {
    for (const std::size_t threads : {1, 3, 8}) {
      Workers workers(threads, [](double) {});
      load.read({runs.front()}, problem.columns, workers);  // So that it holds other rows.
      load.read(runs, problem.columns, workers);
      std::vector<int> labels;
      for (const CachedRow& row : load.rows()) labels.push_back(row.label);
      fit.examples = {load.features(), {}, labels.data()};
      for (const Engine& engine : available_engines()) {
        expect(fingerprint(fit, engine, threads) == expected, "the cache changes the rows");
      }
    }
  }
}

// Megabytes a second on one thread, for 40 MB that the system still holds in memory. It is the best
// of five reads, in runs of 100 kB that are taken backwards so that each needs a seek.
inline double cache_speed(const std::string& stem) {
  const Problem problem(100'000, 50, 2);
  std::vector<RowRun> runs = write_cache(problem, stem, false, 250);
  std::reverse(runs.begin(), runs.end());
  Workers workers(1, [](double) {});
  Load load;
  double seconds = HUGE_VAL;
  for (int attempt = 0; attempt < 5; ++attempt) {
    // A load does not read again the runs that it holds.
    std::rotate(runs.begin(), runs.begin() + 1, runs.end());
    const auto start = std::chrono::steady_clock::now();
    load.read(runs, problem.columns, workers);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    seconds = std::min(seconds, taken.count());
  }
  return to_double(problem.cells.size() * sizeof(double)) / 1e6 / seconds;
}

}  // namespace perceptron
