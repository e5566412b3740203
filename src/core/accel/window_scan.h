#pragma once

#include "core/data/rows.h"
#include "core/data/summarise_dense.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The online rule on narrow rows, in the caller's own columns. R stores a matrix column by column,
// so one vector holds the same column of several rows, and a window of rows is scored at once. At
// the first mistake in the window, one loop both updates the weights and scores the next window.
//
// The error bound: a score in double is within summation_tolerance() * (largest weight * size +
// bias) of the definition, where `size` is the sum of each column's largest |value|. An update adds
// at most rate * size to a weight and rate to the bias, so the bound allows in advance for
// rate * (size^2 + 1) at every row. A row within the bound is left to learn_exactly().
class WindowScan {
 public:
  WindowScan(const RunContext& context, WeightTable& table)
      : examples_(context.examples), rule_(context.settings.rule), table_(table) {
    const Features& x = examples_.x;
    // An odd number of cache lines apart, converted columns fall in different sets of the cache.
    const std::size_t stride = round_up(x.rows, 2 * kBlock) + kBlock;
    const auto is_plain = [](const Column& column) { return column.reals != nullptr; };
    const bool converts = !std::all_of(x.dense.begin(), x.dense.end(), is_plain);
    converted_ = Buffer<double>(converts ? x.columns * stride : 0, Contents::kAny);
    columns_.resize(x.columns);
    std::vector<double> sizes(x.columns);
    context.workers.for_each(x.columns, x.rows, [&](std::size_t j) {
      const Column column = x.dense[j];
      sizes[j] = largest_magnitude(column, x.rows);
      columns_[j] = is_plain(column) ? column.reals : &converted_[j * stride];
      for (std::size_t row = 0; !is_plain(column) && row < x.rows; row += kLanes) {
        store(&converted_[j * stride + row], load_column(column, row, x.rows - row));
      }
    });
    size_ = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    if (!std::isfinite(size_)) check_finite(x, context.workers);
  }

  // Learns from the rows from `begin` to `end`, and returns the number of mistakes.
  double learn(std::size_t begin, std::size_t end) const {
    double mistakes = 0;
    for (std::size_t row = begin; row < end; ++row) {
      row = scan(row, end, mistakes);
      mistakes += learn_exactly(row) ? 1 : 0;
    }
    return mistakes;
  }

 private:
  double tolerance() const { return summation_tolerance(columns_.size()); }

  bool learn_exactly(std::size_t row) const {
    double* weights = table_.unit(0);
    ExactDot dot;
    for (std::size_t j = 0; j < columns_.size(); ++j) dot.add(weights[j], columns_[j][row]);
    const double sign = examples_.target(row, 1);
    if (!rule_.criterion.is_broken_by(sign * (dot.value() + table_.bias(0)), sign < 0))
      return false;
    const double step = sign * rule_.rate;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      table_.allow_for(std::abs(weights[j] += product(step, columns_[j][row])), 0);
    }
    table_.allow_for(0, std::abs(table_.bias(0) += step));
    return true;
  }

  // Learns from rows for as long as the bound decides them, and returns the first that it does not.
  // The last few rows before `end` are too few for a window.
  __attribute__((noinline)) std::size_t scan(std::size_t position, std::size_t end,
                                             double& mistakes) const {
    const std::size_t count = columns_.size();
    // Near the end, a short window leaves fewer rows to learn_exactly().
    const bool is_short = count > (kLanes > 2 ? 12 : 3) || position + 2 * kLongWindow > end;
    if (is_short) return scan_columns<0, kShortWindow>(position, end, mistakes);
    if (count == 2) return scan_columns<2, kLongWindow>(position, end, mistakes);
    if (count == 3) return scan_columns<3, kLongWindow>(position, end, mistakes);
    return scan_columns<0, kLongWindow>(position, end, mistakes);
  }

  // A longer window is more often cut short by a mistake, which wastes more on wider rows.
  static constexpr std::size_t kLongWindow = kLanes > 2 ? 16 : 12;
  static constexpr std::size_t kShortWindow = 8;
  static constexpr std::size_t kRowsAhead = 64;  // To prefetch.

  template <std::size_t kVectors>
  struct Window {
    Doubles scores[kVectors];
  };

  // Scores the window that starts at `position`. With kUpdates, it first adds `step` times the row
  // before the window to each weight. Every mistake waits for this, so wider rows get several
  // partial sums that the processor can add side by side.
  template <std::size_t kColumns, std::size_t kVectors, bool kUpdates>
  MYPERCEPTRON_HOT Window<kVectors> score(double* weights, Doubles bias, Doubles step,
                                          std::size_t position) const {
    constexpr std::size_t kSums = kColumns == 3 ? 1 : kVectors == 1 ? 4 : 2;
    const std::size_t count = kColumns > 0 ? kColumns : columns_.size();
    const double* const* columns = columns_.data();
    Doubles sums[kSums][kVectors];
    MYPERCEPTRON_UNROLL
    for (std::size_t i = 0; i < kSums * kVectors; ++i) {
      sums[i / kVectors][i % kVectors] = i < kVectors ? bias : -Doubles{};
    }
    const auto add_column = [&](std::size_t j, std::size_t part) __attribute__((always_inline)) {
      const double* values = columns[j] + position;
      Doubles weight = splat(weights[j]);
      if (kUpdates) {
        weight += times(step, splat(values[-1]));
        weights[j] = weight[0];
      }
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v)
        sums[part][v] += weight * load(values + v * kLanes);
    };
    std::size_t j = 0;
    for (; j + kSums <= count; j += kSums) {
      MYPERCEPTRON_UNROLL
      for (std::size_t part = 0; part < kSums; ++part) add_column(j + part, part);
    }
    MYPERCEPTRON_UNROLL
    for (std::size_t part = 0; part + 1 < kSums; ++part) {
      if (j + part < count) add_column(j + part, part);
    }
    Window<kVectors> window;
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      window.scores[v] = sums[0][v];
      if constexpr (kSums >= 2) window.scores[v] += sums[1][v];
      if constexpr (kSums == 4) window.scores[v] += sums[2][v] + sums[3][v];
    }
    MYPERCEPTRON_PRAGMA(GCC unroll 4)
    for (j = 0; j < count; ++j) __builtin_prefetch(columns[j] + position + kRowsAhead);
    return window;
  }

  // kColumns is 0 when the count is not known until run time.
  template <std::size_t kColumns, std::size_t kWindow>
  MYPERCEPTRON_HOT std::size_t scan_columns(std::size_t position, std::size_t end,
                                            double& mistakes) const {
    constexpr std::size_t kVectors = kWindow / kLanes;
    if (position + 2 * kWindow > end) return position;
    const double growth = rule_.rate * static_cast<double>(end - position);
    const double bound = table_.error_bound(size_, tolerance()) +
                         (4 * growth * (size_ * size_ + 1)) * (tolerance() / 2);
    const Doubles safe_above = splat(rule_.criterion.margin + bound);
    const double wrong_below = rule_.criterion.margin - bound;
    const Doubles rate = splat(rule_.rate);
    // Labels are 1 or 2, so one shift puts the negative label's bit in the place of the sign.
    const auto* labels = reinterpret_cast<const std::uint32_t*>(examples_.labels);
    const Bits to_sign = Bits{} + (examples_.positive == 1 ? 62U : 63U);
    double* weights = table_.unit(0);
    Doubles bias = splat(table_.bias(0));
    std::size_t count = 0;
    Window<kVectors> window = score<kColumns, kVectors, false>(weights, bias, rate, position);
    const std::size_t last_start = end - 2 * kWindow;
    while (position <= last_start) {
      if (kColumns == 0) __builtin_prefetch(labels + position + 8 * kWindow);
      std::array<double, kWindow> margins;
      unsigned safe = 0;
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Doubles own =
            with_sign(window.scores[v], load_words(labels + position + v * kLanes) << to_sign);
        store(&margins[v * kLanes], own);
        safe |= lanes_above(own, safe_above) << (v * kLanes);
      }
      const std::size_t lane = __builtin_ctzll(~std::uint64_t{safe});
      position += lane;
      if (__builtin_expect(lane < kWindow && margins[lane] < wrong_below, 1)) {
        const Doubles step = with_sign(rate, splat_word(labels[position]) << to_sign);
        bias += step;
        window = score<kColumns, kVectors, true>(weights, bias, step, ++position);
        ++count;
      } else if (lane == kWindow) {
        window = score<kColumns, kVectors, false>(weights, bias, rate, position);
      } else {
        break;
      }
    }
    mistakes += static_cast<double>(count);
    table_.bias(0) = bias[0];
    if (count > 0) table_.measure_bounds();
    return position;
  }

  const Examples& examples_;
  const Rule& rule_;
  WeightTable& table_;
  std::vector<const double*> columns_;
  Buffer<double> converted_;  // Columns that were not plain doubles. Others take no memory.
  double size_ = 0;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
