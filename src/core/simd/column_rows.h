#ifndef MYPERCEPTRON_CORE_SIMD_COLUMN_ROWS_H_
#define MYPERCEPTRON_CORE_SIMD_COLUMN_ROWS_H_

#include "rows.h"
#include "summarise.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Narrow rows, visited in order where they lie: a window of rows is scored at once in the
// caller's own columns, and the search restarts after each mistake.
class ColumnRows {
 public:
  static constexpr bool kIsSparse = false;
  static constexpr bool kCanBeScreened = false;

  struct Row : EntryWise<Row> {
    Row(const ColumnRows& rows, std::size_t index) : rows(rows), index(index) {}

    double target() const { return rows.targets_[index]; }
    double size() const { return rows.size_; }

    template <class Visit>
    MYPERCEPTRON_HOT void for_each(Visit visit) const {
      const double* const* columns = rows.columns_.data();
      const std::size_t count = rows.columns_.size();
      for (std::size_t j = 0; j < count; ++j) visit(j, columns[j][index]);
    }

    double estimate(const double* weights) const {
      double sum = 0;
      for_each([&](std::size_t column, double value) { sum += weights[column] * value; });
      return sum;
    }

    const ColumnRows& rows;
    std::size_t index;
  };

  // A copy pays for itself on wider rows, and on long runs, where it can be screened.
  static bool suits(const Job& job, std::size_t units) {
    const Features& x = job.examples.x;
    const auto is_real = [](const Column& column) { return column.reals != nullptr; };
    return !x.is_sparse() && x.columns <= (job.plan.epochs > 30 ? 8 : 32) && units == 1 &&
           !job.settings.shuffle && job.settings.l2 == 0 && job.plan.training.rows == nullptr &&
           !job.examples.scaling.is_active() &&
           std::all_of(x.dense.begin(), x.dense.end(), is_real);
  }

  ColumnRows(const Examples& examples, std::size_t units, Workers& workers)
      : rows_(examples.x.rows), targets_(rows_) {
    for (const Column& column : examples.x.dense) columns_.push_back(column.reals);
    for (std::size_t row = 0; row < rows_; ++row) targets_[row] = examples.target(row, units);
    for (const ColumnSummary& column : summarise_columns(examples.x, summarise_column, workers)) {
      size_ += column.largest;
    }
  }

  Row operator[](std::size_t index) const { return {*this, index}; }
  double tolerance() const { return summation_tolerance(columns_.size()); }
  void prefetch(const Order& /*order*/, std::size_t /*position*/) const {}

  MYPERCEPTRON_HOT Suspect next_suspect(const Trial& trial, const Order& order,
                                        std::size_t position, std::size_t end) const {
    const double* weights = trial.table.unit(0);
    const double bound = trial.table.error_bound(size_, tolerance());
    const Doubles safe_above = splat(trial.criterion.margin + bound);
    const Doubles wrong_below = splat(trial.criterion.margin - bound);
    for (; position < end && position + kWindow <= rows_; position += kWindow) {
      Doubles scores[kVectors];
      MYPERCEPTRON_UNROLL
      for (Doubles& score : scores) score = splat(trial.table.bias(0));
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        const double* values = columns_[j] + position;
        MYPERCEPTRON_UNROLL
        for (std::size_t v = 0; v < kVectors; ++v)
          scores[v] += weights[j] * load(values + v * kLanes);
      }
      unsigned safe = 0;
      unsigned wrong = 0;
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Doubles margins = scores[v] * load(&targets_[position + v * kLanes]);
        safe |= lanes_above(margins, safe_above) << (v * kLanes);
        wrong |= lanes_above(wrong_below, margins) << (v * kLanes);
      }
      if (safe == (1U << kWindow) - 1) continue;
      const unsigned lane = __builtin_ctz(~safe);
      return {position + lane, ((wrong >> lane) & 1U) != 0};
    }
    return next_suspect_by_row(*this, trial, order, position, end);
  }

 private:
  static constexpr std::size_t kWindow = kLanes > 2 ? 16 : 8;
  static constexpr std::size_t kVectors = kWindow / kLanes;

  std::size_t rows_;
  std::vector<const double*> columns_;
  Buffer<double> targets_;
  double size_ = 0;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH

#endif  // MYPERCEPTRON_CORE_SIMD_COLUMN_ROWS_H_
