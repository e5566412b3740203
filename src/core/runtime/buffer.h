#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace perceptron {

constexpr std::size_t kHugePage = std::size_t{1} << 21U;

// Page faults would otherwise dominate the filling of a large, fresh block of memory.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

// Asks for every cache line of `count` values.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* values, std::size_t count) {
  constexpr std::size_t kPerLine = 64 / sizeof(T);
  for (std::size_t i = 0; i + 1 < count; i += kPerLine) __builtin_prefetch(values + i);
  if (count > 0) __builtin_prefetch(values + count - 1);
}

template <class T>
std::vector<T> large_vector(std::size_t count) {
  std::vector<T> items;
  items.reserve(count);
  prefer_huge_pages(items.data(), count * sizeof(T));
  items.resize(count);
  return items;
}

// For vectors that may be very large. New elements are zeros that cost nothing until they are
// written, so such a vector must never shrink and then grow.
template <class T>
struct ZeroedAllocator {
  using value_type = T;

  ZeroedAllocator() = default;
  template <class Other>
  explicit ZeroedAllocator(const ZeroedAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* block = std::calloc(count, sizeof(T));
    if (block == nullptr) throw std::bad_alloc();
    prefer_huge_pages(block, count * sizeof(T));
    return static_cast<T*>(block);
  }

  void deallocate(T* block, std::size_t /*count*/) { std::free(block); }
  void construct(T* /*item*/) {}
  bool operator==(const ZeroedAllocator& /*other*/) const { return true; }
  bool operator!=(const ZeroedAllocator& /*other*/) const { return false; }
};

// Copies values, `from_step` and `to_step` apart, into memory that holds zeros. Runs of zeros are
// passed over, so the empty parts of a large model take no memory.
template <class From, class To>
void copy_onto_zeros(const From* from, To* to, std::size_t count, std::size_t from_step = 1,
                     std::size_t to_step = 1) {
  constexpr std::size_t kRun = 512;
  for (std::size_t begin = 0; begin < count; begin += kRun) {
    const std::size_t end = std::min(count, begin + kRun);
    std::size_t i = begin;
    while (i < end && from[i * from_step] == 0 && !std::signbit(from[i * from_step])) ++i;
    for (; i < end; ++i) to[i * to_step] = static_cast<To>(from[i * from_step]);
  }
}

enum class Contents : bool { kZeros, kAny };

// Cache-aligned memory. A large buffer costs nothing until it is written.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  explicit Buffer(std::size_t count, Contents contents = Contents::kZeros) {
    const std::size_t bytes = count * sizeof(T);
    const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
    std::size_t space = bytes + alignment;
    block_.reset(contents == Contents::kZeros ? std::calloc(space, 1) : std::malloc(space));
    if (!block_) throw std::bad_alloc();
    void* start = block_.get();
    data_ = static_cast<T*>(std::align(alignment, bytes, start, space));
    prefer_huge_pages(data_, bytes);
  }

  T* data() { return data_; }
  const T* data() const { return data_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }

 private:
  static constexpr std::size_t kCacheLine = 64;
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> block_;
  T* data_ = nullptr;
};

}  // namespace perceptron
