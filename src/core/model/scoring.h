// Scores and classes of linear models, read in place from the caller's data.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/data/features.h"
#include "core/runtime/workers.h"

namespace perceptron {

// A view of Coefficients.
struct LinearModel {
  const double* coefficients = nullptr;
  std::size_t columns = 0;
  std::size_t units = 1;

  double bias(std::size_t unit) const { return coefficients[unit * (columns + 1)]; }
  const double& weight(std::size_t column, std::size_t unit) const {
    return coefficients[unit * (columns + 1) + 1 + column];
  }
  double largest_weight(std::size_t column) const {
    double largest = 0;
    for (std::size_t k = 0; k < units; ++k) {
      largest = std::max(largest, std::abs(weight(column, k)));
    }
    return largest;
  }
};

// Where results go. Either pointer may be null.
struct Predictions {
  // Takes one row's scores, `stride` apart. A tie goes to the negative or the first class.
  void set(std::size_t row, const double* row_scores, std::size_t stride) const {
    std::size_t best = 0;
    double top = row_scores[0];
    bool is_missing = !(std::abs(top) <= largest_score);
    for (std::size_t k = 1; k < units; ++k) {
      const double score = row_scores[k * stride];
      is_missing |= !(std::abs(score) <= largest_score);
      // Arithmetic, because a branch here would often be mispredicted.
      best = std::max(best, k * static_cast<std::size_t>(score > top));
      top = std::max(top, score);
    }
    if (scores != nullptr) {
      for (std::size_t k = 0; k < units; ++k) {
        scores[k * rows + row] = is_missing ? missing : row_scores[k * stride];
      }
    }
    if (labels == nullptr) return;
    const int by_sign = 1 + static_cast<int>((row_scores[0] > 0) == (positive == 2));
    labels[row] = is_missing ? kMissingInteger : units == 1 ? by_sign : static_cast<int>(best) + 1;
  }

  std::size_t rows = 0;
  std::size_t units = 1;
  double* scores = nullptr;  // A column per unit.
  int* labels = nullptr;     // From 1.
  int positive = 1;
  double missing = NAN;
  double largest_score = DBL_MAX;  // An infinite score comes from a value that training refuses.
};

// Weighted sums for a block of rows, added in column order. After the units comes one more sum,
// which bounds the magnitudes of their terms.
struct ScoreBlock {
  double& at(std::size_t i, std::size_t unit) const {
    return sums[i * row_stride + unit * unit_stride];
  }

  std::size_t begin;
  std::size_t count;
  double* sums;
  std::size_t row_stride;
  std::size_t unit_stride;
};

using SumDenseBlock = void(const Features&, const LinearModel&, ScoreBlock&);

// Classes always follow the definition. So do scores if `exact_scores`; otherwise only those
// near a tie do, and the rest are double sums in column order.
void score_linear(const Features& x, const LinearModel& model, bool exact_scores,
                  const Predictions& predictions, SumDenseBlock* sum_dense, Workers& workers);

}  // namespace perceptron
