// Training on rows in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/engine.h"

namespace perceptron {

// The Pass over rows in memory. A stream makes one for each of its loads.
class MemoryPass final : public Pass {
 public:
  MemoryPass(const TrainingRows& rows, const RunContext& context);

  EpochTotals learn(double epoch) override;
  void forget(double share) override { learner_->forget(share); }
  double held_out_error() override;
  bool fits_all_rows() override;
  std::uint64_t fingerprint() override;
  void keep() override;

  double weight(const Order& rows) const;  // Their summed weight.
  Learner& learner() { return *learner_; }

  // Leaves the run with the model that was kept last.
  void finish();

 private:
  RunContext context_;
  std::unique_ptr<Learner> learner_;
  std::size_t kept_moves_ = 0;
  std::vector<int> shuffled_;
};

// Trains every run to its end. The runs share one working copy of the rows, and the threads.
// They may differ in any setting, but must all have a kernel or all have none.
void train(std::vector<Run>& runs, const Examples& examples, const Engine& engine,
           Workers& workers);

}  // namespace perceptron
