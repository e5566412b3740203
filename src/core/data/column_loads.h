// Reads the caller's dense columns into vectors.
#pragma once

#include "core/data/features.h"
#include "core/simd/block.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// kLanes of what Column::stored() gives.
MYPERCEPTRON_HOT Doubles load_stored(const Column& column, std::size_t row) {
  if (column.integers != nullptr) {
    const Doubles values = load_integers(column.integers + row);
    return values == kMissingInteger ? splat(NAN) : values;
  }
  if (column.stride == 1) return load(column.strided + row);
  Doubles values{};
  MYPERCEPTRON_UNROLL
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    values[lane] = column.strided[(row + lane) * column.stride];
  }
  return values;
}

// Reads kLanes values of a column. Lanes past `count` get `filler`.
MYPERCEPTRON_HOT Doubles load_column(const Column& column, std::size_t row, std::size_t count,
                                     double filler = 0) {
  if (count >= kLanes && column.reals != nullptr) return load(column.reals + row);
  if (count >= kLanes) {
    const Doubles values = load_stored(column, row);
    const double* ramp = column.ramp;
    if (ramp == nullptr) return values;
    const Doubles held = smaller(larger(values, splat(ramp[0])), splat(ramp[1]));
    return magnitude(values) < HUGE_VAL ? held - ramp[2] : splat(NAN);
  }
  Doubles values = splat(filler);
  for (std::size_t lane = 0; lane < count; ++lane) values[lane] = column[row + lane];
  return values;
}

// Reads a block of a column's values. Those past `count` get `filler`.
MYPERCEPTRON_HOT Block load_block(const Column& column, std::size_t row, std::size_t count,
                                  double filler) {
  if (__builtin_expect(count >= kBlock && column.reals != nullptr, 1))
    return Block::load(column.reals + row);
  return Block::make([&](std::size_t v) MYPERCEPTRON_INLINE {
    return load_column(column, row + v * kLanes, count - std::min(count, v * kLanes), filler);
  });
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
