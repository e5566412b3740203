// Cuts a stream of text into records, one for each line, so that a file can be parsed a piece
// at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace perceptron {

// A fault in a text file. `problem` continues the phrase "Line N ...", and R adds the file's name.
struct LineError : std::runtime_error {
  LineError(std::int64_t line, const std::string& problem)
      : std::runtime_error(std::to_string(line) + ": " + problem), line(line) {}
  std::int64_t line;
};

struct Record {
  std::string_view text;  // Without its line ending.
  std::int64_t line;      // Counting from 1.
};

class RecordBuffer {
 public:
  explicit RecordBuffer(std::size_t longest_record) : longest_record_(longest_record) {}

  // `fill(room)` writes up to `most` bytes and returns how many: none marks the end of the input.
  // Invalidates the records handed out so far.
  template <typename Fill>
  void append(std::size_t most, const Fill& fill) {
    forget_consumed();
    const std::size_t held = text_.size();
    if (storage_.size() < held + most) storage_.resize(held + most);
    const std::size_t added = fill(storage_.data() + held);
    text_ = std::string_view(storage_.data(), held + added);
    at_end_ = added == 0;
    while (cut_record()) {
    }
    if (text_.size() - scanned_ > longest_record_) {
      throw LineError(line_, "is longer than " + std::to_string(longest_record_ >> 20U) + " MB.");
    }
  }

  void append(std::string_view bytes) {
    append(bytes.size(), [bytes](char* room) { return bytes.copy(room, bytes.size()); });
  }

  std::size_t records() const { return spans_.size(); }
  std::size_t bytes() const { return spans_.empty() ? 0 : scanned_ - spans_.front().begin; }
  std::int64_t next_line() const { return line_ - static_cast<std::int64_t>(records()); }

  // The next records, at most `count` of them.
  std::vector<Record> peek(std::size_t count) const {
    std::vector<Record> records(std::min(count, spans_.size()));
    std::int64_t line = next_line();
    for (std::size_t i = 0; i < records.size(); ++i) {
      records[i] = {text_.substr(spans_[i].begin, spans_[i].size), line++};
    }
    return records;
  }

  void consume(std::size_t count) {
    const auto consumed = static_cast<std::ptrdiff_t>(std::min(count, spans_.size()));
    spans_.erase(spans_.begin(), spans_.begin() + consumed);
  }

 private:
  struct Span {
    std::size_t begin;
    std::size_t size;
  };
  static constexpr std::size_t kNone = std::string_view::npos;

  void forget_consumed() {
    const std::size_t consumed = spans_.empty() ? scanned_ : spans_.front().begin;
    if (consumed == 0) return;
    std::copy(text_.begin() + consumed, text_.end(), storage_.begin());
    text_.remove_suffix(consumed);
    scanned_ -= consumed;
    for (Span& span : spans_) span.begin -= consumed;
  }

  // Searching a window at a time keeps a file with only one kind of line ending linear.
  static std::size_t find_line_break(std::string_view text) {
    constexpr std::size_t kWindow = 1024;
    for (std::size_t from = 0; from < text.size(); from += kWindow) {
      const std::string_view window = text.substr(from, kWindow);
      const std::size_t feed = window.find('\n');
      const std::size_t found = std::min(feed, window.substr(0, feed).find('\r'));
      if (found != kNone) return from + found;
    }
    return kNone;
  }

  bool cut_record() {
    // On any line, since joining files leaves their marks in the middle.
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    while (text_.substr(scanned_, 3) == kByteOrderMark) scanned_ += 3;
    const std::string_view rest = text_.substr(scanned_);
    if (rest.empty()) return false;

    const std::size_t end = std::min(find_line_break(rest), rest.size());
    // A carriage return at the very end may be the first half of a line ending.
    if (end + 1 >= rest.size() && !at_end_ && rest.substr(end) != "\n") return false;
    if (rest.substr(0, end).find('\0') != kNone) {
      throw LineError(line_,
                      "holds a zero byte. For UTF-16 text, convert it or set `encoding`. "
                      "A workbook or a zip file is not text.");
    }
    spans_.push_back({scanned_, end});
    scanned_ += std::min(rest.size(), end + (rest.substr(end, 2) == "\r\n" ? 2 : 1));
    ++line_;
    return true;
  }

  std::size_t longest_record_;
  bool at_end_ = false;
  std::vector<char> storage_;
  std::string_view text_;    // The part of the storage in use.
  std::size_t scanned_ = 0;  // Everything before this has been cut into records.
  std::int64_t line_ = 1;    // The line that starts at `scanned_`.
  std::deque<Span> spans_;
};

}  // namespace perceptron
