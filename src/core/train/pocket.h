#pragma once

#include <cstddef>
#include <functional>
#include <utility>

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
  Pocket(Coefficients best, std::size_t rows, Current current, CountErrors count_errors)
      : current_(std::move(current)),
        count_errors_(std::move(count_errors)),
        is_exhaustive_(rows * best.size() <= kLargestExhaustive),
        best_(std::move(best)),
        fewest_errors_(count_errors_(best_)) {}

  // Called before the weights change, with the number of rows that they lasted.
  void consider(double run) {
    if (!is_exhaustive_ && run <= longest_run_) return;
    candidate_ = current_();
    longest_run_ = run;
    if (is_exhaustive_) end_epoch();
  }

  void end_epoch() {
    if (candidate_.empty()) return;
    const double errors = count_errors_(candidate_);
    if (errors < fewest_errors_) {
      fewest_errors_ = errors;
      best_.swap(candidate_);
    }
    candidate_.clear();
    longest_run_ = 0;
  }

  Coefficients best() const {
    Coefficients last = current_();
    const double errors = count_errors_(last);
    return errors < fewest_errors_ || errors == 0 ? last : best_;
  }

 private:
  static constexpr std::size_t kLargestExhaustive = 5000;  // Rows times coefficients.

  Current current_;
  CountErrors count_errors_;
  bool is_exhaustive_;
  Coefficients best_;
  double fewest_errors_;
  Coefficients candidate_;
  double longest_run_ = 0;
};

}  // namespace perceptron
