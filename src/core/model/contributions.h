// What each term of a linear model adds to a row's score. A term is one column, or several that
// belong together, such as a factor's indicators.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/model/scoring.h"

namespace perceptron {

struct Contribution {
  int term;
  double value;  // NaN if the term has a missing or infinite value.
};

// Terms and units count from 0.
struct Explanation {
  LinearModel model;
  const int* unit_of_row = nullptr;
  const int* term_of_column = nullptr;
  std::size_t terms = 0;
  // A centred term is measured from what it adds for an average row. `offsets` holds that amount
  // for each centred term in the first unit, then in the second, and so on.
  std::vector<int> centred_terms;
  const double* offsets = nullptr;
};

// Calls `visit` once for each row, on any thread. A sparse row lists only the terms that it has
// entries in, and the centred ones.
using VisitContributions = std::function<void(std::size_t row, std::vector<Contribution>& listed)>;
void for_each_row_contributions(const Features& x, const Explanation& explanation, Workers& workers,
                                const VisitContributions& visit);

// Drops the zeros, and keeps the `count` largest of the rest, whatever their sign, largest first.
// A missing value counts as the largest.
void keep_largest(std::vector<Contribution>& listed, std::size_t count);

}  // namespace perceptron
