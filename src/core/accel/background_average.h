#pragma once

#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Each update also changes the corrections of the average, which training itself never reads. In a
// large sparse model, those changes are mostly cache misses. This notes them down, and another
// thread makes them while the learner goes on. They are made in the same order, so no bit changes.
template <class Row>
class BackgroundAverage {
 public:
  BackgroundAverage(const Layout& layout, bool is_sparse, const RunContext& context)
      : workers_(context.workers),
        stride_(layout.column_stride),
        fewest_changes_(grain_for(16 * context.examples.x.entries_per_row())),
        is_on_(is_sparse && layout.cells >= kFewestCells && suits(context) &&
               use(Accelerator::kBackgroundAverage)) {}

  bool is_on() const { return is_on_; }

  // Takes over the part of an update that goes to the corrections.
  MYPERCEPTRON_HOT void take_over(const Row& row, Destination& to) {
    if (is_on_) noted_.push_back({row, std::exchange(to.corrections, nullptr), to.correction_step});
  }

  // Calls learn(), and meanwhile makes the changes noted so far, if they are worth a thread.
  template <class Learn>
  void catch_up_during(const Learn& learn) {
    if (noted_.size() < fewest_changes_) return learn();
    const std::vector<Change> due = std::exchange(noted_, {});
    workers_.run(2, [&](std::size_t task, std::size_t) { task == 0 ? learn() : make(due); });
  }

  void catch_up() { make(std::exchange(noted_, {})); }

 private:
  static constexpr std::size_t kFewestCells = std::size_t{1} << 21U;  // Fewer fit in the cache.

  struct Change {
    Row row;
    double* corrections;
    double step;
  };

  // Penalties and batches change the corrections in other ways, which would have to wait for these.
  static bool suits(const RunContext& context) {
    const Settings& settings = context.settings;
    return settings.keeps_average() && !settings.is_penalised() && !settings.rule.is_batch &&
           context.run.state.clock.scale == 1 && context.run.recorder.first_epoch == HUGE_VAL &&
           context.workers.threads() > 1;
  }

  void make(const std::vector<Change>& changes) const {
    for (const Change& change : changes) {
      change.row.add_to({change.corrections, nullptr, change.step, nullptr, 0, HUGE_VAL}, stride_);
    }
  }

  Workers& workers_;
  const std::size_t stride_;
  const std::size_t fewest_changes_;
  const bool is_on_;
  std::vector<Change> noted_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
