// Everything that is compiled once per vector width.
#pragma once

#include "core/accel/grid_filter.h"
#include "core/model/score_dense.h"
#include "core/train/training_rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

inline Engine engine() {
  return {64 * kLanes,     training_rows,   summarise_column, exponentiate,
          sum_dense_block, score_expansion, classify_grid};
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
