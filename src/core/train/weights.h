#pragma once

#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// A linear model's State while it trains, laid out for the inner loops. Keeping the average costs
// one more addition in each update, and nothing at the rows between updates.
//
// Time moves a span of rows at once (see LinearLearner). Within a span, `rows_into_span` is the
// number of its rows that came before the present one.
class Weights {
 public:
  // Each part of the state is freed as soon as it is copied, since a model can be very large.
  Weights(State& state, bool is_sparse)
      : clock(state.clock),
        current(Layout(state.columns, state.units, is_sparse), std::exchange(state.weights, {})),
        correction(current.layout(), std::exchange(state.correction, {})),
        pending(current.layout(), std::exchange(state.pending, {})),
        period_(truncation_period(state.columns)) {}

  // Must be called before each pass.
  void set_penalties(const Settings& settings, double pace) {
    decay_ = 1 - product(pace * settings.rule.rate, settings.l2);
    l1_step_ = pace * settings.rule.rate * settings.l1;
    rows_until_l1_ = l1_step_ > 0 ? period_ - std::fmod(clock.rows, period_) : HUGE_VAL;
    next_scale_ = clock.scale * decay_;
  }

  void forget(double share) { correction.multiply(clock.forget(share)); }

  // Writes the average into a table. It is that of combined_weights(), without the copies, since
  // it is needed after every epoch.
  void write_mean(CoefficientTable& mean) const {
    const double rows = std::max(clock.rows, 1.0);
    const double amount = std::min(period_, rows) * l1_step_;
    for (std::size_t k = 0; k < current.layout().units; ++k) {
      mean.bias(k) = current.bias(k) - correction.bias(k) / rows;
    }
    for (std::size_t i = 0; i < current.layout().cells; i += kLanes) {
      const Doubles summed = times(splat(clock.scale_sum), load(current.unit(0) + i));
      const Doubles after = towards_zero((summed - load(correction.unit(0) + i)) / rows, amount);
      // Unchanged cells are not written, so the empty parts of a large model take no memory.
      const Doubles change = magnitude(after - load(mean.unit(0) + i));
      if (lanes_above(change, Doubles{}) != 0) store(mean.unit(0) + i, after);
    }
  }

  // Everything but the pocket.
  State state() const {
    const Layout& layout = current.layout();
    return {layout.columns,
            layout.units,
            clock,
            current.coefficients(),
            correction.coefficients(),
            pending.coefficients(),
            {}};
  }

  double rows_until_penalty() const { return decay_ < 1 ? 1 : rows_until_l1_; }

  // A row is scored before its L2 penalty is paid, and changes the weights after it.
  MYPERCEPTRON_HOT void begin_update(double rows_into_span) {
    clock.changed_at = clock.rows + rows_into_span;
    old_scale_ = std::exchange(clock.scale, next_scale_);
    ++clock.updates;
  }

  // Adds `step` times a row to one unit's weights, and `bias_step` to its bias. With `wants_score`
  // it returns the score that the unit gave the row before, which costs little to compute on the
  // way.
  template <class Row>
  MYPERCEPTRON_HOT double add(const Row& row, int unit, double step, double bias_step,
                              double rows_into_span, bool wants_score) {
    const double old_bias = current.bias(unit);
    Destination to{current.unit(unit), current.floats(unit), step, nullptr, 0, wants_score};
    if (__builtin_expect(clock.scale != 1, 0)) to.step = product(step, 1 / clock.scale);
    const double bias = current.bias(unit) += bias_step;
    if (!correction.is_empty()) {
      to.corrections = correction.unit(unit);
      to.correction_step = to.step * (clock.scale_sum + rows_into_span);
      correction.bias(unit) += product(bias_step, clock.rows + rows_into_span);
    }
    const Addition addition = row.add_to(to, current.layout().column_stride);
    current.allow_for(addition.peak, std::abs(bias));
    return product(old_scale_, addition.dot) + old_bias;
  }

  // Counts a span's rows as visited, and pays the penalties that are due. Returns how many weights
  // that changed.
  MYPERCEPTRON_HOT std::size_t end_span(double rows) {
    clock.scale = next_scale_;
    clock.rows += rows;
    clock.scale_sum += product(rows, clock.scale);
    rows_until_l1_ -= rows;
    const bool truncates = rows_until_l1_ == 0;
    const bool rescales = clock.scale < kSmallestScale;
    if (truncates) truncate();
    if (rescales) rescale();
    next_scale_ = clock.scale * decay_;
    return truncates || rescales ? current.layout().cells : 0;
  }

  // Sets the vector of weights at cell `i`, and adds `gains` to their corrections.
  MYPERCEPTRON_HOT void set_cells(std::size_t i, Doubles values, Doubles gains) {
    store(current.unit(0) + i, values);
    store(current.floats(0) + i, narrow(values));
    if (!correction.is_empty()) store(correction.unit(0) + i, load(correction.unit(0) + i) + gains);
  }

  Clock clock;
  WeightTable current;
  CoefficientTable correction;  // For the average: see State.
  CoefficientTable pending;

 private:
  // The average loses about as many bits as the scale has, so the scale must not get too small.
  static constexpr double kSmallestScale = 0x1p-16;

  // That is, values - clamp(values, -amount, amount).
  static MYPERCEPTRON_HOT Doubles towards_zero(Doubles values, double amount) {
    return values + larger(-larger(values, splat(-amount)), splat(-amount));
  }

  // The L1 penalty: moves every weight towards zero, where it stops.
  __attribute__((noinline)) void truncate() {
    const double amount = period_ * l1_step_ / clock.scale;
    const double time = clock.scale_sum;
    for (std::size_t i = 0; i < current.layout().cells; i += kLanes) {
      const Doubles before = load(current.unit(0) + i);
      const Doubles after = towards_zero(before, amount);
      set_cells(i, after, times(after - before, time));
    }
    rows_until_l1_ = period_;
  }

  // Multiplies the scale into the stored weights.
  __attribute__((noinline)) void rescale() {
    for (std::size_t i = 0; i < current.layout().cells; i += kLanes) {
      const Doubles before = load(current.unit(0) + i);
      set_cells(i, before * clock.scale, -times(before, clock.scale_sum));
    }
    current.scale_bounds(clock.scale);
    clock.scale = 1;
    clock.scale_sum = 0;
  }

  double decay_ = 1;    // What the L2 penalty multiplies the weights by at each row.
  double l1_step_ = 0;  // How far the L1 penalty moves them for each row.
  double period_;
  double rows_until_l1_ = HUGE_VAL;
  double next_scale_ = 1;
  double old_scale_ = 1;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
