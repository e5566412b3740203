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

#include "core/data/weight_table.h"
#include "core/engine.h"
#include "core/simd/target.h"
#include "core/train/pocket.h"
