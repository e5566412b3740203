// The epoch driver. Every fit runs through it, wherever its rows are.
#pragma once

#include <cstdint>
#include <vector>

#include "core/runtime/workers.h"
#include "core/train/settings.h"

namespace perceptron {

struct EpochTotals {
  double mistakes = 0;
  double loss = 0;  // How far the mistakes fell short of the required margin.
};

// A model in training, together with its rows: in memory, or behind a callback.
class Pass {
 public:
  virtual ~Pass() = default;

  // Visits each training row once. Epochs count from 1.
  virtual EpochTotals learn(double epoch) = 0;

  // Makes the average count only a share of the rows that it has seen.
  virtual void forget(double share) = 0;

  // The share of the held-out rows, by weight, that the model gets wrong.
  virtual double held_out_error() = 0;

  // Whether the model gets every training row right. Asked only after an epoch with no mistake.
  virtual bool fits_all_rows() = 0;

  // Equal for any two moments from which training would go on in the same way.
  virtual std::uint64_t fingerprint() = 0;

  // Makes the model as it stands the result of the run, in place of any kept before.
  virtual void keep() = 0;
};

struct Schedule {
  double epochs = 1;
  bool has_held_out = false;
  double patience = 5;         // Epochs without a lower held-out error before stopping.
  bool keeps_history = false;  // Also looks for cycles.
  double least_gain = 0;       // The share by which that error must differ, to count.
};

enum class Stopped : std::uint8_t { kEpochs, kConverged, kCycle, kValidation };

struct Outcome {
  Stopped stopped = Stopped::kEpochs;
  double epochs = 0;
  double kept_epoch = 0;  // Below `epochs` if an earlier epoch did best on the held-out rows.
  std::vector<EpochTotals> history;
  std::vector<double> held_out_errors;
};

Outcome run_epochs(Pass& pass, const Settings& settings, const Schedule& schedule,
                   Workers& workers);

}  // namespace perceptron
