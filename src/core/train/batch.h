#pragma once

#include "core/train/weights.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The batch rule's steps, which are summed in Weights::pending until their batch ends.
template <class Rows>
class Batch {
 public:
  // A stream's last load may have left steps whose rows are gone, in any unit.
  Batch(const Rows& rows, Weights& weights)
      : rows_(rows), weights_(weights), has_steps_(weights.current.layout().units) {
    if (weights.clock.batch_rows == 0) return;
    const Coefficients left = weights.pending.coefficients();
    is_empty_ = std::all_of(left.begin(), left.end(), [](double step) { return step == 0; });
    has_steps_.assign(has_steps_.size(), !is_empty_);
    changes_all_columns_ = !is_empty_;
  }

  bool is_empty() const { return is_empty_; }

  MYPERCEPTRON_HOT void add(std::size_t row, int unit, double step, double bias_step) {
    CoefficientTable& pending = weights_.pending;
    const Layout& layout = pending.layout();
    rows_[row].add_to({pending.unit(unit), nullptr, step, nullptr, 0}, layout.column_stride);
    pending.bias(unit) += bias_step;
    has_steps_[unit] = true;
    is_empty_ = false;
    // A short batch of sparse rows changes few columns, which it finds again from a list of its
    // rows.
    changes_all_columns_ |=
        !Rows::kIsSparse || kColumnsPerListedRow * listed_.size() > layout.columns;
    if (!changes_all_columns_) listed_.emplace_back(row, unit);
  }

  // Adds `rate` times the summed steps to the weights, and empties the batch.
  void apply(double rate, double rows_into_span) {
    WeightTable& current = weights_.current;
    const Layout& layout = current.layout();
    const double stored_rate = rate / weights_.clock.scale;
    const double time = weights_.clock.scale_sum + rows_into_span;
    for (const auto& listed : listed_) {
      rows_[listed.first].for_each([&](std::size_t column, double) {
        apply_cell(listed.second + column * layout.column_stride, stored_rate, time);
      });
    }
    // A table for sparse rows has its units interleaved, so they all change together.
    if (Rows::kIsSparse && changes_all_columns_) apply_cells(0, layout.cells, stored_rate, time);
    for (std::size_t unit = 0; unit < layout.units; ++unit) {
      if (!has_steps_[unit]) continue;
      if (!Rows::kIsSparse)
        apply_cells(unit * layout.unit_stride, layout.unit_stride, stored_rate, time);
      const double change = product(rate, std::exchange(weights_.pending.bias(unit), 0));
      current.allow_for(0, std::abs(current.bias(unit) += change));
      if (averages())
        weights_.correction.bias(unit) += product(change, weights_.clock.rows + rows_into_span);
      has_steps_[unit] = false;
    }
    listed_.clear();
    is_empty_ = true;
    changes_all_columns_ = false;
  }

 private:
  static constexpr std::size_t kColumnsPerListedRow = 16;

  bool averages() const { return !weights_.correction.is_empty(); }

  void apply_cell(std::size_t cell, double rate, double time) {
    double& pending = weights_.pending.unit(0)[cell];
    if (pending == 0) return;
    const double change = product(rate, std::exchange(pending, 0));
    const double after = weights_.current.unit(0)[cell] += change;
    weights_.current.floats(0)[cell] = static_cast<float>(after);
    weights_.current.allow_for(std::abs(after), 0);
    if (averages()) weights_.correction.unit(0)[cell] += product(change, time);
  }

  // The same for a run of cells, a vector at a time.
  void apply_cells(std::size_t first, std::size_t count, double rate, double time) {
    double* pending = weights_.pending.unit(0);
    Doubles peak{};
    Doubles zero_if_finite{};
    for (std::size_t i = first; i < first + count; i += kLanes) {
      const Doubles change = times(splat(rate), load(pending + i));
      const Doubles after = load(weights_.current.unit(0) + i) + change;
      store(pending + i, Doubles{});
      weights_.set_cells(i, after, times(change, time));
      peak = larger(magnitude(after), peak);
      zero_if_finite += after * 0;
    }
    weights_.current.allow_for(total(zero_if_finite) + largest(peak), 0);
  }

  const Rows& rows_;
  Weights& weights_;
  std::vector<bool> has_steps_;                      // By unit.
  std::vector<std::pair<std::size_t, int>> listed_;  // Rows, each with a unit that it moves.
  bool is_empty_ = true;
  bool changes_all_columns_ = false;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
