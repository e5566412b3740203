// Views of the caller's data. Nothing here owns or copies it.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/runtime/arithmetic.h"
#include "core/runtime/workers.h"

namespace perceptron {

constexpr int kMissingInteger = INT_MIN;

// A `ramp` is its lower bend, its upper bend, and what is taken off: see R/input-curves.R. An
// infinite value gives NaN, so that it still has no score.
inline double on_ramp(double value, const double* ramp) {
  return std::isfinite(value) ? std::min(std::max(value, ramp[0]), ramp[1]) - ramp[2] : NAN;
}

// One dense column. Exactly one of its three pointers is set.
struct Column {
  const double* reals = nullptr;
  const int* integers = nullptr;
  const double* strided = nullptr;  // For data that is stored row by row, `stride` values a row.
  std::size_t stride = 0;
  const double* ramp = nullptr;  // What the values are read through. Then `reals` is not set.

  double operator[](std::size_t row) const {
    if (reals != nullptr) return reals[row];
    return ramp == nullptr ? stored(row) : on_ramp(stored(row), ramp);
  }

  double stored(std::size_t row) const {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
    if (integers == nullptr) return strided[row * stride];
    return integers[row] == kMissingInteger ? double{NAN} : integers[row];
  }
};

// Compressed storage: line k (a column, or a row if `by_row`) owns entries starts[k] onwards.
struct Compressed {
  const int* starts = nullptr;
  const int* indices = nullptr;
  const double* values = nullptr;
  bool by_row = false;
  bool is_pattern = false;  // Every entry has the first value.

  const double* value(int entry) const {
    return values + (entry & (static_cast<int>(is_pattern) - 1));
  }
};

struct Features {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Column> dense;
  Compressed sparse;

  bool is_sparse() const { return sparse.starts != nullptr; }
  std::size_t entries_per_row() const { return 1 + entries() / (rows + 1); }
  std::size_t lines() const { return sparse.by_row ? rows : columns; }
  std::size_t entries() const {
    return is_sparse() ? static_cast<std::size_t>(sparse.starts[lines()]) : rows * columns;
  }
};

// Column j is read as (value - centres[j]) * multipliers[j]. Null pointers leave it as it is.
struct Scaling {
  const double* centres = nullptr;
  const double* multipliers = nullptr;

  bool is_active() const { return centres != nullptr; }
  double apply(std::size_t column, double value) const {
    return is_active() ? product(value - centres[column], multipliers[column]) : value;
  }
};

// Walks a matrix down its rows, a block at a time, however it is stored.
class SparseCursor {
 public:
  SparseCursor(const Features& x, std::size_t row);

  // Calls visit(row, column, value) for each entry from here up to row `end`, and moves there.
  // The entries of any one row come in column order.
  template <class Visit>
  void walk(std::size_t end, Visit visit) {
    walk(end, visit, [](std::size_t /*column*/) {});
  }

  // Where columns come in no order, this also calls prefetch(column) a little before each visit.
  template <class Visit, class Prefetch>
  void walk(std::size_t end, Visit visit, Prefetch prefetch) {
    const Compressed m = x_->sparse;
    if (m.by_row) {
      const int last_ahead = m.starts[end] - kEntriesAhead;
      for (std::size_t row = row_; row < end; ++row) {
        for (int k = m.starts[row]; k < m.starts[row + 1]; ++k) {
          if (k < last_ahead) prefetch(static_cast<std::size_t>(m.indices[k + kEntriesAhead]));
          visit(row, static_cast<std::size_t>(m.indices[k]), *m.value(k));
        }
      }
    }
    for (std::size_t column = 0; column < x_->dense.size(); ++column) {
      for (std::size_t row = row_; row < end; ++row) visit(row, column, x_->dense[column][row]);
    }
    for (std::size_t column = 0; column < next_.size(); ++column) {
      // The columns' stretches lie far apart, which the hardware does not foresee.
      const int ahead = next_[std::min(column + kColumnsAhead, next_.size() - 1)];
      __builtin_prefetch(m.indices + ahead);
      __builtin_prefetch(m.indices + ahead + 16);
      __builtin_prefetch(m.value(ahead));
      __builtin_prefetch(m.value(ahead) + 8);
      __builtin_prefetch(m.value(ahead) + 16);
      int k = next_[column];
      const int last = m.starts[column + 1];
      for (; k < last && static_cast<std::size_t>(m.indices[k]) < end; ++k) {
        visit(static_cast<std::size_t>(m.indices[k]), column, *m.value(k));
      }
      next_[column] = k;
    }
    row_ = end;
  }

 private:
  static constexpr std::size_t kColumnsAhead = 16;
  static constexpr int kEntriesAhead = 24;

  const Features* x_;
  std::size_t row_;
  std::vector<int> next_;
};

// Cuts a sparse matrix into blocks of rows and hands them to the threads. The cursor starts at
// `begin` and must be walked to `end`. A block's rows take `bytes_per_row` each and should stay
// in cache while the columns scatter into them.
using SparseBlock = std::function<void(SparseCursor& cursor, std::size_t begin, std::size_t end)>;
void for_each_sparse_block(const Features& x, std::size_t bytes_per_row, Workers& workers,
                           const SparseBlock& block);

// Hands the threads ranges of lines that hold about equally many entries. Empty lines at the end
// are left out.
void for_each_line_range(const Features& x, Workers& workers, const Workers::Range& range);

// Throws DamagedMatrix unless every index is in range and in order.
void check_sparse(const Features& x, std::size_t stored_entries, Workers& workers);

struct Cell {
  std::size_t row;
  std::size_t column;
  double value;
};

// The first missing or infinite value in row order; its row is x.rows if there is none.
Cell first_non_finite(const Features& x, Workers& workers);

// Throws NotFinite if there is one.
void check_finite(const Features& x, Workers& workers);

}  // namespace perceptron
