// Finds the values that lie far from the rest of their column: mistyped numbers, codes such as
// -9999, and the ends of very heavy tails.
#pragma once

#include <vector>

#include "core/data/features.h"
#include "core/runtime/workers.h"

namespace perceptron {

// The bulk of a column is its values without the outliers.
struct Bulk {
  double mean = 0;
  double spread = 0;
  double limit = HUGE_VAL;  // Outliers lie beyond this many spreads. Infinite if there are none.
};

// The bulk of some `columns`, judged from a `sample` of the rows and from the range of all of them.
std::vector<Bulk> find_bulks(const Features& sample, const std::vector<std::size_t>& columns,
                             const double* lowest, const double* highest, Workers& workers);

// Fills in a weight for each row: 1, or less if a scaled value is beyond its column's limit.
void weigh_outliers(const Features& x, const Scaling& scaling, const double* limits,
                    Workers& workers, double* weights);

}  // namespace perceptron
