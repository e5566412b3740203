#include "core/train/team.h"

#include <algorithm>
#include <utility>

namespace perceptron {
namespace {

// The rows below `count` that are not in the rising list `left_out`.
std::vector<int> all_but(const Order& left_out, std::size_t count) {
  std::vector<int> rows;
  rows.reserve(count);
  for (std::size_t row = 0, next = 0; row < count; ++row) {
    if (next < left_out.size && left_out[next] == row) {
      ++next;
    } else {
      rows.push_back(static_cast<int>(row));
    }
  }
  return rows;
}

// The empty parts of a large model take no memory in this copy either.
State copy_of(const State& state) {
  const auto copy = [](const Coefficients& part) {
    Coefficients result(part.size());
    copy_onto_zeros(part.data(), result.data(), part.size());
    return result;
  };
  return {state.columns,          state.units, state.clock, copy(state.weights),
          copy(state.correction), {},          {}};
}

}  // namespace

Team::Member::Member(const RunContext& team, std::size_t threads)
    : run(team.run), workers(threads, [&all = team.workers](double) { all.checkpoint(); }) {}

Team::Team(const TrainingRows& rows, const RunContext& context)
    : context_(context), start_(std::move(context.run.state)) {
  const Examples& examples = context.examples;
  const std::vector<Order>& folds = context.plan.folds;
  for (const Order& fold : folds) {
    Member& member = members_.emplace_back(context, context.workers.threads() / folds.size());
    member.run.state = copy_of(start_);
    member.training = all_but(fold, examples.x.rows);
    member.run.plan.training = {member.training.data(), member.training.size()};
    member.run.plan.held_out = fold;
    member.first_scored = left_out_.labels.size();
    member.learner = rows.learner(RunContext(examples, member.run, member.workers));
    for (std::size_t i = 0; i < fold.size; ++i) {
      left_out_.labels.push_back(examples.labels[fold[i]]);
      left_out_.weights.push_back(examples.weight(fold[i]));
    }
  }
  left_out_.classes = std::max<std::size_t>(start_.units, 2);
  left_out_.scores.resize(left_out_.classes * left_out_.labels.size());
}

EpochTotals Team::learn(double epoch) {
  const std::size_t units = start_.units;
  const std::size_t count = left_out_.labels.size();
  double* scores = &left_out_.scores[units == 1 ? (context_.examples.positive - 1) * count : 0];
  const auto learn_members = [&](std::size_t begin, std::size_t end, std::size_t /*thread*/) {
    for (std::size_t i = begin; i < end; ++i) {
      Member& member = members_[i];
      member.totals = member.learner->learn(epoch);
      if (member.run.plan.held_out.size == 0) continue;
      member.learner->score(member.run.plan.held_out, scores + member.first_scored, count);
    }
  };
  // Besides its values, a row costs about as much as this many more.
  constexpr std::size_t kRowCost = 200;
  const Features& x = context_.examples.x;
  const std::size_t cost = x.entries() * units + x.rows * kRowCost;
  const std::size_t grain = context_.settings.is_linear() ? grain_for(cost) : 1;
  context_.workers.run_ranges(members_.size(), grain, learn_members);
  return members_[0].totals;
}

void Team::forget(double share) {
  for (Member& member : members_) member.learner->forget(share);
}

double Team::held_out_error() {
  // This only compares epochs, so it needs less care than the model's own calibration.
  constexpr double kTolerance = 5e-5;
  calibration_.curvature.clear();
  calibration_ = calibrate(left_out_, calibration_, {context_.settings.intercept, kTolerance});
  return calibration_.log_loss;
}

void Team::keep() {
  if (cross_validates()) keep_model();
}

void Team::finish() {
  if (cross_validates()) return;
  while (members_.size() > 1) members_.pop_back();  // The model may need their memory.
  keep_model();
  context_.run.outcome.kept_epoch = context_.run.outcome.epochs;
}

void Team::keep_model() {
  Run& run = context_.run;
  run.scores = left_out_.scores;
  run.calibration = calibration_.parameters;
  if (!cross_validates()) run.expansion = std::move(members_[0].run.expansion);
  run.state = members_[0].learner->state();
  if (!cross_validates() || !context_.settings.is_linear()) return;
  const double updates = run.state.clock.updates;
  for (std::size_t i = 1; i < members_.size(); ++i) {
    run.state = mix(start_, std::move(run.state), members_[i].learner->state());
  }
  // The counts stay those of one run, like the history.
  run.state = perceptron::forget(std::move(run.state), 1 / to_double(members_.size()));
  run.state.clock.updates = updates;
}

}  // namespace perceptron
