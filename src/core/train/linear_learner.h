#pragma once

#include "core/train/batch.h"
#include "core/train/search.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The perceptron's loop, for every linear rule: find the next mistake, and step along its row.
// `Rows` are dense or sparse, and `Search` finds mistakes among two classes or among many.
template <class Rows, class Search>
class LinearLearner final : public Learner {
 public:
  LinearLearner(const Rows& rows, const RunContext& context)
      : Learner(context),
        rule_(context.settings.rule),
        rows_(rows),
        weights_(context.run.state, Rows::kIsSparse),
        search_(rows, weights_.current, weights_.clock.scale, rule_.criterion, context),
        batch_(rows, weights_) {
    if (context.settings.combine != Combine::kBest) return;
    pocket_.emplace(
        context.run.state.pocket, context.plan.training.size, [this] { return last(); },
        [this](const Coefficients& candidate) {
          return errors_of(candidate, context_.plan.training);
        });
  }

  // A span is a run of rows with nothing to do but learn from them. It ends where a batch ends, a
  // penalty is due, or it is time to check for an interrupt.
  EpochTotals pass(const Order& order, double pace) override {
    totals_ = {};
    pace_ = pace;
    weights_.set_penalties(context_.settings, pace);
    for (std::size_t begin = 0; begin < order.size;) {
      const std::size_t end = begin + span_length(order.size - begin);
      if (context_.run.recorder.is_on()) {
        record_visit(order, begin);
      } else {
        learn_span(order, begin, end);
      }
      begin = end;
    }
    if (pocket_) pocket_->end_epoch();
    search_.notice_epoch(totals_.mistakes);
    return totals_;
  }

  const Clock& clock() const override { return weights_.clock; }
  Coefficients cycle_key() const override { return weights_.current.coefficients(); }

  double errors(const Order& rows) override {
    return errors_of(combined_weights(state(), context_.settings), rows);
  }

  void forget(double share) override { weights_.forget(share); }

  void score(const Order& rows, double* scores, std::size_t stride) override {
    const Layout& layout = weights_.current.layout();
    if (!mean_) mean_.emplace(layout, Coefficients((layout.columns + 1) * layout.units));
    weights_.write_mean(*mean_);
    for (std::size_t i = 0; i < rows.size; ++i) {
      const auto row = rows_[rows[i]];
      for (std::size_t k = 0; k < layout.units; ++k) {
        scores[k * stride + i] = reproducible_score(row, *mean_, 1, k);
      }
      checkpoints_.count(row_cost_);
    }
  }

  State state() override {
    State result = weights_.state();
    if (pocket_) result.pocket = pocket_->best();
    return result;
  }

 private:
  void learn_span(const Order& order, std::size_t begin, std::size_t end) {
    const double batch_left = rule_.is_batch ? rows_left_in_batch(order.size - begin) : 0;
    for (std::size_t position = begin; position < end; ++position) {
      const Mistake mistake = search_.next(order, position, end);
      position = mistake.position;  // The rows before it are right.
      if (position >= end) break;
      // A batch's steps take effect at its last row.
      learn_from(mistake, order[position],
                 rule_.is_batch ? batch_left - 1 : to_double(position - begin));
    }
    const double length = to_double(end - begin);
    if (rule_.is_batch) weights_.clock.batch_rows += length;
    if (length == batch_left) end_batch(length - 1);
    checkpoints_.count((end - begin) * row_cost_ + weights_.end_span(length));
  }

  MYPERCEPTRON_HOT void learn_from(const Mistake& mistake, std::size_t index,
                                   double rows_into_span) {
    const auto row = rows_[index];
    const double weight = context_.examples.weight(index);
    if (weight == 0) return;
    // A rule with a step of its own, or a batch, needs the margin first. Otherwise only the loss
    // needs it, and the update computes it on its way.
    const bool update_gives_margin = context_.plan.keeps_history && !rule_.step && !rule_.is_batch;
    double margin = rule_.step || rule_.is_batch ? margin_of(row, mistake) : 0;
    step_ = rule_.step_for(weight, [&] {
      const double squared_length = row.squared_norm() + (context_.settings.intercept ? 1 : 0);
      const double counted = std::max(margin, context_.settings.path.lowest_margin);
      return MistakenRow{pace_ * weight, counted, (Search::kHasRival ? 2 : 1) * squared_length};
    });
    const double step = mistake.sign * step_;
    const double bias_step = context_.settings.intercept ? step : 0;
    if (context_.settings.combine == Combine::kVote) {
      context_.run.expansion.add({static_cast<int>(index), mistake.up, mistake.down,
                                  rule_.is_batch ? rule_.rate * step : step,
                                  clock().rows + rows_into_span});
    }
    if (rule_.is_batch) {
      batch_.add(index, mistake.up, step, bias_step);
      if (Search::kHasRival) batch_.add(index, mistake.down, -step, -bias_step);
    } else {
      begin_update(rows_into_span);
      double score =
          weights_.add(row, mistake.up, step, bias_step, rows_into_span, update_gives_margin);
      if (Search::kHasRival) {
        score -=
            weights_.add(row, mistake.down, -step, -bias_step, rows_into_span, update_gives_margin);
      }
      if (update_gives_margin) margin = mistake.sign * score;
      search_.notice_update(index, step);
    }
    ++totals_.mistakes;
    totals_.loss += product(weight, std::max(0.0, rule_.criterion.margin - margin));
  }

  template <class Row>
  double margin_of(const Row& row, const Mistake& mistake) const {
    const double own = reproducible_score(row, weights_.current, clock().scale, mistake.up);
    if (!Search::kHasRival) return mistake.sign * own;
    return own - reproducible_score(row, weights_.current, clock().scale, mistake.down);
  }

  MYPERCEPTRON_HOT void begin_update(double rows_into_span) {
    if (pocket_) pocket_->consider(clock().rows + rows_into_span - clock().changed_at);
    weights_.begin_update(rows_into_span);
  }

  void end_batch(double rows_into_span) {
    weights_.clock.batch_rows = 0;
    if (batch_.is_empty()) return;
    begin_update(rows_into_span);
    batch_.apply(rule_.rate, rows_into_span);
  }

  // The last batch of an epoch may be short.
  double rows_left_in_batch(std::size_t rows_left) const {
    const double left = rule_.batch_size - clock().batch_rows;
    return context_.plan.ends_epoch ? std::min(left, to_double(rows_left)) : left;
  }

  std::size_t span_length(std::size_t rows_left) const {
    if (context_.run.recorder.is_on()) return 1;
    double length =
        std::min(to_double(std::min(rows_left, longest_span_)), weights_.rows_until_penalty());
    if (rule_.is_batch) length = std::min(length, rows_left_in_batch(rows_left));
    return static_cast<std::size_t>(length);
  }

  void record_visit(const Order& order, std::size_t position) {
    Recorder& recorder = context_.run.recorder;
    if (recorder.start.empty()) recorder.start = last();
    const Clock before = clock();
    const double mistakes = totals_.mistakes;
    const Contest contest = search_.contest(order[position]);
    step_ = 0;
    learn_span(order, position, position + 1);
    recorder.note({before.rows, static_cast<int>(order[position]), contest.score, contest.rival,
                   totals_.mistakes > mistakes, rule_.is_batch ? rule_.rate * step_ : step_,
                   clock().updates > before.updates},
                  last());
  }

  Coefficients last() const { return last_weights(weights_.state(), context_.settings); }

  double errors_of(const Coefficients& coefficients, const Order& order) const {
    const WeightTable table(weights_.current.layout(), coefficients);
    return count_errors<typename Search::Plain>(rows_, table, order, context_);
  }

  const Rule rule_;
  const Rows& rows_;
  Weights weights_;
  Search search_;
  Batch<Rows> batch_;
  std::optional<Pocket> pocket_;
  std::optional<CoefficientTable> mean_;
  const std::size_t row_cost_ =
      context_.examples.x.entries_per_row() * weights_.current.layout().units;
  const std::size_t longest_span_ = 1 + Checkpoints::kOperations / row_cost_;
  Checkpoints checkpoints_{context_.workers};
  EpochTotals totals_;
  double pace_ = 1;
  double step_ = 0;  // The length of the latest step.
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
