// One hash table of terms, with the number of documents that held each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/runtime/buffer.h"
#include "core/text/vocabulary.h"

namespace perceptron::text {

// Terms that are equally common are ordered by this number. The order in which they came would let
// a reader of the model piece the training documents together. The key itself will not do either:
// its high half places a term in a TermTable, so the lowest keys would crowd into one end of it.
inline Key tie_breaker(Key key) { return key << 32U | key >> 32U; }

template <class Counted>
bool is_more_common(const Counted& a, const Counted& b) {
  if (a.documents != b.documents) return a.documents > b.documents;
  return tie_breaker(a.key) < tie_breaker(b.key);
}

// When it holds `capacity` terms, it forgets the rarer half to make room for the next new one.
class alignas(64) TermCounts {
 public:
  struct Slot {
    Key key;
    std::uint32_t documents;
    std::uint32_t last_document;  // So that a term counts once in each.
  };

  explicit TermCounts(std::size_t capacity) : capacity_(std::max<std::size_t>(capacity, 2)) {}

  void prefetch(Key key) const { __builtin_prefetch(&slots_[home(key)]); }

  Slot& find_or_add(Key key) {
    Slot& slot = slots_[position(key)];
    if (slot.key == key) return slot;
    const bool needs_room = size_ == capacity_ || 3 * size_ > 2 * mask_;
    if (needs_room) make_room();
    ++size_;
    return (needs_room ? slots_[position(key)] : slot) = {key, 0, 0};
  }

  std::uint32_t documents(Key key) const { return slots_[position(key)].documents; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i <= mask_; ++i) {
      if (slots_[i].key != 0) visit(slots_[i]);
    }
  }

  // Puts a term on the list that terms() gives. The caller appends its spelling and a zero byte.
  std::string& list(Key key) {
    listed_.push_back(key);
    return spellings_;
  }

  // The spellings last until the table changes.
  std::vector<Term> terms() const {
    constexpr std::size_t kAhead = 16;
    std::vector<Term> terms(listed_.size());
    const char* next = spellings_.data();
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      if (i + kAhead < listed_.size()) prefetch(listed_[i + kAhead]);
      terms[i] = {listed_[i], static_cast<double>(documents(listed_[i])), next};
      next += terms[i].spelling.size() + 1;
    }
    return terms;
  }

 private:
  static constexpr std::size_t kFirstSlots = 64;

  // The lowest bit only marks a piece. Bits 28 to 31 chose this table, which never grows to use
  // them.
  std::size_t home(Key key) const { return key >> 1U & mask_; }

  std::size_t position(Key key) const {
    std::size_t i = home(key);
    while (slots_[i].key != key && slots_[i].key != 0) i = (i + 1) & mask_;
    return i;
  }

  [[gnu::noinline]] void make_room() {
    if (size_ == capacity_) {
      forget_rarer_half();
      return;
    }
    const std::size_t old_size = mask_ + 1;
    const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>(2 * old_size));
    mask_ = 2 * old_size - 1;
    for (std::size_t i = 0; i < old_size; ++i) {
      if (old[i].key != 0) slots_[position(old[i].key)] = old[i];
    }
  }

  void forget_rarer_half() {
    std::vector<Slot> held;
    for_each([&](const Slot& slot) { held.push_back(slot); });
    slots_ = Buffer<Slot>(mask_ + 1);
    size_ /= 2;
    const auto middle = held.begin() + static_cast<std::ptrdiff_t>(size_);
    std::nth_element(held.begin(), middle, held.end(), is_more_common<Slot>);
    std::for_each(held.begin(), middle, [&](const Slot& s) { slots_[position(s.key)] = s; });

    const std::vector<Term> listed = terms();
    std::string spellings;
    listed_.clear();
    for (const Term& term : listed) {
      if (term.documents == 0) continue;
      listed_.push_back(term.key);
      spellings.append(term.spelling) += '\0';
    }
    spellings_.swap(spellings);
  }

  std::size_t capacity_;
  std::size_t size_ = 0;
  std::size_t mask_ = kFirstSlots - 1;
  Buffer<Slot> slots_{kFirstSlots};
  std::vector<Key> listed_;
  std::string spellings_;
};

}  // namespace perceptron::text
