#include "advance.h"

#include <memory>
#include <unordered_set>

#include "shuffle.h"

namespace perceptron {
namespace {

// Runs each epoch in its order. While a long pass runs, a second thread shuffles the next one.
class Schedule {
 public:
  explicit Schedule(const Job& job) : job_(job) {}

  Tally run(Learner& learner, double epoch) {
    constexpr std::size_t kRowsWorthAThread = 50'000;
    const Plan& plan = job_.plan;
    if (!job_.settings.shuffle) return learner.pass(plan.training);
    if (shuffled_epoch_ != epoch) prepare(epoch);
    current_.swap(next_);
    const Order order{current_.data(), current_.size()};
    if (order.size < kRowsWorthAThread || epoch == plan.epochs || !learner.pass_is_serial()) {
      return learner.pass(order);
    }
    Tally tally;
    job_.workers.run(2, [&](std::size_t task, std::size_t) {
      if (task == 0) tally = learner.pass(order);
      if (task == 1) prepare(epoch + 1);
    });
    return tally;
  }

 private:
  void prepare(double epoch) {
    shuffle(job_.plan.training, job_.plan.seed, epoch, next_, job_.workers);
    shuffled_epoch_ = epoch;
  }

  const Job& job_;
  std::vector<int> current_;
  std::vector<int> next_;
  double shuffled_epoch_ = 0;
};

// An ordered run that returns to earlier weights will repeat itself for ever. That is a reason
// to stop only if the summary has stopped changing too.
class CycleWatch {
 public:
  explicit CycleWatch(const Job& job)
      : is_on_(job.plan.keeps_history && job.plan.ends_epoch && job.plan.epochs > 1 &&
               !job.settings.shuffle && !job.settings.is_penalised() &&
               !job.settings.depends_on_history()) {}

  bool has_returned(const Learner& learner) {
    if (!is_on_) return false;
    std::uint64_t fingerprint = 0;
    // Adding zero makes -0 and 0 alike.
    for (const double value : learner.position()) {
      fingerprint = scramble(fingerprint + to_bits(value + 0.0) + 1);
    }
    return !seen_.insert(fingerprint).second;
  }

 private:
  bool is_on_;
  std::unordered_set<std::uint64_t> seen_;
};

// After a clean pass the last weights are right on every row, but the summary may not be yet.
bool has_converged(Learner& learner, const Job& job) {
  if (job.settings.is_penalised() || !job.plan.ends_epoch) return false;
  const Clock& clock = learner.clock();
  if (job.settings.combine == Combine::kVote) return 2 * clock.changed_at < clock.rows;
  return job.settings.combine != Combine::kAverage || learner.errors(job.plan.training) == 0;
}

// Keeps the state of the epoch that did best on the held-out rows.
class EarlyStopping {
 public:
  explicit EarlyStopping(const Job& job) : plan_(job.plan) {
    for (std::size_t i = 0; i < plan_.held_out.size; ++i) {
      total_weight_ += job.examples.weight(plan_.held_out[i]);
    }
  }

  bool is_on() const { return plan_.held_out.size > 0; }

  bool is_exhausted(Learner& learner, State& state, Outcome& outcome) {
    const double error = learner.errors(plan_.held_out) / std::max(total_weight_, DBL_MIN);
    outcome.held_out_errors.push_back(error);
    if (error < best_error_) improved_at_ = outcome.epochs;
    if (error <= best_error_) {
      best_error_ = error;
      outcome.kept_epoch = outcome.epochs;
      learner.store(state);
      kept_moves_ = outcome.expansion.moves.size();
    }
    return outcome.epochs - improved_at_ >= plan_.patience;
  }

  std::size_t kept_moves() const { return kept_moves_; }

 private:
  const Plan& plan_;
  double total_weight_ = 0;
  double best_error_ = HUGE_VAL;
  double improved_at_ = 0;
  std::size_t kept_moves_ = 0;
};

void run_epochs(Learner& learner, State& state, const Job& job, Outcome& outcome) {
  Schedule schedule(job);
  CycleWatch cycles(job);
  EarlyStopping early_stopping(job);
  cycles.has_returned(learner);
  while (outcome.epochs < job.plan.epochs && outcome.stopped == Stopped::kEpochs) {
    job.workers.report(outcome.epochs / job.plan.epochs);
    job.recorder.epoch = ++outcome.epochs;
    job.recorder.is_on = outcome.epochs >= job.recorder.first_epoch;
    const Tally tally = schedule.run(learner, outcome.epochs);
    learner.end_epoch();
    if (job.plan.keeps_history) outcome.history.push_back(tally);

    if (early_stopping.is_on() && early_stopping.is_exhausted(learner, state, outcome)) {
      outcome.stopped = Stopped::kValidation;
    }
    if (tally.mistakes == 0 && has_converged(learner, job)) {
      const bool is_kept = !early_stopping.is_on() || outcome.kept_epoch == outcome.epochs;
      outcome.stopped = is_kept ? Stopped::kConverged : Stopped::kValidation;
    } else if (cycles.has_returned(learner)) {
      outcome.stopped = Stopped::kCycle;
    }
  }
  if (outcome.kept_epoch > 0) {
    outcome.expansion.moves.resize(early_stopping.kept_moves());
  } else {
    outcome.kept_epoch = outcome.epochs;
    learner.store(state);
  }
}

}  // namespace

Outcome advance(State& state, const Job& job, const Engine& engine) {
  Outcome outcome;
  outcome.expansion.support.columns = state.columns;
  outcome.expansion.support.is_sparse = job.plan.sparse_support;
  const bool is_linear = job.settings.kernel.kind == Kernel::Kind::kNone;
  const auto make_learner = is_linear ? engine.linear_learner : engine.kernel_learner;
  run_epochs(*make_learner(state, job, outcome.expansion), state, job, outcome);
  if (is_linear && job.settings.combine == Combine::kVote) {
    outcome.expansion.gather_support(job.examples, job.workers);
  }
  return outcome;
}

}  // namespace perceptron
