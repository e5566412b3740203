#include "core/model/scoring.h"

#include <cstring>
#include <numeric>

#include "core/runtime/buffer.h"

namespace perceptron {
namespace {

// Adds the biases and hands over each row whose class rounding cannot change.
// Returns the places in the block of the rest.
template <bool kOneUnit>
std::vector<std::size_t> settle(const ScoreBlock block, const LinearModel& model,
                                Predictions predictions) {
  const std::size_t units = kOneUnit ? 1 : model.units;
  predictions.units = units;
  const double tolerance = summation_tolerance(model.columns);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < block.count; ++i) {
    double best = -HUGE_VAL;
    double second = -HUGE_VAL;
    for (std::size_t k = 0; k < units; ++k) {
      const double score = block.at(i, k) += model.bias(k);
      second = std::max(second, std::min(best, score));
      best = std::max(best, score);
    }
    const double magnitude = block.at(i, units);
    const double gap = kOneUnit ? std::abs(best) : (best - second) / 2;
    const double bound = tolerance * (magnitude + (kOneUnit ? 0 : std::abs(best)));
    if (gap >= bound && magnitude < DBL_MAX / 2) {
      predictions.set(block.begin + i, &block.at(i, 0), block.unit_stride);
    } else {
      open.push_back(i);
    }
  }
  return open;
}

class Scorer {
 public:
  Scorer(const Features& x, const LinearModel& model, bool exact_scores,
         const Predictions& predictions)
      : x_(x), model_(model), exact_scores_(exact_scores), predictions_(predictions) {}

  void score_dense(SumDenseBlock* sum_dense, Workers& workers) const {
    // Long enough runs of each column to stream from memory, and short enough to sum in cache.
    const std::size_t longest = round_up(std::max<std::size_t>(4096 / (model_.units + 1), 256), 8);
    const std::size_t task_rows = grain_for(x_.columns * model_.units);
    // A few very long rows are still worth sharing among the threads.
    const std::size_t share =
        std::min(x_.rows, std::max(task_rows, 1 + x_.rows / workers.threads()));
    const std::size_t block_rows = std::min(longest, round_up(share, 8));
    const std::size_t grain = round_up(task_rows, block_rows);
    workers.run_ranges(x_.rows, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
      // A stride that is a power of two would put every unit's sum in the same cache set.
      const std::size_t stride = block_rows + 8;
      Buffer<double> sums(stride * (model_.units + 1));
      for (std::size_t row = begin; row < end; row += block_rows) {
        ScoreBlock block{row, std::min(block_rows, end - row), sums.data(), 1, stride};
        if (!exact_scores_) sum_dense(x_, model_, block);
        const std::vector<std::size_t> open = open_rows(block);
        if (!open.empty()) finish(block, open, exact_dense(block, open));
      }
    });
  }

  void score_sparse(Workers& workers) const {
    const std::size_t width = model_.units + 1;
    // Rows name their columns in no order. If there are enough of them, it pays to first put each
    // column's weights side by side.
    const bool gathers = model_.units > 1 && x_.entries() > x_.columns;
    Buffer<double> by_column(gathers ? x_.columns * width : 0, Contents::kAny);
    workers.run_ranges(gathers ? x_.columns : 0, grain_for(width), [&](auto begin, auto end, auto) {
      for (std::size_t j = begin; j < end; ++j) gather(j, &by_column[j * width]);
    });
    const auto score_block = [&](SparseCursor& cursor, std::size_t begin, std::size_t end) {
      std::vector<double> sums((end - begin) * width);
      const ScoreBlock block{begin, end - begin, sums.data(), width, 1};
      SparseCursor second_cursor = cursor;
      if (model_.units == 1) {
        sum_one_unit(cursor, block);
      } else {
        sum_many_units(cursor, gathers ? by_column.data() : nullptr, block);
      }
      const std::vector<std::size_t> open = open_rows(block);
      if (!open.empty()) finish(block, open, exact_sparse(second_cursor, block, open));
    };
    for_each_sparse_block(x_, width * sizeof(double), workers, score_block);
  }

 private:
  static void add(double* sums, Pair terms) {
    Pair total;
    std::memcpy(&total, sums, sizeof total);
    total += terms;
    std::memcpy(sums, &total, sizeof total);
  }

  // A column's weight for each unit, and then the largest of their magnitudes.
  void gather(std::size_t column, double* weights) const {
    for (std::size_t k = 0; k < model_.units; ++k) weights[k] = model_.weight(column, k);
    weights[model_.units] = model_.largest_weight(column);
  }

  void sum_one_unit(SparseCursor& cursor, const ScoreBlock block) const {
    const double* weights = &model_.weight(0, 0);
    cursor.walk(block.begin + block.count, [=](std::size_t row, std::size_t column, double value) {
      const double term = product(weights[column], value);
      add(block.sums + 2 * (row - block.begin), Pair{term, std::abs(term)});
    });
  }

  void sum_many_units(SparseCursor& cursor, const double* by_column, const ScoreBlock block) const {
    const std::size_t units = model_.units;
    std::vector<double> gathered(units + 1);
    double* const spare = gathered.data();
    const auto prefetch_weights = [=](std::size_t column) __attribute__((always_inline)) {
      if (by_column != nullptr) prefetch(by_column + column * (units + 1), units + 1);
    };
    const auto add_entry = [=](std::size_t row, std::size_t column, double value) {
      if (by_column == nullptr) gather(column, spare);
      const double* weights = by_column != nullptr ? by_column + column * (units + 1) : spare;
      double* sums = block.sums + (row - block.begin) * (units + 1);
      std::size_t k = 0;
      for (; k + 2 <= units; k += 2) {
        add(sums + k, product(Pair{weights[k], weights[k + 1]}, Pair{value, value}));
      }
      if (k < units) sums[k] += product(weights[k], value);
      sums[units] += product(weights[units], std::abs(value));
    };
    cursor.walk(block.begin + block.count, add_entry, prefetch_weights);
  }

  std::vector<std::size_t> open_rows(const ScoreBlock& block) const {
    if (!exact_scores_) {
      return model_.units == 1 ? settle<true>(block, model_, predictions_)
                               : settle<false>(block, model_, predictions_);
    }
    std::vector<std::size_t> all(block.count);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  std::vector<ExactDot> exact_dense(const ScoreBlock& block,
                                    const std::vector<std::size_t>& open) const {
    // A few columns at a time, so that they stream while each sum stays in a register.
    constexpr std::size_t kColumnsAtOnce = 8;
    std::vector<ExactDot> dots(open.size() * model_.units);
    for (std::size_t first = 0; first < x_.columns; first += kColumnsAtOnce) {
      const std::size_t last = std::min(x_.columns, first + kColumnsAtOnce);
      for (std::size_t k = 0; k < model_.units; ++k) {
        for (std::size_t i = 0; i < open.size(); ++i) {
          ExactDot dot = dots[i * model_.units + k];
          for (std::size_t j = first; j < last; ++j) {
            dot.add(model_.weight(j, k), x_.dense[j][block.begin + open[i]]);
          }
          dots[i * model_.units + k] = dot;
        }
      }
    }
    return dots;
  }

  std::vector<ExactDot> exact_sparse(SparseCursor& cursor, const ScoreBlock& block,
                                     const std::vector<std::size_t>& open) const {
    std::vector<ExactDot> dots(open.size() * model_.units);
    std::vector<ExactDot*> dots_of_row(block.count, nullptr);
    for (std::size_t i = 0; i < open.size(); ++i) dots_of_row[open[i]] = &dots[i * model_.units];
    cursor.walk(block.begin + block.count, [&](std::size_t row, std::size_t column, double value) {
      ExactDot* row_dots = dots_of_row[row - block.begin];
      if (row_dots == nullptr) return;
      for (std::size_t k = 0; k < model_.units; ++k) {
        row_dots[k].add(model_.weight(column, k), value);
      }
    });
    return dots;
  }

  void finish(const ScoreBlock& block, const std::vector<std::size_t>& open,
              const std::vector<ExactDot>& dots) const {
    for (std::size_t i = 0; i < open.size(); ++i) {
      for (std::size_t k = 0; k < model_.units; ++k) {
        block.at(open[i], k) = dots[i * model_.units + k].value() + model_.bias(k);
      }
      predictions_.set(block.begin + open[i], &block.at(open[i], 0), block.unit_stride);
    }
  }

  const Features& x_;
  const LinearModel& model_;
  bool exact_scores_;
  const Predictions& predictions_;
};

}  // namespace

void score_linear(const Features& x, const LinearModel& model, bool exact_scores,
                  const Predictions& predictions, SumDenseBlock* sum_dense, Workers& workers) {
  if (x.rows == 0) return;
  const Scorer scorer(x, model, exact_scores, predictions);
  if (x.is_sparse()) {
    scorer.score_sparse(workers);
  } else {
    scorer.score_dense(sum_dense, workers);
  }
}

}  // namespace perceptron
