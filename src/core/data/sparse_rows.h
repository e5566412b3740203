#pragma once

#include "core/data/rows.h"
#include "core/data/sparse_copy.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// An epoch reads each entry once, so entries should not push the weights out of the cache.
MYPERCEPTRON_HOT void prefetch_once(const SparseCopy::Entry* entry) {
  __builtin_prefetch(entry, 0, 0);
}

// In these functions, `stride` is the distance from one column's weight to the next one's.
struct SparseRow {
  // A large model's weights are mostly out of cache, so loops prefetch this many entries ahead.
  static constexpr std::size_t kAhead = SparseCopy::kPadding;
  // Longer sums of floats would loosen the filter's bound, so a long row is summed in parts.
  static constexpr std::size_t kEntriesPerSum = 128;
  static constexpr std::size_t kPerLine = 8;  // Entries in a cache line.

  double target() const { return header.target; }
  float size() const { return header.size; }
  double tolerance() const {
    return float_tolerance(std::min<std::size_t>(header.count, kEntriesPerSum) + 2);
  }

  template <class Visit>
  MYPERCEPTRON_HOT void for_each(Visit visit) const {
    const std::size_t count = header.count;
    if (copy.has_doubles) {
      for (std::size_t k = 0; k < count; ++k)
        visit(entries[k].column, copy.value(header.start + k));
    } else {
      for (std::size_t k = 0; k < count; ++k) visit(entries[k].column, entries[k].value);
    }
  }

  MYPERCEPTRON_HOT double estimate(const float* weights) const {
    constexpr std::size_t kSums = 4;
    double dot = 0;
    for (std::size_t k = 0; k < header.count;) {
      const std::size_t end = std::min<std::size_t>(header.count, k + kEntriesPerSum);
      std::array<float, kSums> sums{};
      for (; k + kPerLine <= end; k += kPerLine) {
        prefetch_later_row(k);
        MYPERCEPTRON_UNROLL
        for (std::size_t i = 0; i < kPerLine; ++i)
          sums[i % kSums] += times(weights[entries[k + i].column], entries[k + i].value);
      }
      for (; k < end; ++k) sums[0] += times(weights[entries[k].column], entries[k].value);
      dot += (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    return dot;
  }

  // A column's weights for all the units lie side by side, so vectors run across the units.
  MYPERCEPTRON_HOT void estimate_all(const Layout& layout, const float* floats,
                                     double* dots) const {
    constexpr std::size_t kStep = 2 * kLanes;
    const std::size_t units = layout.units;
    std::size_t unit = 0;
    for (; unit + 4 * kStep < units; unit += 5 * kStep)
      estimate_vectors<5>(layout, floats, unit, dots);
    if (unit + 2 * kStep < units)
      estimate_vectors<3>(layout, floats, std::exchange(unit, unit + 3 * kStep), dots);
    if (unit + kStep < units)
      estimate_vectors<2>(layout, floats, std::exchange(unit, unit + 2 * kStep), dots);
    if (unit < units) estimate_vectors<1>(layout, floats, unit, dots);
  }

  template <std::size_t kVectors>
  MYPERCEPTRON_HOT void estimate_vectors(const Layout& layout, const float* floats,
                                         std::size_t first, double* dots) const {
    constexpr std::size_t kStep = 2 * kLanes;
    const std::size_t stride = layout.column_stride;
    const std::size_t span = std::min(kVectors * kStep, stride - first);
    const float* weights = floats + first;
    Doubles totals[2 * kVectors] = {};
    for (std::size_t k = 0; k < header.count;) {
      Floats sums[kVectors] = {};
      for (const std::size_t end = std::min<std::size_t>(header.count, k + kEntriesPerSum); k < end;
           ++k) {
        prefetch_later_row(k);
        const float* later = weights + entries[k + kAhead].column * stride;
        MYPERCEPTRON_UNROLL
        for (std::size_t i = 0; i < kVectors * kStep; i += 16) __builtin_prefetch(later + i);
        __builtin_prefetch(later + span - 1);
        const float* own = weights + entries[k].column * stride;
        MYPERCEPTRON_UNROLL
        for (std::size_t v = 0; v < kVectors; ++v)
          sums[v] += times(load<Floats>(own + v * kStep), entries[k].value);
      }
      float parts[kVectors * kStep];
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) store(parts + v * kStep, sums[v]);
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < 2 * kVectors; ++v) totals[v] += load_floats(parts + v * kLanes);
    }
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < 2 * kVectors; ++v) store(dots + first + v * kLanes, totals[v]);
  }

  // Each term goes to the partial sum that a dense row would put it in, so storage changes no bit.
  MYPERCEPTRON_HOT double reproducible_dot(const double* weights, std::size_t stride) const {
    ReproducibleTerms sum;
    const SparseCopy::Entry* ahead = entries + kAhead;
    for_each([&](std::size_t column, double value) __attribute__((always_inline)) {
      __builtin_prefetch(weights + (ahead++)->column * stride);
      sum.add(column, product(weights[column * stride], value));
    });
    return sum.value();
  }

  double squared_norm() const {
    ReproducibleTerms sum;
    for_each([&](std::size_t column, double value)
                 __attribute__((always_inline)) { sum.add(column, product(value, value)); });
    return sum.value();
  }

  MYPERCEPTRON_HOT Addition add_to(const Destination to, std::size_t stride) const {
    ReproducibleTerms dot;
    double peak = 0;
    for_each([&](std::size_t column, double value) __attribute__((always_inline)) {
      const std::size_t cell = column * stride;
      if (to.wants_dot) dot.add(column, product(to.cells[cell], value));
      const double weight = to.cells[cell] += product(to.step, value);
      if (to.floats != nullptr) to.floats[cell] = static_cast<float>(weight);
      if (to.corrections != nullptr) to.corrections[cell] += product(to.correction_step, value);
      peak = std::max(peak, std::abs(weight));
    });
    return {to.wants_dot ? dot.value() : 0, peak};
  }

  // The estimates of a sparse row have the same bits at every vector width.
  MYPERCEPTRON_HOT void float_dots(const Layout& layout, const float* floats, double* dots) const {
    if (layout.units > 1) return estimate_all(layout, floats, dots);
    dots[0] = estimate(floats);
  }

  double float_squared_norm() const { return header.squared_norm; }

  MYPERCEPTRON_HOT void add_floats(float* weights, float step, float* corrections,
                                   float correction_step, std::size_t stride) const {
    for (std::size_t k = 0, count = header.count; k < count; ++k) {
      const SparseCopy::Entry entry = entries[k];
      weights[entry.column * stride] += times(step, entry.value);
      corrections[entry.column * stride] += times(correction_step, entry.value);
    }
  }

  // The estimates prefetch a later row as they go, because the processor stalls if it is asked for
  // a whole row at once.
  MYPERCEPTRON_HOT void prefetch_later_row(std::size_t k) const {
    prefetch_once(later_row + std::min(k, later_count));
  }

  const SparseCopy& copy;
  const SparseCopy::Header& header;
  const SparseCopy::Entry* entries;
  const SparseCopy::Entry* later_row = entries;
  std::size_t later_count = 0;
};

// Sparse rows, in any order, read from a SparseCopy.
class SparseRows {
 public:
  using Row = SparseRow;
  static constexpr bool kIsSparse = true;

  SparseRows(const Examples& examples, std::size_t units, Workers& workers)
      : copy_(examples.x, examples.scaling, true, workers),
        rows_ahead_(2 + std::min<std::size_t>(400 / examples.x.entries_per_row(), 14)) {
    bool is_finite = true;
    for (std::size_t row = 0; row < examples.x.rows; ++row) {
      copy_.headers[row].target = static_cast<float>(examples.target(row, units));
      is_finite &= std::isfinite(copy_.headers[row].size);
    }
    if (!is_finite) check_finite(examples.x, workers);
  }

  SparseRow operator[](std::size_t index) const {
    return {copy_, copy_.headers[index], copy_.entries.data() + copy_.headers[index].start};
  }

  // The row at a position. It also prefetches later rows: first a header, then those entries that
  // lie beyond what this row's estimate will prefetch.
  MYPERCEPTRON_HOT SparseRow visit(const Order& order, std::size_t position) const {
    constexpr std::size_t kMostEntries = 128;
    SparseRow row = (*this)[order[position]];
    if (position + 2 * rows_ahead_ >= order.size) return row;
    __builtin_prefetch(&copy_.headers[order[position + 2 * rows_ahead_]]);
    const SparseRow next = (*this)[order[position + rows_ahead_]];
    row.later_row = next.entries;
    row.later_count = next.header.count;
    const std::size_t covered = row.header.count / SparseRow::kPerLine * SparseRow::kPerLine;
    const std::size_t count = std::min(row.later_count, kMostEntries);
    prefetch_once(next.entries + std::min(covered, row.later_count));
    prefetch_once(next.entries + row.later_count);
    for (std::size_t k = covered + SparseRow::kPerLine; k < count; k += SparseRow::kPerLine)
      prefetch_once(next.entries + k);
    if (copy_.has_doubles) prefetch(copy_.doubles.data() + next.header.start, count);
    return row;
  }

 private:
  SparseCopy copy_;
  std::size_t rows_ahead_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
