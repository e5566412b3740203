// Arithmetic that gives the same bits at every vector width, because it works on blocks of a fixed
// size.
#pragma once

#include "core/simd/vectors.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// kBlock doubles, in as many vectors as that takes. Products are never fused: see times().
struct Block {
  // `part(v)` gives vector number v.
  template <class Part>
  static MYPERCEPTRON_HOT Block make(Part part) {
    Block block;
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kVectorsPerBlock; ++v) block.parts[v] = part(v);
    return block;
  }

  static MYPERCEPTRON_HOT Block load(const double* values) {
    return make([=](std::size_t v)
                    MYPERCEPTRON_INLINE { return MYPERCEPTRON_WIDTH::load(values + v * kLanes); });
  }

  static MYPERCEPTRON_HOT Block load(const float* values) {
    return make([=](std::size_t v)
                    MYPERCEPTRON_INLINE { return load_floats(values + v * kLanes); });
  }

  MYPERCEPTRON_HOT void store(double* target) const {
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kVectorsPerBlock; ++v)
      MYPERCEPTRON_WIDTH::store(target + v * kLanes, parts[v]);
  }

  MYPERCEPTRON_HOT void store_floats(float* target) const {
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kVectorsPerBlock; v += kShortFloats / kLanes) {
      MYPERCEPTRON_WIDTH::store(target + v * kLanes, narrow_short(parts + v));
    }
  }

  template <Doubles (*kFunction)(Doubles)>
  MYPERCEPTRON_HOT Block map() const {
    return make([&](std::size_t v) MYPERCEPTRON_INLINE { return kFunction(parts[v]); });
  }

  MYPERCEPTRON_HOT Block operator+(const Block& other) const {
    return make([&](std::size_t v) MYPERCEPTRON_INLINE { return parts[v] + other.parts[v]; });
  }

  MYPERCEPTRON_HOT Block operator-(double amount) const {
    return make([&](std::size_t v) MYPERCEPTRON_INLINE { return parts[v] - amount; });
  }

  MYPERCEPTRON_HOT Block operator*(const Block& other) const {
    return make([&](std::size_t v) MYPERCEPTRON_INLINE { return times(parts[v], other.parts[v]); });
  }

  MYPERCEPTRON_HOT Block operator*(double factor) const {
    return make([&](std::size_t v) MYPERCEPTRON_INLINE { return times(parts[v], splat(factor)); });
  }

  // The largest |value| of each lane.
  MYPERCEPTRON_HOT Doubles largest_magnitudes() const {
    Doubles result = magnitude(parts[0]);
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 1; v < kVectorsPerBlock; ++v) result = larger(magnitude(parts[v]), result);
    return result;
  }

  Doubles parts[kVectorsPerBlock];
};

// A sum that always has kBlock partial sums. Term j goes to the one numbered j % kBlock.
class ReproducibleSum {
 public:
  explicit ReproducibleSum(const Block& sums = {}) : sums_(sums) {}

  MYPERCEPTRON_HOT void add(const Block& terms) { sums_ = sums_ + terms; }

  MYPERCEPTRON_HOT double value() const {
    Block sums = sums_;
    MYPERCEPTRON_UNROLL
    for (std::size_t half = kVectorsPerBlock / 2; half > 0; half /= 2) {
      MYPERCEPTRON_UNROLL
      for (std::size_t v = 0; v < half; ++v) sums.parts[v] += sums.parts[v + half];
    }
    return total(sums.parts[0]);
  }

 private:
  Block sums_;
};

// The same sum, for terms that come one at a time.
class ReproducibleTerms {
 public:
  MYPERCEPTRON_HOT void add(std::size_t j, double term) { sums_[j % kBlock] += term; }
  MYPERCEPTRON_HOT double value() const {
    return ReproducibleSum(Block::load(sums_.data())).value();
  }

 private:
  std::array<double, kBlock> sums_{};
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
