#pragma once

#include "core/data/dense_rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// A few rows that are visited very many times need not be scored again and again. This keeps every
// row's margin, and adds to it what each update does: the step times the two rows' dot product.
//
// The error bound, `drift_`, starts as that of a score in double. Each update adds the rounding of
// the new weights and margins, which is 2 epsilon * largest weight * size, and the error of the dot
// product, which is under tolerance * |step| * (size^2 + 1). Here `size` is the largest sum of
// |value| in a row. The margins are computed afresh before the drift grows large.
class MarginCache {
 public:
  MarginCache(const DenseRows& rows, const RunContext& context)
      : rows_(rows),
        count_(context.plan.training.size),
        padded_(round_up(count_, kRowsPerWord)),
        required_(context.settings.rule.criterion.margin),
        constant_(context.settings.intercept ? 1 : 0),
        tolerance_(summation_tolerance(context.examples.x.columns)),
        band_(context.examples.scaling.is_active() ? 2 * kRoundingBand : 0) {}

  bool is_open() const { return is_open_; }

  // Called between epochs. Each row's dot products cost as much as an epoch, so the cache opens
  // only once there have been as many epochs as rows. It stays open while mistakes are so few that
  // updating every margin at each of them is cheaper than scoring the rows.
  void review(const WeightTable& table, double mistakes) {
    const bool was_open = is_open_;
    const double affordable = 32 + static_cast<double>(table.layout().columns) / 2;
    is_open_ = count_ <= kMostRows && ++epochs_ >= count_ && mistakes < affordable &&
               use(Accelerator::kMarginCache);
    if (is_open_ && (!was_open || updates_ > kUpdatesPerRefresh)) refresh(table);
  }

  // The first row at or after `position` that may be a mistake, or a number past the last row.
  MYPERCEPTRON_HOT std::size_t next_suspect(std::size_t position) const {
    std::size_t word = position / kRowsPerWord;
    std::uint64_t bits = suspects_[word] & (~std::uint64_t{0} << (position % kRowsPerWord));
    while (bits == 0) bits = suspects_[++word];
    return word * kRowsPerWord + __builtin_ctzll(bits);
  }

  bool is_surely_wrong(std::size_t row) const { return margins_[row] < wrong_below_; }

  MYPERCEPTRON_HOT void notice_update(const WeightTable& table, std::size_t row, double step) {
    if (!has_effects_[row]) measure_effects(table, row);
    ++updates_;
    drift_ += table.error_bound(size_, 2 * DBL_EPSILON) +
              (4 * std::abs(step) * (size_ * size_ + 1)) * tolerance_;
    add(table, step, &effects_[row * padded_]);
  }

 private:
  static constexpr std::size_t kMostRows = 1024;  // 8 MB of effects.
  static constexpr std::size_t kRowsPerWord = 64;
  static constexpr std::size_t kUpdatesPerRefresh = 10000;

  __attribute__((noinline)) void refresh(const WeightTable& table) {
    if (has_effects_.empty()) {
      has_effects_.resize(count_);
      effects_ = Buffer<double>(count_ * padded_);
      margins_ = Buffer<double>(padded_);
      // The last word stops the search.
      suspects_.assign(padded_ / kRowsPerWord + 1, 1);
      for (std::size_t i = 0; i < count_; ++i) size_ = std::max<double>(size_, rows_[i].size());
    }
    std::vector<double> margins(padded_, HUGE_VAL);
    measure(table.unit(0), table.bias(0), margins.data());
    std::fill_n(margins_.data(), padded_, 0);
    updates_ = 0;
    drift_ = table.error_bound(size_, tolerance_);
    add(table, 1, margins.data());
  }

  __attribute__((noinline)) void measure_effects(const WeightTable& table, std::size_t row) {
    std::vector<double> values(table.layout().cells);
    rows_[row].for_each([&](std::size_t column, double value) { values[column] = value; });
    measure(values.data(), constant_, &effects_[row * padded_]);
    has_effects_[row] = true;
  }

  void measure(const double* weights, double bias, double* margins) const {
    for (std::size_t i = 0; i < count_; ++i) {
      const auto row = rows_[i];
      margins[i] = row.target() * (row.reproducible_dot(weights, 1) + bias);
    }
  }

  MYPERCEPTRON_HOT void add(const WeightTable& table, double step, const double* changes) {
    const double bound = drift_ + table.error_bound(size_, tolerance_ + band_);
    const Doubles safe_above = splat(required_ + bound);
    wrong_below_ = required_ - bound;
    double* margins = margins_.data();
    const std::size_t padded = padded_;
    for (std::size_t first = 0; first < padded; first += kRowsPerWord) {
      std::uint64_t safe = 0;
      MYPERCEPTRON_UNROLL
      for (std::size_t i = 0; i < kRowsPerWord; i += kLanes) {
        const Doubles sums = load(margins + first + i) + step * load(changes + first + i);
        store(margins + first + i, sums);
        safe |= std::uint64_t{lanes_above(sums, safe_above)} << i;
      }
      suspects_[first / kRowsPerWord] = ~safe;
    }
  }

  const DenseRows& rows_;
  std::size_t count_;
  std::size_t padded_;
  double required_;
  double constant_;
  double tolerance_;
  double band_;
  bool is_open_ = false;
  std::size_t epochs_ = 0;
  std::size_t updates_ = 0;
  double size_ = 0;
  double drift_ = 0;
  double wrong_below_ = 0;
  std::vector<bool> has_effects_;
  Buffer<double> effects_;  // For each row, what a unit step along it adds to every margin.
  Buffer<double> margins_;
  std::vector<std::uint64_t> suspects_;  // A bit per row.
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
