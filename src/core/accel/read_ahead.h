#pragma once

#include <vector>

#include "core/data/row_cache.h"
#include "core/train/train.h"

namespace perceptron {

// Makes one pass over a stream's load. The learner reads only its own working copy of the rows, so
// meanwhile an idle thread overwrites the load with the `next` one, if there is any.
inline EpochTotals learn_and_read_ahead(MemoryPass& pass, double epoch, Load& load,
                                        const std::vector<RowRun>& next, Workers& workers) {
  if (next.empty() || !pass.has_idle_thread() || !use(Accelerator::kReadAhead)) {
    return pass.learn(epoch);
  }
  return pass.learn_beside(epoch, [&] {
    Workers own(1, [&](double /*done*/) { workers.checkpoint(); });
    load.read(next, load.features().columns, own);
  });
}

}  // namespace perceptron
