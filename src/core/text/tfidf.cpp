#include "core/text/tfidf.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/runtime/arithmetic.h"

namespace perceptron::text {
namespace {

constexpr std::size_t kEncodedBlockBytes = std::size_t{1} << 17U;

// Sorts numbers below 2^24. A long document sorts several times faster by radix than by comparing.
void sort_columns(std::vector<std::uint32_t>& columns, std::vector<std::uint32_t>& spare) {
  constexpr std::size_t kShortest = 40;
  if (columns.size() < kShortest) {
    std::sort(columns.begin(), columns.end());
    return;
  }
  std::array<std::array<std::uint32_t, 256>, 3> places{};
  for (const std::uint32_t column : columns) {
    ++places[0][column & 255U];
    ++places[1][column >> 8U & 255U];
    ++places[2][column >> 16U & 255U];
  }
  spare.resize(columns.size());
  for (unsigned digit = 0; digit < 3; ++digit) {
    std::uint32_t total = 0;
    for (std::uint32_t& place : places[digit]) total += std::exchange(place, total);
    for (const std::uint32_t c : columns) spare[places[digit][c >> (8 * digit) & 255U]++] = c;
    columns.swap(spare);
  }
}

// One thread's working memory.
class alignas(64) ColumnFinder {
 public:
  // The column of each occurrence of a known term, in order of column.
  const std::vector<std::uint32_t>& columns(const Documents& documents, std::size_t document,
                                            const TermRules& rules, const TermTable& table) {
    tokens_.clear();
    documents.append_tokens(document, tokens_);
    std::size_t most = 0;
    for (const Token& token : tokens_) most += most_terms(token, rules);
    keys_.resize(std::max(keys_.size(), most));
    Key* last = keys_.data();
    // The table is larger than the cache, so all of a document's slots are asked for at once.
    for_each_term(tokens_.data(), tokens_.data() + tokens_.size(), rules,
                  [&](Key key, const Token*, Shape) {
                    table.prefetch(key);
                    *last++ = key;
                  });
    columns_.resize(last - keys_.data());
    std::size_t known = 0;
    for (const Key* key = keys_.data(); key != last; ++key) {
      const std::size_t column = table.find(*key);
      columns_[known] = static_cast<std::uint32_t>(column);
      known += static_cast<std::size_t>(column < table.size());
    }
    columns_.resize(known);
    sort_columns(columns_, spare_);
    return columns_;
  }

 private:
  std::vector<Token> tokens_;
  std::vector<Key> keys_;
  std::vector<std::uint32_t> columns_;
  std::vector<std::uint32_t> spare_;
};

constexpr std::uint32_t kHighestCount = 255;

const std::array<double, kHighestCount + 1>& term_frequencies() {
  static const auto table = [] {
    std::array<double, kHighestCount + 1> values{NAN};  // A count of 0 marks a missing document.
    for (std::size_t count = 1; count < values.size(); ++count) values[count] = 1 + std::log(count);
    return values;
  }();
  return table;
}

}  // namespace

TfidfRows::TfidfRows(const Documents& documents, const int* missing, const TermRules& rules,
                     const TermTable& table, Workers& workers)
    : bounds_(documents.blocks(kEncodedBlockBytes)),
      blocks_(bounds_.size() - 1),
      starts_(documents.size() + 1) {
  std::vector<ColumnFinder> finders(workers.threads());
  std::vector<std::vector<Entry>> scratch(workers.threads());
  workers.run(blocks_.size(), [&](std::size_t block, std::size_t thread) {
    std::vector<Entry>& entries = scratch[thread];
    std::size_t used = 0;
    for (std::size_t row = bounds_[block]; row < bounds_[block + 1]; ++row) {
      const std::vector<std::uint32_t>& columns =
          finders[thread].columns(documents, row, rules, table);
      if (entries.size() <= used + columns.size()) entries.resize(2 * (used + columns.size()) + 1);
      const std::size_t before = used;
      std::uint32_t previous = UINT32_MAX;
      std::uint32_t count = 0;
      for (const std::uint32_t column : columns) {
        const auto repeats = static_cast<std::uint32_t>(column == previous);
        count = count * repeats + 1;
        used += 1 - repeats;
        entries[used - 1] = column << 8U | std::min(count, kHighestCount);
        previous = column;
      }
      if (missing[row] != 0 && used == before && table.size() > 0) entries[used++] = 0;
      starts_[row + 1] = used - before;
    }
    blocks_[block] = Buffer<Entry>(used, Contents::kAny);
    std::copy_n(entries.data(), used, blocks_[block].data());
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void TfidfRows::write(const double* idf, int* starts, int* columns, double* values,
                      Workers& workers) const {
  const auto& tf = term_frequencies();
  std::copy(starts_.begin(), starts_.end(), starts);
  workers.run(blocks_.size(), [&](std::size_t block, std::size_t) {
    const Entry* entry = blocks_[block].data();
    for (std::size_t row = bounds_[block]; row < bounds_[block + 1]; ++row) {
      double squared_length = 0;
      for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k, ++entry) {
        const double value = product(tf[*entry & kHighestCount], idf[*entry >> 8U]);
        columns[k] = static_cast<int>(*entry >> 8U);
        values[k] = value;
        squared_length += product(value, value);
      }
      const double scale = 1 / std::sqrt(squared_length);
      for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k) values[k] *= scale;
    }
  });
}

}  // namespace perceptron::text
