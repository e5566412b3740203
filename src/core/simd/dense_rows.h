#ifndef MYPERCEPTRON_CORE_SIMD_DENSE_ROWS_H_
#define MYPERCEPTRON_CORE_SIMD_DENSE_ROWS_H_

#include "dense_copy.h"
#include "rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Dense rows of any width, in any order, read from a DenseCopy.
class DenseRows {
 public:
  static constexpr bool kIsSparse = false;
  static constexpr bool kCanBeScreened = true;

  struct Row {
    double target() const { return join(heads[rows.copy_.stride - DenseCopy::kTargetFromEnd]); }
    double size() const { return join(heads[rows.copy_.stride - DenseCopy::kSizeFromEnd]); }

    template <class Visit>
    void for_each(Visit visit) const {
      for (std::size_t j = 0; j < rows.columns_; ++j) {
        visit(j, join(heads[j], tails != nullptr ? tails[j] : 0));
      }
    }

    // The weights past the last column are zero, so the estimates need not mask the record's end.
    MYPERCEPTRON_HOT double estimate(const double* weights) const {
      constexpr std::size_t kSums = 4;
      const std::size_t width = rows.width_;
      Doubles sum{};
      std::size_t j = 0;
      if (width >= 2 * kSums * kLanes) {
        Doubles sums[kSums] = {};
        for (; j + kSums * kLanes <= width; j += kSums * kLanes) {
          MYPERCEPTRON_UNROLL
          for (std::size_t v = 0; v < kSums; ++v) {
            sums[v] += load(weights + j + v * kLanes) * load_heads(heads + j + v * kLanes);
          }
        }
        sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
      }
      for (; j < width; j += kLanes) sum += load(weights + j) * load_heads(heads + j);
      return total(sum);
    }

    MYPERCEPTRON_HOT void estimate_all(const Table& table, double* dots) const {
      const std::size_t units = table.layout().units;
      std::size_t unit = 0;
      for (; unit + 5 <= units; unit += 5) estimate_group<5>(table, unit, dots);
      for (; unit + 3 <= units; unit += 3) estimate_group<3>(table, unit, dots);
      for (; unit < units; ++unit) dots[unit] = estimate(table.unit(unit));
    }

    template <std::size_t kUnits>
    MYPERCEPTRON_HOT void estimate_group(const Table& table, std::size_t first,
                                         double* dots) const {
      const double* weights = table.unit(first);
      const std::size_t stride = table.layout().unit_stride;
      Doubles sums[kUnits] = {};
      for (std::size_t j = 0; j < rows.width_; j += kLanes) {
        const Doubles values = load_heads(heads + j);
        MYPERCEPTRON_UNROLL
        for (std::size_t k = 0; k < kUnits; ++k) sums[k] += load(weights + k * stride + j) * values;
      }
      MYPERCEPTRON_UNROLL
      for (std::size_t k = 0; k < kUnits; ++k) dots[first + k] = total(sums[k]);
    }

    MYPERCEPTRON_HOT double steady_dot(const double* weights, std::size_t /*stride*/) const {
      SteadySum sum;
      for_each_vector([&](std::size_t j, std::size_t part, Doubles values) {
        sum.parts[part] += times(load(weights + j), values);
      });
      return sum.value();
    }

    MYPERCEPTRON_HOT double squared_norm() const {
      SteadySum sum;
      for_each_vector([&](std::size_t, std::size_t part, Doubles values) {
        sum.parts[part] += times(values, values);
      });
      return sum.value();
    }

    // Returns the largest magnitude written, or `covered` if that is no smaller.
    template <bool kHasLag>
    MYPERCEPTRON_HOT double add_to(const Destination to, std::size_t /*stride*/) const {
      Doubles peak{};
      for_each_vector([&](std::size_t j, std::size_t, Doubles values) {
        const Doubles weights = load(to.cells + j) + times(splat(to.step), values);
        store(to.cells + j, weights);
        if (kHasLag) store(to.lags + j, load(to.lags + j) + times(splat(to.lag_step), values));
        peak = larger(magnitude(weights), peak);
      });
      return lanes_above(peak, splat(to.covered)) == 0 ? to.covered : largest(peak);
    }

    // Calls visit(column, place in its block, exact values), with zeros past the last column.
    template <class Visit>
    MYPERCEPTRON_HOT void for_each_vector(Visit visit) const {
      const std::size_t width = round_up(rows.columns_, kBlock);
      const std::uint64_t* last_mask = rows.last_mask_.data();
      for (std::size_t block = 0; block < width; block += kBlock) {
        MYPERCEPTRON_UNROLL
        for (std::size_t v = 0; v < kVectorsPerBlock; ++v) {
          const std::size_t j = block + v * kLanes;
          Bits bits = bits_of(load_heads(heads + j));
          if (tails != nullptr) bits |= load_tails(tails + j);
          if (block + kBlock == width) bits &= load<Bits>(last_mask + v * kLanes);
          visit(j, v, doubles_of(bits));
        }
      }
    }

    const DenseRows& rows;
    const std::uint32_t* heads;
    const std::uint32_t* tails;
  };

  DenseRows(const Examples& examples, std::size_t units, Workers& workers)
      : copy_(examples, units, workers),
        columns_(examples.x.columns),
        width_(round_up(columns_, kLanes)),
        tails_(copy_.has_tails ? copy_.tails.data() : nullptr),
        lookahead_(1 + std::min<std::size_t>(kWordsAhead / copy_.stride, 24)),
        is_cached_(examples.x.rows * copy_.stride < kCachedWords) {
    const std::size_t last_block = round_up(columns_, kBlock) - kBlock;
    for (std::size_t j = last_block; j < columns_; ++j)
      last_mask_[j - last_block] = ~std::uint64_t{0};
  }

  Row operator[](std::size_t index) const {
    const std::size_t offset = index * copy_.stride;
    return {*this, copy_.heads.data() + offset, tails_ != nullptr ? tails_ + offset : nullptr};
  }

  double tolerance() const { return kHeadTolerance; }

  MYPERCEPTRON_HOT void prefetch(const Order& order, std::size_t position) const {
    if (is_cached_ || position + lookahead_ >= order.size) return;
    const Row row = (*this)[order[position + lookahead_]];
    const std::size_t words = std::min(copy_.stride, kWordsAhead);
    for (std::size_t j = 0; j < words; j += kWordsPerLine) __builtin_prefetch(row.heads + j);
    __builtin_prefetch(row.heads + words - 1);
    if (row.tails == nullptr || words > 4 * kWordsPerLine) return;
    for (std::size_t j = 0; j < words; j += kWordsPerLine) __builtin_prefetch(row.tails + j);
    __builtin_prefetch(row.tails + words - 1);
  }

  MYPERCEPTRON_HOT Suspect next_suspect(const Trial& trial, const Order& order,
                                        std::size_t position, std::size_t end) const {
    return next_suspect_by_row(*this, trial, order, position, end);
  }

 private:
  static constexpr std::size_t kWordsPerLine = 16;
  static constexpr std::size_t kWordsAhead = 1024;
  static constexpr std::size_t kCachedWords = 1U << 16U;

  DenseCopy copy_;
  std::size_t columns_;
  std::size_t width_;
  const std::uint32_t* tails_;
  std::size_t lookahead_;
  bool is_cached_;
  std::array<std::uint64_t, kBlock> last_mask_{};
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH

#endif  // MYPERCEPTRON_CORE_SIMD_DENSE_ROWS_H_
