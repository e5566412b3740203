#pragma once

#include <cstddef>
#include <functional>

#include "core/train/state.h"

namespace perceptron {

// Keeps the weights with the fewest training errors (Gallant 1990). Counting errors takes a pass
// over the rows, so only small problems count them for every update. Larger ones count them for
// the weights that lasted longest in each epoch, and for the last.
class Pocket {
 public:
  using Current = std::function<Coefficients()>;
  using CountErrors = std::function<double(const Coefficients&)>;

  // `best` is what the pocket holds so far, and `current()` gives the learner's weights.
  Pocket(Coefficients best, std::size_t rows, Current current, CountErrors count_errors);

  // Called before the weights change, with the number of rows that they lasted.
  void consider(double run) {
    if (is_exhaustive_ || run > longest_run_) take_candidate(run);
  }

  void end_epoch();
  Coefficients best() const;

 private:
  void take_candidate(double run);

  Current current_;
  CountErrors count_errors_;
  bool is_exhaustive_;
  Coefficients best_;
  double fewest_errors_;
  Coefficients candidate_;
  double longest_run_ = 0;
};

}  // namespace perceptron
