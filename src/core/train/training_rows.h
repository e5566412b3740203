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

// A working copy of the rows, dense or sparse, for linear learners.
template <class Rows, class TwoClasses>
class LinearRows final : public TrainingRows {
 public:
  explicit LinearRows(const RunContext& context)
      : rows_(context.examples, context.run.state.units, context.workers) {}

  const Rows& rows() const { return rows_; }

  std::unique_ptr<Learner> learner(const RunContext& context) const override {
    State& state = context.run.state;
    if (context.settings.path.is_in_floats) {
      return std::make_unique<FloatLearner<Rows>>(rows_, std::move(state), context);
    }
    if (state.units > 1) {
      return std::make_unique<LinearLearner<Rows, MulticlassSearch<Rows>>>(rows_, std::move(state),
                                                                           context);
    }
    return std::make_unique<LinearLearner<Rows, TwoClasses>>(rows_, std::move(state), context);
  }

  void finish(const RunContext& context) const override {
    if (context.settings.combine == Combine::kVote) {
      store_moved_rows(rows_, context.examples.x, context.run.expansion,
                       context.run.allocate_support, context.workers);
    }
  }

 private:
  Rows rows_;
};

// Dense and sparse rows give the same bits, and sparse rows can hold any data. They are faster for
// dense data too if it has very many classes for its columns, since their vectors run across
// classes.
inline std::unique_ptr<TrainingRows> working_copy(const RunContext& context) {
  const Features& x = context.examples.x;
  if (!x.is_sparse() && context.run.state.units < 16 + 2 * x.columns) {
    auto dense = std::make_unique<LinearRows<DenseRows, SkippingSearch>>(context);
    if (dense->rows().is_exact()) return dense;
  }
  return std::make_unique<LinearRows<SparseRows, TwoClassSearch<SparseRows>>>(context);
}

// These two learners read the caller's data where it lies.
struct KernelRows final : TrainingRows {
  std::unique_ptr<Learner> learner(const RunContext& context) const override {
    return std::make_unique<KernelLearner>(context);
  }
};

struct WindowRows final : TrainingRows {
  std::unique_ptr<Learner> learner(const RunContext& context) const override {
    return std::make_unique<WindowLearner>(context, working_copy);
  }
};

inline std::unique_ptr<TrainingRows> training_rows(const RunContext& context, bool is_shared) {
  if (!context.settings.is_linear()) return std::make_unique<KernelRows>();
  if (!is_shared && WindowLearner::suits(context)) return std::make_unique<WindowRows>();
  return working_copy(context);
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
