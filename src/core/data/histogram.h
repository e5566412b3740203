// A column's median, in bounded memory and from any number of chunks.
//
// Values share a bin when they differ only in their lowest bits, and as few bits are dropped as
// leave kMostBins bins. So the bins depend on the values alone, not on their order or on how they
// were cut into chunks, and an outlier costs one bin however far out it lies. The median is exact
// for up to kMostBins different values, and otherwise is a value from the median's bin.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/runtime/arithmetic.h"

namespace perceptron {

class Histogram {
 public:
  static constexpr std::size_t kMostBins = 1024;

  struct Bin {
    double lowest;
    double count;
  };

  std::vector<Bin> bins;
  int dropped_bits = 0;

  void add(double value, double count) {
    if (std::isnan(value) || count == 0) return;
    if (value == 0) value = 0;  // Zero has two signs.
    // In a long column, most values belong to a bin that is there already.
    const std::size_t place = places_.empty() ? 0 : place_of(value);
    if (place > 0) {
      Bin& bin = bins[place - 1];
      bin = {std::min(bin.lowest, value), bin.count + count};
      return;
    }
    bins.push_back({value, count});
    if (bins.size() < 2 * kMostBins) return;
    merge_bins();
    places_.resize(std::size_t{1} << kHashBits);
    for (std::size_t k = 0; k < bins.size(); ++k) {
      place_of(bins[k].lowest) = static_cast<std::uint16_t>(k + 1);
    }
  }

  // Must be called after the last add().
  void merge_bins() {
    places_ = std::vector<std::uint16_t>();
    std::sort(bins.begin(), bins.end(), [](Bin a, Bin b) { return a.lowest < b.lowest; });
    for (; !bins.empty(); ++dropped_bits) {
      std::size_t last = 0;
      for (std::size_t k = 1; k < bins.size(); ++k) {
        if (key_of(bins[k].lowest) == key_of(bins[last].lowest)) {
          bins[last].count += bins[k].count;
        } else {
          bins[++last] = bins[k];
        }
      }
      bins.resize(last + 1);
      if (bins.size() <= kMostBins) return;
    }
  }

  double count() const {
    double total = 0;
    for (const Bin& bin : bins) total += bin.count;
    return total;
  }

  // 0 when no value is known.
  double median() const {
    const double half = count() / 2;
    double below = 0;
    for (std::size_t k = 0; k < bins.size(); ++k) {
      below += bins[k].count;
      if (below > half) return bins[k].lowest;
      if (below == half) return bins[k].lowest / 2 + bins[k + 1].lowest / 2;
    }
    return 0;
  }

 private:
  static constexpr unsigned kHashBits = 13;

  std::uint64_t key_of(double value) const { return to_bits(value) >> dropped_bits; }

  // The entry of `places_` for this value's bin, or the free one where it would go.
  std::uint16_t& place_of(double value) {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const std::uint64_t key = key_of(value);
    std::size_t slot = key * kGoldenRatio >> (64 - kHashBits);
    while (places_[slot] > 0 && key_of(bins[places_[slot] - 1].lowest) != key) {
      slot = (slot + 1) % (std::size_t{1} << kHashBits);
    }
    return places_[slot];
  }

  // A hash table of the merged bins' positions, from 1. A short column never needs one.
  std::vector<std::uint16_t> places_;
};

}  // namespace perceptron
