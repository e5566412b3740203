#pragma once

#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The default rule on large data. Its steps follow the scores smoothly, so it needs no exact
// decisions, and works in floats. With enough shuffled rows, parts of them are learnt side by side
// from the same weights, which are then averaged: see mix(). The threads only share out the parts.
template <class Rows>
class FloatLearner final : public Learner {
 public:
  FloatLearner(const Rows& rows, State&& state, const RunContext& context)
      : Learner(context),
        rows_(rows),
        layout_(state.columns, state.units, Rows::kIsSparse),
        clock_(state.clock),
        sums_(layout_, clock_.rows > 0 ? summed_weights(state) : std::move(state.correction)) {
    const CoefficientTable start(layout_, std::exchange(state.weights, {}));
    for (std::size_t p = 0, count = count_parts(); p < count; ++p) {
      Part& part = parts_.emplace_back(layout_);
      part.biases.assign(start.biases(), start.biases() + layout_.units);
      if (!start.starts_at_zero())
        copy_onto_zeros(start.unit(0), part.weights.data(), layout_.cells);
    }
  }

  EpochTotals pass(const Order& order, double pace) override {
    context_.workers.run(parts_.size(), [&](std::size_t p, std::size_t /*thread*/) {
      const std::size_t count = parts_.size();
      learn_part(parts_[p], order, order.size * p / count, order.size * (p + 1) / count, pace);
    });
    return join_parts();
  }

  void forget(double share) override { kept_share_ *= clock_.forget(share); }

  void score(const Order& rows, double* scores, std::size_t stride) override {
    const std::size_t grain = grain_for(context_.examples.x.entries_per_row() * layout_.units);
    context_.workers.run_ranges(rows.size, grain, [&](std::size_t begin, std::size_t end, auto) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto row = rows_.visit(rows, i);
        for (std::size_t k = 0; k < layout_.units; ++k) {
          scores[k * stride + i] = reproducible_score(row, sums_, 1, k) / clock_.rows;
        }
      }
    });
  }

  State state() override {
    State result{layout_.columns, layout_.units, clock_, last_table().coefficients(), {}, {}, {}};
    set_sums(result, sums_.coefficients());
    return result;
  }

  const Clock& clock() const override { return clock_; }

  // It runs only until its left-out rows stop it, so it is never asked these two.
  double errors(const Order& /*rows*/) override { return HUGE_VAL; }
  Coefficients cycle_key() const override { return {}; }

 private:
  // Its corrections are those of State, for the rows of one pass.
  struct Part {
    explicit Part(const Layout& layout)
        : weights(layout.cells + 2 * kBlock), corrections(layout.cells), bias_sums(layout.units) {}

    Buffer<float> weights;
    Buffer<float> corrections;
    std::vector<double> biases;
    std::vector<double> bias_sums;
    double rows = 0;
    EpochTotals totals;
  };

  CoefficientTable last_table() const {
    CoefficientTable last(layout_, Coefficients((layout_.columns + 1) * layout_.units));
    copy_onto_zeros(parts_[0].weights.data(), last.unit(0), layout_.cells);
    std::copy(parts_[0].biases.begin(), parts_[0].biases.end(), &last.bias(0));
    return last;
  }

  // The average of the parts moves only as far as one part does. If they had fewer rows than this,
  // or too few to meet the rare columns, it would fall short of one run over them all. Left-out
  // rows count too: the parts set the size of the scores, which a twin must share with its model.
  std::size_t count_parts() const {
    constexpr std::size_t kFewestRows = 25'000;
    constexpr std::size_t kMostParts = 8;
    const std::size_t each = std::max(kFewestRows, layout_.columns);
    std::size_t count = 1;
    while (context_.settings.shuffle && count < kMostParts &&
           2 * count * each <= context_.examples.x.rows) {
      count *= 2;
    }
    return count;
  }

  void learn_part(Part& part, const Order& order, std::size_t begin, std::size_t end, double pace) {
    const Examples& examples = context_.examples;
    const std::size_t units = layout_.units;
    const double constant = context_.settings.intercept ? 1 : 0;
    // The mean of the parts shrinks each step, so they take longer ones.
    const double damping = 0.5 / (to_double(parts_.size()) * pace * context_.settings.rule.rate);
    const double largest_loss = 1 - context_.settings.path.lowest_margin;
    std::vector<double> scores(units + 2 * kBlock);
    std::vector<double> biases = part.biases;
    std::vector<double> bias_corrections(units);
    EpochTotals totals;
    Checkpoints checkpoints(context_.workers);
    const std::size_t row_cost = examples.x.entries_per_row() * units;
    for (std::size_t position = begin; position < end; ++position) {
      checkpoints.count(row_cost);
      const auto row = rows_.visit(order, position);
      row.float_dots(layout_, part.weights.data(), scores.data());
      for (std::size_t k = 0; k < units; ++k) scores[k] += biases[k];
      const std::size_t up = units > 1 ? static_cast<std::size_t>(row.target()) : 0;
      const double own = std::exchange(scores[up], -HUGE_VAL);
      const std::size_t down = std::max_element(&scores[0], &scores[units]) - &scores[0];
      const double loss = 1 - (units > 1 ? own - scores[down] : row.target() * own);
      if (!(loss > 0)) continue;

      // The step of passive_aggressive() in rules.cpp. An outlier beyond a float takes none.
      const double weight = examples.weight(order[position]);
      const double length = (units > 1 ? 2 : 1) * (row.float_squared_norm() + constant);
      const double step = std::min(loss, largest_loss) / (length + damping / weight);
      if (!(step > 0)) continue;
      const double time = to_double(position - begin);
      const auto move = [&](std::size_t unit, double signed_step) MYPERCEPTRON_INLINE {
        const std::size_t first = unit * layout_.unit_stride;
        row.add_floats(&part.weights[first], static_cast<float>(signed_step),
                       &part.corrections[first], static_cast<float>(signed_step * time),
                       layout_.column_stride);
        biases[unit] += constant * signed_step;
        bias_corrections[unit] += product(constant * signed_step, time);
      };
      move(up, units > 1 ? step : row.target() * step);
      if (units > 1) move(down, -step);
      ++totals.mistakes;
      totals.loss += product(weight, loss);
    }
    part.rows = to_double(end - begin);
    part.totals = totals;
    part.biases = biases;
    for (std::size_t k = 0; k < units; ++k) {
      part.bias_sums[k] = product(part.rows, biases[k]) - bias_corrections[k];
    }
  }

  // Adds the weights that the parts passed through to the sums, and gives them all their mean.
  EpochTotals join_parts() {
    const double kept = std::exchange(kept_share_, 1);
    context_.workers.run_ranges(layout_.cells, kOperationsPerTask,
                                [&](auto begin, auto end, auto) { join_cells(begin, end, kept); });
    for (std::size_t k = 0; k < layout_.units; ++k) {
      double bias = 0;
      sums_.bias(k) = product(sums_.bias(k), kept);
      for (const Part& part : parts_) {
        sums_.bias(k) += part.bias_sums[k];
        bias += part.biases[k];
      }
      for (Part& part : parts_) part.biases[k] = bias / to_double(parts_.size());
    }
    EpochTotals totals;
    for (const Part& part : parts_) {
      totals = {totals.mistakes + part.totals.mistakes, totals.loss + part.totals.loss};
      clock_.rows += part.rows;
    }
    clock_.updates += totals.mistakes;
    return totals;
  }

  void join_cells(std::size_t begin, std::size_t end, double kept) {
    double* sums = sums_.unit(0);
    for (std::size_t i = begin; i < end; i += kLanes) {
      Doubles sum = times(load(sums + i), kept);
      Doubles weights{};
      for (Part& part : parts_) {
        const Doubles own = load_floats(&part.weights[i]);
        sum += times(own, part.rows) - load_floats(&part.corrections[i]);
        weights += own;
      }
      // The empty parts of a large model are not written, so they take no memory.
      if (lanes_above(magnitude(sum) + magnitude(weights), Doubles{}) == 0) continue;
      store(sums + i, sum);
      for (Part& part : parts_) {
        if (parts_.size() > 1) store(&part.weights[i], narrow(weights / to_double(parts_.size())));
        store(&part.corrections[i], HalfFloats{});
      }
    }
  }

  const Rows& rows_;
  const Layout layout_;
  Clock clock_;
  CoefficientTable sums_;  // The weights, summed over the rows that the average remembers.
  double kept_share_ = 1;  // Of those sums, as of the next pass.
  std::vector<Part> parts_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
