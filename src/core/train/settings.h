// The options of perceptron() that reach the core.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/model/kind.h"
#include "core/train/rules.h"

namespace perceptron {

// How a default fit changes from epoch to epoch. Its steps start short and double, so that one run
// passes through every margin that is worth trying. Its average forgets the early epochs.
struct Path {
  // What the rows' weights and the penalties are multiplied by.
  double pace(double epoch) const { return std::min(first_pace * std::exp2(epoch - 1), 1.0); }

  double first_pace = 1;
  double kept_share = 1;      // Of the average's past, at the start of each epoch but the first.
  bool is_in_floats = false;  // See FloatLearner.
  double slack = 0;           // A kernel takes no step for a row that is so near the margin.
  double lowest_margin = -HUGE_VAL;  // A row that is more wrong takes no longer a step.
};

struct Settings {
  Rule rule;
  Combine combine = Combine::kLast;
  Kernel kernel;
  bool shuffle = false;
  bool intercept = true;
  double l1 = 0;
  double l2 = 0;
  Path path{};

  bool is_linear() const { return kernel.kind == Kernel::Kind::kNone; }
  bool is_penalised() const { return l1 > 0 || l2 > 0; }
  // A vote keeps the average too, which stands in for it on held-out rows.
  bool keeps_average() const { return combine == Combine::kAverage || combine == Combine::kVote; }
};

// The L1 penalty is paid every K rows, for K rows at once (Langford, Li and Zhang, 2009). K grows
// with the columns, so that the cost for each row stays the same however sparse the rows are.
inline double truncation_period(std::size_t columns) {
  const std::size_t period = 10 + columns / 16;
  return static_cast<double>(period);
}

}  // namespace perceptron
