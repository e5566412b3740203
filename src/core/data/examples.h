// Labelled rows, and an order in which to visit some of them.
#pragma once

#include <cstddef>

#include "core/data/features.h"

namespace perceptron {

struct Order {
  const int* rows = nullptr;  // From 0. Null for every row, as they come.
  std::size_t size = 0;
  bool has_few_mistakes = false;  // A hint, so that what only updates need is not prefetched.

  std::size_t operator[](std::size_t position) const {
    return rows != nullptr ? static_cast<std::size_t>(rows[position]) : position;
  }
};

struct Examples {
  Features x;
  Scaling scaling;
  const int* labels = nullptr;      // From 1.
  int positive = 1;                 // With two classes, the label that scores above zero.
  const double* weights = nullptr;  // Null when all are 1.

  double weight(std::size_t row) const { return weights != nullptr ? weights[row] : 1; }

  double total_weight(const Order& rows) const {
    double total = 0;
    for (std::size_t i = 0; i < rows.size; ++i) total += weight(rows[i]);
    return total;
  }

  // The label as learners use it: -1 or 1 with two classes, and otherwise the class's unit.
  double target(std::size_t row, std::size_t units) const {
    if (units > 1) return labels[row] - 1;
    return 2 * static_cast<int>(labels[row] == positive) - 1;
  }
};

}  // namespace perceptron
