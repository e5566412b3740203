// Kernel and voted models have no single weight vector. They keep an expansion: the rows that were
// mistakes (the support), and the moves that training made along them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "core/data/examples.h"
#include "core/data/features.h"
#include "core/data/sparse_copy.h"
#include "core/model/kind.h"

namespace perceptron {

// One change of the weights: `step` times a row, added to unit `up` and taken from unit `down`.
struct Move {
  static constexpr int kNoUnit = -1;

  int row = 0;
  int up = 0;
  int down = kNoUnit;
  double step = 0;
  double time = 0;  // Rows visited before it.
};

// Reads scaled rows of dense or sparse data.
class RowReader {
 public:
  RowReader(const Features& x, const Scaling& scaling, Workers& workers);

  // Calls visit(place, column, value) for the rows at some positions of an order, in the way that
  // suits their storage. The entries of any one row come in column order.
  template <class Visit>
  void read(const Order& order, std::size_t begin, std::size_t end, Visit visit) const {
    if (sparse_) {
      for (std::size_t i = begin; i < end; ++i) {
        const SparseCopy::Header& header = sparse_->headers[order[i]];
        for (std::size_t k = header.start; k < header.start + header.count; ++k) {
          visit(i - begin, sparse_->entries[k].column, sparse_->value(k));
        }
      }
    }
    for (std::size_t j = 0; j < x_.dense.size(); ++j) {
      const Column column = x_.dense[j];
      for (std::size_t i = begin; i < end; ++i)
        visit(i - begin, j, scaling_.apply(j, column[order[i]]));
    }
  }

  // Standardised rows are stored rounded, as linear training reads them.
  bool rounds() const { return scaling_.is_active(); }

 private:
  const Features& x_;
  Scaling scaling_;
  std::optional<SparseCopy> sparse_;
};

// Row k owns values[starts[k]] onwards. Dense rows hold every column and have no indices.
struct Support {
  static constexpr std::size_t kMostValues = 250'000'000;  // 2 GB.

  std::size_t size() const { return starts.size() - 1; }
  std::size_t entries() const { return starts.back(); }
  void append(const RowReader& reader, std::size_t row);

  std::size_t columns = 0;
  bool is_sparse = false;
  std::vector<std::size_t> starts{0};
  std::vector<double> squared_norms;
  // These point into the caller's memory, or else into the vectors that append() fills.
  const double* values = nullptr;
  const int* indices = nullptr;
  std::vector<double> own_values;
  std::vector<int> own_indices;
};

// A large support is written straight into memory that the caller owns, so it is never held twice.
struct SupportMemory {
  double* values;
  int* indices;
};
using AllocateSupport = std::function<SupportMemory(const Support&)>;

struct Expansion {
  void add(const Move& move);

  // Returns the rows that the moves name, in order, and points the moves at their places there.
  std::vector<int> renumber_moves(std::size_t rows);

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
