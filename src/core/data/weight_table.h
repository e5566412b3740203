// Coefficients, laid out for the inner loops of training.
#pragma once

#include <cfloat>
#include <cstddef>
#include <vector>

#include "core/runtime/accelerators.h"
#include "core/runtime/arithmetic.h"
#include "core/runtime/buffer.h"
#include "core/simd/target.h"

namespace perceptron {

// A unit is one weight vector: two classes share one, and more classes have one each.
// Coefficients hold a bias and then a weight per column, for each unit in turn.
using Coefficients = std::vector<double, ZeroedAllocator<double>>;

// Dense rows want each unit's weights side by side, and sparse rows want each column's. Zeros pad
// the weights to whole vectors.
struct Layout {
  Layout(std::size_t columns, std::size_t units, bool sparse)
      : columns(columns),
        units(units),
        column_stride(sparse ? units : 1),
        unit_stride(sparse ? 1 : round_up(columns, kBlock)),
        cells(sparse ? round_up(columns * units, kBlock) : unit_stride * units) {}

  std::size_t columns;
  std::size_t units;
  std::size_t column_stride;
  std::size_t unit_stride;
  std::size_t cells;
};

class CoefficientTable {
 public:
  // The table is empty if it is made from no coefficients.
  CoefficientTable(const Layout& layout, const Coefficients& coefficients);

  Coefficients coefficients() const;
  void multiply(double factor);

  const Layout& layout() const { return layout_; }
  bool starts_at_zero() const { return starts_at_zero_; }
  bool is_empty() const { return biases_.empty(); }
  double* unit(std::size_t unit) { return cells_.data() + unit * layout_.unit_stride; }
  const double* unit(std::size_t unit) const { return cells_.data() + unit * layout_.unit_stride; }
  double& bias(std::size_t unit) { return biases_[unit]; }
  double bias(std::size_t unit) const { return biases_[unit]; }
  const double* biases() const { return biases_.data(); }  // With zeros up to a whole block.

 private:
  bool starts_at_zero_ = true;
  Layout layout_;
  Buffer<double> cells_;
  std::vector<double> biases_;
};

// The weights that rows are scored against. For the filters, it also keeps the weights as floats,
// and an upper bound on their size. Whoever changes a weight must keep both up to date.
class WeightTable : public CoefficientTable {
 public:
  WeightTable(const Layout& layout, const Coefficients& coefficients);

  float* floats(std::size_t unit) { return floats_.data() + unit * layout().unit_stride; }
  const float* floats(std::size_t unit) const {
    return floats_.data() + unit * layout().unit_stride;
  }

  // Takes the largest weight and bias that were written. The bounds are set a little too high, so
  // that they seldom need to be raised.
  void allow_for(double weight, double bias) {
    if (__builtin_expect(weight <= largest_weight_ && bias <= largest_bias_, 1) == 0) {
      raise_bounds(weight, bias);
    }
  }

  // After any changes to the table, and after multiplying every weight by `factor`.
  void measure_bounds();
  void scale_bounds(double factor);
  double largest_weight() const { return largest_weight_; }

  // How far a filter's score can be from the definition, if its error is at most `tolerance` times
  // the sum of |weight * value|. That sum is at most the largest weight times `size`, the row's sum
  // of |value|. The factor 2 makes the bound infinite whenever a partial sum could overflow.
  double error_bound(double size, double tolerance) const {
    return (2 * largest_weight_ * size) * (tolerance / 2) + bias_error_;
  }

  // The same for a score in floats, which overflow sooner.
  double float_error_bound(float size, double tolerance) const {
    return (twice_largest_ * size) * (tolerance / 2) + bias_error_;
  }

 private:
  void raise_bounds(double weight, double bias);

  Buffer<float> floats_;
  bool trusts_floats_;
  double largest_weight_ = 0;
  float twice_largest_ = 0;
  double largest_bias_ = 0;
  double bias_error_ = 0;
};

}  // namespace perceptron
