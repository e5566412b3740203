// libFuzzer target for bag_of_words(). Each line of the input is a document, valid UTF-8 or not.
// Beyond not crashing, the vocabulary must not depend on how the documents are divided among
// calls, and each document's row must have rising columns and length 1.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "core/text/counter.h"
#include "core/text/tfidf.h"

namespace {

using namespace perceptron;
using namespace perceptron::text;

void require(bool holds) {
  if (!holds) std::abort();
}

// A few runs of each kind, as in character_kinds in R.
constexpr std::array<int, 7> kStarts{0x80, 0xA1, 0xC0, 0x300, 0x370, 0x3040, 0x1F000};
constexpr std::array<int, 7> kKinds{0, 3, 1, 4, 1, 2, 3};

Documents documents_of(const std::vector<std::string_view>& strings) {
  return {strings, {}, {kStarts.data(), kKinds.data(), kStarts.size()}};
}

std::vector<Term> vocabulary_of(const Counter& counter, Workers& workers) {
  constexpr std::array<int, TermTable::kSlotSize> kEmpty{};
  return counter.vocabulary({}, TermTable(kEmpty.data(), 0), 1, 100'000);
}

void check_rows(const Documents& documents, const TermRules& rules, const std::vector<Term>& terms,
                bool is_exact, Workers& workers) {
  std::vector<int> table(TermTable::integers_for(terms.size()));
  TermTable::write(terms, table.data());
  const std::vector<int> missing(documents.size());
  const TfidfRows rows(documents, missing.data(), rules, {table.data(), terms.size()}, workers);
  const std::vector<double> idf(terms.size(), 1);
  std::vector<int> starts(documents.size() + 1);
  std::vector<int> columns(rows.entries());
  std::vector<double> values(rows.entries());
  rows.write(idf.data(), starts.data(), columns.data(), values.data(), workers);

  std::vector<double> holders(terms.size());
  for (std::size_t row = 0; row < documents.size(); ++row) {
    double squared_length = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      require(k == starts[row] || columns[k - 1] < columns[k]);
      ++holders.at(columns[k]);
      squared_length += values[k] * values[k];
    }
    require(starts[row] == starts[row + 1] || std::abs(squared_length - 1) < 1e-9);
  }
  for (std::size_t j = 0; j < terms.size(); ++j) {
    require(is_exact ? holders[j] == terms[j].documents : holders[j] >= terms[j].documents);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Each document has an allocation of its own, so the sanitizer sees a read past its end. An R
  // string holds no zero byte.
  std::vector<std::vector<char>> lines(1);
  for (std::size_t i = 0; i < size; ++i) {
    if (data[i] == '\n') {
      lines.emplace_back();
    } else if (data[i] != 0) {
      lines.back().push_back(static_cast<char>(data[i]));
    }
  }
  std::vector<std::string_view> strings;
  for (std::vector<char>& line : lines) {
    line.shrink_to_fit();
    strings.emplace_back(line.data(), line.size());
  }

  // The first byte chooses the lengths of pieces, from 1 to 10.
  const TermRules rules{1 + size % 3, size > 0 ? (data[0] * 0b1010U) & 0x7FEU : 0U};
  const bool is_exact = size % 2 == 0;
  const std::size_t capacity = is_exact ? 100'000 : 64;
  const auto min_documents = static_cast<std::uint32_t>(1 + size / 6 % 2);
  Workers workers(1, [](double) {});
  Counter at_once(rules, capacity, min_documents);
  Counter in_turn(rules, capacity, min_documents);
  at_once.count(documents_of(strings), workers);
  for (const std::string_view text : strings) in_turn.count(documents_of({text}), workers);

  const std::vector<Term> terms = vocabulary_of(at_once, workers);
  const std::vector<Term> again = vocabulary_of(in_turn, workers);
  require(std::equal(terms.begin(), terms.end(), again.begin(), again.end(), [](auto& a, auto& b) {
    return a.key == b.key && a.documents == b.documents && a.spelling == b.spelling;
  }));
  check_rows(documents_of(strings), rules, terms, is_exact, workers);
  return 0;
}
