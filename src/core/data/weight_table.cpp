#include "core/data/weight_table.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/runtime/errors.h"

namespace perceptron {
namespace {

// Calls visit(first cell, first coefficient, count) for each unit's weights in each band of
// columns. A band keeps both sides in cache when the table has its units interleaved.
template <class Visit>
void for_each_band(const Layout layout, Visit visit) {
  constexpr std::size_t kBand = 128;
  for (std::size_t first = 0; first < layout.columns; first += kBand) {
    for (std::size_t k = 0; k < layout.units; ++k) {
      visit(k * layout.unit_stride + first * layout.column_stride,
            k * (layout.columns + 1) + 1 + first, std::min(kBand, layout.columns - first));
    }
  }
}

// A vector load of the last column's units may run this far past them.
constexpr std::size_t kOverrun = 2 * kBlock;

}  // namespace

CoefficientTable::CoefficientTable(const Layout& layout, const Coefficients& coefficients)
    : layout_(layout) {
  if (coefficients.empty()) return;
  cells_ = Buffer<double>(layout.cells + kOverrun);
  biases_.resize(round_up(layout.units, kBlock));
  starts_at_zero_ = std::all_of(coefficients.begin(), coefficients.end(),
                                [](double c) { return to_bits(c) == 0; });
  if (starts_at_zero_) return;
  for (std::size_t k = 0; k < layout.units; ++k)
    biases_[k] = coefficients[k * (layout.columns + 1)];
  for_each_band(layout, [&](std::size_t cell, std::size_t i, std::size_t count) {
    copy_onto_zeros(&coefficients[i], &cells_[cell], count, 1, layout.column_stride);
  });
}

Coefficients CoefficientTable::coefficients() const {
  if (is_empty()) return {};
  Coefficients result(layout_.units * (layout_.columns + 1));
  for (std::size_t k = 0; k < layout_.units; ++k) result[k * (layout_.columns + 1)] = biases_[k];
  for_each_band(layout_, [&](std::size_t cell, std::size_t i, std::size_t count) {
    copy_onto_zeros(&cells_[cell], &result[i], count, layout_.column_stride);
  });
  return result;
}

void CoefficientTable::multiply(double factor) {
  for (double& bias : biases_) bias *= factor;
  // Zeros are not written, so the empty parts of a large model still take no memory.
  for (std::size_t first = 0; first < layout_.cells; first += kBlock) {
    double* block = &cells_[first];
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < kBlock; ++i) bits |= to_bits(block[i]);
    for (std::size_t i = 0; bits != 0 && i < kBlock; ++i) block[i] *= factor;
  }
}

WeightTable::WeightTable(const Layout& layout, const Coefficients& coefficients)
    : CoefficientTable(layout, coefficients),
      floats_(layout.cells + kOverrun),
      trusts_floats_(use(Accelerator::kFloatFilter)) {
  raise_bounds(0, 0);
  if (starts_at_zero()) return;
  copy_onto_zeros(unit(0), floats_.data(), layout.cells);
  measure_bounds();
}

void WeightTable::measure_bounds() {
  const auto largest = [](const double* values, std::size_t count) {
    // Magnitudes compare as their bits do, with NaN above all numbers.
    std::uint64_t result = 0;
    for (std::size_t i = 0; i < count; ++i) result = std::max(result, to_bits(std::abs(values[i])));
    return from_bits(result);
  };
  largest_weight_ = largest_bias_ = 0;
  raise_bounds(largest(unit(0), layout().cells), largest(biases(), layout().units));
}

void WeightTable::scale_bounds(double factor) {
  largest_weight_ *= factor;
  raise_bounds(0, 0);
}

void WeightTable::raise_bounds(double weight, double bias) {
  if (!std::isfinite(weight) || !std::isfinite(bias)) throw Overflow();
  const auto with_headroom = [](double value) { return std::min(1.125 * value, DBL_MAX); };
  largest_weight_ = std::max(largest_weight_, with_headroom(weight));
  largest_bias_ = std::max(largest_bias_, with_headroom(bias));
  twice_largest_ = trusts_floats_ ? float_above(2 * largest_weight_) : HUGE_VALF;
  // The last term covers products that underflow.
  bias_error_ = 4 * DBL_EPSILON * largest_bias_ + 0x1p-100;
}

}  // namespace perceptron
