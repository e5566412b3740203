// Kernel and voted models: stored rows, and the moves that were made along them.
#ifndef MYPERCEPTRON_CORE_EXPANSION_H_
#define MYPERCEPTRON_CORE_EXPANSION_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "features.h"
#include "settings.h"
#include "sparse_copy.h"
#include "state.h"

namespace perceptron {

struct Entry {
  std::size_t column;
  double value;
};

// Reads single scaled rows of dense or sparse data.
class RowReader {
 public:
  RowReader(const Features& x, const Scaling& scaling, Workers& workers);

  void read(std::size_t row, std::vector<Entry>& entries) const;

  // Linear training rounds standardised rows, so the rows stored from it must be rounded too.
  bool rounds() const { return scaling_.is_active(); }

 private:
  const Features& x_;
  Scaling scaling_;
  std::optional<SparseCopy> sparse_;
};

// Row k owns values[starts[k]] onwards. Dense rows hold every column and have no indices.
struct Support {
  std::size_t size() const { return starts.size() - 1; }
  void append(const RowReader& reader, std::size_t row);

  std::size_t columns = 0;
  bool is_sparse = false;
  std::vector<std::size_t> starts{0};
  std::vector<int> indices;
  std::vector<double> values;
  std::vector<double> squared_norms;
};

struct Expansion {
  void add(const Move& move);

  // Stores the rows that the moves name, and points the moves at the stored rows.
  void gather_support(const Examples& examples, Workers& workers);

  Support support;
  std::vector<Move> moves;
};

// How an expansion scores a row.
struct ExpansionModel {
  Expansion expansion;
  Kernel kernel;
  std::size_t units = 1;
  double constant = 0;         // Added to the kernel's every value: the intercept's feature.
  std::vector<double> biases;  // Per unit, apart from the moves.
  bool is_voted = false;
  double rows = 1;  // Rows visited: scores and votes are divided by it.
};

}  // namespace perceptron

#endif  // MYPERCEPTRON_CORE_EXPANSION_H_
