// Which rows are held out from training.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/train/shuffle.h"

namespace perceptron {

// Lines the rows up by class, in random order within each, and takes every so many of them. That
// keeps the classes' shares. A row's place in the line follows from its class and its rank (how
// many rows of that class come before it), so a stream can split its rows without holding them.
class Split {
 public:
  Split(const std::vector<double>& class_counts, std::uint64_t seed)
      : starts_(class_counts.size() + 1), seed_(seed) {
    std::partial_sum(class_counts.begin(), class_counts.end(), starts_.begin() + 1);
  }

  // Whether the row is one of `count` rows to hold out. Labels count from 1, and ranks from 0.
  bool is_held_out(int label, double rank, double count) const {
    const auto held_before = [&](double at) { return std::round(at * count / starts_.back()); };
    const double own = place(label, rank);
    return held_before(own + 1) > held_before(own);
  }

 private:
  double place(int label, double rank) const {
    const double start = starts_[label - 1];
    const std::uint64_t key = scramble(scramble(seed_ + 1) + 2 * label);
    return start +
           static_cast<double>(permute(static_cast<std::uint64_t>(rank),
                                       static_cast<std::uint64_t>(starts_[label] - start), key));
  }

  std::vector<double> starts_;  // Where each class starts in the line, and then the line's length.
  std::uint64_t seed_;
};

}  // namespace perceptron
