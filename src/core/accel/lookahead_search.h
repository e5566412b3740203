#pragma once

#include "core/data/dense_rows.h"
#include "core/train/search.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// An update needs its row's tails, and for long rows in a large copy these must come from main
// memory. This search does useful work while they travel. From the row's heads alone it predicts
// the weights after the update, as floats, and scores the next rows with those. The rows that are
// surely right need not be scored again.
//
// The bound: no weight before or after the update is larger than the table's largest plus |step| *
// size, where `size` is the mistaken row's sum of |value|. A predicted weight is off by at most
// 3 float epsilons of that: one for the head, and half each for the old weight, the step, their
// product and the sum. So the filter's bound holds for that weight, with a tolerance wider by 3.
class LookaheadSearch : public TwoClassSearch<DenseRows> {
 public:
  using TwoClassSearch::TwoClassSearch;

  MYPERCEPTRON_HOT Mistake next(const Order& order, std::size_t position, std::size_t end) {
    if (!is_on_) return Plain::next(order, position, end);
    position = std::max(position, right_until_);
    const Mistake mistake = is_next_wrong_ ? Mistake{position, rows_[order[position]].target()}
                                           : Plain::next(order, position, end);
    is_next_wrong_ = false;
    if (mistake.position < end) look_past(mistake, order, end);
    return mistake;
  }

  void notice_epoch(double /*mistakes*/) { right_until_ = 0; }

 private:
  // Each mistake must move the weights at once, by a step that does not depend on its margin.
  static bool knows_steps(const Settings& settings) {
    return !settings.rule.step && !settings.rule.is_batch && !settings.is_penalised();
  }

  // Finds the first row after a mistake that may be wrong once the update is made.
  __attribute__((noinline)) void look_past(const Mistake& mistake, const Order& order,
                                           std::size_t end) {
    const std::size_t index = order[mistake.position];
    const DenseRow mistaken = rows_[index];
    const double step =
        mistake.sign * context_.settings.rule.step_for(context_.examples.weight(index),
                                                       [] { return MistakenRow{}; });
    predict_weights(mistaken, static_cast<float>(step));
    const double bias = table_.bias(0) + (context_.settings.intercept ? step : 0);
    // The constant covers a step that is too small for a float.
    const double largest = table_.largest_weight() + (std::abs(step) + 0x1p-100) * mistaken.size();
    const float twice_largest = float_above(2 * std::max(largest, std::abs(step)));
    const double tolerance = mistaken.tolerance() + 3 * FLT_EPSILON;
    const double bias_error = 4 * DBL_EPSILON * (std::abs(bias) + std::abs(step)) + 0x1p-100;

    std::size_t position = mistake.position + 1;
    for (; position < end; ++position) {
      const DenseRow row = rows_.visit(order, position);
      const double excess =
          row.target() * (row.estimate(predicted_.data()) + bias) - criterion_.margin;
      const double bound = (twice_largest * row.size()) * (tolerance / 2) + bias_error;
      is_next_wrong_ = excess < -bound;
      if (!(excess > bound)) break;
    }
    right_until_ = position;
  }

  MYPERCEPTRON_HOT void predict_weights(const DenseRow& row, float step) {
    const float* weights = table_.floats(0);
    float* predicted = predicted_.data();
    const std::size_t width = row.shape.width;
    for (std::size_t block = 0; block < width; block += kBlock) {
      __builtin_prefetch(row.tails + block);
      MYPERCEPTRON_UNROLL
      for (std::size_t j = block; j < block + kBlock; j += kShortFloats) {
        store(predicted + j,
              load<ShortFloats>(weights + j) + step * load<ShortFloats>(row.heads + j));
      }
    }
    // The record's target and size may lie in the last block.
    std::fill(predicted + row.shape.columns, predicted + width, 0.0F);
  }

  const bool is_on_ = rows_.has_slow_tails() && scale_ == 1 && knows_steps(context_.settings) &&
                      use(Accelerator::kLookahead);
  Buffer<float> predicted_{is_on_ ? table_.layout().cells : 0};
  std::size_t right_until_ = 0;  // The rows after the last mistake, up to here, are right.
  bool is_next_wrong_ = false;   // Whether the row there is surely wrong.
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
