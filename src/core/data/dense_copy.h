#pragma once

#include "core/data/column_loads.h"
#include "core/data/examples.h"
#include "core/runtime/buffer.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// A scaled copy of dense data, row by row. Each value is split in two. Its head is a float, made by
// dropping the double's last 29 bits, and its tail is those bits. Filters read only the heads,
// which is half of the memory. An update, which must be exact, puts the tails back.
//
// A row's record holds its heads, zeros up to a whole block, and last its target and its size.
// Tails have the same layout. Standardised values have none, and zeros among them take no memory.
class DenseCopy {
 public:
  static constexpr std::size_t kTargetFromEnd = 2;
  static constexpr std::size_t kSizeFromEnd = 1;

  DenseCopy(const Examples& examples, std::size_t units, Workers& workers)
      : stride(round_up(examples.x.columns + kTargetFromEnd, kBlock)),
        heads(examples.x.rows * stride),
        tails(examples.scaling.is_active() ? 0 : examples.x.rows * stride) {
    // Each thread fills whole huge pages, so that two do not wait on one page fault.
    const std::size_t grain = round_up(4 * grain_for(stride), kRowsAtOnce);
    workers.run_ranges(examples.x.rows, grain,
                       [&](std::size_t begin, std::size_t end, std::size_t) {
                         for (std::size_t row = begin; row < end; row += kRowsAtOnce) {
                           copy_rows(examples, units, row, std::min(kRowsAtOnce, end - row));
                         }
                       });
    if (!is_exact) check_finite(examples.x, workers);
  }

  std::size_t stride;
  Buffer<float> heads;
  Buffer<std::uint32_t> tails;
  std::atomic<bool> has_tails{false};
  std::atomic<bool> is_exact{true};  // False if some value is out of a float's range.

 private:
  static constexpr std::size_t kRowsAtOnce = 256;
  static constexpr std::uint64_t kTailMask = (std::uint64_t{1} << 29U) - 1;
  // A block of columns, on its way from the caller's layout to the records.
  template <class Word>
  using Panel = std::array<std::array<Word, kRowsAtOnce>, kBlock>;
  using Sizes = std::array<double, kRowsAtOnce>;

  void copy_rows(const Examples& examples, std::size_t units, std::size_t begin,
                 std::size_t count) {
    Panel<float> head_panel;
    Panel<std::uint32_t> tail_panel;
    Sizes sizes{};
    for (std::size_t first = 0; first < examples.x.columns; first += kBlock) {
      const std::size_t width = std::min(kBlock, examples.x.columns - first);
      for (std::size_t c = width; c < kBlock; ++c) {
        head_panel[c].fill(0);
        tail_panel[c].fill(0);
      }
      const auto split = examples.scaling.is_active() ? &DenseCopy::split_columns<true>
                                                      : &DenseCopy::split_columns<false>;
      if ((this->*split)(examples, first, width, begin, count, head_panel, tail_panel, sizes)) {
        if (!has_tails) has_tails = true;
        write_records(tail_panel, count, &tails[begin * stride + first]);
      }
      write_records(head_panel, count, &heads[begin * stride + first]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      float* record_end = &heads[(begin + i + 1) * stride];
      *(record_end - kTargetFromEnd) = static_cast<float>(examples.target(begin + i, units));
      *(record_end - kSizeFromEnd) = float_above(sizes[i]);
      if (!(sizes[i] < FLT_MAX / 2)) is_exact = false;
    }
  }

  // Returns whether any tail is not zero.
  template <bool kScales>
  bool split_columns(const Examples& examples, std::size_t first, std::size_t width,
                     std::size_t begin, std::size_t count, Panel<float>& head_panel,
                     Panel<std::uint32_t>& tail_panel, Sizes& sizes) {
    Bits all_bits{};
    Doubles smallest = splat(HUGE_VAL);
    for (std::size_t c = 0; c < width; ++c) {
      const Column column = examples.x.dense[first + c];
      const double centre = kScales ? examples.scaling.centres[first + c] : 0;
      const double multiplier = kScales ? examples.scaling.multipliers[first + c] : 1;
      // The runs are too short for the hardware's prefetcher to get going.
      const double* ahead =
          examples.x.dense[std::min(first + c + kBlock, examples.x.columns - 1)].reals;
      for (std::size_t i = 0; i < count; i += kBlock) {
        if (ahead != nullptr) __builtin_prefetch(ahead + begin + i);
        Block values = load_block(column, begin + i, count - i, centre);
        if (kScales) values = (values - centre) * multiplier;
        const Block magnitudes = values.map<magnitude>();
        (Block::load(&sizes[i]) + magnitudes).store(&sizes[i]);
        values.map<head_of<kScales>>().store_floats(&head_panel[c][i]);
        smallest = smaller(just_below_smallest(magnitudes), smallest);
        if (kScales) continue;
        MYPERCEPTRON_UNROLL
        for (std::size_t v = 0; v < kVectorsPerBlock; ++v) {
          const Bits tail = bits_of(values.parts[v]) & kTailMask;
          store(&tail_panel[c][i + v * kLanes], __builtin_convertvector(tail, Words));
          all_bits |= tail;
        }
      }
    }
    if (lanes_above(splat(FLT_MIN), smallest) != 0) is_exact = false;
    return total(all_bits) != 0;
  }

  // For each lane, the double just below the smallest magnitude that is not 0. Taking 1 from the
  // bits of 0 makes a NaN, which smaller() passes over.
  static MYPERCEPTRON_HOT Doubles just_below_smallest(const Block& magnitudes) {
    Doubles result = splat(HUGE_VAL);
    MYPERCEPTRON_UNROLL
    for (const Doubles part : magnitudes.parts)
      result = smaller(doubles_of(bits_of(part) - 1), result);
    return result;
  }

  template <bool kScales>
  static MYPERCEPTRON_HOT Doubles head_of(Doubles values) {
    const Bits bits = bits_of(values);
    return doubles_of(kScales ? (bits + kRoundingHalf) & kRoundingMask : bits & ~kTailMask);
  }

  template <class Word>
  void write_records(const Panel<Word>& panel, std::size_t count, Word* records) const {
    const std::size_t step = stride;
    for (std::size_t i = 0; i < count; ++i, records += step) {
      // The records lie too far apart for the hardware to foresee.
      __builtin_prefetch(records + 3 * kBlock, 1);
      MYPERCEPTRON_UNROLL
      for (std::size_t c = 0; c < kBlock; ++c) records[c] = panel[c][i];
    }
  }
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
