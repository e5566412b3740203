#pragma once

#include "core/accel/lookahead_search.h"
#include "core/accel/margin_cache.h"
#include "core/accel/row_skipper.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// A search that does not score every row, for long runs over two classes in a fixed order. It uses
// a MarginCache or a RowSkipper while one of them pays, and is a LookaheadSearch otherwise.
class SkippingSearch : public LookaheadSearch {
 public:
  using LookaheadSearch::LookaheadSearch;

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
    if (!is_repetitive()) return;
    cache_.review(table_, mistakes);
    if (cache_.is_open()) {
      skipper_.drop();
    } else if (criterion_.margin == 0) {
      skipper_.review(rows_, context_.plan.training.size, table_, mistakes);
    }
  }

 private:
  // Both assume that the rows come in the same order each epoch, and that the weights move only at
  // a mistake, along its row.
  bool is_repetitive() const {
    const Settings& settings = context_.settings;
    return context_.plan.epochs > 10 && context_.plan.training.rows == nullptr &&
           !settings.shuffle && !settings.rule.is_batch && !settings.is_penalised();
  }

  MarginCache cache_{rows_, context_};
  RowSkipper skipper_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
