// Documents as sparse rows. A term's value is (1 + log(count)) * idf, and each row is then divided
// by its length. A count above 255 is taken as 255.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/runtime/workers.h"
#include "core/text/vocabulary.h"

namespace perceptron::text {

// It works in two steps, because the caller can make room for the rows only once they are counted.
class TfidfRows {
 public:
  // A document whose `missing` flag is not 0 becomes a row with one NaN.
  TfidfRows(const Documents& documents, const int* missing, const TermRules& rules,
            const TermTable& table, Workers& workers);

  std::size_t entries() const { return starts_.back(); }

  // Fills a matrix in compressed row form: a start for each row and one more, and entries() columns
  // and values.
  void write(const double* idf, int* starts, int* columns, double* values, Workers& workers) const;

 private:
  // A column in the three high bytes, and its count in the lowest.
  using Entry = std::uint32_t;

  std::vector<std::size_t> bounds_;
  std::vector<std::vector<Entry>> blocks_;
  std::vector<std::size_t> starts_;
};

}  // namespace perceptron::text
