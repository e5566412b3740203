// Bindings for reading text a piece at a time.
#include <Rcpp/Lightest>
#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "core/data/libsvm.h"
#include "core/data/record_buffer.h"
#include "from_r.h"

// This header needs size_t to be declared first.
#include <R_ext/Riconv.h>

using perceptron::LineError;
using perceptron::Record;
using Rcpp::Named;

namespace {

// The lines of one file, and the state of their conversion to UTF-8 if they need one.
struct TextBuffer : perceptron::RecordBuffer {
  using RecordBuffer::RecordBuffer;
  std::unique_ptr<void, int (*)(void*)> converter{nullptr, Riconv_close};
  std::string unconverted;  // A character that the last block cut in two.

  void convert_and_append(std::string_view bytes) {
    unconverted.append(bytes);
    std::string text(4 * unconverted.size(), '\0');
    const char* from = unconverted.data();
    char* to = text.data();
    std::size_t left = unconverted.size();
    std::size_t room = text.size();
    const bool stopped = Riconv(converter.get(), &from, &left, &to, &room) == SIZE_MAX;
    const bool invalid = stopped && (errno != EINVAL || bytes.empty());
    unconverted.erase(0, unconverted.size() - left);
    text.resize(text.size() - room);
    if (!text.empty() || bytes.empty()) append(text);
    if (invalid) {
      throw LineError(next_line() + static_cast<std::int64_t>(records()),
                      "is not text in the given `encoding`.");
    }
  }
};
using BufferPointer = Rcpp::XPtr<TextBuffer>;

// `fill(room)` writes up to `most` bytes and returns how many. So does this.
template <typename Fill>
double append_block(TextBuffer& buffer, std::size_t most, const Fill& fill) {
  std::size_t size = 0;
  if (buffer.converter) {
    std::string block(most, '\0');
    size = fill(block.data());
    buffer.convert_and_append({block.data(), size});
  } else {
    buffer.append(most, [&](char* room) { return size = fill(room); });
  }
  return static_cast<double>(size);
}

R_xlen_t checked_size(std::size_t size) {
  if (size > INT_MAX) Rcpp::stop("A chunk is too large for R. Set `rows` to a smaller number.");
  return static_cast<R_xlen_t>(size);
}

// The vector `name` of `spent`, an earlier result or NULL, if it fits `size`, and else a new one.
// R would take longer to collect each chunk than its rows take to learn. The entries of a sparse
// matrix may leave the end of their vectors unused.
template <int Type>
Rcpp::Vector<Type> entry_vector(SEXP spent, const char* name, std::size_t size, bool sparse) {
  SEXP old = Rf_isNull(spent) ? R_NilValue : from_r::field(spent, name);
  const std::size_t room = from_r::size_of(old);
  if (TYPEOF(old) == Type && (sparse ? room >= size : room == size)) return old;
  return Rcpp::Vector<Type>(checked_size(sparse ? size + size / 16 : size));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP record_buffer_new(int longest_record, const std::string& encoding) {
  BufferPointer pointer(new TextBuffer(longest_record));
  if (encoding != "UTF-8") {
    void* const converter = Riconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) Rcpp::stop("Can't read %s.", encoding);
    pointer->converter.reset(converter);
  }
  return pointer;
}

// [[Rcpp::export(rng = false)]]
void record_buffer_release(SEXP buffer) { BufferPointer(buffer).release(); }

// [[Rcpp::export(rng = false)]]
double record_buffer_append(SEXP buffer, SEXP bytes) {
  const std::size_t size = from_r::size_of(bytes);
  return append_block(*BufferPointer(buffer), size, [&](char* room) {
    std::copy_n(RAW(bytes), size, room);
    return size;
  });
}

// Appends a block of an uncompressed file. Unlike readBin(), this leaves R no garbage to collect.
// [[Rcpp::export(rng = false)]]
double record_buffer_read(SEXP buffer, const std::string& path, double offset, int most) {
  return append_block(*BufferPointer(buffer), most, [&](char* room) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(offset)).read(room, most);
    if (!file && !file.eof()) Rcpp::stop("Can't read the file %s.", path);
    return static_cast<std::size_t>(file.gcount());
  });
}

// [[Rcpp::export(rng = false)]]
SEXP record_buffer_size(SEXP buffer) {
  const BufferPointer pointer(buffer);
  return Rcpp::List::create(Named("records") = static_cast<double>(pointer->records()),
                            Named("bytes") = static_cast<double>(pointer->bytes()),
                            Named("line") = static_cast<double>(pointer->next_line()));
}

// One string of `text` and then the next lines, each ended by a line feed.
// [[Rcpp::export(rng = false)]]
SEXP record_buffer_text(SEXP buffer, int count, std::string text) {
  const BufferPointer pointer(buffer);
  text.reserve(text.size() + pointer->bytes() + 1);
  for (const Record& record : pointer->peek(count)) text.append(record.text).push_back('\n');
  const auto size = static_cast<int>(checked_size(text.size()));
  return Rf_ScalarString(Rf_mkCharLenCE(text.data(), size, CE_UTF8));
}

// [[Rcpp::export(rng = false)]]
void record_buffer_consume(SEXP buffer, int count) { BufferPointer(buffer)->consume(count); }

// Overwrites `spent`: see entry_vector().
// [[Rcpp::export(rng = false)]]
SEXP libsvm_take(SEXP buffer, int count, int first_index, int last_index, SEXP spent,
                 SEXP runtime) {
  const BufferPointer pointer(buffer);
  perceptron::Workers workers = from_r::workers(runtime);
  const perceptron::libsvm::Chunk chunk(pointer->peek(count), workers);
  Rcpp::NumericVector lines = Rcpp::no_init(checked_size(chunk.rows()));
  Rcpp::NumericVector labels = Rcpp::no_init(checked_size(chunk.rows()));
  Rcpp::IntegerVector starts = Rcpp::no_init(checked_size(chunk.rows() + 1));
  auto columns = entry_vector<INTSXP>(spent, "columns", chunk.entries(), true);
  auto values = entry_vector<REALSXP>(spent, "values", chunk.entries(), true);
  const std::int32_t n_columns = chunk.parse(
      {first_index, last_index},
      {lines.begin(), labels.begin(), starts.begin(), columns.begin(), values.begin()}, workers);
  pointer->consume(count);
  return Rcpp::List::create(Named("lines") = lines, Named("labels") = labels,
                            Named("starts") = starts, Named("columns") = columns,
                            Named("values") = values, Named("n_columns") = n_columns);
}
