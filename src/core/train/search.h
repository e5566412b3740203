// A search finds the next mistake. It estimates each row's scores with a filter, and computes them
// exactly only if the estimate is too close to call. Every search offers:
//
//   next(order, position, end)   the first mistake from `position` on
//   contest(row)                 a row's exact margin
//   notice_update(row, step)     called after the weights change
//   notice_epoch(mistakes)       called after each pass
#pragma once

#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Unit `up` gains sign * step * row. With more than two classes that is the true class's unit, and
// unit `down`, its best rival's, loses as much.
struct Mistake {
  std::size_t position = 0;  // At the end of the search if there was no mistake.
  double sign = 1;
  int up = 0;
  int down = Move::kNoUnit;
};

struct ExactScore {
  double value;
  double band;  // Within this of zero, the sign may be an artefact of rounding standardised data.
};

// How a row's own class does against the best of the others.
struct Contest {
  double score;  // With more than two classes, the margin.
  double margin;
  double band;  // See ExactScore.
  bool wins_ties;
  int rival = Move::kNoUnit;
};

// What the searches share: the rows, the weights as they change, and what counts as a mistake.
template <class Rows>
class Search {
 public:
  Search(const Rows& rows, const WeightTable& table, const double& scale, Criterion criterion,
         const RunContext& context)
      : rows_(rows), table_(table), scale_(scale), criterion_(criterion), context_(context) {}

  void notice_update(std::size_t /*row*/, double /*step*/) {}
  void notice_epoch(double /*mistakes*/) {}

 protected:
  ExactScore score(std::size_t row, std::size_t unit) const {
    // At the start all weights are zero, so no filter can decide any row. This keeps that quick.
    if (table_.largest_weight() == 0) return {0 + table_.bias(unit), 0};
    const double* weights = table_.unit(unit);
    const std::size_t stride = table_.layout().column_stride;
    ExactDot dot;
    double size = 0;
    rows_[row].for_each([&](std::size_t column, double value) {
      dot.add(weights[column * stride], value);
      size += std::abs(product(weights[column * stride], value));
    });
    return {product(scale_, dot.value()) + table_.bias(unit),
            context_.examples.scaling.is_active() ? kRoundingBand * scale_ * size : 0};
  }

  bool is_mistake(const Contest& contest) const {
    return criterion_.is_broken_by(contest.margin, contest.wins_ties) ||
           contest.margin < contest.band;
  }

  const Rows& rows_;
  const WeightTable& table_;
  const double& scale_;
  const Criterion criterion_;
  const RunContext context_;
};

// One weight vector, whose score should have the sign of the target.
template <class Rows>
class TwoClassSearch : public Search<Rows> {
 public:
  static constexpr bool kHasRival = false;
  using Plain = TwoClassSearch;
  using Search<Rows>::Search;

  MYPERCEPTRON_HOT Mistake next(const Order& order, std::size_t position, std::size_t end) const {
    const WeightTable& table = this->table_;
    const float* weights = table.floats(0);
    const double bias = table.bias(0);
    const double scale = this->scale_;
    const double required = this->criterion_.margin;
    for (; position < end; ++position) {
      const auto row = this->rows_.visit(order, position);
      const double excess = row.target() * (scale * row.estimate(weights) + bias) - required;
      const double bound = table.float_error_bound(row.size(), row.tolerance() * scale);
      if (excess > bound) continue;
      if (__builtin_expect(excess < -bound, 1) || this->is_mistake(contest(order[position]))) {
        return {position, row.target()};
      }
    }
    return {end};
  }

  __attribute__((noinline)) Contest contest(std::size_t row) const {
    const ExactScore own = this->score(row, 0);
    const double sign = this->rows_[row].target();
    return {own.value, sign * own.value, own.band, sign < 0};
  }
};

// A weight vector per class. The true class should outscore its best rival, the first of equals.
template <class Rows>
class MulticlassSearch : public Search<Rows> {
 public:
  static constexpr bool kHasRival = true;
  using Plain = MulticlassSearch;
  using Search<Rows>::Search;

  MYPERCEPTRON_HOT Mistake next(const Order& order, std::size_t position, std::size_t end) {
    const WeightTable& table = this->table_;
    const double scale = this->scale_;
    for (; position < end; ++position) {
      const auto row = this->rows_.visit(order, position);
      const int truth = static_cast<int>(row.target());
      // A margin is the difference of two scores, so it has twice their error.
      const double bound = 2 * table.float_error_bound(row.size(), row.tolerance() * scale);
      row.estimate_all(table.layout(), table.floats(0), scores_.data());
      const double allowed = scale * scores_[truth] + table.bias(truth) - this->criterion_.margin;
      const Doubles bests = score_rivals(scale, row.target());
      if (lanes_above(splat(allowed - bound), bests) == kAllLanes) continue;
      const double lowest_contender = largest(bests) - bound;
      if (lanes_above(bests, splat(allowed + bound)) != 0) {
        const int rival = only_rival_above(lowest_contender);
        if (rival != Move::kNoUnit) return {position, 1, truth, rival};
      }
      const Contest exact = contest(order[position], lowest_contender);
      if (this->is_mistake(exact)) return {position, 1, truth, exact.rival};
    }
    return {end};
  }

  // Leaves out the rivals whose latest estimate is below `lowest_contender`.
  __attribute__((noinline)) Contest contest(std::size_t row,
                                            double lowest_contender = -HUGE_VAL) const {
    const int truth = static_cast<int>(this->rows_[row].target());
    int rival = Move::kNoUnit;
    ExactScore best{};
    for (int k = 0; k < static_cast<int>(units_); ++k) {
      if (k == truth || scores_[k] < lowest_contender) continue;
      const ExactScore score = this->score(row, k);
      if (std::isnan(score.value)) throw Overflow();
      if (rival == Move::kNoUnit || score.value > best.value) {
        rival = k;
        best = score;
      }
    }
    const ExactScore own = this->score(row, truth);
    const double margin = own.value - best.value;
    return {margin, margin, own.band + best.band, truth < rival, rival};
  }

 private:
  // Turns the dot products into scores, with minus infinity for all but the rivals. Returns the
  // best score of each lane.
  MYPERCEPTRON_HOT Doubles score_rivals(double scale, double truth) {
    double* scores = scores_.data();
    const double* biases = this->table_.biases();
    const Doubles none = splat(-HUGE_VAL);
    const auto count = to_double(units_);
    Doubles units = lane_numbers();
    Doubles best = none;
    for (std::size_t k = 0; k < units_; k += kLanes, units += kLanes) {
      Doubles values = scale * load(scores + k) + load(biases + k);
      values = units == truth ? none : values;
      values = units < count ? values : none;
      store(scores + k, values);
      best = larger(values, best);
    }
    return best;
  }

  // The rival that scores at least `floor`, or kNoUnit if there are several.
  MYPERCEPTRON_HOT int only_rival_above(double floor) const {
    // Each such unit adds its number plus a large mark, so the sum both counts and names them.
    constexpr double kMark = 0x1p30;
    Doubles units = lane_numbers() + kMark;
    Doubles sums{};
    for (std::size_t k = 0; k < units_; k += kLanes, units += kLanes) {
      sums += load(scores_.data() + k) < floor ? Doubles{} : units;
    }
    const double sum = total(sums);
    return sum < 2 * kMark ? static_cast<int>(sum - kMark) : Move::kNoUnit;
  }

  const std::size_t units_ = this->table_.layout().units;
  std::vector<double> scores_ = std::vector<double>(units_ + 2 * kBlock);
};

// The summed weight of the rows to which some coefficients give the wrong class.
template <class Search, class Rows>
double count_errors(const Rows& rows, const WeightTable& table, const Order& order,
                    const RunContext& context) {
  const std::size_t grain = std::max<std::size_t>(
      grain_for(context.examples.x.entries_per_row() * table.layout().units), 32);
  std::vector<double> sums(order.size / grain + 1);
  context.workers.run_ranges(
      order.size, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
        const double scale = 1;
        Search search(rows, table, scale, context.settings.rule.criterion.of_prediction(), context);
        double sum = 0;
        for (std::size_t at = begin; (at = search.next(order, at, end).position) < end; ++at) {
          sum += context.examples.weight(order[at]);
        }
        sums[begin / grain] = sum;
      });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
