#pragma once

#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Each update also changes the corrections of the average, which training itself never reads. This
// notes those changes down, and another thread makes them while the learner goes on. They are made
// in the same order, so no bit changes.
template <class Row>
class BackgroundAverage {
 public:
  BackgroundAverage(const Layout& layout, bool is_sparse, const RunContext& context)
      : workers_(context.workers),
        stride_(layout.column_stride),
        fewest_changes_(4 * grain_for(context.examples.x.entries_per_row())),
        is_on_(pays(layout, is_sparse) && suits(context) && use(Accelerator::kBackgroundAverage)) {}

  bool is_on() const { return is_on_; }

  bool has_work() const { return noted_.size() >= fewest_changes_; }

  // Takes over the part of an update that goes to the corrections.
  MYPERCEPTRON_HOT void take_over(const Row& row, Destination& to) {
    if (is_on_) noted_.push_back({row, std::exchange(to.corrections, nullptr), to.correction_step});
  }

  // Calls learn(), and meanwhile makes the changes noted so far, if they are worth a thread.
  template <class Learn>
  void catch_up_during(const Learn& learn) {
    if (!has_work()) return learn();
    std::vector<Change> due;
    due.reserve(2 * noted_.size());
    due.swap(noted_);
    workers_.run(2, [&](std::size_t task, std::size_t) { task == 0 ? learn() : make(due); });
  }

  void catch_up() { make(std::exchange(noted_, {})); }

 private:
  struct Change {
    Row row;
    double* corrections;
    double step;
  };

  // In a sparse model too large for the cache, the changes are mostly cache misses. In a dense one,
  // their arithmetic counts only with narrow vectors, many classes and long rows.
  static bool pays(const Layout& layout, bool is_sparse) {
    if (is_sparse) return layout.cells >= std::size_t{1} << 21U;
    return kLanes == 2 && layout.units > 1 && layout.columns >= 256;
  }

  // Penalties and batches change the corrections in other ways, which would have to wait for these.
  static bool suits(const RunContext& context) {
    const Settings& settings = context.settings;
    return settings.keeps_average() && !settings.is_penalised() && !settings.rule.is_batch &&
           context.run.state.clock.scale == 1 && context.run.recorder.first_epoch == HUGE_VAL &&
           context.workers.threads() > 1;
  }

  void make(const std::vector<Change>& changes) const {
    const std::size_t stride = stride_;  // The learner keeps writing to this object's cache line.
    for (const Change& change : changes) {
      change.row.add_to({change.corrections, nullptr, change.step, nullptr, 0, HUGE_VAL}, stride);
    }
  }

  Workers& workers_;
  const std::size_t stride_;
  const std::size_t fewest_changes_;
  const bool is_on_;
  std::vector<Change> noted_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
