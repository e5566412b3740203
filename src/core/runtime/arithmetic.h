// The definition of a score, and the roundings that every path must share.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace perceptron {

// A product must be rounded to double. The barrier stops the compiler from fusing it with a later
// addition, which R never does and which would make results depend on the processor.
#if defined(__x86_64__)
#define MYPERCEPTRON_BARRIER(result) __asm__("" : "+v"(result))
#elif defined(__aarch64__)
#define MYPERCEPTRON_BARRIER(result) __asm__("" : "+w"(result))
#else
#define MYPERCEPTRON_BARRIER(result) __asm__("" : "+m"(result))
#endif

template <class Number>
Number unfused(Number result) {
  MYPERCEPTRON_BARRIER(result);
  return result;
}

using Pair = double __attribute__((vector_size(16)));
inline double product(double a, double b) { return unfused(a * b); }
inline Pair product(Pair a, Pair b) { return unfused(a * b); }

// The definition of a score is R's `sum(w * x)`: products rounded to double, added in long double,
// and rounded once more. That is slow, so a filter first estimates the score, with a bound on its
// error. The definition is needed only if the bound leaves the decision open.
class ExactDot {
 public:
  void add(double weight, double value) { sum_ += product(weight, value); }

  double value() const {
    if (sum_ > DBL_MAX) return HUGE_VAL;
    if (sum_ < -DBL_MAX) return -HUGE_VAL;
    return static_cast<double>(sum_);
  }

 private:
  long double sum_ = 0;
};

// A sum of `terms` doubles, in any order, is within this share of their magnitudes of ExactDot.
inline double summation_tolerance(std::size_t terms) {
  return (static_cast<double>(terms) + 4) * DBL_EPSILON;
}

inline std::uint64_t to_bits(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

// SplitMix64's output function: every bit of the input reaches every bit of the output.
inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

inline double from_bits(std::uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Standardised values are rounded to 21 significant bits, so that a float holds them exactly.
constexpr std::uint64_t kRoundingHalf = 0x80000000U;
constexpr std::uint64_t kRoundingMask = 0xFFFFFFFF00000000U;
inline double round_standardised(double value) {
  return from_bits((to_bits(value) + kRoundingHalf) & kRoundingMask);
}

// That rounding moves a score by at most this share of the sum of |weight * value|.
constexpr double kRoundingBand = 1.25 * 0x1p-21;

// The error of a score in floats, as a share of that sum, if no term goes through more than
// `additions` of them. Making a float of a value loses up to FLT_EPSILON; of a weight, half that;
// and a product or an addition, half that each. The extra 2% covers errors of errors, for up to
// 100,000 additions. The band is included, so that a filter leaves every row within it to the
// definition.
inline double float_tolerance(std::size_t additions) {
  const double halves = static_cast<double>(static_cast<std::int64_t>(additions) + 4);
  return kRoundingBand + 1.02 * halves * (FLT_EPSILON / 2);
}

// A float no less than `size`. The small constant covers numbers that are too small for a float,
// whose error is not a share of their size.
inline float float_above(double size) {
  return size < 0x1p127 ? static_cast<float>(size * (1 + 0x1p-20) + 0x1p-80) : HUGE_VALF;
}

// Going through a signed type takes one instruction on every processor.
inline double to_double(std::size_t count) {
  return static_cast<double>(static_cast<std::int64_t>(count));
}

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace perceptron
