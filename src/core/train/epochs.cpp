#include "core/train/epochs.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace perceptron {

Outcome run_epochs(Pass& pass, const Settings& settings, const Schedule& schedule,
                   Workers& workers) {
  // Equal errors can differ in their last bits, as a stream adds row weights in another order.
  constexpr double kRounding = 1e-12;
  double lowest_error = HUGE_VAL;
  double epochs_without_gain = 0;

  // With rows in a fixed order, a run that returns to earlier weights repeats itself for ever.
  // That is a reason to stop unless an average or a penalty would still change the model.
  const bool stops_at_cycles = schedule.keeps_history && schedule.epochs > 1 && !settings.shuffle &&
                               !settings.is_penalised() && !settings.keeps_average();
  std::unordered_set<std::uint64_t> visited;
  if (stops_at_cycles) visited.insert(pass.fingerprint());

  Outcome outcome;
  while (outcome.epochs < schedule.epochs && outcome.stopped == Stopped::kEpochs) {
    workers.report(outcome.epochs / schedule.epochs, 1 / schedule.epochs);
    if (outcome.epochs > 0 && settings.path.kept_share < 1) pass.forget(settings.path.kept_share);
    const EpochTotals totals = pass.learn(++outcome.epochs);
    if (schedule.keeps_history) outcome.history.push_back(totals);

    bool is_best = true;
    if (schedule.has_held_out) {
      const double error = outcome.held_out_errors.emplace_back(pass.held_out_error());
      const bool gains = error < lowest_error * (1 - schedule.least_gain) - kRounding;
      epochs_without_gain = gains ? 0 : epochs_without_gain + 1;
      is_best = error <= lowest_error * (1 + schedule.least_gain) + kRounding;
      lowest_error = std::min(lowest_error, error);
      if (is_best) pass.keep();
    }
    if (is_best) outcome.kept_epoch = outcome.epochs;

    // After an epoch with no mistake the last weights are right, but their average may not be yet.
    if (totals.mistakes == 0 && !settings.is_penalised() && pass.fits_all_rows()) {
      outcome.stopped = is_best ? Stopped::kConverged : Stopped::kValidation;
    } else if (stops_at_cycles && !visited.insert(pass.fingerprint()).second) {
      outcome.stopped = Stopped::kCycle;
    } else if (epochs_without_gain >= schedule.patience) {
      outcome.stopped = Stopped::kValidation;
    }
  }
  if (!schedule.has_held_out) pass.keep();
  return outcome;
}

}  // namespace perceptron
