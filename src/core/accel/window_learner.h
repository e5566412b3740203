#pragma once

#include "core/accel/window_scan.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Trains the plain rule on narrow rows with a WindowScan, which needs no working copy. Once
// mistakes are rare, a RowSkipper on a copy is faster, and the ordinary learner takes over.
class WindowLearner final : public Learner {
 public:
  using MakeCopy = TrainingRows (*)(const RunContext&);

  // The rule and nothing else: no average, row weights, penalty or history to keep up.
  static bool suits(const RunContext& context) {
    const Examples& examples = context.examples;
    const Settings& settings = context.settings;
    const Plan& plan = context.plan;
    return !settings.rule.is_batch && !settings.rule.step && settings.combine == Combine::kLast &&
           settings.intercept && !settings.shuffle && !settings.is_penalised() &&
           !examples.x.is_sparse() && examples.x.columns <= 32 && examples.x.rows >= 256 &&
           !examples.scaling.is_active() && examples.weights == nullptr &&
           context.run.state.units == 1 && plan.training.rows == nullptr && !plan.keeps_history &&
           context.run.recorder.first_epoch == HUGE_VAL && use(Accelerator::kWindowScan);
  }

  WindowLearner(const RunContext& context, MakeCopy make_copy)
      : Learner(context),
        make_copy_(make_copy),
        table_(Layout(context.examples.x.columns, 1, false), context.run.state.weights),
        scan_(context, table_),
        clock_(context.run.state.clock) {}

  EpochTotals pass(const Order& order, double pace) override {
    if (ordinary_) return ordinary_->pass(order, pace);
    const std::size_t columns = context_.examples.x.columns;
    EpochTotals totals;
    for (std::size_t begin = 0, end = 0; begin < order.size; begin = end) {
      end = std::min(order.size, begin + Checkpoints::kOperations / columns);
      totals.mistakes += scan_.learn(begin, end);
      checkpoints_.count((end - begin) * columns);
    }
    clock_.scale_sum = clock_.rows += to_double(order.size);
    clock_.updates += totals.mistakes;
    const double epochs_left = context_.plan.epochs - ++epochs_;
    if (columns > 8 && epochs_left > 30 && 50 * totals.mistakes < to_double(order.size)) ordinary();
    return totals;
  }

  double errors(const Order& rows) override { return ordinary().errors(rows); }
  const Clock& clock() const override { return ordinary_ ? ordinary_->clock() : clock_; }

  Coefficients cycle_key() const override {
    return ordinary_ ? ordinary_->cycle_key() : table_.coefficients();
  }

  State state() override {
    return {context_.examples.x.columns, 1, clock(), cycle_key(), {}, {}, {}};
  }

 private:
  Learner& ordinary() {
    if (ordinary_) return *ordinary_;
    context_.run.state = state();
    copy_ = make_copy_(context_);
    ordinary_ = copy_.learner(context_);
    return *ordinary_;
  }

  MakeCopy make_copy_;
  WeightTable table_;
  WindowScan scan_;
  Clock clock_;
  double epochs_ = 0;
  Checkpoints checkpoints_{context_.workers};
  TrainingRows copy_;
  std::unique_ptr<Learner> ordinary_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
