// All vector operations: those of lanes.h, and here those that work across the lanes.
#pragma once

#include "core/simd/lanes.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Adds a vector of floats up as far as four lanes.
template <class Vector>
MYPERCEPTRON_HOT FourFloats fold_to_four(Vector v) {
  if constexpr (sizeof v == 64) {
    using Eight = float __attribute__((vector_size(32)));
    return fold_to_four(Eight{v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]} +
                        Eight{v[8], v[9], v[10], v[11], v[12], v[13], v[14], v[15]});
  } else if constexpr (sizeof v == 32) {
    return FourFloats{v[0], v[1], v[2], v[3]} + FourFloats{v[4], v[5], v[6], v[7]};
  } else {
    return v;
  }
}

template <class Vector>
MYPERCEPTRON_HOT float float_total(Vector values) {
  FourFloats four = fold_to_four(values);
  four += FourFloats{four[2], four[3], four[2], four[3]};
  return four[0] + four[1];
}

// Bit i is set where a[i] > b[i], and so is clear for NaN.
MYPERCEPTRON_HOT unsigned lanes_above(Doubles a, Doubles b) {
#if MYPERCEPTRON_LANES == 8
  return _mm512_cmp_pd_mask(a, b, _CMP_GT_OQ);
#elif MYPERCEPTRON_LANES == 4
  return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ));
#elif defined(__x86_64__)
  return _mm_movemask_pd(_mm_cmpgt_pd(a, b));
#elif defined(__aarch64__)
  return static_cast<unsigned>(vaddvq_u64(vandq_u64(vcgtq_f64(a, b), uint64x2_t{1, 2})));
#else
  return static_cast<unsigned>(a[0] > b[0]) | static_cast<unsigned>(a[1] > b[1]) << 1U;
#endif
}

// Folds the upper half of the lanes onto the lower until one is left.
template <class Join>
MYPERCEPTRON_HOT double fold(Doubles v, Join join) {
#if MYPERCEPTRON_LANES == 8
  using Four = double __attribute__((vector_size(32)));
  const Four four = join(Four{v[0], v[1], v[2], v[3]}, Four{v[4], v[5], v[6], v[7]});
  const Pair two = join(Pair{four[0], four[1]}, Pair{four[2], four[3]});
#elif MYPERCEPTRON_LANES == 4
  const Pair two = join(Pair{v[0], v[1]}, Pair{v[2], v[3]});
#else
  const Pair two = v;
#endif
  return join(two[0], two[1]);
}

MYPERCEPTRON_HOT double total(Doubles values) {
  return fold(values, [](auto a, auto b) MYPERCEPTRON_INLINE { return a + b; });
}

MYPERCEPTRON_HOT std::uint64_t total(Bits values) {
  std::uint64_t sum = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane) sum += values[lane];
  return sum;
}

MYPERCEPTRON_HOT double largest(Doubles values) {
  return fold(values, [](auto a, auto b) MYPERCEPTRON_INLINE { return a > b ? a : b; });
}

// 0, 1, 2 and so on.
MYPERCEPTRON_HOT Doubles lane_numbers() {
  constexpr double kNumbers[kBlock] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(kNumbers);
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
