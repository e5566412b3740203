// The one operation that trains. Fits, partial fits, streams and shards all come through it.
#ifndef MYPERCEPTRON_CORE_ADVANCE_H_
#define MYPERCEPTRON_CORE_ADVANCE_H_

#include <cstdint>
#include <vector>

#include "engine.h"
#include "learner.h"

namespace perceptron {

enum class Stopped : std::uint8_t { kEpochs, kConverged, kCycle, kValidation };

struct Outcome {
  Stopped stopped = Stopped::kEpochs;
  double epochs = 0;
  double kept_epoch = 0;  // Earlier than `epochs` when an earlier one did best on held-out rows.
  std::vector<Tally> history;
  std::vector<double> held_out_errors;
  Expansion expansion;  // This call's moves, for kernel and voted models.
};

Outcome advance(State& state, const Job& job, const Engine& engine);

}  // namespace perceptron

#endif  // MYPERCEPTRON_CORE_ADVANCE_H_
