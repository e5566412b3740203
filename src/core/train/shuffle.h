// Random orders that are the same on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/examples.h"

namespace perceptron {

// Where `index` goes in a random order of 0 to `count` - 1, without making that order. Each step
// maps the numbers below a power of two one to one, and a result that is too large goes round
// again.
inline std::uint64_t permute(std::uint64_t index, std::uint64_t count, std::uint64_t key) {
  const unsigned bits = 64 - __builtin_clzll(count | 8U);
  do {
    for (unsigned round = 0; round < 4; ++round) {
      const std::uint64_t round_key = scramble(key + round);
      index = (index * (round_key | 1U) + (round_key >> 32U)) & (~std::uint64_t{0} >> (64 - bits));
      index ^= index >> (bits / 2);
    }
  } while (index >= count);
  return index;
}

// Fisher and Yates's shuffle, inside out. std::shuffle would differ between standard libraries.
inline void shuffle(const Order& rows, std::uint64_t seed, double epoch, std::vector<int>& result,
                    Workers& workers) {
  constexpr std::size_t kRowsPerCheckpoint = std::size_t{1} << 20U;
  constexpr std::uint64_t kIncrement = 0x9E3779B97F4A7C15U;
  std::uint64_t counter = scramble(scramble(seed) + static_cast<std::uint64_t>(epoch));
  result.resize(rows.size);
  for (std::size_t i = 0; i < rows.size; ++i) {
    if ((i + 1) % kRowsPerCheckpoint == 0) workers.checkpoint();
    counter += kIncrement;
    const std::size_t other = ((scramble(counter) >> 32U) * (i + 1)) >> 32U;
    result[i] = result[other];
    result[other] = static_cast<int>(rows[i]);
  }
}

}  // namespace perceptron
