// Everything that is compiled once per vector width.
#ifndef MYPERCEPTRON_CORE_SIMD_ALL_H_
#define MYPERCEPTRON_CORE_SIMD_ALL_H_

#include "score_dense.h"
#include "training_rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

inline Engine engine() {
  return {64 * kLanes,  training_rows,   summarise_column, has_missing,
          exponentiate, sum_dense_block, score_expansion,  classify_grid};
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH

#endif  // MYPERCEPTRON_CORE_SIMD_ALL_H_
