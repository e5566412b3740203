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
        // At least kBlock lanes share a sum's terms, and a few more additions join the lanes.
        tolerance(float_tolerance(std::min(width, kColumnsPerSum) / kBlock + 10)) {
    std::fill_n(last_ones.begin(), columns - (width - kBlock), 1.0F);
  }

  std::size_t columns;
  std::size_t stride;
  std::size_t width;
  double tolerance;
  std::array<float, kBlock> last_ones{};  // 1 for the cells of the last block that are columns.
};

// estimate() reads past the last column, where the weights are zero. At worst that gives NaN, which
// leaves the row to the definition. The sums in floats prefetch the row at `ahead` as they go,
// because the processor stalls if it is asked for a whole long row at once.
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
    if (shape.width <= DenseShape::kColumnsPerSum) return float_dots(layout, floats, dots);
    for (std::size_t k = 0; k < layout.units; ++k)
      dots[k] = estimate(floats + k * layout.unit_stride);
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
    Doubles peak{};
    for_each_block([&](std::size_t j, const Block& values) __attribute__((always_inline)) {
      const Block before = Block::load(to.cells + j);
      if (to.wants_dot) dot.add(before * values);
      const Block after = before + values * to.step;
      after.store(to.cells + j);
      if (to.floats != nullptr) after.store_floats(to.floats + j);
      peak = larger(after.largest_magnitudes(), peak);
      if (to.corrections == nullptr) return;
      (Block::load(to.corrections + j) + values * to.correction_step).store(to.corrections + j);
    });
    return {to.wants_dot ? dot.value() : 0, largest(peak)};
  }

  MYPERCEPTRON_HOT void float_dots(const Layout& layout, const float* floats, double* dots) const {
    const std::size_t stride = layout.unit_stride;
    std::size_t k = 0;
    for (; k + 5 <= layout.units; k += 5) dots_of<5>(floats + k * stride, stride, dots + k);
    for (; k + 2 <= layout.units; k += 2) dots_of<2>(floats + k * stride, stride, dots + k);
    if (k < layout.units) dots_of<1>(floats + k * stride, stride, dots + k);
  }

  // Several units share each load of the row. Each has a block of partial sums, whatever the vector
  // width.
  template <std::size_t kUnits>
  MYPERCEPTRON_HOT void dots_of(const float* weights, std::size_t stride, double* dots) const {
    constexpr std::size_t kParts = kBlock / kShortFloats;
    ShortFloats sums[kUnits][kParts] = {};
    for_each_float([&](std::size_t j, std::size_t part, ShortFloats values) MYPERCEPTRON_INLINE {
      MYPERCEPTRON_UNROLL
      for (std::size_t k = 0; k < kUnits; ++k) {
        sums[k][part] += times(load<ShortFloats>(weights + k * stride + j), values);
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
    for_each_float([=](std::size_t j, std::size_t, ShortFloats values) MYPERCEPTRON_INLINE {
      store(weights + j, load<ShortFloats>(weights + j) + times(values, step));
      store(corrections + j, load<ShortFloats>(corrections + j) + times(values, correction_step));
    });
  }

  // Calls visit(first column, part of its block, heads), with zeros past the last column.
  template <class Visit>
  MYPERCEPTRON_HOT void for_each_float(Visit visit) const {
    const DenseRow row = *this;
    const std::size_t last = shape.width - kBlock;
    for (std::size_t j = 0; j < last; j += kBlock) {
      __builtin_prefetch(row.ahead + j);
      MYPERCEPTRON_UNROLL
      for (std::size_t i = 0; i < kBlock; i += kShortFloats) {
        visit(j + i, i / kShortFloats, load<ShortFloats>(row.heads + j + i));
      }
    }
    MYPERCEPTRON_UNROLL
    for (std::size_t i = 0; i < kBlock; i += kShortFloats) {
      const auto ones = load<ShortFloats>(&shape.last_ones[i]);
      visit(last + i, i / kShortFloats, load<ShortFloats>(heads + last + i) * ones);
    }
  }

  // Calls visit(first column, exact values), with zeros past the last column.
  template <class Visit>
  MYPERCEPTRON_HOT void for_each_block(Visit visit) const {
    const DenseRow row = *this;  // A copy can stay in registers.
    const std::size_t last = shape.width - kBlock;
    for (std::size_t j = 0; j < last; j += kBlock) visit(j, row.block(j));
    visit(last, row.block(last) * Block::load(shape.last_ones.data()));
  }

  MYPERCEPTRON_HOT Block block(std::size_t j) const {
    const Block values = Block::load(heads + j);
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
