// Vectors of kLanes doubles, and the operations that treat each lane by itself. Only this folder
// uses a processor's own instructions, so the rest of the core is written once for every width.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "core/runtime/arithmetic.h"
#include "core/simd/target.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

constexpr std::size_t kLanes = MYPERCEPTRON_LANES;
constexpr std::size_t kVectorsPerBlock = kBlock / kLanes;
constexpr unsigned kAllLanes = (1U << kLanes) - 1;

using Doubles = double __attribute__((vector_size(8 * kLanes)));
using Bits = std::uint64_t __attribute__((vector_size(8 * kLanes)));
using Words = std::uint32_t __attribute__((vector_size(4 * kLanes)));
using Floats = float __attribute__((vector_size(8 * kLanes)));  // 2 * kLanes of them.
using HalfFloats = float __attribute__((vector_size(4 * kLanes)));
// No more floats than a block has, so that a short row never reads into a cache line of the next.
constexpr std::size_t kShortFloats = std::min(2 * kLanes, kBlock);
using ShortFloats = float __attribute__((vector_size(4 * kShortFloats)));
using FourFloats = float __attribute__((vector_size(16)));
using Integers = int __attribute__((vector_size(4 * kLanes)));

template <class Vector = Doubles, class T>
MYPERCEPTRON_HOT Vector load(const T* source) {
  Vector result;
  __builtin_memcpy(&result, source, sizeof result);
  return result;
}

template <class Vector, class T>
MYPERCEPTRON_HOT void store(T* target, Vector values) {
  // Unlike memcpy, a typed store tells the compiler which other variables it cannot change.
  struct __attribute__((packed)) Unaligned {
    Vector values;
  };
  reinterpret_cast<Unaligned*>(target)->values = values;
}

MYPERCEPTRON_HOT Doubles splat(double value) { return value - Doubles{}; }
MYPERCEPTRON_HOT Bits bits_of(Doubles values) { return reinterpret_cast<Bits>(values); }
MYPERCEPTRON_HOT Doubles doubles_of(Bits bits) { return reinterpret_cast<Doubles>(bits); }
MYPERCEPTRON_HOT Doubles magnitude(Doubles values) {
  return doubles_of(bits_of(values) & 0x7FFFFFFFFFFFFFFFU);
}
// `values`, negated where the top bit of `signs` is set.
MYPERCEPTRON_HOT Doubles with_sign(Doubles values, Bits signs) {
  return doubles_of(bits_of(values) ^ (signs & 0x8000000000000000U));
}

// The word in both halves of every lane.
MYPERCEPTRON_HOT Bits splat_word(std::uint32_t word) {
  using Halves = std::uint32_t __attribute__((vector_size(8 * kLanes)));
  return reinterpret_cast<Bits>(Halves{} + word);
}
// `b` where either is NaN.
MYPERCEPTRON_HOT Doubles larger(Doubles a, Doubles b) {
#if MYPERCEPTRON_LANES == 8
  return _mm512_maskz_max_pd(0xFF, a, b);
#elif MYPERCEPTRON_LANES == 4
  return _mm256_max_pd(a, b);
#elif defined(__x86_64__)
  return _mm_max_pd(a, b);
#else
  return a > b ? a : b;
#endif
}

MYPERCEPTRON_HOT Doubles smaller(Doubles a, Doubles b) {
#if MYPERCEPTRON_LANES == 8
  return _mm512_maskz_min_pd(0xFF, a, b);
#elif MYPERCEPTRON_LANES == 4
  return _mm256_min_pd(a, b);
#elif defined(__x86_64__)
  return _mm_min_pd(a, b);
#else
  return a < b ? a : b;
#endif
}

// Lane by lane, the scalar product() of arithmetic.h. A plain `*` may be fused, so only the
// filters use one.
template <class Vector, class Factor>
MYPERCEPTRON_HOT Vector times(Vector a, Factor b) {
  Vector result = a * b;
  MYPERCEPTRON_BARRIER(result);
  return result;
}

// Loads 32-bit words into the low halves of the lanes.
MYPERCEPTRON_HOT Bits load_words(const std::uint32_t* words) {
#if MYPERCEPTRON_LANES == 8
  return reinterpret_cast<Bits>(_mm512_maskz_cvtepu32_epi64(0xFF, load<__m256i>(words)));
#elif MYPERCEPTRON_LANES == 4
  return reinterpret_cast<Bits>(_mm256_cvtepu32_epi64(load<__m128i>(words)));
#elif defined(__x86_64__)
  const __m128i pair = _mm_cvtsi64_si128(load<long long>(words));
  return reinterpret_cast<Bits>(_mm_unpacklo_epi32(pair, _mm_setzero_si128()));
#elif defined(__aarch64__)
  return reinterpret_cast<Bits>(vmovl_u32(vld1_u32(words)));
#else
  return __builtin_convertvector(load<Words>(words), Bits);
#endif
}

MYPERCEPTRON_HOT Doubles load_floats(const float* values) {
#if MYPERCEPTRON_LANES == 8
  return _mm512_maskz_cvtps_pd(0xFF, load<__m256>(values));
#elif MYPERCEPTRON_LANES == 4
  return _mm256_cvtps_pd(load<__m128>(values));
#elif defined(__x86_64__)
  return _mm_cvtps_pd(_mm_castsi128_ps(_mm_cvtsi64_si128(load<long long>(values))));
#elif defined(__aarch64__)
  return vcvt_f64_f32(vld1_f32(values));
#else
  return Doubles{values[0], values[1]};
#endif
}

MYPERCEPTRON_HOT Doubles load_integers(const int* values) {
  return __builtin_convertvector(load<Integers>(values), Doubles);
}

MYPERCEPTRON_HOT HalfFloats narrow(Doubles values) {
  return __builtin_convertvector(values, HalfFloats);
}

// As many vectors as fill a ShortFloats.
MYPERCEPTRON_HOT ShortFloats narrow_short(const Doubles* values) {
#if MYPERCEPTRON_LANES == 8
  return narrow(values[0]);
#elif MYPERCEPTRON_LANES == 4
  return _mm256_set_m128(narrow(values[1]), narrow(values[0]));
#elif defined(__x86_64__)
  return _mm_movelh_ps(_mm_cvtpd_ps(values[0]), _mm_cvtpd_ps(values[1]));
#else
  const HalfFloats low = narrow(values[0]);
  const HalfFloats high = narrow(values[1]);
  return ShortFloats{low[0], low[1], high[0], high[1]};
#endif
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
