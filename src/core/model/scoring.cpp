#include "core/model/scoring.h"

#include <cstring>

#include "core/runtime/buffer.h"

namespace perceptron {
namespace {

// Sums a block of rows in double, and then asks the definition about those that are too close to
// call.
struct Scorer {
  void score_dense(SumDenseBlock* sum_dense, Workers& workers) const {
    // Long enough runs of each column to stream from memory, and short enough to sum in cache.
    const std::size_t longest = round_up(std::max<std::size_t>(4096 / (model.units + 1), 256), 8);
    const std::size_t task_rows = grain_for(x.columns * model.units);
    // A few very long rows are still worth sharing among the threads.
    const std::size_t share = std::min(x.rows, std::max(task_rows, 1 + x.rows / workers.threads()));
    const std::size_t block_rows = std::min(longest, round_up(share, 8));
    const std::size_t grain = round_up(task_rows, block_rows);
    workers.run_ranges(x.rows, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
      // A stride that is a power of two would put every unit's sum in the same cache set.
      const std::size_t stride = block_rows + 8;
      Buffer<double> sums(stride * (model.units + 1));
      for (std::size_t row = begin; row < end; row += block_rows) {
        ScoreBlock block{row, std::min(block_rows, end - row), sums.data(), 1, stride};
        if (!exact_scores) sum_dense(x, model, block);
        finish(block, settle(block), [&](std::size_t i, std::size_t unit) {
          ExactDot dot;
          for (std::size_t j = 0; j < x.columns; ++j) {
            dot.add(model.weight(j, unit), x.dense[j][row + i]);
          }
          return dot;
        });
      }
    });
  }

  void score_sparse(Workers& workers) const {
    const std::size_t width = model.units + 1;
    // Rows name their columns in no order. If there are enough of them, it pays to first put each
    // column's weights side by side.
    const bool gathers = model.units > 1 && x.entries() > x.columns;
    Buffer<double> by_column(gathers ? x.columns * width : 0, Contents::kAny);
    if (gathers) {
      workers.for_each(x.columns, width, [&](std::size_t j) { gather(j, &by_column[j * width]); });
    }
    const auto score_block = [&](SparseCursor& cursor, std::size_t begin, std::size_t end) {
      std::vector<double> sums((end - begin) * width);
      const ScoreBlock block{begin, end - begin, sums.data(), width, 1};
      SparseCursor second_cursor = cursor;
      if (model.units == 1) {
        sum_one_unit(cursor, block);
      } else {
        sum_many_units(cursor, gathers ? by_column.data() : nullptr, block);
      }
      const std::vector<std::size_t> open = settle(block);
      if (open.empty()) return;
      std::vector<std::vector<ExactDot>> dots(block.count);
      for (const std::size_t i : open) dots[i].resize(model.units);
      second_cursor.walk(end, [&](std::size_t row, std::size_t column, double value) {
        std::vector<ExactDot>& own = dots[row - begin];
        for (std::size_t k = 0; k < own.size(); ++k) own[k].add(model.weight(column, k), value);
      });
      finish(block, open, [&](std::size_t i, std::size_t unit) { return dots[i][unit]; });
    };
    for_each_sparse_block(x, width * sizeof(double), workers, score_block);
  }

  static void add(double* sums, Pair terms) {
    Pair total;
    std::memcpy(&total, sums, sizeof total);
    total += terms;
    std::memcpy(sums, &total, sizeof total);
  }

  // A column's weight for each unit, and then the largest of their magnitudes.
  void gather(std::size_t column, double* weights) const {
    for (std::size_t k = 0; k < model.units; ++k) weights[k] = model.weight(column, k);
    weights[model.units] = model.largest_weight(column);
  }

  void sum_one_unit(SparseCursor& cursor, const ScoreBlock block) const {
    const double* weights = &model.weight(0, 0);
    cursor.walk(block.begin + block.count, [=](std::size_t row, std::size_t column, double value) {
      const double term = product(weights[column], value);
      add(block.sums + 2 * (row - block.begin), Pair{term, std::abs(term)});
    });
  }

  void sum_many_units(SparseCursor& cursor, const double* by_column, const ScoreBlock block) const {
    const std::size_t units = model.units;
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

  // Adds the biases and hands over each row whose class rounding cannot change.
  // Returns the places in the block of the rest.
  std::vector<std::size_t> settle(const ScoreBlock& block) const {
    return model.units == 1 ? settle_units<true>(block) : settle_units<false>(block);
  }

  template <bool kOneUnit>
  std::vector<std::size_t> settle_units(const ScoreBlock block) const {
    Predictions results = predictions;  // A copy can stay in registers.
    const std::size_t units = results.units = kOneUnit ? 1 : model.units;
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
      if (!exact_scores && gap >= bound && magnitude < DBL_MAX / 2) {
        results.set(block.begin + i, &block.at(i, 0), block.unit_stride);
      } else {
        open.push_back(i);
      }
    }
    return open;
  }

  // Hands over the `open` rows, with the ExactDot that `exact(place, unit)` gives.
  template <class Exact>
  void finish(const ScoreBlock& block, const std::vector<std::size_t>& open, Exact exact) const {
    for (const std::size_t i : open) {
      for (std::size_t k = 0; k < model.units; ++k) {
        block.at(i, k) = exact(i, k).value() + model.bias(k);
      }
      predictions.set(block.begin + i, &block.at(i, 0), block.unit_stride);
    }
  }

  const Features& x;
  const LinearModel& model;
  bool exact_scores;
  const Predictions& predictions;
};

}  // namespace

void score_linear(const Features& x, const LinearModel& model, bool exact_scores,
                  const Predictions& predictions, SumDenseBlock* sum_dense, Workers& workers) {
  if (x.rows == 0) return;
  const Scorer scorer{x, model, exact_scores, predictions};
  if (x.is_sparse()) {
    scorer.score_sparse(workers);
  } else {
    scorer.score_dense(sum_dense, workers);
  }
}

}  // namespace perceptron
