#pragma once

#include "core/data/column_loads.h"
#include "core/data/column_summary.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// One pass, with deviations taken from the first value so that the variance does not cancel.
inline ColumnSummary summarise_in_units(const Column& column, std::size_t rows, double unit) {
  const double first_value = column[0];
  const double origin = product(first_value, unit);
  ReproducibleSum first;
  ReproducibleSum second;
  Bits nonzeros{};
  Doubles highest = splat(first_value);
  Doubles lowest = highest;
  Bits log_bits{};
  for (std::size_t row = 0; row < rows; row += kBlock) {
    const Block values = load_block(column, row, rows - row, first_value);
    const Block deviations = values * unit - origin;
    first.add(deviations);
    second.add(deviations * deviations);
    MYPERCEPTRON_UNROLL
    for (const Doubles part : values.parts) {
      nonzeros -= reinterpret_cast<Bits>(part != 0);  // True is -1.
      highest = larger(part, highest);
      lowest = smaller(part, lowest);
      log_bits += bits_of(magnitude(part)) >> kLogShift;
    }
  }
  ColumnSummary summary;
  // The last block was filled up with the first value.
  const std::size_t fillers = first_value != 0 ? round_up(rows, kBlock) - rows : 0;
  summary.set_sizes(to_double(total(nonzeros) - fillers),
                    total(log_bits) - fillers * (to_bits(std::abs(first_value)) >> kLogShift));
  summary.set_range(-largest(-lowest), largest(highest));
  const auto count = static_cast<double>(rows);
  summary.set_moments(unit, origin, first.value() / count, second.value() / count);
  return summary;
}

inline ColumnSummary summarise_column(const Column& column, std::size_t rows) {
  ColumnSummary summary = summarise_in_units(column, rows, 1);
  if (summary.unit() != 1) summary = summarise_in_units(column, rows, summary.unit());
  summary.check_finite();
  return summary;
}

// NaN if a value is missing.
inline double largest_magnitude(const Column& column, std::size_t rows) {
  Doubles peak{};
  Bits is_missing{};
  for (std::size_t row = 0; row < rows; row += kBlock) {
    const Block values = load_block(column, row, rows - row, 0);
    peak = larger(values.largest_magnitudes(), peak);
    MYPERCEPTRON_UNROLL
    for (const Doubles part : values.parts) {
      is_missing |= ~reinterpret_cast<Bits>(part <= HUGE_VAL);
    }
  }
  return total(is_missing) != 0 ? NAN : largest(peak);
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
