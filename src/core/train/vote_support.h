#pragma once

#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Copies the rows that a vote moved along from the working copy straight into the caller's memory.
template <class Rows>
void store_moved_rows(const Rows& rows, const RunContext& context) {
  const Features& x = context.examples.x;
  const std::vector<int> sources = context.run.expansion.renumber_moves(x.rows);
  Support& support = context.run.expansion.support;
  support.starts.resize(sources.size() + 1, support.columns);
  support.squared_norms.resize(sources.size());
  if (support.is_sparse) {
    context.workers.for_each(sources.size(), x.entries_per_row(), [&](std::size_t k) {
      std::size_t count = 0;
      rows[sources[k]].for_each([&](std::size_t, double value) { count += value != 0 ? 1 : 0; });
      support.starts[k + 1] = count;
    });
  }
  std::partial_sum(support.starts.begin(), support.starts.end(), support.starts.begin());
  if (support.entries() > Support::kMostValues) throw ExpansionTooLarge();

  const SupportMemory memory = context.run.allocate_support(support);
  context.workers.for_each(sources.size(), x.entries_per_row(), [&](std::size_t k) {
    const auto row = rows[sources[k]];
    std::size_t next = support.starts[k];
    support.squared_norms[k] = row.squared_norm();
    if (!support.is_sparse) {
      if (Rows::kIsSparse) std::fill_n(memory.values + next, support.columns, 0);
      row.for_each([&](std::size_t column, double value) { memory.values[next + column] = value; });
      return;
    }
    row.for_each([&](std::size_t column, double value) {
      if (value == 0) return;
      memory.indices[next] = static_cast<int>(column);
      memory.values[next++] = value;
    });
  });
  support.values = memory.values;
  support.indices = memory.indices;
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
