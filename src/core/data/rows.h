// What dense and sparse rows share. A row of either kind offers:
//
//   target()                  its label: see Examples::target()
//   size()                    an upper bound on its sum of |value|
//   estimate()                the filter: a quick dot product in floats, with one unit
//   estimate_all()            the same with every unit
//   tolerance()               the filter's error: see WeightTable::float_error_bound()
//   for_each(visit)           its exact values, in column order
//   reproducible_dot(), squared_norm()   sums that have the same bits at every vector width
//   add_to()                  adds a multiple of the row to some weights
//   float_dots(), float_squared_norm(), add_floats()   the last three in floats: see FloatLearner
#pragma once

#include "core/data/examples.h"
#include "core/data/weight_table.h"
#include "core/simd/block.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Where a multiple of a row is added. Those pointers that are not wanted are null.
struct Destination {
  double* cells;
  float* floats;
  double step;
  double* corrections;  // For an average.
  double correction_step;
  bool wants_dot = false;
};

// What add_to() learns on its way.
struct Addition {
  double dot;   // The row's reproducible_dot() with the cells as they were, if wanted.
  double peak;  // The largest magnitude written.
};

// For a score whose value reaches the model, as in the passive-aggressive step.
template <class Row>
MYPERCEPTRON_HOT double reproducible_score(const Row& row, const CoefficientTable& table,
                                           double scale, std::size_t unit) {
  return product(scale, row.reproducible_dot(table.unit(unit), table.layout().column_stride)) +
         table.bias(unit);
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
