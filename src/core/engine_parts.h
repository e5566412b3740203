// Everything that is compiled once per vector width.
#pragma once

#include "core/model/score_dense.h"
#include "core/train/training_rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

inline Engine engine() {
  return {64 * kLanes,  training_rows,   summarise_column,
          exponentiate, sum_dense_block, score_expansion};
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
