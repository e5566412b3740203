#pragma once

#include "core/data/dense_copy.h"
#include "core/data/rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// What the rows of a DenseCopy have in common.
struct DenseShape {
  // Longer sums of floats would loosen the filter's bound, so their parts are added as doubles.
  static constexpr std::size_t kColumnsPerSum = 1024;

  DenseShape(std::size_t columns, std::size_t stride)
      : columns(columns),
        stride(stride),
        width(round_up(columns, kBlock)),
        // The lanes share a sum's terms, and a few more additions join the lanes.
        tolerance(float_tolerance(std::min(width, kColumnsPerSum) / (2 * kLanes) + 10)) {
    std::fill_n(last_mask.begin(), columns - (width - kBlock), ~std::uint64_t{0});
    std::fill_n(last_ones.begin(), columns - (width - kBlock), 1.0F);
  }

  std::size_t columns;
  std::size_t stride;
  std::size_t width;
  double tolerance;
  std::array<std::uint64_t, kBlock> last_mask{};  // Which cells of the last block are columns.
  std::array<float, kBlock> last_ones{};
};

// The estimates read past the last column, where the weights are zero. At worst that gives NaN,
// which leaves the row to the definition. As they go, they prefetch the row at `ahead`, because the
// processor stalls if it is asked for a whole long row at once.
struct DenseRow {
  static constexpr std::size_t kPerLine = 16;  // Floats in a cache line.

  double target() const { return heads[shape.stride - DenseCopy::kTargetFromEnd]; }
  float size() const { return heads[shape.stride - DenseCopy::kSizeFromEnd]; }
  double tolerance() const { return shape.tolerance; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t j = 0; j < shape.columns; ++j) {
      visit(j, from_bits(to_bits(heads[j]) | (tails != nullptr ? tails[j] : 0)));
    }
  }

  MYPERCEPTRON_HOT double estimate(const float* weights) const {
    constexpr std::size_t kStep = kShortFloats;
    using Vector = ShortFloats;
    const std::size_t width = shape.width;
    double dot = 0;
    std::size_t j = 0;
    while (j + 2 * kPerLine <= width) {
      Vector sums[4] = {};
      const std::size_t last = std::min(width, j + DenseShape::kColumnsPerSum) - 2 * kPerLine;
      for (; j <= last; j += 2 * kPerLine) {
        __builtin_prefetch(ahead + j);
        __builtin_prefetch(ahead + j + kPerLine);
        MYPERCEPTRON_UNROLL
        for (std::size_t v = 0; v < 2 * kPerLine / kStep; ++v) {
          sums[v % 4] +=
              load<Vector>(weights + j + v * kStep) * load<Vector>(heads + j + v * kStep);
        }
      }
      dot += float_total((sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
    Vector sum{};
    for (; j < width; j += kStep) sum += load<Vector>(weights + j) * load<Vector>(heads + j);
    return dot + float_total(sum);
  }

  MYPERCEPTRON_HOT void estimate_all(const Layout& layout, const float* floats,
                                     double* dots) const {
    const std::size_t units = layout.units;
    std::size_t unit = 0;
    for (; unit + 10 <= units; unit += 10) estimate_units<10>(layout, floats, unit, dots);
    for (; unit + 4 <= units; unit += 4) estimate_units<4>(layout, floats, unit, dots);
    if (unit + 3 == units) estimate_units<3>(layout, floats, unit, dots);
    if (unit + 2 == units) estimate_units<2>(layout, floats, unit, dots);
    if (unit + 1 == units) estimate_units<1>(layout, floats, unit, dots);
  }

  // Several units at once share each load of the row.
  template <std::size_t kUnits>
  MYPERCEPTRON_HOT void estimate_units(const Layout& layout, const float* floats, std::size_t first,
                                       double* dots) const {
    const std::size_t stride = layout.unit_stride;
    const float* weights = floats + first * stride;
    for (std::size_t begin = 0; begin < shape.columns; begin += DenseShape::kColumnsPerSum) {
      const std::size_t end = std::min(shape.columns, begin + DenseShape::kColumnsPerSum);
      Floats sums[kUnits] = {};
      constexpr std::size_t kStep = std::max(kBlock, 2 * kLanes);
      for (std::size_t block = begin; block < end; block += kStep) {
        __builtin_prefetch(ahead + block);
        MYPERCEPTRON_UNROLL
        for (std::size_t i = 0; i < kStep; i += 2 * kLanes) {
          const auto values = load<Floats>(heads + block + i);
          MYPERCEPTRON_UNROLL
          for (std::size_t k = 0; k < kUnits; ++k)
            sums[k] += load<Floats>(weights + k * stride + block + i) * values;
        }
      }
      MYPERCEPTRON_UNROLL
      for (std::size_t k = 0; k < kUnits; ++k) {
        dots[first + k] = (begin > 0 ? dots[first + k] : 0) + float_total(sums[k]);
      }
    }
  }

  MYPERCEPTRON_HOT double reproducible_dot(const double* weights, std::size_t /*stride*/) const {
    ReproducibleSum sum;
    for_each_block(
        [&](std::size_t j, const Block& values) { sum.add(Block::load(weights + j) * values); });
    return sum.value();
  }

  MYPERCEPTRON_HOT double squared_norm() const {
    ReproducibleSum sum;
    for_each_block([&](std::size_t, const Block& values) { sum.add(values * values); });
    return sum.value();
  }

  MYPERCEPTRON_HOT Addition add_to(const Destination to, std::size_t /*stride*/) const {
    ReproducibleSum dot;
    unsigned too_large = 0;
    for_each_block([&](std::size_t j, const Block& values) __attribute__((always_inline)) {
      const Block before = Block::load(to.cells + j);
      if (to.wants_dot) dot.add(before * values);
      const Block after = before + values * to.step;
      after.store(to.cells + j);
      if (to.floats != nullptr) after.store_floats(to.floats + j);
      too_large |= lanes_above(after.largest_magnitudes(), splat(to.allowed));
      if (to.corrections == nullptr) return;
      (Block::load(to.corrections + j) + values * to.correction_step).store(to.corrections + j);
    });
    return {to.wants_dot ? dot.value() : 0,
            too_large == 0 ? to.allowed : largest_of(to.cells, shape.width)};
  }

  MYPERCEPTRON_HOT void float_dots(const Layout& layout, const float* floats, double* dots) const {
    const std::size_t stride = layout.unit_stride;
    std::size_t k = 0;
    for (; k + 5 <= layout.units; k += 5) dots_of<5>(floats + k * stride, stride, dots + k);
    for (; k + 2 <= layout.units; k += 2) dots_of<2>(floats + k * stride, stride, dots + k);
    if (k < layout.units) dots_of<1>(floats + k * stride, stride, dots + k);
  }

  // Each unit has a block of partial sums, whatever the vector width.
  template <std::size_t kUnits>
  MYPERCEPTRON_HOT void dots_of(const float* weights, std::size_t stride, double* dots) const {
    constexpr std::size_t kParts = kBlock / kShortFloats;
    ShortFloats sums[kUnits][kParts] = {};
    for_each_float([&](std::size_t j, ShortFloats values) MYPERCEPTRON_INLINE {
      MYPERCEPTRON_UNROLL
      for (std::size_t k = 0; k < kUnits; ++k) {
        sums[k][j / kShortFloats % kParts] +=
            times(load<ShortFloats>(weights + k * stride + j), values);
      }
    });
    MYPERCEPTRON_UNROLL
    for (std::size_t k = 0; k < kUnits; ++k) {
      dots[k] = float_total(kParts == 1 ? sums[k][0] : sums[k][0] + sums[k][kParts - 1]);
    }
  }

  MYPERCEPTRON_HOT double float_squared_norm() const { return squared_norm(); }

  MYPERCEPTRON_HOT void add_floats(float* weights, float step, float* corrections,
                                   float correction_step, std::size_t /*stride*/) const {
    for_each_float([=](std::size_t j, ShortFloats values) MYPERCEPTRON_INLINE {
      store(weights + j, load<ShortFloats>(weights + j) + times(values, step));
      store(corrections + j, load<ShortFloats>(corrections + j) + times(values, correction_step));
    });
  }

  // Calls visit(first column, heads), with zeros past the last column.
  template <class Visit>
  MYPERCEPTRON_HOT void for_each_float(Visit visit) const {
    const DenseRow row = *this;
    const std::size_t last = shape.width - kBlock;
    for (std::size_t j = 0; j < last; j += kBlock) {
      __builtin_prefetch(row.ahead + j);
      MYPERCEPTRON_UNROLL
      for (std::size_t i = 0; i < kBlock; i += kShortFloats) {
        visit(j + i, load<ShortFloats>(row.heads + j + i));
      }
    }
    MYPERCEPTRON_UNROLL
    for (std::size_t i = 0; i < kBlock; i += kShortFloats) {
      visit(last + i, load<ShortFloats>(heads + last + i) * load<ShortFloats>(&shape.last_ones[i]));
    }
  }

  __attribute__((noinline)) static double largest_of(const double* cells, std::size_t width) {
    Doubles peak{};
    for (std::size_t j = 0; j < width; j += kLanes) peak = larger(magnitude(load(cells + j)), peak);
    return largest(peak);
  }

  // Calls visit(first column, exact values), with zeros past the last column.
  template <class Visit>
  MYPERCEPTRON_HOT void for_each_block(Visit visit) const {
    const DenseRow row = *this;  // A copy can stay in registers.
    const std::size_t last = shape.width - kBlock;
    for (std::size_t j = 0; j < last; j += kBlock) {
      __builtin_prefetch(row.ahead + j);
      visit(j, row.block(j));
    }
    visit(last,
          Block::make([&, values = row.block(last) ](std::size_t v) __attribute__((always_inline)) {
            return doubles_of(bits_of(values.parts[v]) & load<Bits>(&shape.last_mask[v * kLanes]));
          }));
  }

  MYPERCEPTRON_HOT Block block(std::size_t j) const {
    Block values = Block::make([&](std::size_t v) __attribute__((always_inline)) {
      return load_floats(heads + j + v * kLanes);
    });
    if (tails == nullptr) return values;
    return Block::make([&](std::size_t v) __attribute__((always_inline)) {
      return doubles_of(bits_of(values.parts[v]) | load_words(tails + j + v * kLanes));
    });
  }

  const DenseShape& shape;
  const float* heads;
  const std::uint32_t* tails;
  const float* ahead = heads;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
