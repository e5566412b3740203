#pragma once

#include <vector>

#include "core/model/scoring.h"

namespace perceptron {

// The sum of -sign * (1, x) over the rows with sign * score <= 0, added in row order as the
// batch rule adds it. Throws NotFinite for a missing or infinite value.
std::vector<double> hinge_gradient(const Features& x, const double* signs, const LinearModel& model,
                                   SumDenseBlock* sum_dense, Workers& workers);

}  // namespace perceptron
