#include "core/data/row_cache.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/runtime/errors.h"

namespace perceptron {
namespace {

// C's files, because the streams of some C++ libraries read large blocks slowly.
class File {
 public:
  // Does nothing if that file is open already.
  void open(const std::string& path, const char* mode) {
    if (file_ && path == path_) return;
    file_.reset(std::fopen(path.c_str(), mode));
    // Runs lie far apart, so a buffer would only be filled with what is not wanted.
    if (file_) std::setvbuf(file_.get(), nullptr, _IONBF, 0);
    path_ = path;
  }

  template <class Item>
  void read(const std::string& path, std::int64_t first, std::size_t count, Item* items) {
    open(path, "rb");
    if (!file_ || seek(first * sizeof(Item), SEEK_SET) < 0 ||
        std::fread(items, sizeof(Item), count, file_.get()) != count) {
      throw DiskError("Can't read the temporary cache. Were its files deleted?");
    }
  }

  // Returns how many items the file held before.
  template <class Item>
  std::int64_t append(const std::string& path, const Item* items, std::size_t count) {
    errno = 0;
    open(path, "ab");
    const std::int64_t bytes = file_ ? seek(0, SEEK_END) : -1;
    if (bytes < 0 || (count > 0 && std::fwrite(items, sizeof(Item), count, file_.get()) != count) ||
        std::fclose(file_.release()) != 0) {
      throw DiskError(std::generic_category().message(errno != 0 ? errno : EIO));
    }
    return bytes / static_cast<std::int64_t>(sizeof(Item));
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  // Returns the new position, or -1. The standard fseek() stops at 2 GB on Windows.
  std::int64_t seek(std::int64_t offset, int origin) {
#ifdef _WIN32
    return _fseeki64(file_.get(), offset, origin) == 0 ? _ftelli64(file_.get()) : -1;
#else
    return fseeko(file_.get(), offset, origin) == 0 ? ftello(file_.get()) : -1;
#endif
  }

  std::unique_ptr<std::FILE, Close> file_;
  std::string path_;
};

}  // namespace

void append_bytes(const std::string& path, const void* bytes, std::size_t count) {
  File().append(path, static_cast<const char*>(bytes), count);
}

void append_rows(const std::string& stem, std::vector<CachedRow> rows, const double* values,
                 const int* columns, Workers& workers) {
  const auto count = static_cast<std::size_t>(rows.back().begin + rows.back().size);
  std::int64_t before = 0;
  workers.run(columns != nullptr ? 2 : 1, [&](std::size_t task, std::size_t /*thread*/) {
    if (task == 0) before = File().append(stem + ".values", values, count);
    if (task == 1) File().append(stem + ".columns", columns, count);
  });
  for (CachedRow& row : rows) row.begin += before;
  File().append(stem + ".rows", rows.data(), rows.size());
}

void Load::read(const std::vector<RowRun>& runs, std::size_t columns, Workers& workers) {
  if (!runs.empty() && runs == runs_) return;
  runs_.clear();
  std::vector<std::size_t> first_rows{0};
  for (const RowRun& run : runs) first_rows.push_back(first_rows.back() + run.count);
  rows_.resize(first_rows.back());
  const std::size_t grain = 1 + runs.size() / workers.threads() / 2;
  workers.run_ranges(runs.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    File file;
    for (std::size_t r = begin; r < end; ++r) {
      file.read(runs[r].stem + ".rows", runs[r].first, runs[r].count, &rows_[first_rows[r]]);
    }
  });
  starts_.assign(1, 0);
  for (const CachedRow& row : rows_) {
    if (row.size < 0 || row.size > INT_MAX - starts_.back()) throw std::bad_alloc();
    starts_.push_back(starts_.back() + row.size);
  }

  const bool is_sparse =
      std::any_of(runs.begin(), runs.end(), [](const RowRun& run) { return run.is_sparse; });
  const auto entries = static_cast<std::size_t>(starts_.back());
  if (entries >= capacity_) {
    capacity_ = entries + entries / 16 + 1;  // The next load may be a little larger.
    values_ = Buffer<double>(capacity_, Contents::kAny);
    columns_ = Buffer<int>(capacity_, Contents::kAny);
  }
  workers.run_ranges(runs.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    File value_file;
    File column_file;
    for (std::size_t r = begin; r < end; ++r) {
      const std::int64_t first = rows_[first_rows[r]].begin;
      const std::size_t start = starts_[first_rows[r]];
      const std::size_t count = starts_[first_rows[r + 1]] - start;
      value_file.read(runs[r].stem + ".values", first, count, &values_[start]);
      if (runs[r].is_sparse && count > 0) {
        column_file.read(runs[r].stem + ".columns", first, count, &columns_[start]);
      } else if (is_sparse) {
        for (std::size_t k = 0; k < count; ++k) columns_[start + k] = static_cast<int>(k % columns);
      }
    }
  });

  features_ = {rows_.size(), columns, {}, {}};
  if (is_sparse) {
    features_.sparse = {starts_.data(), columns_.data(), values_.data(), true};
  } else {
    for (std::size_t j = 0; j < columns; ++j) {
      features_.dense.push_back({nullptr, nullptr, &values_[j], columns});
    }
  }
  runs_ = runs;
}

}  // namespace perceptron
