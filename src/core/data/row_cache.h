// A stream's cache: encoded rows on disk, from which any runs of rows can be read back. Each shard
// has three files with one stem: a record per row, the values and, for sparse rows, their columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/data/features.h"
#include "core/runtime/buffer.h"

namespace perceptron {

struct CachedRow {
  std::int64_t begin;  // The position of its first value.
  std::int32_t size;
  std::int32_t label;
  double rank;  // How many rows of the shard with that label come before it.
  double weight;
  double group = 0;  // Its key: see group_keys() in R.
};

// Both throw DiskError with the system's reason.
void append_bytes(const std::string& path, const void* bytes, std::size_t count);
// Each row's `begin` counts from `values`. Dense rows have no `columns`.
void append_rows(const std::string& stem, std::vector<CachedRow> rows, const double* values,
                 const int* columns, Workers& workers);

// Consecutive rows of one shard.
struct RowRun {
  bool operator==(const RowRun& other) const {
    return stem == other.stem && first == other.first && count == other.count;
  }

  std::string stem;
  bool is_sparse;
  std::int64_t first;
  std::size_t count;
};

// As many cached rows as are in memory at a time. Each read reuses the memory of the last.
class Load {
 public:
  // No run may be empty. The load is sparse if any run is. Reading the runs that it holds
  // already costs nothing.
  void read(const std::vector<RowRun>& runs, std::size_t columns, Workers& workers);

  const std::vector<CachedRow>& rows() const { return rows_; }
  const Features& features() const { return features_; }

 private:
  std::vector<RowRun> runs_;
  std::vector<CachedRow> rows_;
  std::vector<int> starts_;
  std::size_t capacity_ = 0;
  Buffer<double> values_;
  Buffer<int> columns_;
  Features features_;
};

}  // namespace perceptron
