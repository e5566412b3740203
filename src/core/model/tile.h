#pragma once

#include "core/data/column_loads.h"
#include "core/data/rows.h"
#include "core/model/expansion.h"
#include "core/model/scoring.h"
#include "core/simd/exponential.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

constexpr std::size_t kTileVectors = 4;
constexpr std::size_t kTileRows = kTileVectors * kLanes;

// A tile is a few rows, one to a lane, to be compared with stored rows. Each lane adds its terms in
// column order, so a row's kernel values do not depend on its neighbours or on the vector width.
class Tile {
 public:
  static constexpr std::size_t kSupportAtOnce = kLanes == 8 ? 4 : 2;
  using Values = Doubles[kTileVectors];

  Tile(const Support& support, const Kernel& kernel)
      : support_(support), kernel_(kernel), slots_(support.is_sparse ? support.columns : 0) {}

  void fill(const RowReader& reader, const Order& order, std::size_t begin, std::size_t end) {
    for (const std::size_t column : used_columns_) slots_[column] = 0;
    used_columns_.clear();
    // Against sparse rows, only the tile's own columns get a slot. Slot 0 stays all zero.
    cells_.assign((support_.is_sparse ? 1 : support_.columns) * kTileRows, 0);
    squared_norms_.fill(0);
    has_table_ = false;
    reader.read(order, begin, end, [&](std::size_t lane, std::size_t column, double value) {
      const std::size_t slot = support_.is_sparse ? claim_slot(column) : column;
      cells_[slot * kTileRows + lane] = value;
      squared_norms_[lane] += product(value, value);
    });
  }

  // Compares the tile with every stored row now, for moves that return to them again and again.
  void tabulate(Workers& workers) {
    const std::size_t count = support_.size();
    const std::size_t grain = round_up(grain_for(support_.entries() / (count + 1)), kSupportAtOnce);
    table_.resize(round_up(count, kSupportAtOnce) * kTileRows);
    for (std::size_t first = 0; first < count; first += kSupportAtOnce) {
      if (first % grain == 0) workers.checkpoint();
      std::array<int, kSupportAtOnce> stored{};
      for (std::size_t s = 0; s < kSupportAtOnce; ++s)
        stored[s] = static_cast<int>(std::min(first + s, count - 1));
      Values values[kSupportAtOnce];
      compare<kSupportAtOnce>(stored.data(), values);
      __builtin_memcpy(&table_[first * kTileRows], values, sizeof values);
    }
    has_table_ = true;
  }

  // NaN for a row with a missing value.
  double squared_norm(std::size_t lane) const { return squared_norms_[lane]; }

  // The kernel of a lane's row with itself.
  double own_value(std::size_t lane) const {
    const double argument = kernel_.kind == Kernel::Kind::kRbf ? 0 : squared_norms_[lane];
    return kernel_value(splat(argument))[0];
  }

  // A vote's moves name the stored rows in no order, which the hardware cannot foresee.
  MYPERCEPTRON_HOT void prefetch_stored(std::size_t stored) const {
    constexpr std::size_t kMostEntries = 64;
    if (has_table_) {
      prefetch(&table_[stored * kTileRows], kTileRows);
      return;
    }
    if (!support_.is_sparse) {
      prefetch(support_.values + stored * support_.columns,
               std::min(support_.columns, kMostEntries));
      return;
    }
    const std::size_t start = support_.starts[stored];
    const std::size_t count = std::min(support_.starts[stored + 1] - start, kMostEntries);
    prefetch(support_.values + start, count);
    prefetch(support_.indices + start, count);
  }

  template <std::size_t kCount>
  MYPERCEPTRON_HOT void compare(const int* stored, Values* values) const {
    if (has_table_) {
      for (std::size_t s = 0; s < kCount; ++s)
        __builtin_memcpy(values[s], &table_[stored[s] * kTileRows], sizeof(Values));
      return;
    }
    if (support_.is_sparse) {
      for (std::size_t s = 0; s < kCount; ++s) sum_sparse(stored[s], values[s]);
    } else if (kernel_.kind == Kernel::Kind::kRbf) {
      sum_dense<kCount, true>(stored, values);
    } else {
      sum_dense<kCount, false>(stored, values);
    }
    for (std::size_t s = 0; s < kCount; ++s) {
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kTileVectors; ++v) values[s][v] = kernel_value(values[s][v]);
    }
  }

 private:
  std::size_t claim_slot(std::size_t column) {
    if (slots_[column] == 0) {
      used_columns_.push_back(column);
      slots_[column] = static_cast<std::uint32_t>(used_columns_.size());
      cells_.resize(cells_.size() + kTileRows);
    }
    return slots_[column];
  }

  // Dot products, or squared distances from the differences themselves, which cannot cancel.
  template <std::size_t kCount, bool kDistance>
  MYPERCEPTRON_HOT void sum_dense(const int* stored, Values* values) const {
    Doubles sums[kCount][kTileVectors] = {};
    const std::size_t columns = support_.columns;
    const double* others = support_.values;
    for (std::size_t j = 0; j < columns; ++j) {
      MYPERCEPTRON_UNROLL
      for (std::size_t s = 0; s < kCount; ++s) {
        const Doubles other = splat(others[stored[s] * columns + j]);
        MYPERCEPTRON_UNROLL
        for (std::size_t v = 0; v < kTileVectors; ++v) {
          const Doubles own = load(&cells_[j * kTileRows + v * kLanes]);
          sums[s][v] += kDistance ? times(own - other, own - other) : times(own, other);
        }
      }
    }
    MYPERCEPTRON_UNROLL
    for (std::size_t s = 0; s < kCount; ++s) {
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kTileVectors; ++v) values[s][v] = sums[s][v];
    }
  }

  void sum_sparse(std::size_t stored, Values& values) const {
    Doubles sums[kTileVectors] = {};
    const double* others = support_.values;
    const int* columns = support_.indices;
    for (std::size_t k = support_.starts[stored]; k < support_.starts[stored + 1]; ++k) {
      const double* own = &cells_[slots_[columns[k]] * kTileRows];
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kTileVectors; ++v) {
        sums[v] += times(load(own + v * kLanes), splat(others[k]));
      }
    }
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kTileVectors; ++v) {
      const Doubles norms = load(&squared_norms_[v * kLanes]) + support_.squared_norms[stored];
      const Doubles distances = larger(Doubles{}, norms - (sums[v] + sums[v]));
      values[v] = kernel_.kind == Kernel::Kind::kRbf ? distances : sums[v];
    }
  }

  MYPERCEPTRON_HOT Doubles kernel_value(Doubles argument) const {
    if (kernel_.kind == Kernel::Kind::kNone) return argument;
    const Doubles scaled = times(argument, splat(kernel_.gamma));
    if (kernel_.kind == Kernel::Kind::kRbf) return exp_of_negative(-scaled);
    const Doubles base = scaled + kernel_.offset;
    Doubles power = base;
    for (int degree = 1; degree < kernel_.degree; ++degree) power = times(power, base);
    return power;
  }

  const Support& support_;
  Kernel kernel_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::size_t> used_columns_;
  std::vector<double> cells_;
  std::vector<double, ZeroedAllocator<double>> table_;
  bool has_table_ = false;
  std::array<double, kTileRows> squared_norms_{};
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
