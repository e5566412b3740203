#include "core/data/features.h"

#include "core/runtime/errors.h"

namespace perceptron {
namespace {

// Blocks of a fixed size, which compilers turn into vector instructions under their usual flags.
bool rises(const int* first, const int* last) {
  constexpr int kBlock = 16;
  int falls = 0;
  for (; last - first > kBlock; first += kBlock) {
    for (int i = 0; i < kBlock; ++i) falls += first[i] >= first[i + 1] ? 1 : 0;
  }
  return falls == 0 && std::adjacent_find(first, last, std::greater_equal<>()) == last;
}

}  // namespace

SparseCursor::SparseCursor(const Features& x, std::size_t row) : x_(&x), row_(row) {
  const Compressed& m = x.sparse;
  if (m.by_row || !x.is_sparse()) return;
  next_.assign(m.starts, m.starts + x.columns);
  if (row == 0) return;
  for (std::size_t column = 0; column < x.columns; ++column) {
    const int* found = std::lower_bound(m.indices + m.starts[column],
                                        m.indices + m.starts[column + 1], static_cast<int>(row));
    next_[column] = static_cast<int>(found - m.indices);
  }
}

void for_each_sparse_block(const Features& x, std::size_t bytes_per_row, Workers& workers,
                           const SparseBlock& block) {
  constexpr std::size_t kCachedBytes = std::size_t{1} << 22U;
  constexpr std::size_t kEntriesPerVisit = 24;
  const std::size_t entries_per_row = x.entries_per_row();
  // Each block of a column-compressed matrix visits every column, so it must be worth the visit.
  const std::size_t fewest_rows =
      x.sparse.by_row ? 1 : 1 + kEntriesPerVisit * x.columns / entries_per_row;
  const std::size_t block_rows = std::max(fewest_rows, kCachedBytes / bytes_per_row);
  const std::size_t share = std::max(grain_for(entries_per_row), 1 + x.rows / workers.threads());
  workers.run_ranges(x.rows, share, [&](std::size_t begin, std::size_t end, std::size_t) {
    SparseCursor cursor(x, begin);
    for (std::size_t row = begin; row < end; row += block_rows) {
      workers.checkpoint();
      block(cursor, row, std::min(end, row + block_rows));
    }
  });
}

void for_each_line_range(const Features& x, Workers& workers, const Workers::Range& range) {
  const int* starts = x.sparse.starts;
  const auto first_line_from = [&](std::size_t entry) -> std::size_t {
    return std::lower_bound(starts, starts + x.lines(), static_cast<int>(entry)) - starts;
  };
  workers.run_ranges(x.entries(), kOperationsPerTask, [&](auto begin, auto end, auto thread) {
    range(first_line_from(begin), first_line_from(end), thread);
  });
}

void check_sparse(const Features& x, std::size_t stored_entries, Workers& workers) {
  const Compressed& m = x.sparse;
  const std::size_t lines = x.lines();
  if (m.starts[0] != 0 || !std::is_sorted(m.starts, m.starts + lines + 1) ||
      x.entries() > stored_entries) {
    throw DamagedMatrix();
  }
  const int limit = static_cast<int>(m.by_row ? x.columns : x.rows);
  for_each_line_range(x, workers, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t line = begin; line < end; ++line) {
      const int* first = m.indices + m.starts[line];
      const int* last = m.indices + m.starts[line + 1];
      if (first == last) continue;
      if (!rises(first, last) || *first < 0 || *(last - 1) >= limit) throw DamagedMatrix();
    }
  });
}

Cell first_non_finite(const Features& x, Workers& workers) {
  Cell first{x.rows, 0, 0};
  const auto consider = [&first](std::size_t row, std::size_t column, double value) {
    if (!std::isfinite(value) && row < first.row) first = {row, column, value};
  };
  if (x.is_sparse()) SparseCursor(x, 0).walk(x.rows, consider);
  for (std::size_t column = 0; column < x.dense.size(); ++column) {
    workers.checkpoint();
    for (std::size_t row = 0; row < first.row; ++row) consider(row, column, x.dense[column][row]);
  }
  return first;
}

void check_finite(const Features& x, Workers& workers) {
  if (first_non_finite(x, workers).row < x.rows) throw NotFinite();
}

}  // namespace perceptron
