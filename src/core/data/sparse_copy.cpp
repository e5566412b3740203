#include "core/data/sparse_copy.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

namespace perceptron {
namespace {

using Entry = SparseCopy::Entry;
using Header = SparseCopy::Header;

// Fills a copy. Its rows are written in buckets, each small enough to stay in a core's cache.
class Writer {
 public:
  Writer(SparseCopy& copy, const Features& x, const Scaling& scaling, bool rounds, Workers& workers)
      : copy_(copy), x_(x), scaling_(scaling), rounds_(rounds), workers_(workers) {
    constexpr std::size_t kBucketEntries = 1 << 15U;
    const int spare_bits = __builtin_clz(static_cast<std::uint32_t>(x.columns) | 1U);
    while (row_bits_ < spare_bits && (x.entries_per_row() << row_bits_) < kBucketEntries / 2) {
      ++row_bits_;
    }
    buckets_ = (x.rows >> row_bits_) + 1;
  }

  void copy_by_row() {
    std::vector<std::uint32_t> centred;
    for (std::uint32_t column = 0; column < x_.columns; ++column) {
      if (is_centred(column)) centred.push_back(column);
    }
    const Compressed m = x_.sparse;
    for_each_bucket([&](std::size_t /*bucket*/, std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        copy_.headers[row].count = centred.size() + m.starts[row + 1] - m.starts[row];
        for (int k = m.starts[row]; !centred.empty() && k < m.starts[row + 1]; ++k) {
          copy_.headers[row].count -= is_centred(m.indices[k]) ? 1 : 0;
        }
      }
    });
    allocate(place_rows(0, x_.rows, 0));
    for_each_bucket([&](std::size_t /*bucket*/, std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) copy_row(row, centred);
    });
  }

  // To put each entry straight in its row would miss the cache every time. So the entries first go
  // to their buckets, with their rows in the bits that their columns leave free.
  void copy_by_column() {
    const std::vector<std::size_t> shares = share_columns();
    std::vector<std::vector<std::size_t>> places(shares.size() - 1);
    workers_.run(places.size(), [&](std::size_t share, std::size_t /*thread*/) {
      places[share].resize(buckets_);
      walk(shares[share], shares[share + 1],
           [counts = places[share].data(), bits = row_bits_](std::size_t row, auto...) {
             ++counts[row >> bits];
           });
    });
    std::vector<std::size_t> starts{0};
    for (std::size_t bucket = 0; bucket < buckets_; ++bucket) {
      std::size_t place = starts.back();
      for (std::vector<std::size_t>& own : places) place += std::exchange(own[bucket], place);
      starts.push_back(place);
    }
    allocate(starts.back());
    workers_.run(places.size(), [&](std::size_t share, std::size_t /*thread*/) {
      walk(shares[share], shares[share + 1],
           [write = Pen{*this}, next = places[share].data(), bits = row_bits_](
               std::size_t row, std::size_t column, double scaled) {
             const std::size_t k = next[row >> bits]++;
             __builtin_prefetch(write.entries + k + 16, 1);
             write(k, column << bits | (row & ((1U << bits) - 1)), scaled);
           });
    });
    for_each_bucket([&](std::size_t bucket, std::size_t begin, std::size_t end) {
      sort_bucket(begin, end, starts[bucket], starts[bucket + 1]);
    });
  }

 private:
  bool is_centred(std::size_t column) const {
    return scaling_.is_active() && scaling_.centres[column] != 0;
  }

  template <class Visit>
  void for_each_bucket(Visit visit) {
    const std::size_t rows = std::size_t{1} << row_bits_;
    workers_.run_ranges(buckets_, grain_for(x_.entries() / buckets_),
                        [&](auto from, auto to, auto) {
                          for (std::size_t b = from; b < to; ++b)
                            visit(b, b * rows, std::min((b + 1) * rows, x_.rows));
                        });
  }

  // Gives the rows, which have their counts, their starts. Returns where the last one ends.
  std::size_t place_rows(std::size_t begin, std::size_t end, std::size_t start) {
    for (std::size_t row = begin; row < end; ++row) {
      copy_.headers[row].start = start;
      start += copy_.headers[row].count;
    }
    return start;
  }

  void allocate(std::size_t entries) {
    if (entries > UINT32_MAX) throw std::bad_alloc();
    entries_ = entries;
    copy_.entries = Buffer<Entry>(entries + SparseCopy::kPadding, Contents::kAny);
    std::fill_n(&copy_.entries[entries], SparseCopy::kPadding, Entry{});
  }

  // Stores entries. It has its own copy of what it needs, which a loop can keep in registers.
  struct Pen {
    void operator()(std::size_t place, std::size_t column, double scaled) const {
      const double stored = from_bits((to_bits(scaled) + half) & mask);
      const auto narrow = static_cast<float>(stored);
      entries[place] = {static_cast<std::uint32_t>(column), narrow};
      if (__builtin_expect(narrow != stored, 0)) writer.keep_double(place, stored);
    }

    Writer& writer;
    Entry* entries = writer.copy_.entries.data();
    // These do what round_standardised() does, or else nothing.
    std::uint64_t half = writer.rounds_ ? kRoundingHalf : 0;
    std::uint64_t mask = writer.rounds_ ? kRoundingMask : UINT64_MAX;
  };

  // The first thread that needs the doubles makes them.
  [[gnu::noinline]] void keep_double(std::size_t k, double value) {
    if (doubles_ == nullptr) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!std::exchange(copy_.has_doubles, true)) copy_.doubles = Buffer<double>(entries_);
      doubles_ = copy_.doubles.data();
    }
    doubles_[k] = value;
  }

  void copy_row(std::size_t row, const std::vector<std::uint32_t>& centred) {
    const Compressed m = x_.sparse;
    const Pen write{*this};
    std::size_t place = copy_.headers[row].start;
    int k = m.starts[row];
    const int last = m.starts[row + 1];
    for (const std::uint32_t column : centred) {
      for (; k < last && static_cast<std::uint32_t>(m.indices[k]) < column; ++k) {
        write(place++, m.indices[k], scaling_.apply(m.indices[k], *m.value(k)));
      }
      const bool is_stored = k < last && static_cast<std::uint32_t>(m.indices[k]) == column;
      write(place++, column, scaling_.apply(column, is_stored ? *m.value(k++) : 0));
    }
    // The other columns' centres are 0, and looking them up would cost a cache miss.
    const double* const multipliers = scaling_.multipliers;
    for (; k < last; ++k) {
      const double value = *m.value(k);
      const int column = m.indices[k];
      write(place++, column, multipliers != nullptr ? value * multipliers[column] : value);
    }
    measure(copy_.headers[row]);
  }

  // The first column of each thread's share, and then the number of columns.
  std::vector<std::size_t> share_columns() const {
    const std::size_t count = std::min(workers_.threads(), 1 + x_.entries() / kOperationsPerTask);
    std::vector<std::size_t> shares(count + 1, x_.columns);
    for (std::size_t s = 0; s < count; ++s) {
      const int* starts = x_.sparse.starts;
      const auto entry = static_cast<int>(x_.entries() * s / count);
      shares[s] = x_.is_sparse() ? std::lower_bound(starts, starts + x_.columns, entry) - starts
                                 : x_.columns * s / count;
    }
    return shares;
  }

  // Calls visit(row, column, scaled value) for the entries that some columns have in the copy.
  template <class Visit>
  void walk(std::size_t begin, std::size_t end, Visit visit) const {
    const Compressed m = x_.sparse;
    Checkpoints checkpoints(workers_);
    for (std::size_t column = begin; column < end; ++column) {
      const double centre = scaling_.is_active() ? scaling_.centres[column] : 0;
      const double multiplier = scaling_.is_active() ? scaling_.multipliers[column] : 1;
      const auto give = [&](std::size_t row, double value) {
        visit(row, column, product(value - centre, multiplier));
      };
      int k = x_.is_sparse() ? m.starts[column] : 0;
      const int last = x_.is_sparse() ? m.starts[column + 1] : 0;
      const std::size_t full_rows = centre != 0 || !x_.is_sparse() ? x_.rows : 0;
      checkpoints.count(full_rows + last - k);
      for (std::size_t row = 0; row < full_rows; ++row) {
        const bool is_stored = k < last && static_cast<std::size_t>(m.indices[k]) == row;
        give(row, is_stored ? *m.value(k++) : x_.is_sparse() ? 0 : x_.dense[column][row]);
      }
      for (; k < last; ++k) give(m.indices[k], *m.value(k));
    }
  }

  // Puts the entries of rows `begin` to `end`, which lie from `first` to `last`, in order of row.
  void sort_bucket(std::size_t begin, std::size_t end, std::size_t first, std::size_t last) {
    const int bits = row_bits_;
    const std::uint32_t mask = (1U << bits) - 1;
    Entry* const entries = copy_.entries.data();
    double* const exact = doubles_;
    const std::vector<Entry> unsorted(entries + first, entries + last);
    std::vector<double> unsorted_exact;
    if (exact != nullptr) unsorted_exact.assign(exact + first, exact + last);

    std::vector<std::uint32_t> next(end - begin);
    for (const Entry& entry : unsorted) ++next[entry.column & mask];
    for (std::size_t row = begin; row < end; ++row) copy_.headers[row].count = next[row - begin];
    place_rows(begin, end, first);
    for (std::size_t row = begin; row < end; ++row) next[row - begin] = copy_.headers[row].start;
    for (std::size_t i = 0; i < unsorted.size(); ++i) {
      const std::size_t k = next[unsorted[i].column & mask]++;
      entries[k] = {unsorted[i].column >> bits, unsorted[i].value};
      if (exact != nullptr && exact[k] != unsorted_exact[i]) exact[k] = unsorted_exact[i];
    }
    for (std::size_t row = begin; row < end; ++row) measure(copy_.headers[row]);
  }

  void measure(Header& header) const {
    const Entry* entries = copy_.entries.data() + header.start;
    Pair sizes{};
    Pair squares{};
    const auto add = [&](Pair values) {
      sizes += values > -values ? values : -values;
      squares += product(values, values);
    };
    std::size_t k = 0;
    for (; k + 1 < header.count; k += 2) add(Pair{entries[k].value, entries[k + 1].value});
    if (k < header.count) add(Pair{entries[k].value, 0});
    header.size = float_above(sizes[0] + sizes[1]);
    header.squared_norm = float_above(squares[0] + squares[1]);
  }

  SparseCopy& copy_;
  const Features& x_;
  const Scaling scaling_;
  const bool rounds_;
  Workers& workers_;
  int row_bits_ = 0;  // A bucket has two to this power of rows.
  std::size_t buckets_ = 0;
  std::size_t entries_ = 0;
  std::mutex mutex_;
  std::atomic<double*> doubles_{nullptr};
};

}  // namespace

SparseCopy::SparseCopy(const Features& x, const Scaling& scaling, bool rounds, Workers& workers)
    : headers(x.rows) {
  Writer writer(*this, x, scaling, rounds && scaling.is_active(), workers);
  x.sparse.by_row ? writer.copy_by_row() : writer.copy_by_column();
}

}  // namespace perceptron
