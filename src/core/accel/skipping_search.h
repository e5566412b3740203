#pragma once

#include "core/accel/lookahead_search.h"
#include "core/accel/margin_cache.h"
#include "core/accel/row_skipper.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// A search that does not score every row, for long runs over two classes in a fixed order. It uses
// a MarginCache or a RowSkipper while one of them pays, and is a LookaheadSearch otherwise.
class SkippingSearch : public LookaheadSearch {
 public:
  SkippingSearch(const DenseRows& rows, const WeightTable& table, const double& scale,
                 Criterion criterion, const RunContext& context)
      : LookaheadSearch(rows, table, scale, criterion, context),
        count_(context.plan.training.size),
        may_cache_(suits(context, Accelerator::kMarginCache)),
        may_skip_(suits(context, Accelerator::kRowSkipper) && criterion.margin == 0),
        cache_(rows, context) {}

  MYPERCEPTRON_HOT Mistake next(const Order& order, std::size_t position, std::size_t end) {
    if (cache_.is_open()) {
      for (; (position = cache_.next_suspect(position)) < end; ++position) {
        if (cache_.is_surely_wrong(position) || is_mistake(contest(position))) {
          return {position, rows_[position].target()};
        }
      }
      return {end};
    }
    if (!skipper_.holds()) return LookaheadSearch::next(order, position, end);
    const std::size_t last = skipper_.place_of(end);
    Mistake mistake = Plain::next(skipper_.suspects(), skipper_.place_of(position), last);
    mistake.position = mistake.position < last ? skipper_.suspects()[mistake.position] : end;
    return mistake;
  }

  MYPERCEPTRON_HOT void notice_update(std::size_t row, double step) {
    if (cache_.is_open()) cache_.notice_update(table_, row, step);
    skipper_.notice_update(table_);
  }

  void notice_epoch(double mistakes) {
    LookaheadSearch::notice_epoch(mistakes);
    if (may_cache_) cache_.review(table_, mistakes);
    if (cache_.is_open()) {
      skipper_.drop();
    } else if (may_skip_) {
      skipper_.review(rows_, count_, table_, mistakes);
    }
  }

 private:
  // Both assume that the rows come in the same order each epoch, and that only updates move
  // weights.
  static bool suits(const RunContext& context, Accelerator accelerator) {
    return context.settings.rule.admits(accelerator) && context.plan.epochs > 10 &&
           !context.settings.shuffle && context.plan.training.rows == nullptr &&
           !context.settings.is_penalised();
  }

  std::size_t count_;
  bool may_cache_;
  bool may_skip_;
  MarginCache<DenseRows> cache_;
  RowSkipper skipper_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
