// Runs that learn side by side from one working copy, an epoch at a time. They are the folds of a
// cross-validation, or one large fit, which may have a twin that leaves out its one fold.
#pragma once

#include <deque>
#include <vector>

#include "core/train/calibration.h"
#include "core/train/learner.h"

namespace perceptron {

class Team final : public Pass {
 public:
  // Each member leaves out one of the plan's `folds`, and goes on from the run's state.
  Team(const TrainingRows& rows, const RunContext& context);

  EpochTotals learn(double epoch) override;
  void forget(double share) override;

  // The log loss of all the left-out rows, once their scores are calibrated.
  double held_out_error() override;

  // The model is the mean of a cross-validation's runs at their best epoch. Otherwise it is the
  // first member's at the end, since a large model is slow to copy and its last epochs differ
  // little.
  void keep() override;

  bool fits_all_rows() override { return false; }
  std::uint64_t fingerprint() override { return 0; }

  void finish();

 private:
  struct Member {
    Member(const RunContext& team, std::size_t threads);

    Run run;
    Workers workers;
    std::vector<int> training;
    std::unique_ptr<Learner> learner;
    std::size_t first_scored = 0;  // Where its left-out rows are among all.
    EpochTotals totals;
  };

  bool cross_validates() const { return left_out_.labels.size() == context_.examples.x.rows; }
  void keep_model();

  RunContext context_;
  const State start_;
  std::deque<Member> members_;
  ScoredRows left_out_;
  Calibration calibration_;
};

}  // namespace perceptron
