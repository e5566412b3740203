// Every ordinary header that the vectorised code uses. An engine includes this before it switches
// its instructions on, so that no shared inline function gets instructions that a processor lacks.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "core/engine.h"
#include "core/model/weight_table.h"
#include "core/train/pocket.h"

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
