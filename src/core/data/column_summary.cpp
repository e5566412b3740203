#include "core/data/column_summary.h"

#include <algorithm>

#include "core/runtime/buffer.h"

namespace perceptron {
namespace {

// What one pass adds up over the non-zero values of a sparse column. It fills one cache line.
struct alignas(64) Sums {
  void add(double value) {
    if (value == 0) return;
    const double deviation = product(value, unit) - origin;
    moments += Pair{deviation, product(deviation, deviation)};
    const Pair both{-value, value};
    extremes = both > extremes ? both : extremes;
    log_bits += to_bits(std::abs(value)) >> kLogShift;
    ++nonzeros;
  }

  ColumnSummary summary(double rows) const {
    const double lowest = -extremes[0];
    const double highest = extremes[1];
    const bool has_zeros = to_double(nonzeros) < rows;
    ColumnSummary result;
    result.set_range(has_zeros ? std::min(lowest, 0.0) : lowest,
                     has_zeros ? std::max(highest, 0.0) : highest);
    result.set_sizes(to_double(nonzeros), log_bits);
    result.set_moments(unit, origin, moments[0] / rows, moments[1] / rows);
    return result;
  }

  double unit = 1;
  double origin = 0;  // One of the column's values, times `unit`, so the variance does not cancel.
  Pair moments{};     // The sums of the deviations from it, and of their squares.
  Pair extremes{-HUGE_VAL, -HUGE_VAL};  // Minus the lowest value, and the highest.
  std::size_t nonzeros = 0;
  std::uint64_t log_bits = 0;
};

// Adds those entries of a matrix stored by row whose columns belong to one of several `shares`.
// Columns are dealt out by a hash, so that every share gets both common and rare ones.
void add_share(const Features& x, std::size_t share, std::size_t shares, std::vector<Sums>& sums,
               Workers& workers) {
  constexpr std::size_t kStretch = 4096;
  constexpr std::size_t kAhead = 64;
  constexpr std::uint32_t kGoldenRatio = 0x9E3779B9U;
  const Compressed m = x.sparse;
  std::vector<int> own(kStretch + kAhead);
  Checkpoints checkpoints(workers);
  for (std::size_t first = 0; first < x.entries(); first += kStretch) {
    std::size_t count = 0;
    for (std::size_t k = first, last = std::min(x.entries(), k + kStretch); k < last; ++k) {
      const std::uint32_t hash = static_cast<std::uint32_t>(m.indices[k]) * kGoldenRatio;
      own[count] = static_cast<int>(k);
      count += hash * shares >> 32U == share ? 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i) {
      __builtin_prefetch(&sums[m.indices[own[i + kAhead]]], 1);
      sums[m.indices[own[i]]].add(*m.value(own[i]));
    }
    checkpoints.count(kStretch);
  }
}

// A column belongs to one thread, which adds its values in row order. So neither the threads nor
// the storage can change a sum.
void add_entries(const Features& x, std::vector<Sums>& sums, Workers& workers) {
  const Compressed m = x.sparse;
  if (m.by_row) {
    const std::size_t shares = x.entries() > kOperationsPerTask ? workers.threads() : 1;
    workers.run(shares,
                [&](std::size_t share, auto) { add_share(x, share, shares, sums, workers); });
    return;
  }
  for_each_line_range(x, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t column = begin; column < end; ++column) {
      Sums own = sums[column];
      for (int k = m.starts[column]; k < m.starts[column + 1]; ++k) own.add(*m.value(k));
      sums[column] = own;
    }
  });
}

std::vector<ColumnSummary> summarise_sparse(const Features& x, Workers& workers) {
  std::vector<Sums> sums = large_vector<Sums>(x.columns);
  add_entries(x, sums, workers);
  std::vector<ColumnSummary> summaries = large_vector<ColumnSummary>(x.columns);
  const auto summarise = [&] {
    for (std::size_t j = 0; j < x.columns; ++j) summaries[j] = sums[j].summary(to_double(x.rows));
  };
  summarise();
  // That was right for a column of ordinary size that has a zero, which then served as its origin.
  const auto is_full = [&](const ColumnSummary& column) {
    return column.nonzeros == to_double(x.rows);
  };
  if (std::any_of(summaries.begin(), summaries.end(), [&](const ColumnSummary& column) {
        return is_full(column) || column.unit() != 1;
      })) {
    for (std::size_t j = 0; j < x.columns; ++j) sums[j] = Sums{summaries[j].unit()};
    SparseCursor(x, x.rows - 1).walk(x.rows, [&](std::size_t, std::size_t column, double value) {
      if (is_full(summaries[column])) sums[column].origin = product(value, sums[column].unit);
    });
    add_entries(x, sums, workers);
    summarise();
  }
  for (const ColumnSummary& summary : summaries) summary.check_finite();
  return summaries;
}

}  // namespace

std::vector<ColumnSummary> summarise_columns(const Features& x, SummariseColumn* summarise_dense,
                                             Workers& workers) {
  if (x.rows == 0) return std::vector<ColumnSummary>(x.columns);
  if (x.is_sparse()) return summarise_sparse(x, workers);
  std::vector<ColumnSummary> summaries(x.columns);
  workers.run_ranges(x.columns, grain_for(x.rows), [&](auto begin, auto end, auto) {
    for (std::size_t j = begin; j < end; ++j) summaries[j] = summarise_dense(x.dense[j], x.rows);
  });
  return summaries;
}

}  // namespace perceptron
