#include "core/model/expansion.h"

#include <utility>

#include "core/runtime/errors.h"

namespace perceptron {

RowReader::RowReader(const Features& x, const Scaling& scaling, Workers& workers)
    : x_(x), scaling_(scaling) {
  if (x.is_sparse()) sparse_.emplace(x, scaling, false, workers);
}

void Support::append(const RowReader& reader, std::size_t row) {
  const std::size_t start = own_values.size();
  const auto grow = [&](std::size_t count) {
    if (own_values.size() + count > kMostValues) throw ExpansionTooLarge();
    own_values.resize(own_values.size() + count);
  };
  if (!is_sparse) grow(columns);
  double squared_norm = 0;
  reader.read(Order(), row, row + 1, [&](std::size_t, std::size_t column, double scaled) {
    const double value = reader.rounds() ? round_standardised(scaled) : scaled;
    squared_norm += product(value, value);
    if (!is_sparse) {
      own_values[start + column] = value;
    } else if (value != 0) {
      own_indices.push_back(static_cast<int>(column));
      grow(1);
      own_values.back() = value;
    }
  });
  starts.push_back(own_values.size());
  squared_norms.push_back(squared_norm);
  values = own_values.data();
  indices = own_indices.data();
}

void Expansion::add(const Move& move) {
  constexpr std::size_t kMostMoves = 30'000'000;  // 1 GB.
  if (moves.size() == kMostMoves) throw ExpansionTooLarge();
  moves.push_back(move);
}

std::vector<int> Expansion::renumber_moves(std::size_t rows) {
  std::vector<int> places(rows);
  for (const Move& move : moves) places[move.row] = 1;
  std::vector<int> sources(rows + 1);
  int count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    sources[count] = static_cast<int>(row);
    count += std::exchange(places[row], count);
  }
  sources.resize(count);
  for (Move& move : moves) move.row = places[move.row];
  return sources;
}

}  // namespace perceptron
