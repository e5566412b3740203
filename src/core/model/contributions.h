// What each term of a linear model adds to a row's score. A term is one column, or several that
// belong together, such as a factor's indicators.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/model/scoring.h"
#include "core/runtime/buffer.h"

namespace perceptron {

struct Contribution {
  int term;
  double value;  // NaN if the term has a missing or infinite value.
};

// Terms and units count from 0.
struct Explanation {
  LinearModel model;
  const int* unit_of_row = nullptr;
  const int* term_of_column = nullptr;
  std::size_t terms = 0;
  // A centred term is measured from what it adds for an average row. `offsets` holds that amount
  // for each centred term in the first unit, then in the second, and so on.
  std::vector<int> centred_terms;
  const double* offsets = nullptr;
};

// Leaves one sum for each term. `places` has a zero for every term, before and after.
inline void add_up_by_term(std::vector<Contribution>& listed, Buffer<int>& places) {
  int sums = 0;
  for (const Contribution part : listed) {
    int& place = places[part.term];
    if (place == 0) {
      listed[sums] = part;
      place = ++sums;
    } else {
      listed[place - 1].value += part.value;
    }
  }
  listed.resize(sums);
  for (Contribution& sum : listed) {
    places[sum.term] = 0;
    if (std::isinf(sum.value)) sum.value = NAN;
  }
}

// Calls visit(row, its contributions) once for each row, on any thread. A sparse row lists only the
// terms that it has entries in, and the centred ones.
template <class Visit>
void for_each_row_contributions(const Features& x, const Explanation& explanation, Workers& workers,
                                Visit visit) {
  const std::size_t centred = explanation.centred_terms.size();
  const std::size_t parts_per_row = x.entries_per_row() + centred;
  const auto explain_block = [&](SparseCursor& cursor, std::size_t begin, std::size_t end) {
    std::vector<std::vector<Contribution>> rows(end - begin);
    for (std::vector<Contribution>& listed : rows) listed.reserve(parts_per_row);
    cursor.walk(end, [&](std::size_t row, std::size_t column, double value) {
      const double weight = explanation.model.weight(column, explanation.unit_of_row[row]);
      rows[row - begin].push_back({explanation.term_of_column[column], product(weight, value)});
    });
    Buffer<int> places(explanation.terms);
    for (std::size_t row = begin; row < end; ++row) {
      std::vector<Contribution>& listed = rows[row - begin];
      const double* offsets = explanation.offsets + centred * explanation.unit_of_row[row];
      for (std::size_t k = 0; k < centred; ++k) {
        listed.push_back({explanation.centred_terms[k], -offsets[k]});
      }
      add_up_by_term(listed, places);
      visit(row, listed);
    }
  };
  for_each_sparse_block(x, parts_per_row * sizeof(Contribution), workers, explain_block);
}

// Drops the zeros, and keeps the `count` largest of the rest, whatever their sign, largest first.
// A missing value counts as the largest.
inline void keep_largest(std::vector<Contribution>& listed, std::size_t count) {
  const auto is_zero = [](Contribution own) { return own.value == 0; };
  listed.erase(std::remove_if(listed.begin(), listed.end(), is_zero), listed.end());
  const auto size = [](double value) { return std::isnan(value) ? HUGE_VAL : std::abs(value); };
  const auto comes_first = [&](Contribution a, Contribution b) {
    return size(a.value) != size(b.value) ? size(a.value) > size(b.value) : a.term < b.term;
  };
  const auto last = listed.begin() + static_cast<std::ptrdiff_t>(std::min(count, listed.size()));
  std::partial_sort(listed.begin(), last, listed.end(), comes_first);
  listed.erase(last, listed.end());
}

}  // namespace perceptron
