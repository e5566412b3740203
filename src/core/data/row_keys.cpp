#include "core/data/row_keys.h"

#include <cstdint>
#include <vector>

namespace perceptron {

void hash_rows(const Features& x, Workers& workers, double* keys) {
  // A number that has been through a text file can differ in its last bits.
  constexpr unsigned kDroppedBits = 24;
  constexpr std::uint64_t kHalf = std::uint64_t{1} << (kDroppedBits - 1);
  for_each_sparse_block(x, 64, workers, [&](SparseCursor& cursor, auto begin, auto end) {
    const std::size_t count = end - begin;
    std::vector<std::uint64_t> sums(2 * count);
    cursor.walk(end, [=, own = sums.data()](std::size_t row, std::size_t column, double value) {
      // Adding zero makes -0 and 0 alike. Either adds nothing, as if it were not stored.
      const std::uint64_t rounded = (to_bits(value + 0.0) + kHalf) >> kDroppedBits;
      own[column % 2 * count + row - begin] += rounded * (scramble(column + 1) | 1U);
    });
    for (std::size_t i = 0; i < count; ++i) {
      keys[begin + i] = to_double(scramble(sums[i]) >> 12U);
      keys[x.rows + begin + i] = to_double(scramble(sums[count + i]) >> 12U);
    }
  });
}

}  // namespace perceptron
