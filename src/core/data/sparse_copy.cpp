#include "core/data/sparse_copy.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <vector>

namespace perceptron {
namespace {

using Header = SparseCopy::Header;
using MakeDoubles = std::function<double*()>;

// The centred columns in order, and last a number above every column.
std::vector<std::uint32_t> centred_columns(const Features& x, const Scaling& scaling) {
  std::vector<std::uint32_t> centred;
  if (x.is_sparse() && scaling.is_active()) {
    for (std::uint32_t column = 0; column < x.columns; ++column) {
      if (scaling.centres[column] != 0) centred.push_back(column);
    }
  }
  centred.push_back(UINT32_MAX);
  return centred;
}

// Sets each row's start and count, and returns the total.
std::size_t lay_out_rows(const Features& x, const std::vector<std::uint32_t>& centred,
                         Workers& workers, Header* headers) {
  const std::size_t filled = centred.size() - 1;
  const bool is_known = !x.is_sparse() || (x.sparse.by_row && filled == 0);
  if (!is_known) {
    std::vector<std::uint8_t> counts_for(x.columns, 1);
    for (std::size_t i = 0; i < filled; ++i) counts_for[centred[i]] = 0;
    for_each_sparse_block(x, sizeof(int), workers, [&](SparseCursor& cursor, auto begin, auto end) {
      std::vector<std::uint32_t> counts(end - begin);
      cursor.walk(end, [=, own = counts.data(), adds = counts_for.data()](
                           std::size_t row, std::size_t column, double) {
        own[row - begin] += adds[column];
      });
      for (std::size_t row = begin; row < end; ++row) headers[row].count = counts[row - begin];
    });
  }
  std::size_t total = 0;
  for (std::size_t row = 0; row < x.rows; ++row) {
    std::size_t count = headers[row].count + filled;
    if (is_known)
      count = x.is_sparse() ? x.sparse.starts[row + 1] - x.sparse.starts[row] : x.columns;
    headers[row].start = static_cast<std::uint32_t>(total);
    headers[row].count = static_cast<std::uint32_t>(count);
    total += count;
  }
  if (total > UINT32_MAX) throw std::bad_alloc();
  return total;
}

// Writes entries into a copy, a block of rows at a time. The zeros of the `centred` columns are
// filled in, in their places.
class BlockWriter {
 public:
  BlockWriter(SparseCopy& copy, const Scaling& scaling, const std::uint32_t* centred, bool rounds,
              const MakeDoubles& make_doubles)
      : copy_(copy),
        entries_(copy.entries.data()),
        scaling_(scaling),
        centred_(centred),
        rounds_(rounds && scaling.is_active()),
        make_doubles_(make_doubles) {}

  // For a matrix that is stored by row.
  void copy_rows(const Compressed m, std::size_t begin, std::size_t end) {
    const double* multipliers = scaling_.multipliers;
    for (std::size_t row = begin; row < end; ++row) {
      Place place{copy_.headers[row].start};
      for (int k = m.starts[row], last = m.starts[row + 1]; k < last; ++k) {
        const std::size_t column = m.indices[k];
        const double value = *m.value(k);
        if (__builtin_expect(centred_[place.centred] <= column, 0)) {
          add(place, column, value);
        } else {  // This column's centre is 0, and looking it up would cost a cache miss.
          write(place, column, scaling_.is_active() ? product(value, multipliers[column]) : value);
        }
      }
      finish(place, row);
    }
  }

  // For one that is stored by column, whose entries arrive for all the block's rows in turn.
  void scatter(SparseCursor& cursor, std::size_t begin, std::size_t end) {
    std::vector<Place> places(end - begin);
    for (std::size_t row = begin; row < end; ++row)
      places[row - begin] = {copy_.headers[row].start};
    cursor.walk(
        end, [&, first = places.data() ](std::size_t row, std::size_t column, double value)
                 __attribute__((always_inline)) {
                   Place& place = first[row - begin];
                   __builtin_prefetch(entries_ + place.entry + 8, 1);
                   add(place, column, value);
                 });
    for (std::size_t row = begin; row < end; ++row) finish(places[row - begin], row);
  }

 private:
  // How far a row has been written.
  struct Place {
    std::uint32_t entry = 0;    // The row's next entry.
    std::uint32_t centred = 0;  // How many centred columns it has passed.
    double size = 0;            // The sum of |value| so far.
  };

  __attribute__((always_inline)) void add(Place& place, std::size_t column, double value) {
    if (__builtin_expect(centred_[place.centred] <= column, 0)) {
      fill_before(place, column);
      place.centred += centred_[place.centred] == column ? 1 : 0;
    }
    write(place, column, scaling_.apply(column, value));
  }

  __attribute__((always_inline)) void fill_before(Place& place, std::size_t column) {
    for (; centred_[place.centred] < column; ++place.centred) {
      write(place, centred_[place.centred], scaling_.apply(centred_[place.centred], 0));
    }
  }

  void finish(Place place, std::size_t row) {
    fill_before(place, UINT32_MAX);
    copy_.headers[row].size = float_above(place.size);
  }

  __attribute__((always_inline)) void write(Place& place, std::size_t column, double scaled) {
    const double stored = rounds_ ? round_standardised(scaled) : scaled;
    const std::size_t k = place.entry++;
    place.size += std::abs(scaled);
    entries_[k] = {static_cast<std::uint32_t>(column), static_cast<float>(stored)};
    if (__builtin_expect(static_cast<float>(stored) != stored, 0)) {
      if (doubles_ == nullptr) doubles_ = make_doubles_();
      doubles_[k] = stored;
    }
  }

  SparseCopy& copy_;
  SparseCopy::Entry* const entries_;
  const Scaling scaling_;
  const std::uint32_t* const centred_;
  const bool rounds_;
  const MakeDoubles& make_doubles_;
  double* doubles_ = nullptr;
};

}  // namespace

SparseCopy::SparseCopy(const Features& x, const Scaling& scaling, bool rounds, Workers& workers)
    : headers(x.rows) {
  const std::vector<std::uint32_t> centred = centred_columns(x, scaling);
  const std::size_t total = lay_out_rows(x, centred, workers, headers.data());
  entries = Buffer<Entry>(total + kPadding, Contents::kAny);
  std::fill_n(&entries[total], kPadding, Entry{});
  std::mutex mutex;
  const MakeDoubles make_doubles = [&] {
    const std::lock_guard<std::mutex> lock(mutex);
    if (!has_doubles) doubles = Buffer<double>(total);
    has_doubles = true;
    return doubles.data();
  };
  const std::size_t bytes_per_row = sizeof(Entry) * x.entries_per_row();
  for_each_sparse_block(x, bytes_per_row, workers, [&](SparseCursor& cursor, auto begin, auto end) {
    BlockWriter writer(*this, scaling, centred.data(), rounds, make_doubles);
    if (x.sparse.by_row) {
      writer.copy_rows(x.sparse, begin, end);
    } else {
      writer.scatter(cursor, begin, end);
    }
  });
}

}  // namespace perceptron
