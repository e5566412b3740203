// What vectorised code needs that is the same at every width.
#pragma once

#include <cstddef>

#define MYPERCEPTRON_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define MYPERCEPTRON_BEGIN_TARGET(features) \
  MYPERCEPTRON_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define MYPERCEPTRON_END_TARGET MYPERCEPTRON_PRAGMA(clang attribute pop)
#else
#define MYPERCEPTRON_BEGIN_TARGET(features) \
  MYPERCEPTRON_PRAGMA(GCC push_options) MYPERCEPTRON_PRAGMA(GCC target(features))
#define MYPERCEPTRON_END_TARGET MYPERCEPTRON_PRAGMA(GCC pop_options)
#endif

// R compiles at -O2, which neither unrolls short loops nor inlines the larger hot functions.
#define MYPERCEPTRON_UNROLL MYPERCEPTRON_PRAGMA(GCC unroll 16)
#define MYPERCEPTRON_INLINE __attribute__((always_inline))
#define MYPERCEPTRON_HOT inline MYPERCEPTRON_INLINE

namespace perceptron {

// Sums are taken in this many lanes on every processor, so their rounding never differs.
constexpr std::size_t kBlock = 8;

}  // namespace perceptron
