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
  double allowed;  // A magnitude that the table's error bound already allows for.
  bool wants_dot = false;
};

// What add_to() learns on its way.
struct Addition {
  double dot;   // The row's reproducible_dot() with the cells as they were, if wanted.
  double peak;  // The largest magnitude written, or `allowed` if that is no smaller.
};

// For a score whose value reaches the model, as in the passive-aggressive step.
template <class Row>
MYPERCEPTRON_HOT double reproducible_score(const Row& row, const CoefficientTable& table,
                                           double scale, std::size_t unit) {
  return product(scale, row.reproducible_dot(table.unit(unit), table.layout().column_stride)) +
         table.bias(unit);
}

struct ExactScore {
  double value;
  double band;  // Within this of zero, the sign may be an artefact of rounding standardised data.
};

template <class Row>
ExactScore exact_score(const Row& row, const WeightTable& table, double scale, std::size_t unit,
                       bool is_rounded) {
  const double* weights = table.unit(unit);
  const std::size_t stride = table.layout().column_stride;
  ExactDot dot;
  double size = 0;
  // At the start all weights are zero, so no filter can decide any row. This keeps that quick.
  if (table.largest_weight() == 0) return {0 + table.bias(unit), 0};
  row.for_each([&](std::size_t column, double value) {
    dot.add(weights[column * stride], value);
    size += std::abs(product(weights[column * stride], value));
  });
  return {product(scale, dot.value()) + table.bias(unit),
          is_rounded ? kRoundingBand * scale * size : 0};
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
