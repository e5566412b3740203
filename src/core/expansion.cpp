#include "expansion.h"

#include "errors.h"

namespace perceptron {
namespace {

// 2 GB of stored values and 1 GB of moves.
constexpr std::size_t kMostValues = 250'000'000;
constexpr std::size_t kMostMoves = 30'000'000;

}  // namespace

RowReader::RowReader(const Features& x, const Scaling& scaling, Workers& workers)
    : x_(x), scaling_(scaling) {
  if (x.is_sparse()) sparse_.emplace(x, scaling, false, workers);
}

void RowReader::read(std::size_t row, std::vector<Entry>& entries) const {
  entries.resize(sparse_ ? sparse_->headers[row].count : x_.columns);
  for (std::size_t j = 0; j < entries.size(); ++j) {
    if (sparse_) {
      const std::size_t k = sparse_->headers[row].start + j;
      entries[j] = {SparseCopy::column_of(sparse_->entries[k]), sparse_->value(k)};
    } else {
      entries[j] = {j, scaling_.apply(j, x_.dense[j][row])};
    }
  }
}

void Support::append(const RowReader& reader, std::size_t row) {
  std::vector<Entry> entries;
  reader.read(row, entries);
  const std::size_t start = values.size();
  if (start + (is_sparse ? entries.size() : columns) > kMostValues) throw ExpansionTooLarge();
  if (!is_sparse) values.resize(start + columns);
  double squared_norm = 0;
  for (const Entry& entry : entries) {
    const double value = reader.rounds() ? round_to_head(entry.value) : entry.value;
    squared_norm += product(value, value);
    if (!is_sparse) {
      values[start + entry.column] = value;
    } else if (value != 0) {
      indices.push_back(static_cast<int>(entry.column));
      values.push_back(value);
    }
  }
  starts.push_back(values.size());
  squared_norms.push_back(squared_norm);
}

void Expansion::add(const Move& move) {
  if (moves.size() == kMostMoves) throw ExpansionTooLarge();
  moves.push_back(move);
}

void Expansion::gather_support(const Examples& examples, Workers& workers) {
  constexpr int kUnused = -1;
  std::vector<int> places(examples.x.rows, kUnused);
  for (const Move& move : moves) places[move.row] = 0;
  if (!support.is_sparse) {
    const std::size_t values = std::count(places.begin(), places.end(), 0) * support.columns;
    if (values > kMostValues) throw ExpansionTooLarge();
    support.values.reserve(values);
  }
  const RowReader reader(examples.x, examples.scaling, workers);
  const std::size_t grain = grain_for(support.columns);
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (row % grain == 0) workers.checkpoint();
    if (places[row] == kUnused) continue;
    places[row] = static_cast<int>(support.size());
    support.append(reader, row);
  }
  for (Move& move : moves) move.row = places[move.row];
}

}  // namespace perceptron
