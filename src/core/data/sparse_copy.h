#pragma once

#include <cstddef>
#include <cstdint>

#include "core/data/features.h"
#include "core/runtime/buffer.h"

namespace perceptron {

// A scaled copy of a matrix, as each row's list of entries. A column that is centred has an entry
// in every row, since its zeros are no longer zero.
struct SparseCopy {
  // Entries of 0 after the last, for loops that look ahead.
  static constexpr std::size_t kPadding = 48;

  struct Header {
    std::uint32_t start;
    std::uint32_t count;
    float target;  // Examples::target(), for the trainer to fill in.
    float size;    // An upper bound on the row's sum of |value|.
    float squared_norm;
  };

  struct Entry {
    std::uint32_t column;
    float value;
  };

  // `rounds` says whether standardised values are rounded: see round_standardised().
  SparseCopy(const Features& x, const Scaling& scaling, bool rounds, Workers& workers);

  double value(std::size_t k) const {
    return has_doubles && doubles[k] != 0 ? doubles[k] : entries[k].value;
  }

  Buffer<Header> headers;
  Buffer<Entry> entries;
  Buffer<double> doubles;  // The values that no float holds exactly. The rest take no memory.
  bool has_doubles = false;
};

}  // namespace perceptron
