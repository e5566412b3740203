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

constexpr std::uint32_t kHighestCount = 255;

}  // namespace

TfidfRows::TfidfRows(const Documents& documents, const int* missing, const TermRules& rules,
                     const TermTable& table, Workers& workers)
    : bounds_(documents.blocks(kEncodedBlockBytes)),
      blocks_(bounds_.size() - 1),
      starts_(documents.size() + 1) {
  workers.run(blocks_.size(), [&](std::size_t block, std::size_t) {
    std::vector<Token> tokens;
    std::vector<Key> keys;
    std::vector<std::uint32_t> columns;
    std::vector<std::uint32_t> spare;
    std::vector<Entry> entries;
    for (std::size_t row = bounds_[block]; row < bounds_[block + 1]; ++row) {
      tokens.clear();
      documents.append_tokens(row, tokens);
      std::size_t most = 0;
      for (const Token& token : tokens) most += most_terms(token, rules);
      keys.resize(std::max(keys.size(), most));
      Key* last = keys.data();
      // The table is larger than the cache, so all of a document's slots are asked for at once.
      for_each_term(tokens.data(), tokens.data() + tokens.size(), rules,
                    [&](Key key, const Token*, Shape) { table.prefetch(*last++ = key); });
      // Arithmetic, because a branch in either loop would often be mispredicted.
      columns.resize(last - keys.data());
      std::size_t known = 0;
      for (const Key* key = keys.data(); key != last; ++key) {
        columns[known] = static_cast<std::uint32_t>(table.find(*key));
        known += static_cast<std::size_t>(columns[known] < table.size());
      }
      columns.resize(known);
      sort_columns(columns, spare);
      const std::size_t before = entries.size();
      std::size_t used = before;
      entries.resize(before + known);
      for (std::uint32_t i = 0, count = 0; i < known; ++i) {
        const auto repeats = static_cast<std::uint32_t>(i > 0 && columns[i] == columns[i - 1]);
        count = count * repeats + 1;
        used += 1 - repeats;
        entries[used - 1] = columns[i] << 8U | std::min(count, kHighestCount);
      }
      entries.resize(used);
      if (missing[row] != 0 && columns.empty() && table.size() > 0) entries.push_back(0);
      starts_[row + 1] = entries.size() - before;
    }
    blocks_[block] = entries;  // A copy has no spare capacity.
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void TfidfRows::write(const double* idf, int* starts, int* columns, double* values,
                      Workers& workers) const {
  std::array<double, kHighestCount + 1> tf{NAN};  // A count of 0 marks a missing document.
  for (std::size_t count = 1; count < tf.size(); ++count) tf[count] = 1 + std::log(count);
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
