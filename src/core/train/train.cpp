#include "core/train/train.h"

#include <algorithm>
#include <cfloat>

#include "core/train/shuffle.h"
#include "core/train/team.h"

namespace perceptron {

MemoryPass::MemoryPass(const TrainingRows& rows, const RunContext& context) : context_(context) {
  context.run.expansion.support.columns = context.examples.x.columns;
  context.run.expansion.support.is_sparse = context.plan.sparse_support;
  learner_ = rows.learner(context);
}

EpochTotals MemoryPass::learn(double epoch) {
  constexpr std::size_t kRowsWorthAThread = 50'000;
  context_.run.recorder.epoch = epoch;
  const double pace = context_.settings.path.pace(epoch);
  if (!context_.settings.shuffle) return learner_->pass(context_.plan.training, pace);
  if (next_order_epoch_ != epoch) shuffle_for(epoch);
  order_.swap(next_order_);

  // A thread that would be idle makes the next epoch's order.
  const bool shuffles_ahead = epoch < context_.plan.epochs && order_.size() >= kRowsWorthAThread &&
                              context_.workers.threads() > 1 && learner_->is_serial() &&
                              use(Accelerator::kShuffleAhead);
  EpochTotals totals;
  context_.workers.run(shuffles_ahead ? 2 : 1, [&](std::size_t task, std::size_t /*thread*/) {
    if (task == 0) totals = learner_->pass({order_.data(), order_.size()}, pace);
    if (task == 1) shuffle_for(epoch + 1);
  });
  return totals;
}

void MemoryPass::shuffle_for(double epoch) {
  shuffle(context_.plan.training, context_.plan.seed, epoch, next_order_, context_.workers);
  next_order_epoch_ = epoch;
}

double MemoryPass::weight(const Order& rows) const {
  double total = 0;
  for (std::size_t i = 0; i < rows.size; ++i) total += context_.examples.weight(rows[i]);
  return total;
}

double MemoryPass::held_out_error() {
  const Order& rows = context_.plan.held_out;
  return learner_->errors(rows) / std::max(weight(rows), DBL_MIN);
}

bool MemoryPass::fits_all_rows() {
  // The last weights are right. They win a vote once they have lasted for over half of the rows.
  const Clock& clock = learner_->clock();
  if (context_.settings.combine == Combine::kVote) return 2 * clock.changed_at < clock.rows;
  return context_.settings.combine != Combine::kAverage ||
         learner_->errors(context_.plan.training) == 0;
}

std::uint64_t MemoryPass::fingerprint() {
  std::uint64_t hash = 0;
  // Adding zero makes -0 and 0 alike.
  for (const double value : learner_->cycle_key()) hash = scramble(hash + to_bits(value + 0.0) + 1);
  return hash;
}

void MemoryPass::keep() {
  context_.run.state = learner_->state();
  kept_moves_ = context_.run.expansion.moves.size();
}

void MemoryPass::finish() {
  learner_.reset();
  context_.run.expansion.moves.resize(kept_moves_);
}

void train(std::vector<Run>& runs, const Examples& examples, const Engine& engine,
           Workers& workers) {
  const bool has_teams = !runs[0].plan.folds.empty();
  const std::unique_ptr<TrainingRows> rows =
      engine.training_rows(RunContext(examples, runs[0], workers), runs.size() > 1 || has_teams);
  const auto train_one = [&](Run& run, Workers& own) {
    const auto train_with = [&](auto&& pass) {
      run.outcome = run_epochs(pass, run.settings, run.plan, own);
      pass.finish();
    };
    const RunContext context(examples, run, own);
    has_teams ? train_with(Team(*rows, context)) : train_with(MemoryPass(*rows, context));
  };
  // A team or a kernel learner keeps every thread busy by itself. A linear one mostly uses one.
  if (runs.size() == 1 || has_teams || !runs[0].settings.is_linear()) {
    for (Run& run : runs) train_one(run, workers);
  } else {
    workers.run(runs.size(), [&](std::size_t i, std::size_t) {
      Workers own(workers.threads() / runs.size(), [&](double done) {
        if (i == 0) workers.report(done);
        workers.checkpoint();
      });
      train_one(runs[i], own);
    });
  }
  for (Run& run : runs) rows->finish(RunContext(examples, run, workers));
}

}  // namespace perceptron
