// Scoring in place, down the caller's own columns.
#pragma once

#include "core/data/column_loads.h"
#include "core/model/scoring.h"
#include "core/runtime/buffer.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Adds weights[c] * columns[c][i] to sums[i], for each column in turn. With kMagnitudes it adds
// their absolute values instead. `count` is a whole number of blocks. Meanwhile it prefetches as
// many values from `ahead` on.
template <std::size_t kColumns, bool kMagnitudes>
MYPERCEPTRON_HOT void add_columns(const double* const* columns, const double* weights,
                                  std::size_t count, double* sums, const double* ahead) {
  const double* own[kColumns];
  Doubles factors[kColumns];
  MYPERCEPTRON_UNROLL
  for (std::size_t c = 0; c < kColumns; ++c) {
    own[c] = columns[c];
    factors[c] = splat(weights[c]);
  }
  for (std::size_t block = 0; block < count; block += kBlock) {
    __builtin_prefetch(ahead + block);
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kVectorsPerBlock; ++v) {
      const std::size_t i = block + v * kLanes;
      Doubles sum = load(sums + i);
      MYPERCEPTRON_UNROLL
      for (std::size_t c = 0; c < kColumns; ++c) {
        sum += times(factors[c], kMagnitudes ? magnitude(load(own[c] + i)) : load(own[c] + i));
      }
      store(sums + i, sum);
    }
  }
}

// `spare` has room for the columns that cannot be read in place as whole vectors of doubles.
template <std::size_t kColumns>
MYPERCEPTRON_HOT void add_to_block(const Features& x, const LinearModel& model, std::size_t first,
                                   const ScoreBlock& block, double* spare) {
  const std::size_t count = round_up(block.count, kBlock);
  const double* columns[kColumns];
  double largest_weights[kColumns];
  for (std::size_t c = 0; c < kColumns; ++c, spare += count) {
    const Column& column = x.dense[first + c];
    largest_weights[c] = model.largest_weight(first + c);
    const bool is_in_place = column.reals != nullptr && count == block.count;
    columns[c] = is_in_place ? column.reals + block.begin : spare;
    if (!is_in_place) {
      for (std::size_t i = 0; i < count; i += kBlock) {
        load_block(column, block.begin + i, block.count - i, 0).store(spare + i);
      }
    }
  }
  add_columns<kColumns, true>(columns, largest_weights, count, &block.at(0, model.units),
                              columns[0]);
  for (std::size_t k = 0; k < model.units; ++k) {
    // Memory would be idle during these passes, so each fetches one of the next columns.
    const double* next = x.dense[std::min(first + kColumns + k % kColumns, x.columns - 1)].reals;
    add_columns<kColumns, false>(columns, &model.weight(first, k), count, &block.at(0, k),
                                 next != nullptr ? next + block.begin : columns[0]);
  }
}

inline void sum_dense_block(const Features& x, const LinearModel& model, ScoreBlock& block) {
  constexpr std::size_t kColumnsAtOnce = 8;
  Buffer<double> spare(kColumnsAtOnce * round_up(block.count, kBlock), Contents::kAny);
  std::fill_n(block.sums, (model.units + 1) * block.unit_stride, 0);
  std::size_t j = 0;
  for (; j + kColumnsAtOnce <= x.columns; j += kColumnsAtOnce) {
    add_to_block<kColumnsAtOnce>(x, model, j, block, spare.data());
  }
  for (; j < x.columns; ++j) add_to_block<1>(x, model, j, block, spare.data());
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
