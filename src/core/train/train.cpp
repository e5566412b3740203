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
  context_.run.recorder.epoch = epoch;
  Order order = context_.plan.training;
  if (context_.settings.shuffle) {
    shuffle(order, context_.plan.seed, epoch, shuffled_, context_.workers);
    order.rows = shuffled_.data();
  }
  return learner_->pass(order, context_.settings.path.pace(epoch));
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
  const TrainingRows rows =
      engine.training_rows(RunContext(examples, runs[0], workers), runs.size() > 1 || has_teams);
  const auto train_one = [&](Run& run, Workers& own) {
    const auto train_with = [&](auto&& pass) {
      run.outcome = run_epochs(pass, run.settings, run.plan, own);
      pass.finish();
    };
    const RunContext context(examples, run, own);
    has_teams ? train_with(Team(rows, context)) : train_with(MemoryPass(rows, context));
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
  // This allocates the caller's memory, so it waits for the calling thread.
  for (Run& run : runs) {
    if (run.settings.is_linear() && run.settings.combine == Combine::kVote) {
      rows.store_votes(RunContext(examples, run, workers));
    }
  }
}

}  // namespace perceptron
