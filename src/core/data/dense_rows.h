#pragma once

#include "core/data/dense_row.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Dense rows, in any order, read from a DenseCopy.
class DenseRows {
 public:
  static constexpr bool kIsSparse = false;

  DenseRows(const Examples& examples, std::size_t units, Workers& workers)
      : copy_(examples, units, workers),
        shape_(examples.x.columns, copy_.stride),
        weights_(examples.weights),
        tails_(copy_.has_tails ? copy_.tails.data() : nullptr),
        long_part_(shape_.width / (2 * DenseRow::kPerLine) * (2 * DenseRow::kPerLine)),
        is_cached_(examples.x.rows * copy_.stride < kCachedWords),
        is_large_(examples.x.rows * copy_.stride > kUncachedWords),
        fetches_all_tails_(tails_ != nullptr && shape_.columns < kLongRow),
        rows_ahead_(4 + std::min<std::size_t>(kWordsAhead / copy_.stride, 24)) {}

  // Whether a mistake must wait for its tails to come from main memory.
  bool has_slow_tails() const { return tails_ != nullptr && !fetches_all_tails_ && is_large_; }
  bool is_exact() const { return copy_.is_exact; }

  DenseRow operator[](std::size_t index) const {
    const std::size_t offset = index * shape_.stride;
    return {shape_, copy_.heads.data() + offset, tails_ != nullptr ? tails_ + offset : nullptr};
  }

  // The row at a position. It also prefetches a later row, but for the long part of it, which the
  // row's estimate prefetches.
  MYPERCEPTRON_HOT DenseRow visit(const Order& order, std::size_t position) const {
    DenseRow row = (*this)[order[position]];
    if (is_cached_ || position + rows_ahead_ >= order.size) return row;
    const DenseRow next = (*this)[order[position + rows_ahead_]];
    row.ahead = next.heads;
    if (weights_ != nullptr) __builtin_prefetch(weights_ + order[position + rows_ahead_]);
    prefetch(next.heads + long_part_, shape_.stride - long_part_);
    if (tails_ == nullptr || order.has_few_mistakes) return row;
    // Even one line of the tails saves a mistake the wait for their page's address.
    prefetch(next.tails, fetches_all_tails_ ? shape_.stride : 1);
    return row;
  }

 private:
  static constexpr std::size_t kWordsAhead = 1024;
  static constexpr std::size_t kLongRow = 160;
  static constexpr std::size_t kCachedWords = 1U << 16U;
  static constexpr std::size_t kUncachedWords = 1U << 22U;

  DenseCopy copy_;
  DenseShape shape_;
  const double* weights_;
  const std::uint32_t* tails_;
  std::size_t long_part_;
  bool is_cached_;
  bool is_large_;
  bool fetches_all_tails_;  // Only mistakes need tails, so long ones are not fetched for all.
  std::size_t rows_ahead_;  // How many rows ahead visit() prefetches.
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
