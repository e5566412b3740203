// The terms that have a column. A model keeps them as plain vectors, lookup table included, so a
// model that was just read from a file predicts at full speed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/runtime/errors.h"
#include "core/text/terms.h"

namespace perceptron::text {

// A column must fit in the three bytes that rows are sorted by.
constexpr std::size_t kMostTerms = std::size_t{1} << 24U;

struct Term {
  Key key;
  double documents;  // How many held the term.
  std::string_view spelling;
};

// A hash table from key to column, with linear probing, in integers that the caller owns. A slot is
// three of them: the key's two halves, and the column plus 1, or 0 if the slot is empty.
class TermTable {
 public:
  static constexpr std::size_t kSlotSize = 3;
  static std::size_t integers_for(std::size_t terms) { return kSlotSize * (2 * terms + 1); }

  // Fills integers_for(terms.size()) integers. Earlier terms are found in fewer steps.
  static void write(const std::vector<Term>& terms, int* integers) {
    constexpr std::size_t kAhead = 16;
    std::fill_n(integers, integers_for(terms.size()), 0);
    const TermTable table(integers, terms.size());
    for (std::size_t column = 0; column < terms.size(); ++column) {
      if (column + kAhead < terms.size()) table.prefetch(terms[column + kAhead].key);
      const Key key = terms[column].key;
      int* slot = integers + (table.slot_for(key) - integers);
      slot[0] = static_cast<int>(static_cast<std::uint32_t>(key));
      slot[1] = static_cast<int>(static_cast<std::uint32_t>(key >> 32U));
      slot[2] = static_cast<int>(column + 1);
    }
  }

  TermTable(const int* integers, std::size_t terms)
      : integers_(integers), terms_(terms), slots_(2 * terms + 1) {}

  // The number of terms, which is also what find() gives for an unknown key.
  std::size_t size() const { return terms_; }

  void prefetch(Key key) const { __builtin_prefetch(integers_ + kSlotSize * home(key)); }

  std::size_t find(Key key) const {
    const int* slot = slot_for(key);
    if (slot[2] == 0) return terms_;
    return column_in(slot);
  }

  // The terms in column order.
  std::vector<Term> terms(const double* documents,
                          const std::vector<std::string_view>& spellings) const {
    std::vector<Term> terms(terms_);
    for (std::size_t column = 0; column < terms_; ++column) {
      if (!(documents[column] >= 0)) throw DamagedModel();
      terms[column] = {0, documents[column], spellings[column]};
    }
    for (const int* slot = integers_; slot != integers_ + kSlotSize * slots_; slot += kSlotSize) {
      if (slot[2] != 0) terms[column_in(slot)].key = key_in(slot);
    }
    return terms;
  }

 private:
  std::size_t home(Key key) const { return (key >> 32U) * slots_ >> 32U; }

  static Key key_in(const int* slot) {
    return Key{static_cast<std::uint32_t>(slot[1])} << 32U | static_cast<std::uint32_t>(slot[0]);
  }

  std::size_t column_in(const int* slot) const {
    const std::size_t column = static_cast<std::uint32_t>(slot[2]) - 1U;
    if (column >= terms_) throw DamagedModel();
    return column;
  }

  // The slot that holds `key`, or the empty one where it would go.
  const int* slot_for(Key key) const {
    std::size_t i = home(key);
    for (std::size_t tried = 0; tried < slots_; ++tried) {
      const int* slot = integers_ + kSlotSize * i;
      if (key_in(slot) == key || slot[2] == 0) return slot;
      i = i + 1 == slots_ ? 0 : i + 1;
    }
    throw DamagedModel();
  }

  const int* integers_;
  std::size_t terms_;
  std::size_t slots_;
};

}  // namespace perceptron::text
