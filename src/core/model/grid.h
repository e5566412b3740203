#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/arithmetic.h"
#include "core/runtime/errors.h"
#include "core/runtime/workers.h"

namespace perceptron {

// Class 1 or 2 at each point (across[i], up[j]), with i running fastest. Rounding keeps order, so a
// score never falls as its first term rises. A few scores find the term at which class 1 begins.
inline void classify_grid(const double* weights, const std::vector<double>& across,
                          const std::vector<double>& up, double* classes, Workers& workers) {
  static constexpr double kClasses[] = {2, 1};
  std::vector<double> terms = across;
  for (double& term : terms) term *= weights[1];
  std::vector<double> rising = terms;
  std::sort(rising.begin(), rising.end());
  workers.for_each(up.size(), terms.size(), [&](std::size_t j) {
    const auto first = std::partition_point(rising.begin(), rising.end(), [&](double term) {
      ExactDot dot;
      dot.add(1, term);
      dot.add(weights[2], up[j]);
      if (std::isnan(dot.value())) throw Overflow();
      return dot.value() + weights[0] <= 0;
    });
    const double lowest = first != rising.end() ? *first : NAN;
    std::transform(terms.begin(), terms.end(), classes + j * terms.size(),
                   [=](double term) { return kClasses[term >= lowest ? 1 : 0]; });
  });
}

}  // namespace perceptron
