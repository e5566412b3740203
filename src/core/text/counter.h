// Counts in how many documents each term occurs, in bounded memory, and chooses a vocabulary.
//
// Keys are shared out among a fixed number of tables. One thread at a time works on a table, and
// gives it its terms in the order of the documents. So what a table holds, and what it forgets when
// it is full, depends neither on the threads nor on how many documents each call brings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/runtime/workers.h"
#include "core/text/term_counts.h"

namespace perceptron::text {

class Counter {
 public:
  // The counts are exact until there are about `capacity` different terms. Only a term of at least
  // `min_documents` is spelled out, and can enter a vocabulary.
  Counter(TermRules rules, std::size_t capacity, std::uint32_t min_documents);

  void count(const Documents& documents, Workers& workers);

  // Adds counts that were made elsewhere.
  void add(const std::vector<Term>& terms);

  // Adds the `earlier` counts of the terms that have come again. Returns up to `most` counts of
  // terms that are not known and are still in fewer than `min_documents`: first those that came
  // this time.
  std::vector<TermCounts::Slot> carry(const std::vector<TermCounts::Slot>& earlier,
                                      const TermTable& known, double min_documents,
                                      std::size_t most);

  // The `known` terms with their counts brought up to date, and then the most common new ones, up
  // to `max_terms` in all.
  std::vector<Term> vocabulary(std::vector<Term> known, const TermTable& known_table,
                               double min_documents, std::size_t max_terms) const;

 private:
  struct Block;

  void read(const Documents& documents, std::size_t begin, std::size_t end, Block& block) const;
  void tally(const Block& block, std::size_t table);

  TermRules rules_;
  std::uint32_t min_documents_;
  std::uint32_t documents_ = 0;
  std::vector<TermCounts> tables_;
};

}  // namespace perceptron::text
