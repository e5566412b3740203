// What a learner is given, and what every learner does.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/data/examples.h"
#include "core/model/expansion.h"
#include "core/train/epochs.h"
#include "core/train/shuffle.h"
#include "core/train/state.h"

namespace perceptron {

// Which rows a run uses, and for how long.
struct Plan : Schedule {
  Order training;
  Order held_out;
  std::vector<Order> folds;  // If there are any, a Team leaves out each in turn.
  std::uint64_t seed = 0;
  bool ends_epoch = true;  // False if more loads of this epoch follow.
  bool sparse_support = false;
};

// One visit to a row, as a line of training_steps().
struct Visit {
  double number = 0;  // Rows visited before it.
  int row = 0;
  double score = 0;  // With more than two classes, the margin.
  int rival = Move::kNoUnit;
  bool is_mistake = false;
  double step = 0;  // Its length, whether it was taken or added to a batch.
  bool is_update = false;
  double epoch = 0;
};

// Records the visits from `first_epoch` on, with the weights after each.
struct Recorder {
  bool is_on() const { return epoch >= first_epoch; }

  void note(Visit visit, const Coefficients& after) {
    if (updates_only && !visit.is_mistake && !visit.is_update) return;
    visit.epoch = epoch;
    visits.push_back(visit);
    weights.insert(weights.end(), after.begin(), after.end());
  }

  double first_epoch = HUGE_VAL;
  bool updates_only = false;
  double epoch = 0;
  Coefficients start;
  std::vector<Visit> visits;
  std::vector<double> weights;
};

// One model's training on rows in memory: first what goes in, then what comes out.
struct Run {
  Settings settings;
  Plan plan;
  State state;  // The start, and afterwards the result.
  Recorder recorder;
  AllocateSupport allocate_support;  // For a linear vote.

  Outcome outcome;
  Expansion expansion;  // This run's moves, for kernel and voted models.
  // The scores of the folds' rows at their best epoch, and the parameters that calibrate them.
  std::vector<double> scores;
  std::vector<double> calibration;
};

// A run with the rows and the threads that it works on.
struct RunContext {
  RunContext(const Examples& examples, Run& run, Workers& workers)
      : examples(examples), settings(run.settings), plan(run.plan), run(run), workers(workers) {}

  const Examples& examples;
  const Settings& settings;
  const Plan& plan;
  Run& run;
  Workers& workers;
};

// The Pass over rows in memory. A stream makes one for each of its loads.
class Learner : public Pass {
 public:
  explicit Learner(const RunContext& context) : context_(context) {
    context.run.expansion.support.columns = context.examples.x.columns;
    context.run.expansion.support.is_sparse = context.plan.sparse_support;
  }
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  // Visits each of the rows once. For the pace, see Path.
  virtual EpochTotals pass(const Order& order, double pace) = 0;

  // These two are for averaged runs alone. The second writes the average's scores of some held-out
  // rows, with each unit's `stride` after the last one's.
  void forget(double /*share*/) override {}
  virtual void score(const Order& /*rows*/, double* /*scores*/, std::size_t /*stride*/) {}

  // The summed weight of the rows that the model gets wrong.
  virtual double errors(const Order& rows) = 0;

  // Numbers that are equal at any two moments from which training would go on in the same way.
  virtual Coefficients cycle_key() const = 0;

  virtual const Clock& clock() const = 0;

  // The state as it stands. The moves of a kernel or a vote are in the run's expansion.
  virtual State state() = 0;

  EpochTotals learn(double epoch) final {
    context_.run.recorder.epoch = epoch;
    Order order = context_.plan.training;
    if (context_.settings.shuffle) {
      shuffle(order, context_.plan.seed, epoch, shuffled_, context_.workers);
      order.rows = shuffled_.data();
    }
    return pass(order, context_.settings.path.pace(epoch));
  }

  double held_out_error() final {
    const Order& rows = context_.plan.held_out;
    return errors(rows) / std::max(context_.examples.total_weight(rows), DBL_MIN);
  }

  // The last weights are right. They win a vote once they have lasted for over half of the rows.
  bool fits_all_rows() final {
    if (context_.settings.combine == Combine::kVote) return 2 * clock().changed_at < clock().rows;
    return context_.settings.combine != Combine::kAverage || errors(context_.plan.training) == 0;
  }

  std::uint64_t fingerprint() final {
    std::uint64_t hash = 0;
    // Adding zero makes -0 and 0 alike.
    for (const double value : cycle_key()) hash = scramble(hash + to_bits(value + 0.0) + 1);
    return hash;
  }

  void keep() final {
    context_.run.state = state();
    kept_moves_ = context_.run.expansion.moves.size();
  }

  // Leaves the run with the model that was kept last.
  void finish() const { context_.run.expansion.moves.resize(kept_moves_); }

 protected:
  const RunContext context_;

 private:
  std::size_t kept_moves_ = 0;
  std::vector<int> shuffled_;
};

// The examples in the form that learners read. Any number of runs may share them, and they must
// outlast their learners.
struct TrainingRows {
  // The learner takes the run's state over.
  std::function<std::unique_ptr<Learner>(const RunContext&)> learner;
  // Once a linear vote has stopped, this fills in the rows that it refers to.
  std::function<void(const RunContext&)> store_votes{};
};

}  // namespace perceptron
