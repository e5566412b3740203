// Everything that is compiled once per vector width, and the choice among its parts.
#ifndef MYPERCEPTRON_CORE_SIMD_ALL_H_
#define MYPERCEPTRON_CORE_SIMD_ALL_H_

#include "column_rows.h"
#include "dense_rows.h"
#include "kernel_learner.h"
#include "linear_learner.h"
#include "score_dense.h"
#include "sparse_rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

template <class Rows>
std::unique_ptr<Learner> learner_over(const State& state, const Job& job, Expansion& expansion) {
  if (state.units == 1)
    return std::make_unique<LinearLearner<Rows, TwoClass>>(state, job, expansion);
  return std::make_unique<LinearLearner<Rows, Multiclass<typename Rows::ManyUnits>>>(state, job,
                                                                                     expansion);
}

inline std::unique_ptr<Learner> linear_learner(const State& state, const Job& job,
                                               Expansion& expansion) {
  if (job.examples.x.is_sparse()) return learner_over<SparseRows>(state, job, expansion);
  if (!ColumnRows::suits(job, state.units)) return learner_over<DenseRows>(state, job, expansion);
  return std::make_unique<LinearLearner<ColumnRows, TwoClass>>(state, job, expansion);
}

inline std::unique_ptr<Learner> kernel_learner(const State& state, const Job& job,
                                               Expansion& expansion) {
  return std::make_unique<KernelLearner>(state, job, expansion);
}

inline Engine engine() {
  return {64 * kLanes,     linear_learner,  kernel_learner, summarise_column,
          sum_dense_block, score_expansion, classify_grid};
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH

#endif  // MYPERCEPTRON_CORE_SIMD_ALL_H_
