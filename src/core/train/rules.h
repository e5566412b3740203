// A learning rule says which rows are mistakes, and how long a step each mistake takes.
// The rules themselves are in rules.cpp.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>

#include "core/runtime/errors.h"

namespace perceptron {

// What happens to a row whose margin is exactly the required one: it is a mistake, it is a mistake
// only if the tie predicts the wrong class, or it is no mistake. A tie predicts the negative or
// first class, which `wins_ties`, except that kPositive gives it to the other of two classes.
enum class Ties : std::uint8_t { kUpdate, kPredict, kPositive, kPass };

// When a row counts as a mistake. The default asks only whether the predicted class is wrong.
struct Criterion {
  double margin = 0;
  Ties ties = Ties::kPredict;

  bool is_broken_by(double achieved, bool wins_ties) const {
    if (std::isnan(achieved)) throw Overflow();
    if (achieved != margin) return achieved < margin;
    if (ties == Ties::kPositive) return wins_ties;
    return ties == Ties::kUpdate || (ties == Ties::kPredict && !wins_ties);
  }

  Criterion of_prediction() const { return {0, ties == Ties::kPositive ? ties : Ties::kPredict}; }
};

// What a rule may know of a mistake.
struct MistakenRow {
  double row_weight;
  double margin;
  // What a step of 1 would add to the margin: the row's squared length, with the intercept's 1. It
  // is doubled for more than two classes, since two units move. It can be 0.
  double squared_length;
};

// Every default is the safe choice, so a rule sets only what it needs.
struct Rule {
  // `measure()` gives the MistakenRow. That costs a pass over the row, so it is called only for a
  // rule that has a `step` of its own.
  template <class Measure>
  double step_for(double weight, const Measure& measure) const {
    return step ? step(measure()) : weight * (is_batch ? 1 : rate);
  }

  Criterion criterion;
  double rate = 1;                                 // Penalties are paid at this rate too.
  std::function<double(const MistakenRow&)> step;  // If empty, `rate` times the row's weight.
  bool is_batch = false;  // Steps are summed, and `rate` times the sum is added when a batch ends.
  double batch_size = HUGE_VAL;
};

// Looks up the parameters that a rule's constructor in R stored, by their names.
struct RuleParameters {
  std::function<double(const char*)> number;
  std::function<std::string(const char*)> text;
};

// Throws DamagedModel for a name that no rule has.
Rule make_rule(const std::string& name, const RuleParameters& parameters);

}  // namespace perceptron
