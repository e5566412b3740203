// Which form of the rows a run gets, and which learner reads them.
#pragma once

#include "core/accel/skipping_search.h"
#include "core/accel/window_learner.h"
#include "core/data/dense_rows.h"
#include "core/data/sparse_rows.h"
#include "core/train/float_learner.h"
#include "core/train/kernel_learner.h"
#include "core/train/linear_learner.h"
#include "core/train/vote_support.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The linear learners on a working copy of the rows, dense or sparse.
template <class TwoClasses, class Rows>
TrainingRows linear_rows(const std::shared_ptr<Rows>& rows) {
  const auto learner = [rows](const RunContext& context) -> std::unique_ptr<Learner> {
    if (context.settings.path.is_in_floats) {
      return std::make_unique<FloatLearner<Rows>>(*rows, std::move(context.run.state), context);
    }
    if (context.run.state.units > 1) {
      return std::make_unique<LinearLearner<Rows, MulticlassSearch<Rows>>>(*rows, context);
    }
    return std::make_unique<LinearLearner<Rows, TwoClasses>>(*rows, context);
  };
  return {learner, [rows](const RunContext& context) { store_moved_rows(*rows, context); }};
}

// Dense and sparse rows give the same bits, and sparse rows can hold any data. They are faster for
// dense data too if it has very many classes for its columns, since their vectors run across
// classes.
inline TrainingRows working_copy(const RunContext& context) {
  const Examples& examples = context.examples;
  const std::size_t units = context.run.state.units;
  if (!examples.x.is_sparse() && units < 16 + 2 * examples.x.columns) {
    const auto dense = std::make_shared<DenseRows>(examples, units, context.workers);
    if (dense->is_exact()) return linear_rows<SkippingSearch>(dense);
  }
  const auto sparse = std::make_shared<SparseRows>(examples, units, context.workers);
  return linear_rows<TwoClassSearch<SparseRows>>(sparse);
}

inline TrainingRows training_rows(const RunContext& context, bool is_shared) {
  // These two learners read the caller's data where it lies.
  if (!context.settings.is_linear()) {
    return {[](const RunContext& own) { return std::make_unique<KernelLearner>(own); }};
  }
  if (!is_shared && WindowLearner::suits(context)) {
    return {
        [](const RunContext& own) { return std::make_unique<WindowLearner>(own, working_copy); }};
  }
  return working_copy(context);
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
